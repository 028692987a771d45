# cert-manager. Each member issues its own certificates and has its own ACME account, so those Secrets are not brought along.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: certificates.cert-manager.io}
  spec:
    target: {group: cert-manager.io, version: v1, kind: Certificate}
    references:
    - {path: /spec/issuerRef, apiVersion: cert-manager.io/v1, kinds: [Issuer], when: "value.?group.orValue('') in ['', 'cert-manager.io']"}
    - {path: /spec/keystores/*/passwordSecretRef, kinds: [Secret]}
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Issuing' && c.status == 'False' && c.reason == 'Failed' && c.?observedGeneration.orValue(object.metadata.generation) >= object.metadata.generation)
    status: |-
      ['notAfter', 'renewalTime'].transformMapEntry(i, f, copies.exists(c, c.?status[?f].hasValue()),
        {f: copies.filter(c, c.?status[?f].hasValue()).map(c, string(c.status[f])).min()})
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: issuers.cert-manager.io}
  spec:
    target: {group: cert-manager.io, version: v1, kind: Issuer}
    references:
    - {path: /spec/ca/secretName, kinds: [Secret], optional: true} # often from a Certificate
    - {path: /spec/acme/externalAccountBinding/keySecretRef, kinds: [Secret]}
    - {path: /spec/acme/solvers/*/dns01/*/*, kinds: [Secret], when: "type(value) == map && has(value.key)"}
    - {path: /spec/vault/*, kinds: [Secret], when: "type(value) == map"}
    - {path: /spec/vault/auth/tokenSecretRef, kinds: [Secret]}
    - {path: /spec/vault/auth/*/secretRef, kinds: [Secret]}
    - {path: /spec/vault/auth/kubernetes/serviceAccountRef, kinds: [ServiceAccount]}
    - {path: /spec/venafi/*/*, kinds: [Secret], when: "type(value) == map"}
    health: &issuer
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: clusterissuers.cert-manager.io}
  spec:
    target: {group: cert-manager.io, version: v1, kind: ClusterIssuer}
    health: *issuer
    status: "{}"
