# A tenant's namespace, which one policy carries whole.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: everywhere, namespace: shop}
spec: {}
---
apiVersion: celfed.io/v1alpha1
kind: PlacementPolicy
metadata: {name: report-drift, namespace: shop}
spec:
  resources: [{kinds: [Secret], names: [drifted]}]
  onDrift: Report
---
apiVersion: celfed.io/v1alpha1
kind: ReplicaSchedulingPreference
metadata: {name: divided, namespace: shop}
spec:
  resources: [{kinds: [Deployment], names: [web, cart]}]
  perCluster: {pushed: {weight: 2}, pulled: {weight: 1}}
---
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: deployments, namespace: shop}
spec:
  resources: [{kinds: [Deployment]}]
  rules:
  - patch: [{op: add, path: /spec/template/metadata/labels/cluster, expression: cluster.name}]
---
apiVersion: celfed.io/v1alpha1
kind: OverridePolicy
metadata: {name: secrets, namespace: shop}
spec:
  resources: [{kinds: [Secret], names: [regional]}]
  rules:
  - clusters: {names: [pushed]}
    patch: [{op: add, path: /data/region, value: ZWFzdA==}] # east
  - clusters: {names: [pulled]}
    patch: [{op: add, path: /data/region, value: d2VzdA==}] # west
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: shop}
spec: {hard: {pods: "100"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: shop}
spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: app, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: alice, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
---
apiVersion: v1
kind: Secret
metadata: {name: plain, namespace: shop}
stringData: {value: plain-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: regional, namespace: shop}
stringData: {value: regional-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: immutable, namespace: shop}
immutable: true
stringData: {value: immutable-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: drifted, namespace: shop}
stringData: {value: drifted-1.0}
---
apiVersion: v1
kind: Secret
metadata: {name: legacy, namespace: shop}
stringData: {value: legacy-1.0}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# Divided.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/web:1.0", envFrom: [{secretRef: {name: plain}}]}]
      serviceAccountName: app
---
# Divided and autoscaled.
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/cart:1.0", envFrom: [{secretRef: {name: regional}}]}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: cart, namespace: shop}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}, minReplicas: 3, maxReplicas: 18}
---
# Copied in full and autoscaled.
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/search:1.0"}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: search, namespace: shop}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}, minReplicas: 2, maxReplicas: 8}
---
# Held, once guardrail.yaml is applied.
apiVersion: apps/v1
kind: Deployment
metadata: {name: legacy, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: legacy}}
  template:
    metadata: {labels: {app: legacy}}
    spec:
      nodeSelector: {pool: hub}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: app, image: "registry.example.com/legacy:1.0", envFrom: [{secretRef: {name: legacy}}]}]
---
# Finishes, and stays.
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "registry.example.com/migrate:1.0"}]
---
# Finishes, and the members remove it.
apiVersion: batch/v1
kind: Job
metadata: {name: report, namespace: shop}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "registry.example.com/report:1.0"}]
