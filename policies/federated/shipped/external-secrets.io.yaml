# External Secrets. The Secret that an ExternalSecret makes is each member's own.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: externalsecrets.external-secrets.io}
  spec:
    target: {group: external-secrets.io, version: v1, kind: ExternalSecret}
    references:
    - {path: /spec/secretStoreRef, apiVersion: external-secrets.io/v1, kinds: [SecretStore]}
    - {path: /spec/*/*/sourceRef/storeRef, apiVersion: external-secrets.io/v1, kinds: [SecretStore]}
    - {path: /spec/target/template/templateFrom/*/configMap, kinds: [ConfigMap]}
    - {path: /spec/target/template/templateFrom/*/secret, kinds: [Secret]}
    health:
      # The version starts with the generation that was synced.
      healthy: >-
        object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
        && object.status.?syncedResourceVersion.orValue(string(object.metadata.generation)).split('-')[0] == string(object.metadata.generation)
      failed: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: secretstores.external-secrets.io}
  spec:
    target: {group: external-secrets.io, version: v1, kind: SecretStore}
    # Each provider keeps its selectors at a depth of its own.
    references:
    - {path: /spec/provider/*/*, kinds: [Secret], when: &secret "type(value) == map && has(value.key) && value.?type.orValue('Secret') == 'Secret'"}
    - {path: /spec/provider/*/*/*, kinds: [Secret], when: *secret}
    - {path: /spec/provider/*/*/*/*, kinds: [Secret], when: *secret}
    - {path: /spec/provider/*/*/*/*/*, kinds: [Secret], when: *secret}
    - {path: /spec/provider/*/caProvider, kinds: [ConfigMap], when: "value.type == 'ConfigMap'"}
    - {path: /spec/provider/*/serviceAccountRef, kinds: [ServiceAccount]}
    - {path: /spec/provider/*/auth/*/serviceAccountRef, kinds: [ServiceAccount]}
    health: &store
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
    status: "{}"
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: clustersecretstores.external-secrets.io}
  spec:
    target: {group: external-secrets.io, version: v1, kind: ClusterSecretStore}
    health: *store
    status: "{}"
