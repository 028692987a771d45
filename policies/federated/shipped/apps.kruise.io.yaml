# OpenKruise's CloneSet.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: clonesets.apps.kruise.io}
  spec:
    target: {group: apps.kruise.io, version: v1alpha1, kind: CloneSet}
    replicasPath: /spec/replicas
    podSpecPath: /spec/template/spec
    stateful: size(object.spec.volumeClaimTemplates) > 0
    claimTemplatesPath: /spec/volumeClaimTemplates
    health:
      # A partition lowers the number that is to be updated.
      healthy: >-
        has(object.status.observedGeneration) && object.status.replicas == object.spec.?replicas.orValue(1)
        && object.status.availableReplicas >= object.status.replicas
        && object.status.updatedReplicas >= object.status.?expectedUpdatedReplicas.orValue(
          object.spec.?updateStrategy.?partition.orValue(dyn(0)) != 0 ? 0 : object.status.replicas)
      failed: object.status.conditions.exists(c, c.type == 'Progressing' && c.status == 'False' && c.reason == 'ProgressDeadlineExceeded')
      message: object.status.conditions.filter(c, c.type in ['FailedScale', 'FailedUpdate'] && c.status == 'True')[0].message
    status: |-
      ['observedGeneration', 'replicas', 'readyReplicas', 'availableReplicas', 'updatedReplicas', 'updatedReadyReplicas']
        .transformMapEntry(i, f, {f: copies
          .filter(c, !f.startsWith('updated') || !c.metadata.?annotations[?'celfed.io/outdated'].hasValue())
          .map(c, int(c.?status[?f].orValue(0))).sum()})
    replicaCounts:
    - path: /status/replicas
    - path: /status/readyReplicas
    - path: /status/availableReplicas
    - path: /status/updatedReplicas
    - path: /status/updatedReadyReplicas
