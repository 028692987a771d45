# A toleration names its taint. One without a key tolerates all: in a pod spec those of nodes,
# and in a placement policy those of members.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: no-blanket-tolerations}
spec:
  action: Deny
  resources:
  - workloads: true
  - {apiGroups: [celfed.io], kinds: [PlacementPolicy, ClusterPlacementPolicy]}
  exclude: [{namespaces: [kube-system, celfed-system]}]
  params:
    allowedEffects: [PreferNoSchedule] # effects that may be tolerated without a key
  variables:
  - name: tolerations
    expression: "(podSpec != null ? podSpec.?tolerations : object.?spec.?tolerations).orValue([])"
  - name: blankets
    expression: >-
      variables.tolerations.transformList(i, t,
      t.?key.orValue('') == '' && !(t.?effect.orValue('') in params.allowedEffects), 'tolerations[' + string(i) + ']')
  validations:
  - expression: size(variables.blankets) == 0
    messageExpression: "'a toleration must name the key of its taint: ' + variables.blankets.join(', ')"
  - expression: podTemplate == null || size(podTemplate.unread) == 0
    messageExpression: "'these change the Pods in ways that cannot be checked: ' + podTemplate.unread.join(', ')"
