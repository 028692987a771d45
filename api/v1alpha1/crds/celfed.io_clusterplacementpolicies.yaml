---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: clusterplacementpolicies.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: ClusterPlacementPolicy
    listKind: ClusterPlacementPolicyList
    plural: clusterplacementpolicies
    singular: clusterplacementpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterPlacementPolicy says where objects of any namespace, and
          cluster-scoped ones, should go. A PlacementPolicy wins over it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: PlacementPolicySpec chooses clusters for the objects that
              it selects.
            properties:
              clusters:
                description: Clusters says which members qualify. Omitted, all do.
                properties:
                  expression:
                    description: Expression is a CEL condition that sees `cluster`.
                    type: string
                  names:
                    description: Names lists member names.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  selector:
                    description: Selector matches the member's labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              combine:
                description: |-
                  Combine set to Add also uses the clusters of the next policy in
                  precedence. The default is Replace.
                enum:
                - Replace
                - Add
                type: string
              dependencies:
                description: |-
                  Dependencies set to false leaves behind the ConfigMaps, Secrets,
                  ServiceAccount and PersistentVolumeClaims that a workload names.
                type: boolean
              exclude:
                description: Exclude wins over resources. Omitted or empty, it excludes
                  nothing.
                items:
                  description: ResourceSelector matches an object when every given
                    part holds.
                  properties:
                    apiGroups:
                      description: APIGroups lists API groups; "" is the core group.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    expression:
                      description: Expression is a CEL condition on the object.
                      type: string
                    kinds:
                      description: Kinds lists kinds, such as Deployment.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    names:
                      description: Names lists object names.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    namespaceSelector:
                      description: |-
                        NamespaceSelector matches the labels of the object's Namespace, or a
                        Namespace's own. Cluster-scoped policies only.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    namespaces:
                      description: Namespaces lists namespace names. Cluster-scoped
                        policies only.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    selector:
                      description: Selector matches the object's labels.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    workloads:
                      description: Workloads matches every kind that has a pod spec.
                      type: boolean
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              failover:
                description: |-
                  Failover says which objects leave a member that stays unready. The
                  default is Auto. Only with Always does anything leave its data.
                enum:
                - Auto
                - Always
                - Never
                type: string
              follow:
                description: |-
                  Follow sends the selected objects to the clusters of another object in
                  their namespace, instead of choosing.
                properties:
                  apiVersion:
                    description: APIVersion is needed only where two API groups have
                      the kind.
                    type: string
                  kind:
                    description: Kind is the object's kind.
                    minLength: 1
                    type: string
                  name:
                    description: Name is the object's name.
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
              handoverTimeout:
                description: |-
                  HandoverTimeout is how long an old copy waits for its replacement to
                  become healthy. The default is no limit.
                pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                type: string
              jobs:
                description: |-
                  Jobs says where a Job or CronJob runs if several clusters are chosen.
                  Without it, or a preference that names the object, that is not placed.
                enum:
                - Once
                - Everywhere
                type: string
              limit:
                description: Limit is the most clusters that one object goes to.
                format: int32
                minimum: 1
                type: integer
              moveUnhealthyAfter:
                description: |-
                  MoveUnhealthyAfter moves a workload off a ready member where it has not
                  been healthy for so long, unless it is healthy nowhere. What failover keeps
                  in place stays. The default is never.
                pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                type: string
              onConflict:
                description: |-
                  OnConflict is what happens when a member has an object of the same name
                  that celfed did not create. The default is Report.
                enum:
                - Report
                - Adopt
                type: string
              onDrift:
                description: |-
                  OnDrift is what happens to a copy that is edited or deleted on a member.
                  The default is Repair.
                enum:
                - Repair
                - Report
                type: string
              onImmutableChange:
                description: |-
                  OnImmutableChange is what happens when a member refuses a change to an
                  immutable field. The default is Report.
                enum:
                - Report
                - Recreate
                type: string
              onRemoval:
                description: |-
                  OnRemoval is what happens to a copy whose source is deleted. The default
                  is the type's: Delete for most, Keep for what holds data and for adopted
                  objects.
                enum:
                - Delete
                - Keep
                type: string
              params:
                description: Params is a free-form object, read as `params`.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priority:
                description: Priority orders policies that select the same object;
                  the highest wins.
                format: int32
                type: integer
              propagate:
                description: Propagate set to false sends the selected objects nowhere.
                type: boolean
              publish:
                description: |-
                  Publish writes each decision as SIG-Multicluster PlacementDecisions. With
                  Also celfed delivers the copies as well, and with Only it leaves that to
                  another tool. A hand-written Placement is never published.
                enum:
                - Also
                - Only
                type: string
              resources:
                description: |-
                  Resources selects an object when any entry matches it. Omitted or empty,
                  it selects everything.
                items:
                  description: ResourceSelector matches an object when every given
                    part holds.
                  properties:
                    apiGroups:
                      description: APIGroups lists API groups; "" is the core group.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    expression:
                      description: Expression is a CEL condition on the object.
                      type: string
                    kinds:
                      description: Kinds lists kinds, such as Deployment.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    names:
                      description: Names lists object names.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    namespaceSelector:
                      description: |-
                        NamespaceSelector matches the labels of the object's Namespace, or a
                        Namespace's own. Cluster-scoped policies only.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    namespaces:
                      description: Namespaces lists namespace names. Cluster-scoped
                        policies only.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    selector:
                      description: Selector matches the object's labels.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    workloads:
                      description: Workloads matches every kind that has a pod spec.
                      type: boolean
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              rollout:
                description: Rollout delivers each change in stages.
                properties:
                  deadline:
                    description: |-
                      Deadline is that of each stage which has none of its own, the last
                      included. The default is none.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                    type: string
                  maxUnavailable:
                    description: |-
                      MaxUnavailable is the most clusters that may be updated and not yet
                      healthy at one time. The default is no limit.
                    format: int32
                    minimum: 1
                    type: integer
                  onFailure:
                    description: |-
                      OnFailure is what happens when a stage fails or passes its deadline. Hold,
                      the default, keeps the change from later stages. Undo also sends the
                      clusters that have it back to the last proven revision.
                    enum:
                    - Hold
                    - Undo
                    type: string
                  paused:
                    description: Paused holds edits and deletions. Failover, scaling
                      and evictions go on.
                    type: boolean
                  stages:
                    description: |-
                      Stages are in order. A cluster belongs to the first one that selects it;
                      those that none selects come last.
                    items:
                      description: StagePolicy selects the clusters of one stage.
                      properties:
                        approval:
                          description: Approval makes the stage wait until a person
                            approves the revision.
                          type: boolean
                        clusters:
                          description: Clusters selects the stage's members. Omitted,
                            it takes all that remain.
                          properties:
                            expression:
                              description: Expression is a CEL condition that sees
                                `cluster`.
                              type: string
                            names:
                              description: Names lists member names.
                              items:
                                type: string
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                            selector:
                              description: Selector matches the member's labels.
                              properties:
                                matchExpressions:
                                  description: matchExpressions is a list of label
                                    selector requirements. The requirements are ANDed.
                                  items:
                                    description: |-
                                      A label selector requirement is a selector that contains values, a key, and an operator that
                                      relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the
                                          selector applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          operator represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: |-
                                          values is an array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. This array is replaced during a strategic
                                          merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: |-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                    map is equivalent to an element of matchExpressions, whose key field is "key", the
                                    operator is "In", and the values array contains only "value". The requirements are ANDed.
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        deadline:
                          description: |-
                            Deadline is how long a cluster may have the change without being healthy,
                            before the stage has failed.
                          pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                          type: string
                        name:
                          description: Name identifies the stage in statuses.
                          minLength: 1
                          type: string
                        soak:
                          description: Soak is how long the stage must stay healthy
                            before the next one starts.
                          pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  windows:
                    description: Windows says when clusters may get a change. Without
                      any, that is always.
                    items:
                      description: WindowPolicy is a period, and selects the clusters
                        that it is for.
                      properties:
                        clusters:
                          description: Clusters selects the members that it is for.
                            Omitted, that is all.
                          properties:
                            expression:
                              description: Expression is a CEL condition that sees
                                `cluster`.
                              type: string
                            names:
                              description: Names lists member names.
                              items:
                                type: string
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                            selector:
                              description: Selector matches the member's labels.
                              properties:
                                matchExpressions:
                                  description: matchExpressions is a list of label
                                    selector requirements. The requirements are ANDed.
                                  items:
                                    description: |-
                                      A label selector requirement is a selector that contains values, a key, and an operator that
                                      relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the
                                          selector applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          operator represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: |-
                                          values is an array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. This array is replaced during a strategic
                                          merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: |-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                    map is equivalent to an element of matchExpressions, whose key field is "key", the
                                    operator is "In", and the values array contains only "value". The requirements are ANDed.
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        duration:
                          description: Duration is how long it lasts each time.
                          pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                          type: string
                        end:
                          description: |-
                            End is the last day, or the time at which the period is over. Omitted, it
                            does not end.
                          type: string
                        schedule:
                          description: Schedule is when the period begins, in the
                            five fields of cron.
                          maxLength: 256
                          type: string
                        start:
                          description: |-
                            Start is a day, as 2030-12-20, or a time, as 2030-12-20T18:00. Omitted,
                            the period has begun.
                          type: string
                        timeZone:
                          description: TimeZone is a name such as Europe/Berlin. The
                            default is UTC.
                          type: string
                        type:
                          description: |-
                            Type is Allow or Deny. A cluster gets no change in a Deny period. One that
                            has Allow periods gets changes only in those.
                          enum:
                          - Allow
                          - Deny
                          type: string
                      required:
                      - type
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              score:
                description: Score is CEL that gives each cluster a number; higher
                  ranks first.
                type: string
              spread:
                description: Spread balances the chosen clusters over the values of
                  labels.
                items:
                  description: Spread balances the chosen clusters over the values
                    of one label.
                  properties:
                    label:
                      description: Label is the member label whose values form the
                        groups.
                      minLength: 1
                      type: string
                    maxSkew:
                      description: |-
                        MaxSkew is the most by which two groups' numbers of chosen clusters may
                        differ.
                      format: int32
                      minimum: 1
                      type: integer
                    minGroups:
                      description: MinGroups is the fewest groups that must have a
                        copy.
                      format: int32
                      minimum: 1
                      type: integer
                  required:
                  - label
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-type: atomic
              tier:
                description: |-
                  Tier is CEL that gives each cluster an integer. A higher tier is used
                  only for what the lower ones cannot take.
                type: string
              together:
                description: |-
                  Together gives all the objects that the policy selects in a namespace the
                  same clusters, with a replica of each divided workload on each.
                type: boolean
              tolerations:
                description: |-
                  Tolerations match members' taints as a Pod's match a Node's. An unready
                  member is tolerated for 300 s unless celfed.io/unready is named here.
                items:
                  description: |-
                    The pod this Toleration is attached to tolerates any taint that matches
                    the triple <key,value,effect> using the matching operator <operator>.
                  properties:
                    effect:
                      description: |-
                        Effect indicates the taint effect to match. Empty means match all taint effects.
                        When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: |-
                        Key is the taint key that the toleration applies to. Empty means match all taint keys.
                        If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                      type: string
                    operator:
                      description: |-
                        Operator represents a key's relationship to the value.
                        Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                        Exists is equivalent to wildcard for value, so that a pod can
                        tolerate all taints of a particular category.
                        Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                      type: string
                    tolerationSeconds:
                      description: |-
                        TolerationSeconds represents the period of time the toleration (which must be
                        of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                        it is not set, which means tolerate the taint forever (do not evict). Zero and
                        negative values will be treated as 0 (evict immediately) by the system.
                      format: int64
                      type: integer
                    value:
                      description: |-
                        Value is the taint value the toleration matches to.
                        If the operator is Exists, the value should be empty, otherwise just a regular string.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              variables:
                description: |-
                  Variables are named expressions, read as variables.NAME and computed on
                  first use. Each may read the ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                maxItems: 128
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              withdrawAfter:
                description: |-
                  WithdrawAfter is how long a copy stays on a member that a label or a
                  selector no longer chooses, if no other replaces it. The default is 10m.
                pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                type: string
            type: object
          status:
            default:
              observedGeneration: 0
            description: PolicyStatus is the status of every policy kind.
            properties:
              conditions:
                description: Conditions holds Ready, which is true once this generation
                  is in force.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                default: 0
                description: |-
                  ObservedGeneration is the generation that the status is about. It is 0
                  from creation until celfed first reports.
                format: int64
                type: integer
              warnings:
                description: |-
                  Warnings lists what is legal but probably a mistake, such as a field
                  that the selected kinds do not have.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
