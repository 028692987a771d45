# A policy judges a DELETE only if it asks to, and then has only the old object.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: writes}
spec:
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: keep}
spec:
  operations: [DELETE]
  validations: [{expression: object != null, messageExpression: "'keep ' + oldObject.metadata.name"}]
---
case: a deletion
oldObject: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
denials: ["ValidationPolicy keep: keep web"]
