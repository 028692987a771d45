# KEDA.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: scaledobjects.keda.sh}
  spec:
    target: {group: keda.sh, version: v1alpha1, kind: ScaledObject}
    scales:
      targetPath: /spec/scaleTargetRef
      defaultAPIVersion: apps/v1
      defaultKind: Deployment
      min: {path: /spec/minReplicaCount, default: 0}
      max: {path: /spec/maxReplicaCount, default: 100}
      otherCountPaths: [/spec/idleReplicaCount, /spec/fallback/replicas, /metadata/annotations/autoscaling.keda.sh~1paused-replicas]
      fromZero: true
    references: &authentication
    - {path: /spec/triggers/*/authenticationRef, apiVersion: keda.sh/v1alpha1, kinds: [TriggerAuthentication]}
    health: &ready
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: scaledjobs.keda.sh}
  spec:
    target: {group: keda.sh, version: v1alpha1, kind: ScaledJob}
    podTemplates:
    - path: /spec/jobTargetRef
      count: object.spec.?minReplicaCount.orValue(0) * value.?parallelism.orValue(1)
      maxCount: object.spec.?maxReplicaCount.orValue(100) * value.?parallelism.orValue(1)
    references: *authentication
    health: *ready
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: triggerauthentications.keda.sh}
  spec:
    target: {group: keda.sh, version: v1alpha1, kind: TriggerAuthentication}
    references:
    - {path: /spec/secretTargetRef/*, kinds: [Secret]}
    - {path: /spec/configMapTargetRef/*, kinds: [ConfigMap]}
    - {path: /spec/boundServiceAccountToken/*/serviceAccountName, kinds: [ServiceAccount]}
    - {path: /spec/*/credentials/*/valueFrom/secretKeyRef, kinds: [Secret]}
