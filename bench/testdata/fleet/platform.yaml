# What the platform and security teams add to the policy library.
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: cluster-name}
spec:
  resources: [{kinds: [Deployment]}]
  rules:
  - patch: [{op: add, path: /spec/template/metadata/labels/cluster, expression: cluster.name}]
---
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: mirror}
spec:
  resources: [{workloads: true}]
  rules:
  - clusters: {expression: "cluster.labels.region in ['asia', 'oceania']"}
    imageRegistry: mirror.example.com
---
apiVersion: celfed.io/v1alpha1
kind: Guardrail
metadata: {name: card-data}
spec:
  resources: [{selector: {matchLabels: {handles: cards}}}]
  validations:
  - expression: cluster.labels.?certified == optional.of('pci')
    message: card data needs a certified cluster
