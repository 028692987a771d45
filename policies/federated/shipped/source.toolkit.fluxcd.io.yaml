# The sources that Flux's HelmReleases and Kustomizations name.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: gitrepositories.source.toolkit.fluxcd.io}
  spec:
    target: {group: source.toolkit.fluxcd.io, version: v1, kind: GitRepository}
    references: &credentials
    - {path: /spec/secretRef, kinds: [Secret]}
    - {path: /spec/certSecretRef, kinds: [Secret]}
    - {path: /spec/proxySecretRef, kinds: [Secret]}
    - {path: /spec/verify/secretRef, kinds: [Secret]}
    - {path: /spec/serviceAccountName, kinds: [ServiceAccount]}
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: helmrepositories.source.toolkit.fluxcd.io}
  spec:
    target: {group: source.toolkit.fluxcd.io, version: v1, kind: HelmRepository}
    references: *credentials
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: ocirepositories.source.toolkit.fluxcd.io}
  spec:
    target: {group: source.toolkit.fluxcd.io, version: v1, kind: OCIRepository}
    references: *credentials
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: buckets.source.toolkit.fluxcd.io}
  spec:
    target: {group: source.toolkit.fluxcd.io, version: v1, kind: Bucket}
    references: *credentials
    status: "{}"
