# The test sends this ConfigMap round the fleet to learn that celfed has settled.
apiVersion: v1
kind: Namespace
metadata: {name: marker}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: everywhere, namespace: marker}
spec: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: marker, namespace: marker}
