# Objects that are pinned while the tenant's overrides and the platform's apply to them. A pin fixes
# the image that imageRegistry gave, so here the version is in the environment.
apiVersion: v1
kind: Namespace
metadata: {name: pinned}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: everywhere, namespace: pinned}
spec: {}
---
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: divided, namespace: pinned}
spec:
  resources: [{kinds: [Deployment], names: [ledger, checkout]}]
  perCluster: {pushed: {weight: 2}, pulled: {weight: 1}}
---
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: deployments, namespace: pinned}
spec:
  resources: [{kinds: [Deployment]}]
  rules:
  - patch: [{op: add, path: /spec/template/metadata/labels/cluster, expression: cluster.name}]
---
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: secrets, namespace: pinned}
spec:
  resources: [{kinds: [Secret], names: [licence]}]
  rules:
  - clusters: {names: [pushed]}
    patch: [{op: add, path: /data/region, value: ZWFzdA==}] # east
  - clusters: {names: [pulled]}
    patch: [{op: add, path: /data/region, value: d2VzdA==}] # west
---
apiVersion: v1
kind: Secret
metadata: {name: licence, namespace: pinned}
stringData: {value: licence-1.0, debug: "true"}
---
# Divided.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger, namespace: pinned}
spec:
  replicas: 6
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/ledger:stable", env: [{name: VERSION, value: "1.0"}], envFrom: [{secretRef: {name: licence}}]}]
---
# Divided and autoscaled.
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: pinned}
spec:
  replicas: 3
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/checkout:stable", env: [{name: VERSION, value: "1.0"}]}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: checkout, namespace: pinned}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}, minReplicas: 3, maxReplicas: 18}
---
# Copied in full, and pinned under a name of its own.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mail, namespace: pinned}
spec:
  replicas: 2
  selector: {matchLabels: {app: mail}}
  template:
    metadata: {labels: {app: mail}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/mail:stable", env: [{name: VERSION, value: "1.0"}]}]
