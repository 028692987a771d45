# Flux's Kustomization.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
  spec:
    target: {group: kustomize.toolkit.fluxcd.io, version: v1, kind: Kustomization}
    references:
    - {path: /spec/sourceRef, apiVersion: source.toolkit.fluxcd.io/v1, kinds: [GitRepository, OCIRepository, Bucket]}
    - {path: /spec/postBuild/substituteFrom/*, kinds: [ConfigMap, Secret]}
    - {path: /spec/decryption/secretRef, kinds: [Secret]}
    - {path: /spec/kubeConfig/secretRef, kinds: [Secret]}
    - {path: /spec/serviceAccountName, kinds: [ServiceAccount]}
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: >-
        object.status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True'
          || c.type == 'Ready' && c.status == 'False' && c.reason in ['BuildFailed', 'HealthCheckFailed'])
    # A revision is given once every copy has it.
    status: |-
      ['lastAppliedRevision', 'lastAttemptedRevision'].transformMapEntry(i, f,
        size(copies) > 0 && copies.all(c, c.?status[?f].hasValue() && c.status[f] == copies[0].?status[?f].orValue('')), {f: copies[0].status[f]})
