# Copies in a namespace that the members already have.
apiVersion: v1
kind: Namespace
metadata: {name: intranet}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: everywhere, namespace: intranet}
spec: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: intranet}
data: {value: settings-1.0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki, namespace: intranet}
spec:
  replicas: 1
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec:
      containers: [{name: app, image: "registry.example.com/wiki:1.0"}]
