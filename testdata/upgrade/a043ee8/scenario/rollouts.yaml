# A first delivery is staged too, so the soaks and the pause are added later. The Secrets named steady never change.
apiVersion: v1
kind: Namespace
metadata: {name: push-first}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: staged, namespace: push-first}
spec:
  rollout:
    stages: [{name: canary, clusters: {names: [pushed]}}]
---
apiVersion: v1
kind: Secret
metadata: {name: rotated, namespace: push-first}
stringData: {value: rotated-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: steady, namespace: push-first}
stringData: {value: steady-1.0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: push-first}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "registry.example.com/web:1.0", envFrom: [{secretRef: {name: rotated}}]}]
---
apiVersion: v1
kind: Namespace
metadata: {name: pull-first}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: staged, namespace: pull-first}
spec:
  rollout:
    stages: [{name: canary, clusters: {names: [pulled]}}]
---
apiVersion: v1
kind: Secret
metadata: {name: rotated, namespace: pull-first}
stringData: {value: rotated-1.0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: pull-first}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "registry.example.com/web:1.0", envFrom: [{secretRef: {name: rotated}}]}]
---
apiVersion: v1
kind: Namespace
metadata: {name: paused}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: staged, namespace: paused}
spec:
  rollout:
    stages: [{name: canary, clusters: {names: [pushed]}}]
---
apiVersion: v1
kind: Secret
metadata: {name: rotated, namespace: paused}
stringData: {value: rotated-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: steady, namespace: paused}
stringData: {value: steady-1.0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: paused}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "registry.example.com/web:1.0", envFrom: [{secretRef: {name: rotated}}]}]
