# Volcano's jobs.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: jobs.batch.volcano.sh}
  spec:
    target: {group: batch.volcano.sh, version: v1alpha1, kind: Job}
    runsToEnd: true
    podTemplates:
    - {path: /spec/tasks/*, count: value.replicas}
    stateful: size(object.spec.volumes) > 0
    references:
    - {path: /spec/volumes/*/volumeClaimName, kinds: [PersistentVolumeClaim]}
    health:
      healthy: object.status.state.phase in ['Running', 'Completing']
      failed: object.status.state.phase in ['Failed', 'Terminated', 'Aborted']
      completed: object.status.state.phase in ['Completed', 'Failed', 'Terminated'] # an aborted one can be resumed
      message: object.status.state.message
    # That of a copy which has failed, or else of one that still runs. One that is gone leaves what was last seen.
    status: >-
      (copies.filter(c, c.metadata.?annotations[?'celfed.io/ended'].orValue('') == 'Unhealthy')
        + copies.filter(c, !c.metadata.?annotations[?'celfed.io/ended'].hasValue()) + copies)[?0]
        .?status.or(object.?status).orValue({})
