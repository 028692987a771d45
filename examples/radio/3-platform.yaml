# The platform team makes the namespaces, runs a meter on every member, and tells each copy where it is.
apiVersion: v1
kind: Namespace
metadata: {name: radio}
---
apiVersion: v1
kind: Namespace
metadata: {name: listeners, labels: {holds: listener-data}}
---
apiVersion: v1
kind: Namespace
metadata: {name: monitoring}
---
apiVersion: celfed.io/v1alpha1
kind: ClusterPlacementPolicy
metadata: {name: monitoring-everywhere}
spec:
  resources: [{namespaces: [monitoring]}]
---
apiVersion: celfed.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: cluster-name}
spec:
  resources: [{kinds: [Deployment, DaemonSet]}]
  rules:
  - patch: [{op: add, path: /spec/template/metadata/labels/cluster, expression: cluster.name}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: network-meter, namespace: monitoring}
spec:
  selector: {matchLabels: {app: network-meter}}
  template:
    metadata: {labels: {app: network-meter}}
    spec:
      hostNetwork: true
      containers: [{name: meter, image: "images.example.com/platform/meter:0.9"}]
---
# A kind that celfed does not place by default needs only this.
apiVersion: celfed.io/v1alpha1
kind: FederatedType
metadata: {name: podtemplates}
spec:
  target: {version: v1, kind: PodTemplate}
  podSpecPath: /template/spec
