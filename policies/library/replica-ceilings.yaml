# No object asks for more than params.max replicas, whichever field it asks in.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: replica-ceiling}
spec:
  action: Deny
  resources:
  - workloads: true
  - {apiGroups: [autoscaling], kinds: [HorizontalPodAutoscaler]}
  - {apiGroups: [celfed.io], kinds: [ReplicaSchedulingPreference, ClusterReplicaSchedulingPreference]}
  params:
    max: 100
  variables:
  - name: excessive
    expression: >-
      ['replicas', 'parallelism', 'maxReplicas', 'totalReplicas']
      .filter(field, object.?spec[?field].orValue(0) > params.max)
      .map(field, 'spec.' + field + ' is ' + string(object.spec[field]))
      + [object.?spec.?jobTemplate.?spec.?parallelism.orValue(0)]
      .filter(n, n > params.max)
      .map(n, 'spec.jobTemplate.spec.parallelism is ' + string(n))
  validations:
  - expression: size(variables.excessive) == 0
    messageExpression: "variables.excessive.join(', ') + ', and the most allowed is ' + string(params.max)"
  - expression: podTemplate == null || podTemplate.maxCount <= params.max
    messageExpression: "'it may run ' + string(podTemplate.maxCount) + ' Pods, and the most allowed is ' + string(params.max)"
---
# No member runs more than params.max replicas of one object, or than its label params.clusterLabel says.
apiVersion: celfed.io/v1alpha1
kind: Guardrail
metadata: {name: replica-ceiling-per-cluster}
spec:
  action: Deny
  resources: [{workloads: true}]
  params:
    max: 50
    clusterLabel: max-replicas
  variables:
  - name: ceiling
    expression: int(cluster.labels[?params.clusterLabel].orValue(string(params.max)))
  - name: replicas
    expression: >-
      object.?spec.?replicas.or(object.?spec.?parallelism).or(object.?spec.?jobTemplate.?spec.?parallelism).orValue(0)
  validations:
  - expression: variables.replicas <= variables.ceiling
    messageExpression: "'the share is ' + string(variables.replicas) + ' replicas, and the cluster allows ' + string(variables.ceiling)"
  - expression: podTemplate == null || podTemplate.maxCount <= 1 || podTemplate.maxCount <= variables.ceiling
    messageExpression: "'it may run ' + string(podTemplate.maxCount) + ' Pods, and the cluster allows ' + string(variables.ceiling)"
