# The Prometheus operator. A Prometheus's count is that of its scale subresource, the shards.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: prometheuses.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1, kind: Prometheus}
    replicasPath: /spec/shards
    distinctReplicas: true
    variables:
    - {name: server, expression: "{'name': 'prometheus', 'image': 'quay.io/prometheus/prometheus'}"}
    - &hardened
      name: hardened # as the operator makes its own containers
      expression: "{'allowPrivilegeEscalation': dyn(false), 'readOnlyRootFilesystem': dyn(true), 'capabilities': dyn({'drop': ['ALL']})}"
    podTemplates:
    - path: /spec
      expression: &pod |-
        [
          dyn({'spec': {'containers': [{
            'name': dyn(variables.server.name),
            'image': value.?image.or(value.?baseImage).orValue(variables.server.image),
            'resources': value.?resources.orValue({}),
            'securityContext': dyn(variables.hardened)
          }] + (!has(value.thanos) ? [] : [{
            'name': dyn('thanos-sidecar'),
            'image': value.thanos.?image.or(value.thanos.?baseImage).orValue('quay.io/thanos/thanos'),
            'resources': value.thanos.?resources.orValue({}),
            'securityContext': dyn(variables.hardened)
          }])}}),
          dyn({
            'metadata': value.?podMetadata.orValue({}),
            'spec': dyn(value.transformMap(field, v, field in ['affinity', 'automountServiceAccountToken', 'containers', 'hostAliases', 'hostNetwork',
              'hostUsers', 'imagePullSecrets', 'initContainers', 'nodeSelector', 'priorityClassName', 'securityContext', 'serviceAccountName',
              'tolerations', 'topologySpreadConstraints', 'volumes'], v))
          })
        ]
      count: value.replicas
    imagePaths: &images
    - /spec/image
    - /spec/baseImage
    - /spec/thanos/image
    - /spec/thanos/baseImage
    - /spec/containers/*/image
    - /spec/initContainers/*/image
    - /spec/volumes/*/image/reference
    references: &mounted
    - {path: /spec/secrets/*, kinds: [Secret]}
    - {path: /spec/configMaps/*, kinds: [ConfigMap]}
    - {path: /spec/*, kinds: [Secret], when: &keyed "type(value) == map && has(value.key)"}
    - {path: /spec/thanos/*, kinds: [Secret], when: *keyed}
    - {path: /spec/remoteWrite/*/basicAuth/*, kinds: [Secret]}
    - {path: /spec/remoteWrite/*/authorization/credentials, kinds: [Secret]}
    - {path: /spec/configSecret, kinds: [Secret]}
    health: &shards
      healthy: &available >-
        ['Available', 'Reconciled'].all(name, object.status.conditions.exists(c, c.type == name && c.status == 'True'
          && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation))
      failed: &unreconciled object.status.conditions.exists(c, c.type == 'Reconciled' && c.status == 'False' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
      readyReplicas: size(object.status.shardStatuses.filter(s, s.availableReplicas > 0))
    status: &counts |-
      ['paused', 'replicas', 'availableReplicas', 'unavailableReplicas', 'updatedReplicas'].transformMapEntry(i, f, {f: f == 'paused'
        ? dyn(copies.exists(c, c.?status.?paused.orValue(false))) : dyn(copies.map(c, int(c.?status[?f].orValue(0))).sum())})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: prometheusagents.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1alpha1, kind: PrometheusAgent}
    replicasPath: /spec/shards
    distinctReplicas: true
    variables:
    - {name: server, expression: "{'name': 'prometheus', 'image': 'quay.io/prometheus/prometheus'}"}
    - *hardened
    podTemplates:
    - {path: /spec, expression: *pod, count: value.replicas}
    imagePaths: *images
    references: *mounted
    health: *shards
    status: *counts
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: alertmanagers.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1, kind: Alertmanager}
    replicasPath: /spec/replicas
    distinctReplicas: true
    variables:
    - {name: server, expression: "{'name': 'alertmanager', 'image': 'quay.io/prometheus/alertmanager'}"}
    - *hardened
    podTemplates:
    - {path: /spec, expression: *pod}
    imagePaths: *images
    references: *mounted
    health: {healthy: *available, failed: *unreconciled, readyReplicas: object.status.availableReplicas}
    status: *counts
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: thanosrulers.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1, kind: ThanosRuler}
    variables:
    - {name: server, expression: "{'name': 'thanos-ruler', 'image': 'quay.io/thanos/thanos'}"}
    - *hardened
    podTemplates:
    - {path: /spec, expression: *pod, count: value.replicas}
    imagePaths: *images
    references: *mounted
    health: {healthy: *available, failed: *unreconciled}
    status: *counts
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: servicemonitors.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1, kind: ServiceMonitor}
    references:
    - {path: /spec/endpoints/*/basicAuth/*, kinds: [Secret]}
    - {path: /spec/endpoints/*/bearerTokenSecret, kinds: [Secret]}
    - {path: /spec/endpoints/*/authorization/credentials, kinds: [Secret]}
    - {path: /spec/endpoints/*/oauth2/clientSecret, kinds: [Secret]}
    - {path: /spec/endpoints/*/oauth2/clientId/secret, kinds: [Secret]}
    - {path: /spec/endpoints/*/oauth2/clientId/configMap, kinds: [ConfigMap]}
    - {path: /spec/endpoints/*/tlsConfig/keySecret, kinds: [Secret]}
    - {path: /spec/endpoints/*/tlsConfig/*/secret, kinds: [Secret]}
    - {path: /spec/endpoints/*/tlsConfig/*/configMap, kinds: [ConfigMap]}
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: podmonitors.monitoring.coreos.com}
  spec:
    target: {group: monitoring.coreos.com, version: v1, kind: PodMonitor}
    references:
    - {path: /spec/podMetricsEndpoints/*/basicAuth/*, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/bearerTokenSecret, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/authorization/credentials, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/oauth2/clientSecret, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/oauth2/clientId/secret, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/oauth2/clientId/configMap, kinds: [ConfigMap]}
    - {path: /spec/podMetricsEndpoints/*/tlsConfig/keySecret, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/tlsConfig/*/secret, kinds: [Secret]}
    - {path: /spec/podMetricsEndpoints/*/tlsConfig/*/configMap, kinds: [ConfigMap]}
