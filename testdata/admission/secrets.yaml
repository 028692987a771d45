# No part of a Secret's values is in a message, but what describes the Secret is.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: p}
spec:
  variables: [{name: v, expression: object.data}]
  validations:
  - {expression: "false", message: fixed, messageExpression: "'starts with ' + object.data.key.substring(0, 1)"}
  - {expression: "false", message: fixed, messageExpression: string(size(variables.v.key))}
  - {expression: "false", message: fixed, messageExpression: object.metadata.annotations.applied}
  - {expression: "false", message: fixed, messageExpression: "dyn(object).map(k, k).join()"}
  - expression: object[object.data.key.substring(2, 4)]
  - expression: timestamp(object.data.key.substring(0, 2)) > timestamp(0)
  - expression: object.data.key == ''
    messageExpression: object.metadata.name + ' has ' + string(size(object.data)) + ' entry'
---
case: a password
object:
  apiVersion: v1
  kind: Secret
  metadata: {name: s, namespace: shop, annotations: {applied: aHVudGVyMg==}}
  data: {key: aHVudGVyMg==}
denials:
- "ValidationPolicy p: fixed"
- "ValidationPolicy p: fixed"
- "ValidationPolicy p: fixed"
- "ValidationPolicy p: fixed"
- "ValidationPolicy p: expression 'object[object.data.key.substring(2, 4)]' resulted in error: no such key: [redacted]"
- "ValidationPolicy p: expression 'timestamp(object.data.key.substring(0, 2)) > timestamp(0)' resulted in error: failed on a Secret's value"
- "ValidationPolicy p: s has 1 entry"
