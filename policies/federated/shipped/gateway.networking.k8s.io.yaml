# Gateway API.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: gatewayclasses.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1, kind: GatewayClass}
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Accepted' && c.status == 'True' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
      failed: object.status.conditions.exists(c, c.type == 'Accepted' && c.status == 'False' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: gateways.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1, kind: Gateway}
    references:
    # With one of these annotations, cert-manager makes the Secret on each member.
    - path: /spec/listeners/*/tls/certificateRefs/*
      kinds: [Secret]
      when: "!['cert-manager.io/issuer', 'cert-manager.io/cluster-issuer'].exists(key, object.metadata.?annotations[?key].hasValue())"
    - {path: /spec/listeners/*/tls/certificateRefs/*, kinds: [Secret], optional: true}
    - {path: /spec/infrastructure/parametersRef, kinds: [ConfigMap]}
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Programmed' && c.status == 'True' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
      failed: object.status.conditions.exists(c, c.type == 'Accepted' && c.status == 'False' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
    # A Gateway holds at most 16.
    status: "{'addresses': copies.map(c, c.?status.?addresses.orValue([])).flatten().distinct().transformList(i, address, i < 16, address)}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: httproutes.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1, kind: HTTPRoute}
    health: &route
      healthy: >-
        size(object.status.parents) > 0 && object.status.parents.all(p, p.conditions.exists(c, c.type == 'Accepted')
          && p.conditions.all(c, !(c.type in ['Accepted', 'ResolvedRefs', 'Programmed'])
            || c.status == 'True' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation))
      # A parent or a backend that is missing may be on its way.
      failed: >-
        object.status.parents.exists(p, p.conditions.exists(c, c.type == 'Accepted' && c.status == 'False'
          && !(c.reason in ['Pending', 'NoMatchingParent']) && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation))
      message: >-
        object.status.parents.map(p, p.conditions.filter(c, c.type in ['Accepted', 'ResolvedRefs', 'Programmed'] && c.status != 'True')).flatten()[0].message
      backends: >-
        object.spec.rules.map(r, r.?backendRefs.orValue([])).flatten()
          .filter(b, b.?kind.orValue('Service') == 'Service' && b.?namespace.orValue(object.metadata.namespace) == object.metadata.namespace).map(b, b.name)
    variables: &parents
    # The copies that have not seen the latest change, and then those that a parent refuses.
    - name: behind
      expression: >-
        copies.filter(c, c.metadata.?annotations[?'celfed.io/outdated'].hasValue() || size(c.?status.?parents.orValue([])) == 0
          || c.status.parents.exists(p, p.conditions.exists(x, x.?observedGeneration.orValue(c.metadata.generation) < c.metadata.generation)))
    - name: refused
      expression: >-
        copies.filter(c, c.?status.?parents.orValue([]).exists(p, p.conditions.exists(x, x.type in ['Accepted', 'ResolvedRefs'] && x.status != 'True')))
    - name: observed
      expression: "object.metadata.generation - (size(variables.behind) > 0 ? 1 : 0)"
    status: &worst |-
      {'parents': (variables.refused + variables.behind + copies)[?0].?status.?parents.orValue([]).map(p,
        p.transformMap(field, v, field != 'conditions' ? v : dyn(v.map(c,
          c.transformMap(key, x, key == 'observedGeneration' ? dyn(variables.observed) : x)))))}
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: grpcroutes.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1, kind: GRPCRoute}
    health: *route
    variables: *parents
    status: *worst
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: tlsroutes.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1alpha2, kind: TLSRoute}
    health: *route
    variables: *parents
    status: *worst
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: tcproutes.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1alpha2, kind: TCPRoute}
    health: *route
    variables: *parents
    status: *worst
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: udproutes.gateway.networking.k8s.io}
  spec:
    target: {group: gateway.networking.k8s.io, version: v1alpha2, kind: UDPRoute}
    health: *route
    variables: *parents
    status: *worst
