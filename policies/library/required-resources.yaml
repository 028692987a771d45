# Containers state what they need. Without requests, neither a member's scheduler nor `fit` can tell what has room.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: required-resources}
spec:
  action: Deny
  resources: [{workloads: true}]
  exclude: [{namespaces: [kube-system, celfed-system]}]
  params:
    requests: [cpu, memory]
    limits: [memory]
  variables:
  # Ephemeral containers cannot have resources.
  - name: sized
    expression: podSpec.?initContainers.orValue([]) + podSpec.?containers.orValue([])
  # A limit stands in for a missing request, and the pod's own resources for its containers'.
  - name: unrequested
    expression: >-
      variables.sized.map(c, params.requests
      .filter(r, ![c, podSpec].exists(x, r in x.?resources.?requests.orValue({}) || r in x.?resources.?limits.orValue({})))
      .map(r, r + ' in container ' + c.?name.orValue('(unnamed)'))).flatten()
  - name: unlimited
    expression: >-
      variables.sized.map(c, params.limits
      .filter(r, ![c, podSpec].exists(x, r in x.?resources.?limits.orValue({})))
      .map(r, r + ' in container ' + c.?name.orValue('(unnamed)'))).flatten()
  validations:
  - expression: size(variables.unrequested) == 0
    messageExpression: "'resources.requests lacks ' + variables.unrequested.join(', ')"
  - expression: size(variables.unlimited) == 0
    messageExpression: "'resources.limits lacks ' + variables.unlimited.join(', ')"
