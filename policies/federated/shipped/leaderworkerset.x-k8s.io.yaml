# LeaderWorkerSet. A replica is a group, which needs no other, so the groups can be divided.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: leaderworkersets.leaderworkerset.x-k8s.io}
  spec:
    target: {group: leaderworkerset.x-k8s.io, version: v1, kind: LeaderWorkerSet}
    replicasPath: /spec/replicas
    indivisible: "false"
    podTemplates:
    - {path: /spec/leaderWorkerTemplate, specPath: /leaderTemplate/spec}
    - path: /spec/leaderWorkerTemplate
      specPath: /workerTemplate/spec
      count: "value.?size.orValue(1) - (has(value.leaderTemplate) ? 1 : 0)"
    claimTemplatesPath: /spec/leaderWorkerTemplate/volumeClaimTemplates
    health:
      healthy: >-
        object.spec.?replicas.orValue(1) == 0 || object.status.readyReplicas >= object.spec.?replicas.orValue(1)
        && object.status.conditions.exists(c, c.type == 'Available' && c.status == 'True')
        && !object.status.conditions.exists(c, c.type == 'UpdateInProgress' && c.status == 'True')
    status: |-
      ['replicas', 'readyReplicas', 'updatedReplicas']
        .transformMapEntry(i, f, {f: copies
          .filter(c, !f.startsWith('updated') || !c.metadata.?annotations[?'celfed.io/outdated'].hasValue())
          .map(c, int(c.?status[?f].orValue(0))).sum()})
    replicaCounts:
    - path: /status/replicas
    - path: /status/readyReplicas
    - path: /status/updatedReplicas
