# The radio team says where its namespaces go, how much goes where, and what differs.
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: live-clusters, namespace: radio}
spec:
  clusters: {expression: "cluster.labels.stage == 'live'"}
---
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: by-racks, namespace: radio}
spec:
  resources: [{kinds: [Deployment]}]
  weight: int(cluster.labels.racks)
---
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: us-mirror, namespace: radio}
spec:
  resources: [{workloads: true}]
  rules:
  - clusters: {selector: {matchLabels: {region: us}}}
    imageRegistry: us.images.example.com
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: live-clusters, namespace: listeners}
spec:
  clusters: {expression: "cluster.labels.stage == 'live'"}
---
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: by-racks, namespace: listeners}
spec:
  weight: int(cluster.labels.racks)
