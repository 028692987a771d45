# Applied twice, each of these overrides gives another result or fails.
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: deployments}
spec:
  resources: [{kinds: [Deployment], namespaces: [shop, pinned]}]
  rules:
  - patch:
    - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - {op: add, path: /spec/template/spec/containers/-, value: {name: proxy, image: "registry.example.com/proxy:stable"}}
    - {op: remove, path: /spec/template/spec/nodeSelector}
  - clusters: {names: [pushed]}
    imageRegistry: east.example.com/mirror
  - clusters: {names: [pulled]}
    imageRegistry: west.example.com/mirror
---
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: secrets}
spec:
  resources: [{kinds: [Secret], namespaces: [pinned]}]
  rules:
  - patch: [{op: remove, path: /data/debug}]
