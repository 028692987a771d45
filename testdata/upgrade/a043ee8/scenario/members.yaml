# What each member has before celfed comes.
apiVersion: v1
kind: Namespace
metadata: {name: intranet}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: foreign, namespace: intranet}
data: {value: foreign-1.0}
