# Every failure of every policy is reported, in the order of the policies' names.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: a}
spec:
  validations:
  - expression: "false"
  - expression: "true"
  - {expression: "false", messageExpression: object.kind}
  - {expression: "false", message: the fallback, messageExpression: object.nope}
  - {expression: "false", message: too many, fieldPath: spec.replicas}
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: b}
spec:
  action: Warn
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: c}
spec:
  action: Audit
  validations: [{expression: "false", message: never}]
---
case: a Deployment
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
denials:
- "ValidationPolicy a: failed expression: false"
- "ValidationPolicy a: Deployment"
- "ValidationPolicy a: the fallback"
- "spec.replicas: ValidationPolicy a: too many"
warnings: ["ValidationPolicy b: never"]
audited: ["ValidationPolicy c: never"]
