# An expression that gives an error follows failurePolicy.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: fail}
spec:
  resources: [{expression: object.nope}]
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: ignore}
spec:
  failurePolicy: Ignore
  validations: [{expression: object.nope}]
---
case: a missing field
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
denials: ["ValidationPolicy fail: spec.resources[0].expression: no such key: nope"]
