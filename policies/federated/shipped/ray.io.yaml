# Ray, as KubeRay runs it.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: rayclusters.ray.io}
  spec:
    target: {group: ray.io, version: v1, kind: RayCluster}
    variables:
    - {name: cluster, expression: object.spec}
    podTemplates:
    - path: /spec/headGroupSpec
    - path: /spec/workerGroupSpecs/*
      count: &workers >-
        [[value.?replicas.orValue(0), value.?minReplicas.orValue(0)].max(), value.?maxReplicas.orValue(2147483647)].min() * value.?numOfHosts.orValue(1)
      maxCount: &most "variables.cluster.enableInTreeAutoscaling ? value.?maxReplicas.orValue(2147483647) * value.?numOfHosts.orValue(1) : 0"
    # The head Pod once more, if its autoscaler container is not the one that the operator makes by itself.
    - path: /spec/autoscalerOptions
      count: "0"
      expression: &autoscaler |-
        !['image', 'securityContext', 'env', 'envFrom'].exists(field, field in value) ? [] : [
          variables.cluster.headGroupSpec.template,
          dyn({'spec': {'containers': [{'name': dyn('autoscaler'), 'image': variables.cluster.headGroupSpec.template.spec.containers[0].image}]}}),
          dyn({'spec': {'containers': [(['name'] + value.filter(field, field in ['image', 'securityContext', 'resources', 'env', 'envFrom']))
            .transformMapEntry(i, field, {field: field == 'name' ? dyn('autoscaler') : value[field]})]}})
        ]
    imagePaths: [/spec/autoscalerOptions/image]
    references:
    - {path: /spec/gcsFaultToleranceOptions/*/valueFrom/secretKeyRef, kinds: [Secret]}
    health:
      healthy: >-
        object.status.state == 'suspended' && object.spec.suspend
        || object.status.state == 'ready' && object.status.?readyWorkerReplicas.or(object.status.?availableWorkerReplicas).orValue(0)
          >= object.status.?minWorkerReplicas.orValue(0)
          && !object.status.?conditions.orValue([]).exists(c, c.type == 'HeadPodReady' && c.status != 'True')
      failed: object.status.state == 'failed'
      message: object.status.reason
    status: |-
      (['readyWorkerReplicas', 'availableWorkerReplicas', 'desiredWorkerReplicas', 'minWorkerReplicas']
        + (size(copies) > 0 && copies.all(c, c.?status.?state.hasValue() && c.status.state == copies[0].?status.?state.orValue('')) ? ['state'] : []))
        .transformMapEntry(i, f, {f: f == 'state' ? copies[0].status.state : dyn(copies.map(c, int(c.?status[?f].orValue(0))).sum())})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: rayjobs.ray.io}
  spec:
    target: {group: ray.io, version: v1, kind: RayJob}
    runsToEnd: true
    variables:
    - {name: cluster, expression: object.spec.rayClusterSpec}
    podTemplates:
    - path: /spec/rayClusterSpec/headGroupSpec
    - {path: /spec/rayClusterSpec/workerGroupSpecs/*, count: *workers, maxCount: *most}
    - {path: /spec/rayClusterSpec/autoscalerOptions, count: "0", expression: *autoscaler}
    - {path: /spec/submitterPodTemplate, specPath: /spec}
    imagePaths: [/spec/rayClusterSpec/autoscalerOptions/image]
    references:
    - {path: /spec/rayClusterSpec/gcsFaultToleranceOptions/*/valueFrom/secretKeyRef, kinds: [Secret]}
    health:
      healthy: object.status.jobDeploymentStatus in ['Running', 'Suspended', 'Waiting']
      failed: >-
        object.status.jobDeploymentStatus in ['Failed', 'ValidationFailed']
        || object.status.jobDeploymentStatus == 'Complete' && object.status.jobStatus == 'FAILED'
      completed: object.status.jobDeploymentStatus in ['Complete', 'Failed']
      message: object.status.message
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: rayservices.ray.io}
  spec:
    target: {group: ray.io, version: v1, kind: RayService}
    variables:
    - {name: cluster, expression: object.spec.rayClusterConfig}
    podTemplates:
    - path: /spec/rayClusterConfig/headGroupSpec
    - {path: /spec/rayClusterConfig/workerGroupSpecs/*, count: *workers, maxCount: *most}
    - {path: /spec/rayClusterConfig/autoscalerOptions, count: "0", expression: *autoscaler}
    imagePaths: [/spec/rayClusterConfig/autoscalerOptions/image]
    references:
    - {path: /spec/rayClusterConfig/gcsFaultToleranceOptions/*/valueFrom/secretKeyRef, kinds: [Secret]}
    health:
      healthy: >-
        (object.status.serviceStatus == 'Running' || object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True'))
        && !object.status.?conditions.orValue([]).exists(c, c.type == 'UpgradeInProgress' && c.status == 'True')
    status: |-
      {
        'numServeEndpoints': dyn(copies.map(c, int(c.?status.?numServeEndpoints.orValue(0))).sum()),
        'serviceStatus': dyn(size(copies) > 0 && copies.all(c, c.?status.?serviceStatus.orValue('') == 'Running') ? 'Running' : '')
      }
