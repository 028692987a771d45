---
# From PropagationPolicy shop/weighted.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: weighted, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment]}]
  onRemoval: Keep
  onConflict: Adopt
  clusters: {selector: {matchLabels: {env: prod}}}
  tolerations:
  - key: celfed.io/unready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
---
# From PropagationPolicy shop/weighted.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: weighted, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment]}]
  weight: "cluster.labels[?'size'].orValue('') == 'large' ? 2 : cluster.labels[?'region'].orValue('') == 'eu' ? 1 : 0"
---
# From PropagationPolicy shop/duplicated.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: duplicated, namespace: shop}
spec:
  resources:
  - apiGroups: [apps]
    kinds: [Deployment]
    selector: {matchLabels: {mode: duplicated}}
  clusters: {expression: "!(cluster.name in ['lab'])"}
  dependencies: false
---
# From PropagationPolicy shop/duplicated.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: duplicated, namespace: shop}
spec:
  resources:
  - apiGroups: [apps]
    kinds: [Deployment]
    selector: {matchLabels: {mode: duplicated}}
  strategy: Full
---
# From PropagationPolicy shop/by-name.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: by-name, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [named]}]
  dependencies: false
---
# From PropagationPolicy shop/by-name.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: by-name, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [named]}]
  weight: 0
  perCluster: {lab: {weight: 5}, us-1: {weight: 1}}
---
# From PropagationPolicy shop/dynamic.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: dynamic, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [dynamic]}]
  clusters: {names: [eu-1, eu-2, us-1]}
  dependencies: false
---
# From PropagationPolicy shop/dynamic.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: dynamic, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [dynamic]}]
  weight: fit
  max: fit
---
# From PropagationPolicy shop/aggregated.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: aggregated, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [aggregated]}]
  clusters: {names: [eu-1, eu-2, us-1]}
  score: fit
  dependencies: false
---
# From PropagationPolicy shop/aggregated.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: aggregated, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [aggregated]}]
  strategy: Packed
---
# From PropagationPolicy shop/backup.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: backup, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [backup]}]
  clusters:
    expression: "cluster.name == 'ap-1' || cluster.labels[?'region'].orValue('') == 'eu' || true"
  tier: "cluster.name == 'ap-1' ? 0 : cluster.labels[?'region'].orValue('') == 'eu' ? 1 : 2"
  dependencies: false
---
# From PropagationPolicy shop/backup.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: backup, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [backup]}]
  strategy: Full
---
# From PropagationPolicy shop/spread.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: spread, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [spread]}]
  clusters:
    selector: {matchExpressions: [{key: region, operator: Exists}]}
    expression: "!(cluster.name in ['eu-2'])"
  limit: 2
  spread: [{label: region, minGroups: 2}]
  dependencies: false
---
# From PropagationPolicy shop/spread.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: spread, namespace: shop}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], names: [spread]}]
  strategy: Full
---
# From ClusterPropagationPolicy platform.
apiVersion: celfed.io/v1alpha1
kind: ClusterPlacementPolicy
metadata: {name: platform}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], namespaces: [tools]}]
  clusters: {names: [eu-1, lab]}
  priority: 10
  dependencies: false
---
# From ClusterPropagationPolicy platform.
apiVersion: celfed.io/v1alpha1
kind: ClusterReplicaSchedulingPreference
metadata: {name: platform}
spec:
  resources: [{apiGroups: [apps], kinds: [Deployment], namespaces: [tools]}]
  priority: 10
---
# From OverridePolicy shop/regional.
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: regional, namespace: shop}
spec:
  resources:
  - apiGroups: [apps]
    kinds: [Deployment]
    selector: {matchLabels: {mode: duplicated}}
  priority: 2
  rules:
  - clusters: {names: [us-1]}
    patch:
    - op: replace
      path: /spec/template/spec/containers
      expression: |-
        podSpec.containers
        .map(c, c.transformMap(k, v, k == 'image' ? dyn(v.find('^([^@]*/)?[^:@]*') + ':' + (v.substring(size(v.find('^([^@]*/)?[^:@]*')))).find('[^:]*$') + '-us') : v))
        .map(c, c.name != 'web' ? c : (c.map(k, k) + ['command']).distinct()
          .transformMapEntry(i, k, {k: k == 'command' ? dyn(c.?command.orValue([]) + ['serve']) : c[k]}))
        .map(c, c.name != 'web' ? c : c.transformMap(k, v, k == 'args' ? dyn(v.filter(word, !(word in ['--debug']))) : v))
        .map(c, c.name != 'web' ? c : (c.map(k, k) + ['args']).distinct()
          .transformMapEntry(i, k, {k: k == 'args' ? dyn(c.?args.orValue([]) + ['--zone=us']) : c[k]}))
  - {clusters: {names: [us-1]}, imageRegistry: mirror.example.com}
  - clusters: {names: [eu-1]}
    patch:
    - op: replace
      path: /spec/template/spec/containers/0/image
      expression: |-
        [object.spec.template.spec.containers[0].image]
        .map(v, v.find('^([^@]*/)?[^:@]*').substring(size(v.find('^([^/]*[.:][^/]*|localhost)/'))) + '-eu' + v.substring(size(v.find('^([^@]*/)?[^:@]*'))))[0]
    - op: replace
      path: /spec/template/spec/containers/1/image
      expression: |-
        [object.spec.template.spec.containers[1].image]
        .map(v, v.find('^([^@]*/)?[^:@]*') + ':3')[0]
    - {op: add, path: /metadata/labels/example.com~1zone, value: eu}
  - clusters: {names: [eu-1], expression: "'absent' in object.metadata.labels"}
    patch: [{op: replace, path: /metadata/labels/absent, value: never}]
  - clusters: {names: [eu-1], expression: "'tier' in object.metadata.labels"}
    patch: [{op: replace, path: /metadata/labels/tier, value: gold}]
  - clusters: {names: [eu-1], expression: "'note' in object.metadata.annotations"}
    patch: [{op: remove, path: /metadata/annotations/note}]
  - clusters: {names: [eu-1]}
    patch: [{op: replace, path: /spec/revisionHistoryLimit, value: 2}]
