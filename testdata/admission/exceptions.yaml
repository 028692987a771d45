# An exception turns a denial into a warning until it expires. One that does not compile excuses nothing.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: p}
spec:
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: q}
spec:
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: PolicyException
metadata: {name: live}
spec:
  policies: [p, Guardrail/q]
  resources: [{namespaces: [shop]}]
  expires: "2030-01-01T00:00:01Z"
---
apiVersion: celfed.io/v1alpha1
kind: PolicyException
metadata: {name: lapsed}
spec:
  policies: [q]
  expires: "2030-01-01T00:00:00Z"
---
apiVersion: celfed.io/v1alpha1
kind: PolicyException
metadata: {name: broken}
spec:
  policies: [q]
  expires: soon
---
case: at the moment that one lapses
now: "2030-01-01T00:00:00Z"
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
denials: ["ValidationPolicy q: never"]
warnings: ["ValidationPolicy p: never (excused by PolicyException live)"]
