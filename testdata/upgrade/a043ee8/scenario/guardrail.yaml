# Applied after the copies that it forbids have arrived.
apiVersion: celfed.io/v1alpha1
kind: Guardrail
metadata: {name: no-legacy}
spec:
  resources: [{kinds: [Deployment], namespaces: [shop]}]
  validations:
  - expression: containers.all(c, !c.image.contains('/legacy:'))
    message: the legacy image is retired