---
# From OverridePolicy shop/tuning.
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: tuning, namespace: shop}
spec:
  rules:
  - clusters: {selector: {matchLabels: {region: eu}}}
    patch: [{op: add, path: /spec/revisionHistoryLimit, value: 5}]
---
# From ClusterOverridePolicy lab-registry.
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: lab-registry}
spec:
  rules:
  - clusters:
      names: [lab]
      expression: "object.kind in ['DaemonSet', 'Deployment', 'Job', 'ReplicaSet', 'StatefulSet']"
    patch:
    - op: replace
      path: /spec/template/spec/containers
      expression: |-
        podSpec.containers
        .map(c, c.transformMap(k, v, k == 'image' ? dyn((v.find('^([^/]*[.:][^/]*|localhost)/')).find('^.*[^/]') + '/lab/' + v.substring(size(v.find('^([^/]*[.:][^/]*|localhost)/')))) : v))
  - clusters: {names: [lab], expression: "object.kind == 'Pod'"}
    patch:
    - op: replace
      path: /spec/containers
      expression: |-
        podSpec.containers
        .map(c, c.transformMap(k, v, k == 'image' ? dyn((v.find('^([^/]*[.:][^/]*|localhost)/')).find('^.*[^/]') + '/lab/' + v.substring(size(v.find('^([^/]*[.:][^/]*|localhost)/')))) : v))
---
# From PropagationPolicy billing/batch.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: batch, namespace: billing}
spec:
  resources:
  - {apiGroups: [batch], kinds: [Job]}
  - {apiGroups: [batch], kinds: [CronJob]}
  - {apiGroups: [apps], kinds: [StatefulSet]}
  clusters: {names: [eu-1, eu-2]}
  jobs: Everywhere
  dependencies: false
---
# From PropagationPolicy billing/batch.
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: batch, namespace: billing}
spec:
  resources: [{apiGroups: [batch], kinds: [Job]}, {apiGroups: [apps], kinds: [StatefulSet]}]
---
# From ClusterPropagationPolicy shared.
apiVersion: celfed.io/v1alpha1
kind: FederatedType
metadata: {name: poolz.example.com}
spec:
  target: {kind: Pool, group: example.com, version: v1}
  podSpecPath: /spec/template/spec
---
# From ClusterPropagationPolicy shared.
apiVersion: celfed.io/v1alpha1
kind: FederatedType
metadata: {name: rollouts.argoproj.io}
spec: {target: {kind: Rollout, group: argoproj.io, version: v1alpha1}}
---
# From ClusterPropagationPolicy shared.
apiVersion: celfed.io/v1alpha1
kind: ClusterPlacementPolicy
metadata: {name: shared}
spec:
  resources:
  - {apiGroups: [apps], kinds: [Deployment], names: [shared]}
  - {apiGroups: [example.com], kinds: [Pool]}
  - {apiGroups: [argoproj.io], kinds: [Rollout]}
  handoverTimeout: 2m0s
  clusters: {names: [eu-1, eu-2]}
  moveUnhealthyAfter: 1m0s
  dependencies: false
  rollout: {paused: true}
---
# From ClusterPropagationPolicy shared.
apiVersion: celfed.io/v1alpha1
kind: ClusterReplicaSchedulingPreference
metadata: {name: shared}
spec:
  resources:
  - {apiGroups: [apps], kinds: [Deployment], names: [shared]}
  - {apiGroups: [example.com], kinds: [Pool]}
  - {apiGroups: [argoproj.io], kinds: [Rollout]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: poolz.example.com}
spec:
  group: example.com
  names: {kind: Pool, plural: poolz}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              template:
                properties:
                  spec: {properties: {containers: {items: {type: object}, type: array}}, type: object}
                type: object
            type: object
        type: object
    served: true
    storage: true
---
# From FederatedResourceQuota bounded/team.
apiVersion: celfed.io/v1alpha1
kind: FleetQuota
metadata: {name: team, namespace: bounded}
spec: {hard: {requests.cpu: "4", requests.memory: 10Gi, requests.nvidia.com/gpu: "1"}}
---
# From FederatedResourceQuota bounded/team.
apiVersion: celfed.io/v1alpha1
kind: FleetQuota
metadata: {name: team-eu-2, namespace: bounded}
spec: {hard: {requests.cpu: "1"}, clusters: {names: [eu-2]}}
---
# From FederatedHPA scaled/shared.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shared, namespace: scaled}
spec:
  maxReplicas: 10
  minReplicas: 2
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shared}
