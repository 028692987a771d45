# Kubeflow Trainer. A TrainJob has only changes to the Pods of its runtime, so each of the two is judged for what it says.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: trainjobs.trainer.kubeflow.org}
  spec:
    target: {group: trainer.kubeflow.org, version: v1alpha1, kind: TrainJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/trainer
      count: value.numNodes
      expression: |-
        [{'spec': {'containers': [{'name': dyn('node'), ?'image': value.?image, ?'env': value.?env, ?'resources': value.?resourcesPerNode}]}}]
    - {path: /spec/podTemplateOverrides/*, specPath: /spec, count: "0"}
    - {path: /spec/podSpecOverrides/*, expression: "[{'spec': value}]", count: "0"}
    - {path: /spec/runtimePatches/*/trainingRuntimeSpec/template/spec/replicatedJobs/*, specPath: /template/spec/template/spec, count: "0"}
    imagePaths: [/spec/trainer/image]
    references:
    - {path: /spec/runtimeRef, apiVersion: trainer.kubeflow.org/v1alpha1, kinds: [TrainingRuntime], when: has(value.kind)}
    - {path: /spec/initializer/*/secretRef, kinds: [Secret]}
    health:
      healthy: object.status.jobsStatus.exists(j, j.ready > 0 || j.succeeded > 0) || object.spec.suspend
      failed: object.status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
      completed: object.status.conditions.exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True')
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: trainingruntimes.trainer.kubeflow.org}
  spec:
    target: {group: trainer.kubeflow.org, version: v1alpha1, kind: TrainingRuntime}
    indivisible: "false"
    stateful: "false"
    podTemplates: &stored
    - {path: /spec/template/spec/replicatedJobs/*, specPath: /template/spec/template/spec, count: "0"}
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: clustertrainingruntimes.trainer.kubeflow.org}
  spec:
    target: {group: trainer.kubeflow.org, version: v1alpha1, kind: ClusterTrainingRuntime}
    indivisible: "false"
    stateful: "false"
    podTemplates: *stored
