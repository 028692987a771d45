# Argo Rollouts and Argo Workflows.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: rollouts.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: Rollout}
    replicasPath: /spec/replicas
    podTemplates:
    - path: /spec
    references:
    - {path: /spec/strategy/*/analysis/templates/*/templateName, apiVersion: argoproj.io/v1alpha1, kinds: [AnalysisTemplate], optional: true}
    - {path: /spec/strategy/canary/steps/*/analysis/templates/*/templateName, apiVersion: argoproj.io/v1alpha1, kinds: [AnalysisTemplate], optional: true}
    - {path: /spec/strategy/blueGreen/prePromotionAnalysis/templates/*/templateName, apiVersion: argoproj.io/v1alpha1, kinds: [AnalysisTemplate], optional: true}
    - {path: /spec/strategy/blueGreen/postPromotionAnalysis/templates/*/templateName, apiVersion: argoproj.io/v1alpha1, kinds: [AnalysisTemplate], optional: true}
    # Its observedGeneration is text.
    health:
      healthy: object.status.phase == 'Healthy' && object.status.observedGeneration == string(object.metadata.generation)
      failed: object.status.phase == 'Degraded' && object.status.observedGeneration == string(object.metadata.generation)
      message: object.status.message
    variables:
    - name: counts
      expression: |-
        ['replicas', 'readyReplicas', 'availableReplicas', 'updatedReplicas']
          .transformMapEntry(i, f, {f: copies
            .filter(c, !f.startsWith('updated') || !c.metadata.?annotations[?'celfed.io/outdated'].hasValue())
            .map(c, int(c.?status[?f].orValue(0))).sum()})
    - name: phases
      expression: "copies.map(c, c.metadata.?annotations[?'celfed.io/outdated'].hasValue() ? 'Progressing' : c.?status.?phase.orValue('Progressing'))"
    status: |-
      {
        'observedGeneration': dyn(''),
        'phase': dyn(['Degraded', 'Progressing', 'Paused'].filter(phase, phase in variables.phases)[?0]
          .orValue(size(copies) > 0 || object.spec.replicas == 0 ? 'Healthy' : 'Progressing')),
        'replicas': dyn(variables.counts.replicas),
        'readyReplicas': dyn(variables.counts.readyReplicas),
        'availableReplicas': dyn(variables.counts.availableReplicas),
        'updatedReplicas': dyn(variables.counts.updatedReplicas)
      }
    replicaCounts:
    - path: /status/replicas
    - path: /status/readyReplicas
    - path: /status/availableReplicas
    - path: /status/updatedReplicas
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: analysistemplates.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: AnalysisTemplate}
    indivisible: "false"
    stateful: "false"
    podTemplates:
    - {path: /spec/metrics/*/provider/job, specPath: /spec/template/spec, count: "0"}
    references:
    - {path: /spec/args/*/valueFrom/secretKeyRef, kinds: [Secret]}
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: workflows.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: Workflow}
    runsToEnd: true
    variables:
    - {name: workflow, expression: object.spec}
    - &layers
      name: layers
      expression: "[variables.workflow.?templateDefaults.orValue({}), value]"
    - &runs
      name: runs
      expression: variables.layers.exists(t, ['container', 'script', 'containerSet', 'resource', 'data'].exists(field, field in t))
    - &steps
      name: steps
      expression: value.?steps.orValue([]).flatten() + value.?dag.?tasks.orValue([])
    - &pod
      name: pod
      expression: |-
        [dyn({
          'metadata': variables.workflow.?podMetadata.orValue({}),
          'spec': dyn(variables.workflow.transformMap(field, v, field in ['affinity', 'automountServiceAccountToken', 'dnsConfig', 'dnsPolicy',
            'hostAliases', 'hostNetwork', 'imagePullSecrets', 'nodeSelector', 'securityContext', 'serviceAccountName', 'tolerations', 'volumes'], v)),
          'unread': dyn(variables.workflow.?podSpecPatch.orValue('') == '' ? [] : ['podSpecPatch'])
        })]
        // A template's securityContext takes the place of the workflow's.
        .map(part, !variables.layers.exists(t, has(t.securityContext)) ? part :
          dyn(part.transformMap(key, v, key == 'spec' ? dyn(v.transformMap(field, x, field != 'securityContext', x)) : v)))
        + variables.layers.map(t, [
          dyn({
            'metadata': t.?metadata.orValue({}),
            'spec': dyn(t.transformMap(field, v, field in ['affinity', 'automountServiceAccountToken', 'hostAliases', 'initContainers',
              'nodeSelector', 'priorityClassName', 'securityContext', 'serviceAccountName', 'tolerations', 'volumes'], v)),
            'unread': dyn(t.?podSpecPatch.orValue('') == '' ? [] : ['podSpecPatch'])
          }),
          dyn({'spec': {'containers': ['container', 'script'].filter(field, field in t).map(field, dyn(
            (['name'] + t[field].filter(key, key != 'name')).transformMapEntry(i, key, {key: key == 'name' ? dyn('main') : t[field][key]})))
            + t.?containerSet.?containers.orValue([]) + t.?sidecars.orValue([])}})
        ]).flatten()
    podTemplates:
    - path: /spec/templates/*
      expression: &template "variables.runs ? variables.pod : []"
    - path: /spec/templates/*/steps/*/*/inline
      # What is inline in an inline template is not found.
      expression: &inline >-
        variables.steps.exists(step, has(step.inline)) ? [dyn({'spec': dyn({}), 'unread': dyn(['inline'])})] : variables.runs ? variables.pod : []
    - {path: /spec/templates/*/dag/tasks/*/inline, expression: *inline}
    imagePaths: &images
    - /spec/templateDefaults/container/image
    - /spec/templateDefaults/script/image
    - /spec/templateDefaults/containerSet/containers/*/image
    - /spec/templateDefaults/initContainers/*/image
    - /spec/templateDefaults/sidecars/*/image
    - /spec/templates/*/container/image
    - /spec/templates/*/script/image
    - /spec/templates/*/containerSet/containers/*/image
    - /spec/templates/*/initContainers/*/image
    - /spec/templates/*/sidecars/*/image
    - /spec/templates/*/steps/*/*/inline/container/image
    - /spec/templates/*/steps/*/*/inline/script/image
    - /spec/templates/*/steps/*/*/inline/containerSet/containers/*/image
    - /spec/templates/*/steps/*/*/inline/initContainers/*/image
    - /spec/templates/*/steps/*/*/inline/sidecars/*/image
    - /spec/templates/*/dag/tasks/*/inline/container/image
    - /spec/templates/*/dag/tasks/*/inline/script/image
    - /spec/templates/*/dag/tasks/*/inline/containerSet/containers/*/image
    - /spec/templates/*/dag/tasks/*/inline/initContainers/*/image
    - /spec/templates/*/dag/tasks/*/inline/sidecars/*/image
    references: &references
    - {path: /spec/workflowTemplateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    - {path: /spec/templates/*/steps/*/*/templateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    - {path: /spec/templates/*/dag/tasks/*/templateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    health:
      healthy: object.status.phase == 'Running'
      failed: object.status.phase in ['Failed', 'Error']
      completed: object.status.phase in ['Succeeded', 'Failed', 'Error']
      message: object.status.message
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
        .transformMap(field, v, field in ['phase', 'message', 'progress', 'startedAt', 'finishedAt'], v)
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: cronworkflows.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: CronWorkflow}
    startsJobs: true
    variables:
    - {name: workflow, expression: object.spec.workflowSpec}
    - *layers
    - *runs
    - *steps
    - *pod
    podTemplates:
    - {path: /spec/workflowSpec/templates/*, expression: *template}
    - {path: /spec/workflowSpec/templates/*/steps/*/*/inline, expression: *inline}
    - {path: /spec/workflowSpec/templates/*/dag/tasks/*/inline, expression: *inline}
    imagePaths:
    - /spec/workflowSpec/templateDefaults/container/image
    - /spec/workflowSpec/templateDefaults/script/image
    - /spec/workflowSpec/templateDefaults/containerSet/containers/*/image
    - /spec/workflowSpec/templateDefaults/initContainers/*/image
    - /spec/workflowSpec/templateDefaults/sidecars/*/image
    - /spec/workflowSpec/templates/*/container/image
    - /spec/workflowSpec/templates/*/script/image
    - /spec/workflowSpec/templates/*/containerSet/containers/*/image
    - /spec/workflowSpec/templates/*/initContainers/*/image
    - /spec/workflowSpec/templates/*/sidecars/*/image
    - /spec/workflowSpec/templates/*/steps/*/*/inline/container/image
    - /spec/workflowSpec/templates/*/steps/*/*/inline/script/image
    - /spec/workflowSpec/templates/*/steps/*/*/inline/containerSet/containers/*/image
    - /spec/workflowSpec/templates/*/steps/*/*/inline/initContainers/*/image
    - /spec/workflowSpec/templates/*/steps/*/*/inline/sidecars/*/image
    - /spec/workflowSpec/templates/*/dag/tasks/*/inline/container/image
    - /spec/workflowSpec/templates/*/dag/tasks/*/inline/script/image
    - /spec/workflowSpec/templates/*/dag/tasks/*/inline/containerSet/containers/*/image
    - /spec/workflowSpec/templates/*/dag/tasks/*/inline/initContainers/*/image
    - /spec/workflowSpec/templates/*/dag/tasks/*/inline/sidecars/*/image
    references:
    - {path: /spec/workflowSpec/workflowTemplateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    - {path: /spec/workflowSpec/templates/*/steps/*/*/templateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    - {path: /spec/workflowSpec/templates/*/dag/tasks/*/templateRef, apiVersion: argoproj.io/v1alpha1, kinds: [WorkflowTemplate], when: "!value.?clusterScope.orValue(false)"}
    health:
      failed: object.status.conditions.exists(c, c.type == 'SpecError' && c.status == 'True')
    status: |-
      ['lastScheduledTime'].transformMapEntry(i, f, copies.exists(c, c.?status[?f].orValue(null) != null),
        {f: copies.filter(c, c.?status[?f].orValue(null) != null).map(c, string(c.status[f])).max()})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: workflowtemplates.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: WorkflowTemplate}
    # It runs nothing itself. It is a workload so that policies see what a Workflow takes from it.
    indivisible: "false"
    stateful: "false"
    variables:
    - {name: workflow, expression: object.spec}
    - *layers
    - *runs
    - *steps
    - *pod
    podTemplates: &stored
    - {path: /spec/templates/*, expression: *template, count: "0"}
    - {path: /spec/templates/*/steps/*/*/inline, expression: *inline, count: "0"}
    - {path: /spec/templates/*/dag/tasks/*/inline, expression: *inline, count: "0"}
    imagePaths: *images
    references: *references
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: clusterworkflowtemplates.argoproj.io}
  spec:
    target: {group: argoproj.io, version: v1alpha1, kind: ClusterWorkflowTemplate}
    indivisible: "false"
    stateful: "false"
    variables:
    - {name: workflow, expression: object.spec}
    - *layers
    - *runs
    - *steps
    - *pod
    podTemplates: *stored
    imagePaths: *images
