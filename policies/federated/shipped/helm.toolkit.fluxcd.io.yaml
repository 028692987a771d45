# Flux's HelmRelease.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
  spec:
    target: {group: helm.toolkit.fluxcd.io, version: v2, kind: HelmRelease}
    references:
    - {path: /spec/chart/spec/sourceRef, apiVersion: source.toolkit.fluxcd.io/v1, kinds: [HelmRepository, GitRepository, Bucket]}
    - {path: /spec/chartRef, apiVersion: source.toolkit.fluxcd.io/v1, kinds: [OCIRepository, HelmChart]}
    - {path: /spec/valuesFrom/*, kinds: [ConfigMap, Secret]}
    - {path: /spec/kubeConfig/secretRef, kinds: [Secret]}
    - {path: /spec/serviceAccountName, kinds: [ServiceAccount]}
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
    # A revision is given once every copy has it.
    status: |-
      ['lastAttemptedRevision'].transformMapEntry(i, f,
        size(copies) > 0 && copies.all(c, c.?status[?f].hasValue() && c.status[f] == copies[0].?status[?f].orValue('')), {f: copies[0].status[f]})
