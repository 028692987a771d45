# Spark, as Kubeflow's operator runs it.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: sparkapplications.sparkoperator.k8s.io}
  spec:
    target: {group: sparkoperator.k8s.io, version: v1beta2, kind: SparkApplication}
    runsToEnd: true
    variables:
    - {name: app, expression: object.spec}
    - &conf
      name: conf
      expression: variables.app.?sparkConf.orValue({})
    # Spark reads 512m as MiB. Its overhead is a part of the memory, and at least 384 MiB.
    - &mebibytes
      name: mebibytes
      expression: >-
        [value.?memory.orValue('1g'), value.?memoryOverhead.orValue('0')].map(text,
          double(text.find('^[0-9]+')) * {'k': 1.0 / 1024.0, '': 1.0, 'm': 1.0, 'g': 1024.0, 't': 1048576.0}[text.lowerAscii().find('[kmgt]')])
    - &overhead
      name: overhead
      expression: >-
        has(value.memoryOverhead) ? variables.mebibytes[1] : [384.0, variables.mebibytes[0]
          * double(variables.app.?memoryOverheadFactor.orValue(variables.app.?type.orValue('') in ['Python', 'R'] ? '0.4' : '0.1'))].max()
    - &memory
      name: memory
      expression: string(int(variables.mebibytes[0] + variables.overhead)) + 'Mi'
    - &main
      name: main
      expression: |-
        {
          ?'image': value.?image.or(variables.app.?image).or(variables.conf[?'spark.kubernetes.container.image']),
          ?'securityContext': value.?securityContext, ?'lifecycle': value.?lifecycle, ?'env': value.?env, ?'envFrom': value.?envFrom, ?'ports': value.?ports,
          'resources': dyn({
            'requests': dyn({'cpu': string(value.?coreRequest.or(value.?cores).orValue(dyn(1))), 'memory': variables.memory}),
            'limits': dyn((['memory'] + (has(value.coreLimit) ? ['cpu'] : []) + (has(value.gpu) ? [string(value.gpu.name)] : [])).transformMapEntry(i, name,
              {name: name == 'memory' ? variables.memory : string(name == 'cpu' ? value.coreLimit : value.gpu.quantity)}))
          })
        }
    - &pod
      name: pod
      expression: |-
        {
          'metadata': dyn(value.transformMap(field, v, field in ['labels', 'annotations'], v)),
          'spec': dyn({
            ?'affinity': value.?affinity, ?'tolerations': value.?tolerations, ?'nodeSelector': value.?nodeSelector.or(variables.app.?nodeSelector),
            ?'hostNetwork': value.?hostNetwork, ?'hostAliases': value.?hostAliases, ?'shareProcessNamespace': value.?shareProcessNamespace,
            ?'securityContext': value.?podSecurityContext, ?'serviceAccountName': value.?serviceAccount, ?'priorityClassName': value.?priorityClassName,
            ?'runtimeClassName': value.?runtimeClassName, ?'volumes': variables.app.?volumes,
            ?'initContainers': value.?initContainers, ?'containers': value.?sidecars,
            'imagePullSecrets': dyn(variables.app.?imagePullSecrets.orValue([]).map(name, {'name': name}))
          }),
          'unread': dyn(variables.conf.filter(key,
            key.matches('^spark[.]kubernetes[.](driver|executor)[.](podTemplate|volumes[.]hostPath|container[.]image|pod[.]featureSteps)')).sort())
        }
    podTemplates:
    - path: /spec/driver
      expression: &driver |-
        [value.?template.orValue({}), dyn({'spec': {'containers': [(['name'] + variables.main.map(field, field))
          .transformMapEntry(i, field, {field: field == 'name' ? dyn('spark-kubernetes-driver') : variables.main[field]})]}}), dyn(variables.pod)]
    - path: /spec/executor
      expression: &executor |-
        [value.?template.orValue({}), dyn({'spec': {'containers': [(['name'] + variables.main.map(field, field))
          .transformMapEntry(i, field, {field: field == 'name' ? dyn('spark-kubernetes-executor') : variables.main[field]})]}}), dyn(variables.pod)]
      count: &executors >-
        !variables.app.?dynamicAllocation.?enabled.orValue(false) ? int(value.?instances.or(variables.conf[?'spark.executor.instances']).orValue(dyn(1))) :
        [value.?instances.orValue(0), variables.app.dynamicAllocation.?initialExecutors.orValue(0), variables.app.dynamicAllocation.?minExecutors.orValue(0)].max()
      maxCount: &most >-
        variables.app.?dynamicAllocation.?enabled.orValue(false) || variables.conf[?'spark.dynamicAllocation.enabled'].orValue('') == 'true'
        ? int(variables.app.?dynamicAllocation.?maxExecutors.or(variables.conf[?'spark.dynamicAllocation.maxExecutors']).orValue(dyn(2147483647))) : 0
    imagePaths:
    - /spec/image
    - /spec/sparkConf/spark.kubernetes.container.image
    - /spec/driver/image
    - /spec/driver/sidecars/*/image
    - /spec/driver/initContainers/*/image
    - /spec/driver/template/spec/containers/*/image
    - /spec/driver/template/spec/initContainers/*/image
    - /spec/executor/image
    - /spec/executor/sidecars/*/image
    - /spec/executor/initContainers/*/image
    - /spec/executor/template/spec/containers/*/image
    - /spec/executor/template/spec/initContainers/*/image
    references:
    - {path: /spec/sparkConfigMap, kinds: [ConfigMap]}
    - {path: /spec/hadoopConfigMap, kinds: [ConfigMap]}
    - {path: /spec/*/configMaps/*, kinds: [ConfigMap]}
    - {path: /spec/*/secrets/*, kinds: [Secret]}
    - {path: /spec/*/envSecretKeyRefs/*, kinds: [Secret]}
    health:
      healthy: object.status.applicationState.state in ['RUNNING', 'SUCCEEDING', 'SUSPENDED']
      failed: object.status.applicationState.state == 'FAILED'
      completed: object.status.applicationState.state in ['COMPLETED', 'FAILED']
      message: object.status.applicationState.errorMessage
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: scheduledsparkapplications.sparkoperator.k8s.io}
  spec:
    target: {group: sparkoperator.k8s.io, version: v1beta2, kind: ScheduledSparkApplication}
    startsJobs: true
    variables:
    - {name: app, expression: object.spec.template}
    - *conf
    - *mebibytes
    - *overhead
    - *memory
    - *main
    - *pod
    podTemplates:
    - {path: /spec/template/driver, expression: *driver}
    - {path: /spec/template/executor, expression: *executor, count: *executors, maxCount: *most}
    imagePaths:
    - /spec/template/image
    - /spec/template/sparkConf/spark.kubernetes.container.image
    - /spec/template/driver/image
    - /spec/template/driver/sidecars/*/image
    - /spec/template/driver/initContainers/*/image
    - /spec/template/driver/template/spec/containers/*/image
    - /spec/template/driver/template/spec/initContainers/*/image
    - /spec/template/executor/image
    - /spec/template/executor/sidecars/*/image
    - /spec/template/executor/initContainers/*/image
    - /spec/template/executor/template/spec/containers/*/image
    - /spec/template/executor/template/spec/initContainers/*/image
    references:
    - {path: /spec/template/sparkConfigMap, kinds: [ConfigMap]}
    - {path: /spec/template/hadoopConfigMap, kinds: [ConfigMap]}
    - {path: /spec/template/*/configMaps/*, kinds: [ConfigMap]}
    - {path: /spec/template/*/secrets/*, kinds: [Secret]}
    - {path: /spec/template/*/envSecretKeyRefs/*, kinds: [Secret]}
    health:
      healthy: object.status.scheduleState == 'Scheduled' || object.spec.suspend
      failed: object.status.scheduleState == 'FailedValidation'
      message: object.status.reason
    status: (copies.filter(c, c.?status.?scheduleState.orValue('') != 'Scheduled') + copies)[?0].?status.orValue({})
