# Kubeflow's training jobs.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: pytorchjobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: PyTorchJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/pytorchReplicaSpecs/*
      count: value.replicas
      maxCount: "value == object.spec.pytorchReplicaSpecs.Worker ? object.spec.elasticPolicy.maxReplicas : 0"
    health: &health
      healthy: object.status.conditions.exists(c, c.type in ['Running', 'Suspended'] && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
      completed: object.status.conditions.exists(c, c.type in ['Succeeded', 'Failed'] && c.status == 'True')
      message: object.status.conditions.filter(c, c.type == 'Failed' && c.status == 'True')[0].message
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: &status >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: tfjobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: TFJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/tfReplicaSpecs/*
      count: value.replicas
    health: *health
    status: *status
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: mpijobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: MPIJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/mpiReplicaSpecs/*
      count: value.replicas
    health: *health
    status: *status
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: xgboostjobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: XGBoostJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/xgbReplicaSpecs/*
      count: value.replicas
    health: *health
    status: *status
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: paddlejobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: PaddleJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/paddleReplicaSpecs/*
      count: value.replicas
      maxCount: "value == object.spec.paddleReplicaSpecs.Worker ? object.spec.elasticPolicy.maxReplicas : 0"
    health: *health
    status: *status
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: jaxjobs.kubeflow.org}
  spec:
    target: {group: kubeflow.org, version: v1, kind: JAXJob}
    runsToEnd: true
    podTemplates:
    - path: /spec/jaxReplicaSpecs/*
      count: value.replicas
    health: *health
    status: *status
