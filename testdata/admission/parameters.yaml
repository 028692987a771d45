# A ValidatingAdmissionPolicy must pass with each parameter that its binding finds in the namespace of the request.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: most}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  validations:
  - expression: object.spec.replicas <= int(params.data.most)
    messageExpression: "'at most ' + string(params.data.most)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: most}
spec:
  policyName: most
  validationActions: [Deny]
  paramRef: {selector: {matchLabels: {limits: replicas}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: team, namespace: shop, labels: {limits: replicas}}
data: {most: "3"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unrelated, namespace: shop}
data: {most: "1"}
---
case: over the limit
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: 4}}
denials: ["ValidatingAdmissionPolicy most: at most 3"]
---
case: a namespace without parameters
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: bank}}
denials:
- "ValidatingAdmissionPolicy most: failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction"
