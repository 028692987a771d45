# The security team says what may exist, and what may run where.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: no-host-access}
spec:
  resources: [{workloads: true}]
  validations:
  - expression: "!podSpec.?hostNetwork.orValue(false)"
    message: the host's network is off limits
  - expression: containers.all(c, !c.?securityContext.privileged.orValue(false))
    message: containers may not be privileged
---
apiVersion: celfed.io/v1alpha1
kind: Guardrail
metadata: {name: listeners-in-europe}
spec:
  resources: [{namespaceSelector: {matchLabels: {holds: listener-data}}}]   # tenants cannot label namespaces
  validations:
  - expression: cluster.labels.?region == optional.of('eu')
    message: listeners' data stays in Europe
---
apiVersion: celfed.io/v1alpha1
kind: PolicyException
metadata: {name: network-meter}
spec:
  policies: [no-host-access]
  resources: [{namespaces: [monitoring], names: [network-meter]}]
  reason: it measures the Nodes' own interfaces
