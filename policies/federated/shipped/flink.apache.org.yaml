# Flink, as its Kubernetes operator runs it.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: flinkdeployments.flink.apache.org}
  spec:
    target: {group: flink.apache.org, version: v1beta1, kind: FlinkDeployment}
    variables:
    - name: conf
      expression: value.?flinkConfiguration.orValue({})
    - name: slots
      expression: "[int(variables.conf[?'taskmanager.numberOfTaskSlots'].orValue(dyn(1))), 1].max()"
    - name: roles
      expression: "[value.?jobManager.orValue({}), value.?taskManager.orValue({})]"
    # For each role. Flink reads 2g as GiB.
    - name: resources
      expression: >-
        variables.roles.map(role, role.?resource.orValue({})).map(r, {
          ?'cpu': r.?cpu.optMap(n, string(n)),
          ?'memory': r.?memory.optMap(text, text.find('^[0-9.]+') + {'': '', 'k': 'Ki', 'm': 'Mi', 'g': 'Gi', 't': 'Ti'}[text.lowerAscii().find('[kmgt]')]),
          ?'ephemeral-storage': r.?ephemeralStorage.optMap(text, string(text))})
    - name: pods
      expression: |-
        variables.roles.transformList(i, role, [value.?podTemplate.orValue({}), role.?podTemplate.orValue({}), dyn({
          'spec': dyn({?'serviceAccountName': value.?serviceAccount, 'containers': dyn([{
            'name': dyn('flink-main-container'),
            ?'image': value.?image,
            'resources': role.?resources.orValue({'requests': variables.resources[i], 'limits': variables.resources[i]})
          }])}),
          'unread': dyn(variables.conf.filter(key, key.matches('^kubernetes($|[.](pod-template-file|container[.]image($|[.]ref)|hostnetwork|.*tolerations))')).sort())
        })])
    podTemplates:
    - {path: /spec, expression: "variables.pods[0]", count: value.jobManager.replicas}
    - path: /spec
      expression: variables.pods[1]
      count: value.?taskManager.?replicas.orValue((value.?job.?parallelism.orValue(1) + variables.slots - 1) / variables.slots)
      maxCount: >-
        string(variables.conf['job.autoscaler.enabled']) != 'true' ? 0 :
        (int(variables.conf[?'job.autoscaler.vertex.max-parallelism'].orValue(dyn(200))) + variables.slots - 1) / variables.slots
    # The operator merges containers by position, so where their names differ there, the common ones are also judged alone.
    - path: /spec
      count: "0"
      expression: >-
        variables.roles.exists(role, ['containers', 'initContainers'].exists(list, role.?podTemplate.?spec[?list].orValue([]).exists(i, c,
          value.?podTemplate.?spec[?list][?i].?name.orValue(c.?name.orValue('')) != c.?name.orValue('')))) ? [value.podTemplate] : []
    imagePaths:
    - /spec/image
    - /spec/podTemplate/spec/containers/*/image
    - /spec/podTemplate/spec/initContainers/*/image
    - /spec/*/podTemplate/spec/containers/*/image
    - /spec/*/podTemplate/spec/initContainers/*/image
    # Another cluster would start it without its state.
    stateful: &keepsState object.spec.job.upgradeMode in ['savepoint', 'last-state']
    health:
      healthy: &stable >-
        object.status.lifecycleState == 'SUSPENDED' && object.spec.job.state == 'suspended'
        || object.status.lifecycleState == 'STABLE' && (!has(object.spec.job) || object.status.jobStatus.state in ['RUNNING', 'FINISHED'])
      failed: object.status.lifecycleState in ['FAILED', 'ROLLED_BACK'] || object.status.jobManagerDeploymentStatus == 'ERROR'
      message: object.status.error
    status: &status >-
      (copies.filter(c, c.?status.?lifecycleState.orValue('') != 'STABLE') + copies)[?0].?status.orValue({})
        .transformMap(field, v, field in ['lifecycleState', 'jobStatus', 'jobManagerDeploymentStatus', 'error'], v)
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: flinksessionjobs.flink.apache.org}
  spec:
    target: {group: flink.apache.org, version: v1beta1, kind: FlinkSessionJob}
    stateful: *keepsState
    health:
      healthy: *stable
      failed: object.status.lifecycleState in ['FAILED', 'ROLLED_BACK']
      message: object.status.error
    status: *status
