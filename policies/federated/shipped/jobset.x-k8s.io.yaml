# JobSet.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: jobsets.jobset.x-k8s.io}
  spec:
    target: {group: jobset.x-k8s.io, version: v1alpha2, kind: JobSet}
    runsToEnd: true
    podTemplates:
    - path: /spec/replicatedJobs/*
      specPath: /template/spec/template/spec
      count: value.?replicas.orValue(1) * [value.template.spec.?parallelism.orValue(1), value.template.spec.?completions.orValue(2147483647)].min()
    health:
      healthy: object.status.replicatedJobsStatus.exists(j, j.ready > 0 || j.succeeded > 0) || object.spec.suspend
      failed: object.status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
      completed: object.status.conditions.exists(c, c.type in ['Completed', 'Failed'] && c.status == 'True')
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
