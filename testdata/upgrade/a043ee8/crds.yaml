# What celfed a043ee8 left in etcd, by key. Recorded by test/upgrade: do not edit.
apiextensions.k8s.io/customresourcedefinitions/agents.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 3109f7a2301f9bf6}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: agents.celfed.io
    uid: a3923adb-dfde-45da-9927-aea7ff1935d5
  spec:
    additionalPrinterColumns:
    - {JSONPath: .status.version, name: Version, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Agent, listKind: AgentList, plural: agents, singular: agent}
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {clusterID: {type: string}, hubID: {minLength: 1, type: string}, limits: {properties: {namespaces: {items: {type: string}, type: array, x-kubernetes-list-type: set}, types: {items: {type: string}, type: array, x-kubernetes-list-type: set}}, type: object}, types: {items: {properties: {completionsPath: {type: string}, dependencies: {type: string}, enabled: {default: true, type: boolean}, exclude: {type: string}, health: {properties: {completed: {type: string}, failed: {type: string}, healthy: {type: string}, readyReplicas: {type: string}}, type: object}, indivisible: {type: string}, onRemoval: {enum: [Delete, Keep], type: string}, podSpecPath: {type: string}, replicasPath: {type: string}, stateful: {type: string}, status: {type: string}, strip: {items: {properties: {keepAuthored: {type: boolean}, path: {minLength: 2, type: string}, when: {type: string}}, required: [path], type: object}, type: array, x-kubernetes-list-type: atomic}, target: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, version: {minLength: 1, type: string}}, required: [kind, version], type: object}}, required: [target], type: object}, type: array, x-kubernetes-list-type: atomic}}, required: [hubID], type: object}, status: {properties: {report: {properties: {allocatable: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, apis: {items: {properties: {apiVersion: {type: string}, kinds: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [apiVersion, kinds], type: object}, type: array, x-kubernetes-list-type: atomic}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, kubernetesVersion: {type: string}, nodes: {items: {properties: {available: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, count: {format: int32, minimum: 0, type: integer}}, required: [count], type: object}, type: array, x-kubernetes-list-type: atomic}, properties: {additionalProperties: {type: string}, type: object}, requested: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, unschedulable: {items: {properties: {apiVersion: {minLength: 1, type: string}, count: {format: int32, type: integer}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}, since: {format: date-time, type: string}}, required: [apiVersion, count, kind, name, namespace, since], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object}, strays: {items: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [kind, name], type: object}, maxItems: 500, type: array, x-kubernetes-list-type: atomic}, version: {type: string}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Agent, listKind: AgentList, plural: agents, singular: agent}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:10Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/clusteroverridepolicies.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 40d667d27e42db6a}
    creationTimestamp: "2026-12-29T23:26:11Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:11Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: clusteroverridepolicies.celfed.io
    uid: fdb6a122-6349-41f2-90a1-a4faccb6714d
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.priority, name: Priority, type: integer}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: ClusterOverridePolicy
      listKind: ClusterOverridePolicyList
      plural: clusteroverridepolicies
      singular: clusteroverridepolicy
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, priority: {format: int32, type: integer}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, rules: {items: {properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, imageRegistry: {type: string}, merge: {type: object, x-kubernetes-preserve-unknown-fields: true}, patch: {items: {properties: {expression: {type: string}, from: {type: string}, op: {enum: [add, remove, replace, move, copy, test], type: string}, path: {type: string}, value: {x-kubernetes-preserve-unknown-fields: true}}, required: [op, path], type: object}, maxItems: 256, type: array, x-kubernetes-list-type: atomic}}, type: object}, maxItems: 256, minItems: 1, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, required: [rules], type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: ClusterOverridePolicy
      listKind: ClusterOverridePolicyList
      plural: clusteroverridepolicies
      singular: clusteroverridepolicy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/clusterplacementpolicies.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 53edc0012f68985b}
    creationTimestamp: "2026-12-29T23:26:11Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:11Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: clusterplacementpolicies.celfed.io
    uid: 46eba35a-a960-4449-a925-fc37ee443f04
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.priority, name: Priority, type: integer}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: ClusterPlacementPolicy
      listKind: ClusterPlacementPolicyList
      plural: clusterplacementpolicies
      singular: clusterplacementpolicy
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {default: {}, properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, combine: {enum: [Replace, Add], type: string}, dependencies: {type: boolean}, exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, failover: {enum: [Auto, Always, Never], type: string}, follow: {properties: {apiVersion: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [kind, name], type: object}, handoverTimeout: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}, limit: {format: int32, minimum: 1, type: integer}, onConflict: {enum: [Report, Adopt], type: string}, onDrift: {enum: [Repair, Report], type: string}, onImmutableChange: {enum: [Report, Recreate], type: string}, onRemoval: {enum: [Delete, Keep], type: string}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, priority: {format: int32, type: integer}, propagate: {type: boolean}, publish: {enum: [Also, Only], type: string}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, rollout: {properties: {maxUnavailable: {format: int32, minimum: 1, type: integer}, paused: {type: boolean}, stages: {items: {properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, name: {minLength: 1, type: string}, soak: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}}, required: [name], type: object}, maxItems: 32, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, type: object}, score: {type: string}, spread: {items: {properties: {label: {minLength: 1, type: string}, maxSkew: {format: int32, minimum: 1, type: integer}, minGroups: {format: int32, minimum: 1, type: integer}}, required: [label], type: object}, maxItems: 8, type: array, x-kubernetes-list-type: atomic}, tier: {type: string}, tolerations: {items: {properties: {effect: {type: string}, key: {type: string}, operator: {type: string}, tolerationSeconds: {format: int64, type: integer}, value: {type: string}}, type: object}, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: ClusterPlacementPolicy
      listKind: ClusterPlacementPolicyList
      plural: clusterplacementpolicies
      singular: clusterplacementpolicy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/federatedtypes.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: b46207a1e20f4e6c}
    creationTimestamp: "2026-12-29T23:26:11Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:11Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: federatedtypes.celfed.io
    uid: 6c58f4e9-893f-498d-88e5-8138c09b867d
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.target.kind, name: Kind, type: string}
    - {JSONPath: .spec.enabled, name: Enabled, type: boolean}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: FederatedType
      listKind: FederatedTypeList
      plural: federatedtypes
      singular: federatedtype
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {completionsPath: {type: string}, dependencies: {type: string}, enabled: {default: true, type: boolean}, exclude: {type: string}, health: {properties: {completed: {type: string}, failed: {type: string}, healthy: {type: string}, readyReplicas: {type: string}}, type: object}, indivisible: {type: string}, onRemoval: {enum: [Delete, Keep], type: string}, podSpecPath: {type: string}, replicasPath: {type: string}, stateful: {type: string}, status: {type: string}, strip: {items: {properties: {keepAuthored: {type: boolean}, path: {minLength: 2, type: string}, when: {type: string}}, required: [path], type: object}, type: array, x-kubernetes-list-type: atomic}, target: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, version: {minLength: 1, type: string}}, required: [kind, version], type: object}}, required: [target], type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: FederatedType
      listKind: FederatedTypeList
      plural: federatedtypes
      singular: federatedtype
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/guardrails.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 7f6f370de78d3003}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: guardrails.celfed.io
    uid: 88d22763-eef9-4c2a-81e1-2babb5b4455a
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.action, name: Action, type: string}
    - {JSONPath: .spec.evict, name: Evict, type: boolean}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .status.audit.pass, name: Pass, type: integer}
    - {JSONPath: .status.audit.fail, name: Fail, type: integer}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Guardrail, listKind: GuardrailList, plural: guardrails, singular: guardrail}
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {action: {default: Deny, enum: [Deny, Warn, Audit], type: string}, evict: {type: boolean}, exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, failurePolicy: {default: Fail, enum: [Fail, Ignore], type: string}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, validations: {items: {properties: {expression: {minLength: 1, type: string}, fieldPath: {type: string}, message: {type: string}, messageExpression: {type: string}, reason: {enum: [Unauthorized, Forbidden, Invalid, RequestEntityTooLarge], type: string}}, required: [expression], type: object}, maxItems: 128, minItems: 1, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, required: [validations], type: object}, status: {properties: {audit: {properties: {error: {format: int32, type: integer}, excused: {format: int32, type: integer}, fail: {format: int32, type: integer}, observedGeneration: {format: int64, type: integer}, pass: {format: int32, type: integer}}, required: [error, excused, fail, observedGeneration, pass], type: object}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Guardrail, listKind: GuardrailList, plural: guardrails, singular: guardrail}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/hubs.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: f84305502b855431}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: hubs.celfed.io
    uid: 7d5c6979-94e2-488a-98ac-0cf5deb66092
  spec:
    additionalPrinterColumns:
    - {JSONPath: .status.server, name: Server, type: string}
    - {JSONPath: .status.version, name: Version, type: string}
    - {JSONPath: .status.dedicated, name: Dedicated, type: boolean}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Hub, listKind: HubList, plural: hubs, singular: hub}
    preserveUnknownFields: false
    scope: Cluster
    subresources: {}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, status: {properties: {brake: {properties: {engaged: {items: {properties: {name: {type: string}, since: {format: date-time, type: string}}, required: [name, since], type: object}, type: array, x-kubernetes-list-type: atomic}, held: {items: {properties: {action: {enum: [Delete, Release, Overwrite], type: string}, count: {format: int32, type: integer}, group: {type: string}, kind: {minLength: 1, type: string}, members: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [action, count, kind, members, name], type: object}, type: array, x-kubernetes-list-type: atomic}, memory: {properties: {horizon: {format: int64, type: integer}, runs: {additionalProperties: {format: int64, type: integer}, type: object}, uid: {type: string}}, type: object}, released: {items: {properties: {name: {type: string}, since: {format: date-time, type: string}}, required: [name, since], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object}, caBundle: {format: byte, type: string}, controllers: {items: {type: string}, type: array, x-kubernetes-list-type: set}, dedicated: {type: boolean}, id: {type: string}, kubeconfigSecretRef: {properties: {name: {type: string}, namespace: {type: string}}, required: [name, namespace], type: object}, kubernetesVersion: {type: string}, publicServer: {type: string}, server: {type: string}, service: {properties: {name: {type: string}, namespace: {type: string}}, required: [name, namespace], type: object}, version: {type: string}}, type: object}}, type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Hub, listKind: HubList, plural: hubs, singular: hub}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/memberclusters.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: cf9684363b0ff762}
    creationTimestamp: "2026-12-29T23:26:11Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:11Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: memberclusters.celfed.io
    uid: 36e6d0a0-aae8-46f1-9206-8bb97c77deb3
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.mode, name: Mode, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .status.kubernetesVersion, name: Version, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Joined")].status', name: Joined, priority: 1, type: string}
    - {JSONPath: .spec.paused, name: Paused, priority: 1, type: boolean}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: MemberCluster
      listKind: MemberClusterList
      plural: memberclusters
      shortNames: [member, members]
      singular: membercluster
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {default: {}, properties: {clusterID: {type: string}, limits: {properties: {namespaces: {items: {type: string}, type: array, x-kubernetes-list-type: set}, types: {items: {type: string}, type: array, x-kubernetes-list-type: set}}, type: object}, mode: {default: Push, enum: [Push, Pull, External], type: string}, paused: {type: boolean}, secretRef: {properties: {name: {minLength: 1, type: string}}, required: [name], type: object}, taints: {items: {properties: {effect: {type: string}, key: {type: string}, timeAdded: {format: date-time, type: string}, value: {type: string}}, required: [effect, key], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object}, status: {properties: {allocatable: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, apis: {items: {properties: {apiVersion: {type: string}, kinds: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [apiVersion, kinds], type: object}, type: array, x-kubernetes-list-type: atomic}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, kubernetesVersion: {type: string}, nodes: {items: {properties: {available: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, count: {format: int32, minimum: 0, type: integer}}, required: [count], type: object}, type: array, x-kubernetes-list-type: atomic}, properties: {additionalProperties: {type: string}, type: object}, requested: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}, unschedulable: {items: {properties: {apiVersion: {minLength: 1, type: string}, count: {format: int32, type: integer}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}, since: {format: date-time, type: string}}, required: [apiVersion, count, kind, name, namespace, since], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: MemberCluster
      listKind: MemberClusterList
      plural: memberclusters
      shortNames: [member, members]
      singular: membercluster
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/overridepolicies.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 650c5ed298a815af}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: overridepolicies.celfed.io
    uid: ffc1bbb0-7b08-4ca2-a452-931165dec1f7
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.priority, name: Priority, type: integer}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: OverridePolicy
      listKind: OverridePolicyList
      plural: overridepolicies
      singular: overridepolicy
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, priority: {format: int32, type: integer}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, rules: {items: {properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, imageRegistry: {type: string}, merge: {type: object, x-kubernetes-preserve-unknown-fields: true}, patch: {items: {properties: {expression: {type: string}, from: {type: string}, op: {enum: [add, remove, replace, move, copy, test], type: string}, path: {type: string}, value: {x-kubernetes-preserve-unknown-fields: true}}, required: [op, path], type: object}, maxItems: 256, type: array, x-kubernetes-list-type: atomic}}, type: object}, maxItems: 256, minItems: 1, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, required: [rules], type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: OverridePolicy
      listKind: OverridePolicyList
      plural: overridepolicies
      singular: overridepolicy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/overrides.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: d53e791c4803d6a9}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: overrides.celfed.io
    uid: 40abde2e-5f0f-4551-94e3-853311c3e666
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.target.kind, name: Kind, type: string}
    - {JSONPath: .spec.target.name, name: Target, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Override, listKind: OverrideList, plural: overrides, singular: override}
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {overrides: {items: {properties: {clusters: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, patch: {items: {properties: {from: {type: string}, op: {enum: [add, remove, replace, move, copy, test], type: string}, path: {type: string}, value: {x-kubernetes-preserve-unknown-fields: true}}, required: [op, path], type: object}, type: array, x-kubernetes-list-type: atomic}}, required: [clusters, patch], type: object}, type: array, x-kubernetes-list-type: atomic}, secretRef: {properties: {name: {minLength: 1, type: string}}, required: [name], type: object}, target: {properties: {apiVersion: {minLength: 1, type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [apiVersion, kind, name], type: object}}, required: [target], type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Override, listKind: OverrideList, plural: overrides, singular: override}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/placementpolicies.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: ff67c6e649347c85}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: placementpolicies.celfed.io
    uid: f589890e-3b58-4188-8de2-f7996f83ab2c
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.priority, name: Priority, type: integer}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: PlacementPolicy
      listKind: PlacementPolicyList
      plural: placementpolicies
      singular: placementpolicy
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {default: {}, properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, combine: {enum: [Replace, Add], type: string}, dependencies: {type: boolean}, exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, failover: {enum: [Auto, Always, Never], type: string}, follow: {properties: {apiVersion: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [kind, name], type: object}, handoverTimeout: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}, limit: {format: int32, minimum: 1, type: integer}, onConflict: {enum: [Report, Adopt], type: string}, onDrift: {enum: [Repair, Report], type: string}, onImmutableChange: {enum: [Report, Recreate], type: string}, onRemoval: {enum: [Delete, Keep], type: string}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, priority: {format: int32, type: integer}, propagate: {type: boolean}, publish: {enum: [Also, Only], type: string}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, rollout: {properties: {maxUnavailable: {format: int32, minimum: 1, type: integer}, paused: {type: boolean}, stages: {items: {properties: {clusters: {properties: {expression: {type: string}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}}, type: object}, name: {minLength: 1, type: string}, soak: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}}, required: [name], type: object}, maxItems: 32, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, type: object}, score: {type: string}, spread: {items: {properties: {label: {minLength: 1, type: string}, maxSkew: {format: int32, minimum: 1, type: integer}, minGroups: {format: int32, minimum: 1, type: integer}}, required: [label], type: object}, maxItems: 8, type: array, x-kubernetes-list-type: atomic}, tier: {type: string}, tolerations: {items: {properties: {effect: {type: string}, key: {type: string}, operator: {type: string}, tolerationSeconds: {format: int64, type: integer}, value: {type: string}}, type: object}, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: PlacementPolicy
      listKind: PlacementPolicyList
      plural: placementpolicies
      singular: placementpolicy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/placements.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 73eae7ef5a25277d}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: placements.celfed.io
    uid: 21068c68-2f29-4f91-80ed-8d2fde7e94a4
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.target.kind, name: Kind, type: string}
    - {JSONPath: .spec.target.name, name: Target, type: string}
    - {JSONPath: .status.summary, name: Clusters, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Scheduled")].status', name: Scheduled, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Delivered")].status', name: Delivered, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Healthy")].status', name: Healthy, type: string}
    - {JSONPath: .status.unplaced, name: Unplaced, priority: 1, type: integer}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Placement, listKind: PlacementList, plural: placements, singular: placement}
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {autoscaled: {type: boolean}, autoscaler: {properties: {maxReplicas: {format: int32, type: integer}, minReplicas: {format: int32, type: integer}, name: {type: string}, reclaimed: {format: int32, type: integer}}, required: [maxReplicas, minReplicas, name], type: object}, ceilings: {items: {properties: {cluster: {type: string}, podHash: {type: string}, replicas: {format: int32, type: integer}, room: {format: int32, type: integer}, since: {format: date-time, type: string}}, required: [cluster, replicas, since], type: object}, type: array, x-kubernetes-list-type: atomic}, clusters: {items: {properties: {completions: {format: int32, minimum: 0, type: integer}, forDependants: {type: boolean}, hold: {type: string}, maxReplicas: {format: int32, minimum: 0, type: integer}, minReplicas: {format: int32, minimum: 0, type: integer}, name: {minLength: 1, type: string}, replicas: {format: int32, minimum: 0, type: integer}, taintedAt: {format: date-time, type: string}}, required: [name], type: object}, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}, demand: {properties: {replicas: {format: int32, type: integer}, requests: {additionalProperties: {anyOf: [{type: integer}, {type: string}], pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$', x-kubernetes-int-or-string: true}, type: object}}, required: [replicas], type: object}, dependencies: {items: {properties: {apiVersion: {minLength: 1, type: string}, clusters: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, retiring: {type: boolean}}, required: [apiVersion, kind, name], type: object}, type: array, x-kubernetes-list-type: atomic}, evicted: {items: {type: string}, type: array, x-kubernetes-list-type: set}, follows: {properties: {apiVersion: {minLength: 1, type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [apiVersion, kind, name], type: object}, former: {items: {type: string}, type: array, x-kubernetes-list-type: set}, handoverTimeout: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}, intentHash: {type: string}, onConflict: {enum: [Report, Adopt], type: string}, onDrift: {enum: [Repair, Report], type: string}, onImmutableChange: {enum: [Report, Recreate], type: string}, onRemoval: {enum: [Delete, Keep], type: string}, overrideHash: {type: string}, policies: {items: {properties: {kind: {type: string}, name: {type: string}}, required: [kind, name], type: object}, type: array, x-kubernetes-list-type: atomic}, publish: {enum: [Also, Only], type: string}, rebalanced: {type: boolean}, refused: {items: {properties: {completions: {format: int32, minimum: 0, type: integer}, forDependants: {type: boolean}, hold: {type: string}, maxReplicas: {format: int32, minimum: 0, type: integer}, minReplicas: {format: int32, minimum: 0, type: integer}, name: {minLength: 1, type: string}, replicas: {format: int32, minimum: 0, type: integer}, taintedAt: {format: date-time, type: string}}, required: [name], type: object}, type: array, x-kubernetes-list-type: atomic}, rollout: {properties: {maxUnavailable: {format: int32, minimum: 1, type: integer}, paused: {type: boolean}, stages: {items: {properties: {clusters: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, name: {type: string}, soak: {pattern: '^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$', type: string}}, required: [name], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object}, sourceHash: {type: string}, target: {properties: {apiVersion: {minLength: 1, type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [apiVersion, kind, name], type: object, x-kubernetes-validations: [{message: the target's kind and name cannot change, rule: self.kind == oldSelf.kind && self.name == oldSelf.name}]}, totalReplicas: {format: int32, type: integer}, unselected: {type: boolean}}, required: [target], type: object}, status: {properties: {clusters: {items: {properties: {awaits: {properties: {revision: {type: string}, stage: {type: string}}, required: [revision, stage], type: object}, handoverSince: {format: date-time, type: string}, message: {type: string}, name: {type: string}, readyReplicas: {format: int32, type: integer}, replicas: {format: int32, type: integer}, revision: {type: string}, run: {type: string}, since: {format: date-time, type: string}, state: {type: string}}, required: [name, state], type: object}, type: array, x-kubernetes-list-type: atomic}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, rejected: {items: {properties: {clusters: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, count: {format: int32, type: integer}, message: {type: string}, rule: {type: string}, stage: {type: string}}, required: [clusters, count, message, stage], type: object}, type: array, x-kubernetes-list-type: atomic}, summary: {type: string}, unplaced: {format: int32, type: integer}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Placement, listKind: PlacementList, plural: placements, singular: placement}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/policyexceptions.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 1b3ad51e57a5cf36}
    creationTimestamp: "2026-12-29T23:26:11Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:11Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: policyexceptions.celfed.io
    uid: 2d81a00d-1aaf-473c-a536-30e8d24bf612
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.policies, name: Policies, type: string}
    - {JSONPath: .spec.expires, name: Expires, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .status.audit.uses, name: Uses, type: integer}
    - {JSONPath: .spec.reason, name: Reason, priority: 1, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: PolicyException
      listKind: PolicyExceptionList
      plural: policyexceptions
      shortNames: [pex]
      singular: policyexception
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, expires: {format: date-time, type: string}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, policies: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: set}, reason: {type: string}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, required: [policies], type: object}, status: {properties: {audit: {properties: {objects: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, observedGeneration: {format: int64, type: integer}, uses: {format: int32, type: integer}}, required: [observedGeneration, uses], type: object}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: PolicyException
      listKind: PolicyExceptionList
      plural: policyexceptions
      shortNames: [pex]
      singular: policyexception
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/replicaschedulingpreferences.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: fb3f020cc3c15bdb}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: replicaschedulingpreferences.celfed.io
    uid: feebb28d-1cc3-40e4-87f2-2f07990661fb
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.strategy, name: Strategy, type: string}
    - {JSONPath: .spec.priority, name: Priority, type: integer}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: ReplicaSchedulingPreference
      listKind: ReplicaSchedulingPreferenceList
      plural: replicaschedulingpreferences
      shortNames: [rsp]
      singular: replicaschedulingpreference
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {default: {}, properties: {exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, max: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}, min: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, perCluster: {additionalProperties: {properties: {max: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}, min: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}, weight: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}}, type: object}, type: object}, priority: {format: int32, type: integer}, rebalance: {type: boolean}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, strategy: {default: Weighted, enum: [Weighted, Packed], type: string}, targetRef: {properties: {apiVersion: {minLength: 1, type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}}, required: [apiVersion, kind, name], type: object}, totalReplicas: {format: int32, minimum: 0, type: integer}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}, weight: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}}, type: object}, status: {properties: {conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: ReplicaSchedulingPreference
      listKind: ReplicaSchedulingPreferenceList
      plural: replicaschedulingpreferences
      shortNames: [rsp]
      singular: replicaschedulingpreference
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/validationpolicies.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: cea80e727f5ffb0b}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:shortNames': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: validationpolicies.celfed.io
    uid: 613f346c-a980-439c-aa20-2d229b3350ee
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.action, name: Action, type: string}
    - {JSONPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {JSONPath: .status.audit.pass, name: Pass, type: integer}
    - {JSONPath: .status.audit.fail, name: Fail, type: integer}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names:
      categories: [celfed]
      kind: ValidationPolicy
      listKind: ValidationPolicyList
      plural: validationpolicies
      shortNames: [vpol]
      singular: validationpolicy
    preserveUnknownFields: false
    scope: Cluster
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {action: {default: Deny, enum: [Deny, Warn, Audit], type: string}, exclude: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, failurePolicy: {default: Fail, enum: [Fail, Ignore], type: string}, operations: {items: {enum: [CREATE, UPDATE, DELETE], type: string}, minItems: 1, type: array, x-kubernetes-list-type: set}, params: {type: object, x-kubernetes-preserve-unknown-fields: true}, resources: {items: {properties: {apiGroups: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, expression: {type: string}, kinds: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, names: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, namespaceSelector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, namespaces: {items: {type: string}, minItems: 1, type: array, x-kubernetes-list-type: atomic}, selector: {properties: {matchExpressions: {items: {properties: {key: {type: string}, operator: {type: string}, values: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, required: [key, operator], type: object}, type: array, x-kubernetes-list-type: atomic}, matchLabels: {additionalProperties: {type: string}, type: object}}, type: object, x-kubernetes-map-type: atomic}, workloads: {type: boolean}}, type: object}, maxItems: 64, type: array, x-kubernetes-list-type: atomic}, validations: {items: {properties: {expression: {minLength: 1, type: string}, fieldPath: {type: string}, message: {type: string}, messageExpression: {type: string}, reason: {enum: [Unauthorized, Forbidden, Invalid, RequestEntityTooLarge], type: string}}, required: [expression], type: object}, maxItems: 128, minItems: 1, type: array, x-kubernetes-list-type: atomic}, variables: {items: {properties: {expression: {minLength: 1, type: string}, name: {pattern: '^[A-Za-z_][A-Za-z0-9_]*$', type: string}}, required: [expression, name], type: object}, maxItems: 128, type: array, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map}}, required: [validations], type: object}, status: {properties: {audit: {properties: {error: {format: int32, type: integer}, excused: {format: int32, type: integer}, fail: {format: int32, type: integer}, observedGeneration: {format: int64, type: integer}, pass: {format: int32, type: integer}}, required: [error, excused, fail, observedGeneration, pass], type: object}, conditions: {items: {properties: {lastTransitionTime: {format: date-time, type: string}, message: {maxLength: 32768, type: string}, observedGeneration: {format: int64, minimum: 0, type: integer}, reason: {maxLength: 1024, minLength: 1, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$', type: string}, status: {enum: ["True", "False", Unknown], type: string}, type: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$', type: string}}, required: [lastTransitionTime, message, reason, status, type], type: object}, type: array, x-kubernetes-list-map-keys: [type], x-kubernetes-list-type: map}, warnings: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}}, type: object}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames:
      categories: [celfed]
      kind: ValidationPolicy
      listKind: ValidationPolicyList
      plural: validationpolicies
      shortNames: [vpol]
      singular: validationpolicy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
