# A policy selects celfed's kinds only by naming their group, and can never block its own repair.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: all}
spec:
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: own}
spec:
  resources: [{apiGroups: [celfed.io]}]
  validations: [{expression: "false", message: never}]
---
case: a PlacementPolicy
object: {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: x, namespace: shop}}
denials: ["ValidationPolicy own: never"]
---
case: a ValidationPolicy
object: {apiVersion: celfed.io/v1alpha1, kind: ValidationPolicy, metadata: {name: own}}
denials: []