apiextensions.k8s.io/customresourcedefinitions/works.celfed.io:
  apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata:
    annotations: {celfed.io/schema-hash: 33a756a569b0156a}
    creationTimestamp: "2026-12-29T23:26:10Z"
    generation: 1
    managedFields:
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/schema-hash': {}}}, 'f:spec': {'f:conversion': {.: {}, 'f:strategy': {}}, 'f:group': {}, 'f:names': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:scope': {}, 'f:versions': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    - {apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:acceptedNames': {'f:categories': {}, 'f:kind': {}, 'f:listKind': {}, 'f:plural': {}, 'f:singular': {}}, 'f:conditions': {'k:{"type":"Established"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"NamesAccepted"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: kube-apiserver, operation: Update, subresource: status, time: "2026-12-29T23:26:11Z"}
    name: works.celfed.io
    uid: a0c1c8a2-8e98-4c6d-9908-9903ed5bcdbe
  spec:
    additionalPrinterColumns:
    - {JSONPath: .spec.target.kind, name: Kind, type: string}
    - {JSONPath: .spec.target.namespace, name: In, type: string}
    - {JSONPath: .spec.target.name, name: Target, type: string}
    - {JSONPath: .spec.action, name: Action, type: string}
    - {JSONPath: .status.outcome, name: Outcome, type: string}
    - {JSONPath: .status.copy.state, name: Health, type: string}
    - {JSONPath: .metadata.creationTimestamp, name: Age, type: date}
    conversion: {strategy: None}
    group: celfed.io
    names: {categories: [celfed], kind: Work, listKind: WorkList, plural: works, singular: work}
    preserveUnknownFields: false
    scope: Namespaced
    subresources: {status: {}}
    validation:
      openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: {properties: {action: {enum: [Apply, Amend, Delete, Release], type: string}, adopt: {type: boolean}, delivered: {type: boolean}, follows: {items: {type: string}, type: array, x-kubernetes-list-type: atomic}, object: {type: object, x-kubernetes-preserve-unknown-fields: true}, record: {properties: {adopted: {type: boolean}, autoscaled: {type: boolean}, needs: {items: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [kind, name], type: object}, type: array, x-kubernetes-list-type: atomic}, onRemoval: {enum: [Delete, Keep], type: string}, pinnedFor: {type: string}, replicas: {format: int32, type: integer}, revision: {type: string}, run: {type: string}, tick: {type: string}}, type: object}, recreate: {type: boolean}, reportDrift: {type: boolean}, secretRef: {properties: {name: {minLength: 1, type: string}}, required: [name], type: object}, target: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [kind, name], type: object}}, required: [target], type: object, x-kubernetes-map-type: atomic}, status: {properties: {checked: {type: boolean}, contact: {enum: [Watching, Unreachable, Unserved, Forbidden], type: string}, copy: {properties: {finished: {type: boolean}, message: {type: string}, object: {type: object, x-kubernetes-preserve-unknown-fields: true}, readyReplicas: {format: int32, type: integer}, record: {properties: {adopted: {type: boolean}, autoscaled: {type: boolean}, needs: {items: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [kind, name], type: object}, type: array, x-kubernetes-list-type: atomic}, onRemoval: {enum: [Delete, Keep], type: string}, pinnedFor: {type: string}, replicas: {format: int32, type: integer}, revision: {type: string}, run: {type: string}, tick: {type: string}}, type: object}, replicas: {format: int32, type: integer}, state: {enum: [Progressing, Healthy, Unhealthy, Completed], type: string}, terminating: {type: boolean}}, required: [object, state], type: object}, last: {properties: {finished: {type: boolean}, message: {type: string}, object: {type: object, x-kubernetes-preserve-unknown-fields: true}, readyReplicas: {format: int32, type: integer}, record: {properties: {adopted: {type: boolean}, autoscaled: {type: boolean}, needs: {items: {properties: {group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}}, required: [kind, name], type: object}, type: array, x-kubernetes-list-type: atomic}, onRemoval: {enum: [Delete, Keep], type: string}, pinnedFor: {type: string}, replicas: {format: int32, type: integer}, revision: {type: string}, run: {type: string}, tick: {type: string}}, type: object}, replicas: {format: int32, type: integer}, state: {enum: [Progressing, Healthy, Unhealthy, Completed], type: string}, terminating: {type: boolean}}, required: [object, state], type: object}, message: {type: string}, order: {type: string}, outcome: {enum: [Done, Waiting, Shared, Conflict, Drifted, Gone, Refused, Unanswered], type: string}, users: {items: {properties: {finished: {type: boolean}, group: {type: string}, kind: {minLength: 1, type: string}, name: {minLength: 1, type: string}, namespace: {type: string}, state: {enum: [Progressing, Healthy, Unhealthy, Completed], type: string}}, required: [kind, name, state], type: object}, type: array, x-kubernetes-list-type: atomic}}, type: object, x-kubernetes-map-type: atomic}}, required: [spec], type: object}
    version: v1alpha1
    versions: [{name: v1alpha1, served: true, storage: true}]
  status:
    acceptedNames: {categories: [celfed], kind: Work, listKind: WorkList, plural: works, singular: work}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T23:26:11Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions: [v1alpha1]
