---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: placements.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: Placement
    listKind: PlacementList
    plural: placements
    singular: placement
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target.kind
      name: Kind
      type: string
    - jsonPath: .spec.target.name
      name: Target
      type: string
    - jsonPath: .status.summary
      name: Clusters
      type: string
    - jsonPath: .status.conditions[?(@.type=="Scheduled")].status
      name: Scheduled
      type: string
    - jsonPath: .status.conditions[?(@.type=="Delivered")].status
      name: Delivered
      type: string
    - jsonPath: .status.conditions[?(@.type=="Healthy")].status
      name: Healthy
      type: string
    - jsonPath: .status.replicas
      name: Desired
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.unplaced
      name: Unplaced
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Placement is the decision for one object: its clusters and their replica
          counts. One without the celfed.io/managed-by label is hand-written, and wins
          over policies.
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
            description: PlacementSpec says where one object goes.
            properties:
              autoscaled:
                description: |-
                  Autoscaled says that members' autoscalers own the replica count, so the
                  counts here only start a new copy.
                type: boolean
              autoscaler:
                description: Autoscaler is the autoscaler whose range was divided.
                properties:
                  maxReplicas:
                    description: MaxReplicas is its maximum.
                    format: int32
                    type: integer
                  minReplicas:
                    description: MinReplicas is its minimum.
                    format: int32
                    type: integer
                  name:
                    description: Name is its name.
                    type: string
                  reclaimed:
                    description: |-
                      Reclaimed is headroom taken from some members, which others get once the
                      lower maximums are delivered.
                    format: int32
                    type: integer
                required:
                - maxReplicas
                - minReplicas
                - name
                type: object
              borrowsReplicas:
                description: |-
                  BorrowsReplicas says that it went by that type, but stays divided by a
                  count that the type does not have.
                type: boolean
              ceilings:
                description: Ceilings lists the members where replicas stayed unschedulable,
                  or were refused.
                items:
                  description: Ceiling is the most replicas that a member proved able
                    to start.
                  properties:
                    cluster:
                      description: Cluster is the member's name.
                      type: string
                    podHash:
                      description: PodHash identifies the pod spec. The ceiling is
                        lifted when that changes.
                      type: string
                    replicas:
                      description: Replicas is the number that it started.
                      format: int32
                      type: integer
                    room:
                      description: |-
                        Room is the number of further replicas that the member then reported room
                        for. The ceiling is lifted when it reports more.
                      format: int32
                      type: integer
                    since:
                      description: Since is when the ceiling was set.
                      format: date-time
                      type: string
                  required:
                  - cluster
                  - replicas
                  - since
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              charges:
                description: Charges is what the object takes of its namespace's FleetQuotas.
                properties:
                  due:
                    description: Due is what the decision gives the members.
                    items:
                      description: Charge is what a copy takes on each of some members.
                      properties:
                        clusters:
                          description: Clusters lists the members.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        perReplica:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: PerReplica is what the Pods of one replica
                            take.
                          type: object
                        replicas:
                          description: Replicas is the most that the copy can run,
                            or that an autoscaler can ask for.
                          format: int32
                          type: integer
                        revision:
                          description: Revision is, for an earlier charge, the one
                            that the member then had.
                          type: string
                        sizeHash:
                          description: SizeHash identifies the fields of the copy
                            that perReplica comes from.
                          type: string
                      required:
                      - clusters
                      - replicas
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  earlier:
                    description: Earlier is what members may still run by earlier
                      decisions, where that is more.
                    items:
                      description: Charge is what a copy takes on each of some members.
                      properties:
                        clusters:
                          description: Clusters lists the members.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        perReplica:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: PerReplica is what the Pods of one replica
                            take.
                          type: object
                        replicas:
                          description: Replicas is the most that the copy can run,
                            or that an autoscaler can ask for.
                          format: int32
                          type: integer
                        revision:
                          description: Revision is, for an earlier charge, the one
                            that the member then had.
                          type: string
                        sizeHash:
                          description: SizeHash identifies the fields of the copy
                            that perReplica comes from.
                          type: string
                      required:
                      - clusters
                      - replicas
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              clusters:
                description: Clusters lists the members that get a copy.
                items:
                  description: ClusterShare is one member's part in a Placement.
                  properties:
                    completions:
                      description: Completions is the member's share of a Job's completions.
                      format: int32
                      minimum: 0
                      type: integer
                    firstOrdinal:
                      description: |-
                        FirstOrdinal is the ordinal of the member's first replica, for a kind that
                        numbers them. Without it the copy has the source's.
                      format: int32
                      minimum: 0
                      type: integer
                    forDependants:
                      description: |-
                        ForDependants says that the member has a copy only because other objects
                        there need it.
                      type: boolean
                    hold:
                      description: Hold, when set, says why the member's copy is left
                        as it is.
                      type: string
                    maxReplicas:
                      description: MaxReplicas is the most that the member's autoscaler
                        may run.
                      format: int32
                      minimum: 0
                      type: integer
                    minReplicas:
                      description: MinReplicas is the fewest that the member's autoscaler
                        may run.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: Name is the member's name.
                      minLength: 1
                      type: string
                    replicas:
                      description: |-
                        Replicas is the member's share, or a Job's parallelism. Without it the
                        copy has the source's count.
                      format: int32
                      minimum: 0
                      type: integer
                    stays:
                      description: |-
                        Stays, when set, says why the member keeps a copy that the policy would
                        take away. The copy goes on getting edits.
                      type: string
                    taintedAt:
                      description: |-
                        TaintedAt is when a NoExecute taint without timeAdded was first seen on
                        the member. tolerationSeconds count from then.
                      format: date-time
                      type: string
                    withdrawAt:
                      description: WithdrawAt is when a copy that stays is withdrawn
                        after all.
                      format: date-time
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              demand:
                description: Demand is the room that the object takes.
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Limits is the sum of its limits, which quotas count.
                    type: object
                  nodeAffinity:
                    description: NodeAffinity has the terms of its required node affinity.
                    items:
                      description: |-
                        A null or empty node selector term matches no objects. The requirements of
                        them are ANDed.
                        The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                      properties:
                        matchExpressions:
                          description: A list of node selector requirements by node's
                            labels.
                          items:
                            description: |-
                              A node selector requirement is a selector that contains values, a key, and an operator
                              that relates the key and values.
                            properties:
                              key:
                                description: The label key that the selector applies
                                  to.
                                type: string
                              operator:
                                description: |-
                                  Represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                type: string
                              values:
                                description: |-
                                  An array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. If the operator is Gt or Lt, the values
                                  array must have a single element, which will be interpreted as an integer.
                                  This array is replaced during a strategic merge patch.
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
                        matchFields:
                          description: A list of node selector requirements by node's
                            fields.
                          items:
                            description: |-
                              A node selector requirement is a selector that contains values, a key, and an operator
                              that relates the key and values.
                            properties:
                              key:
                                description: The label key that the selector applies
                                  to.
                                type: string
                              operator:
                                description: |-
                                  Represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                type: string
                              values:
                                description: |-
                                  An array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. If the operator is Gt or Lt, the values
                                  array must have a single element, which will be interpreted as an integer.
                                  This array is replaced during a strategic merge patch.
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
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector is the Pod's.
                    type: object
                  parts:
                    description: Parts are the Pods of one replica of an object with
                      several Pod templates.
                    items:
                      description: DemandPart is the Pods of one template.
                      properties:
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Limits is the sum of its limits, which quotas
                            count.
                          type: object
                        nodeAffinity:
                          description: NodeAffinity has the terms of its required
                            node affinity.
                          items:
                            description: |-
                              A null or empty node selector term matches no objects. The requirements of
                              them are ANDed.
                              The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                            properties:
                              matchExpressions:
                                description: A list of node selector requirements
                                  by node's labels.
                                items:
                                  description: |-
                                    A node selector requirement is a selector that contains values, a key, and an operator
                                    that relates the key and values.
                                  properties:
                                    key:
                                      description: The label key that the selector
                                        applies to.
                                      type: string
                                    operator:
                                      description: |-
                                        Represents a key's relationship to a set of values.
                                        Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                      type: string
                                    values:
                                      description: |-
                                        An array of string values. If the operator is In or NotIn,
                                        the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                        the values array must be empty. If the operator is Gt or Lt, the values
                                        array must have a single element, which will be interpreted as an integer.
                                        This array is replaced during a strategic merge patch.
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
                              matchFields:
                                description: A list of node selector requirements
                                  by node's fields.
                                items:
                                  description: |-
                                    A node selector requirement is a selector that contains values, a key, and an operator
                                    that relates the key and values.
                                  properties:
                                    key:
                                      description: The label key that the selector
                                        applies to.
                                      type: string
                                    operator:
                                      description: |-
                                        Represents a key's relationship to a set of values.
                                        Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                      type: string
                                    values:
                                      description: |-
                                        An array of string values. If the operator is In or NotIn,
                                        the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                        the values array must be empty. If the operator is Gt or Lt, the values
                                        array must have a single element, which will be interpreted as an integer.
                                        This array is replaced during a strategic merge patch.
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
                            type: object
                            x-kubernetes-map-type: atomic
                          type: array
                          x-kubernetes-list-type: atomic
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: NodeSelector is the Pod's.
                          type: object
                        priorityClassName:
                          description: PriorityClassName tells which quotas those
                            are.
                          type: string
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Requests is what the Pod requests.
                          type: object
                        tolerations:
                          description: Tolerations are the Pod's.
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
                      required:
                      - count
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  priorityClassName:
                    description: PriorityClassName tells which quotas those are.
                    type: string
                  replicas:
                    description: Replicas is the number of replicas of a full copy.
                    format: int32
                    type: integer
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Requests is what the Pod requests.
                    type: object
                  tolerations:
                    description: Tolerations are the Pod's.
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
                required:
                - replicas
                type: object
              dependencies:
                description: |-
                  Dependencies lists what must reach a member before this object does,
                  besides its Namespace.
                items:
                  description: Dependency is an object that another one needs beside
                    it.
                  properties:
                    apiVersion:
                      description: APIVersion is the object's group and version, such
                        as apps/v1.
                      minLength: 1
                      type: string
                    clusters:
                      description: |-
                        Clusters lists the members where it is needed. Omitted, that is all of
                        the Placement's.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    kind:
                      description: Kind is the object's kind.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the object's name.
                      minLength: 1
                      type: string
                    retiring:
                      description: |-
                        Retiring says that only an earlier revision needs it. It stays until the
                        current one is healthy everywhere.
                      type: boolean
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              division:
                description: Division is how the object was divided when its preference
                  went.
                properties:
                  replicas:
                    description: |-
                      Replicas is the count that the source had. The preference's totalReplicas
                      lasts until that changes.
                    format: int32
                    type: integer
                  weights:
                    additionalProperties:
                      format: int32
                      type: integer
                    description: Weights has the count that each member had.
                    type: object
                required:
                - replicas
                type: object
              evicted:
                description: |-
                  Evicted lists members whose copy a Guardrail forbids. It goes at once,
                  without waiting for a replacement and whatever onRemoval says.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              fixedDependencies:
                description: FixedDependencies says that it brings no further dependency
                  along.
                type: boolean
              follows:
                description: Follows is the object whose clusters are used.
                properties:
                  apiVersion:
                    description: APIVersion is the object's group and version, such
                      as apps/v1.
                    minLength: 1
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
                - apiVersion
                - kind
                - name
                type: object
              former:
                description: |-
                  Former lists the members that an unselected source was last placed on.
                  Each may have a copy that the status does not show yet.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              guardedBy:
                description: |-
                  GuardedBy names a Guardrail that keeps this data from some members by
                  forbidding its workloads there. While none names it, it gets no new member.
                type: string
              handoverTimeout:
                description: |-
                  HandoverTimeout is how long an old copy waits for its replacement to
                  become healthy. The default is no limit.
                pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                type: string
              hasData:
                description: |-
                  HasData says that the object does not leave its members. What serves such
                  a workload stays there too.
                type: boolean
              intentHash:
                description: |-
                  IntentHash identifies the policy fields whose change starts ranking and
                  division afresh.
                type: string
              kept:
                description: |-
                  Kept lists, for a Namespace, the objects in it with `onRemoval: Keep` that
                  some member cannot be told of now. Their own Placements go with it.
                items:
                  description: |-
                    Target names one object in the namespace of whatever refers to it, or a
                    cluster-scoped one.
                  properties:
                    apiVersion:
                      description: APIVersion is the object's group and version, such
                        as apps/v1.
                      minLength: 1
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
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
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
              ordinalOffsets:
                additionalProperties:
                  format: int32
                  type: integer
                description: |-
                  OrdinalOffsets has, for each member that ever had a share, how far its
                  first ordinal is from the source's.
                type: object
              overrideHash:
                description: OverrideHash identifies the Override that belongs to
                  this decision.
                type: string
              policies:
                description: Policies lists the policies that the decision came from.
                items:
                  description: |-
                    PolicyReference names a policy. A namespaced one is in the namespace of
                    whatever refers to it.
                  properties:
                    kind:
                      description: Kind is the policy's kind.
                      type: string
                    name:
                      description: Name is the policy's name.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              protected:
                description: |-
                  Protected says that the source is the platform's: a tenant's policy can
                  carry it along, and neither withhold nor alter it.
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
              rebalanced:
                description: Rebalanced says that every decision starts afresh.
                type: boolean
              refused:
                description: |-
                  Refused lists the shares that failed the gate with their final counts.
                  They stand until the source or its policies change.
                items:
                  description: ClusterShare is one member's part in a Placement.
                  properties:
                    completions:
                      description: Completions is the member's share of a Job's completions.
                      format: int32
                      minimum: 0
                      type: integer
                    firstOrdinal:
                      description: |-
                        FirstOrdinal is the ordinal of the member's first replica, for a kind that
                        numbers them. Without it the copy has the source's.
                      format: int32
                      minimum: 0
                      type: integer
                    forDependants:
                      description: |-
                        ForDependants says that the member has a copy only because other objects
                        there need it.
                      type: boolean
                    hold:
                      description: Hold, when set, says why the member's copy is left
                        as it is.
                      type: string
                    maxReplicas:
                      description: MaxReplicas is the most that the member's autoscaler
                        may run.
                      format: int32
                      minimum: 0
                      type: integer
                    minReplicas:
                      description: MinReplicas is the fewest that the member's autoscaler
                        may run.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: Name is the member's name.
                      minLength: 1
                      type: string
                    replicas:
                      description: |-
                        Replicas is the member's share, or a Job's parallelism. Without it the
                        copy has the source's count.
                      format: int32
                      minimum: 0
                      type: integer
                    stays:
                      description: |-
                        Stays, when set, says why the member keeps a copy that the policy would
                        take away. The copy goes on getting edits.
                      type: string
                    taintedAt:
                      description: |-
                        TaintedAt is when a NoExecute taint without timeAdded was first seen on
                        the member. tolerationSeconds count from then.
                      format: date-time
                      type: string
                    withdrawAt:
                      description: WithdrawAt is when a copy that stays is withdrawn
                        after all.
                      format: date-time
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              rollout:
                description: |-
                  Rollout delivers each change in stages. Those of the ClusterPlacementPolicies
                  that select the source apply as well.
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
                  policy:
                    description: Policy is the one that it comes from.
                    properties:
                      kind:
                        description: Kind is the policy's kind.
                        type: string
                      name:
                        description: Name is the policy's name.
                        type: string
                    required:
                    - kind
                    - name
                    type: object
                  stages:
                    description: Stages are in order. Clusters that none lists come
                      last.
                    items:
                      description: Stage is a group of clusters that receives a change
                        together.
                      properties:
                        approval:
                          description: Approval makes the stage wait until a person
                            approves the revision.
                          type: boolean
                        clusters:
                          description: Clusters names the stage's members.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        deadline:
                          description: |-
                            Deadline is how long a cluster may have the change without being healthy,
                            before the stage has failed.
                          pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                          type: string
                        name:
                          description: Name identifies the stage in statuses.
                          type: string
                        soak:
                          description: Soak is how long the stage must stay healthy
                            before the next one starts.
                          pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  windows:
                    description: Windows says when clusters may get a change. Without
                      any, that is always.
                    items:
                      description: Window is a WindowPolicy resolved for one Placement.
                      properties:
                        clusters:
                          description: Clusters names the members that it is for.
                            Omitted, that is all.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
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
              sourceHash:
                description: |-
                  SourceHash identifies the stripped source that was decided on.
                  Propagation waits until the source matches it. A Secret's is keyed.
                type: string
              staged:
                description: Staged says that the division gave each stage of a rollout
                  a replica, if there were enough.
                type: boolean
              target:
                description: Target is the source object.
                properties:
                  apiVersion:
                    description: APIVersion is the object's group and version, such
                      as apps/v1.
                    minLength: 1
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
                - apiVersion
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: the target's kind and name cannot change
                  rule: self.kind == oldSelf.kind && self.name == oldSelf.name
              tiesAlike:
                description: |-
                  TiesAlike says that a rebalanced division breaks ties as the namespace's
                  other workloads behind a Service do.
                type: boolean
              together:
                description: Together is what the workload asks of the clusters that
                  it shares with others.
                properties:
                  cramped:
                    description: Cramped lists those that could not take its share
                      when it was first placed.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  mostClusters:
                    description: MostClusters is the most that it can be divided over;
                      0 is any number.
                    format: int32
                    type: integer
                  unusable:
                    description: Unusable lists the policy's clusters that cannot
                      take it.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              totalReplicas:
                description: TotalReplicas is the total that a preference set in place
                  of the source's.
                format: int32
                type: integer
              typed:
                description: |-
                  Typed says that celfed ships a type for the source's kind, and that the
                  decision does not come from before it did.
                type: boolean
              unhealthy:
                description: |-
                  Unhealthy lists the members that the workload leaves, or has left, because
                  it stayed unhealthy there.
                items:
                  description: UnhealthyCopy keeps a workload from a member where
                    it stayed unhealthy.
                  properties:
                    cluster:
                      description: Cluster is the member's name.
                      type: string
                    podHash:
                      description: PodHash identifies the pod spec. The member is
                        tried again when that changes.
                      type: string
                    since:
                      description: Since is when the workload was to leave.
                      format: date-time
                      type: string
                  required:
                  - cluster
                  - podHash
                  - since
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unselected:
                description: |-
                  Unselected says that the source is gone, or that nothing asks for it any
                  longer. The Placement is deleted once its copies are withdrawn.
                type: boolean
              whole:
                description: Whole says that a preference sends the object undivided
                  to one member.
                type: boolean
            required:
            - target
            type: object
          status:
            default:
              observedGeneration: 0
            description: PlacementStatus gives the reasons for a decision and the
              state of its copies.
            properties:
              charges:
                description: |-
                  Charges is what a hand-written Placement takes of its namespace's
                  FleetQuotas. No member gets a copy that is larger than it is due here.
                properties:
                  due:
                    description: Due is what the decision gives the members.
                    items:
                      description: Charge is what a copy takes on each of some members.
                      properties:
                        clusters:
                          description: Clusters lists the members.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        perReplica:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: PerReplica is what the Pods of one replica
                            take.
                          type: object
                        replicas:
                          description: Replicas is the most that the copy can run,
                            or that an autoscaler can ask for.
                          format: int32
                          type: integer
                        revision:
                          description: Revision is, for an earlier charge, the one
                            that the member then had.
                          type: string
                        sizeHash:
                          description: SizeHash identifies the fields of the copy
                            that perReplica comes from.
                          type: string
                      required:
                      - clusters
                      - replicas
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  earlier:
                    description: Earlier is what members may still run by earlier
                      decisions, where that is more.
                    items:
                      description: Charge is what a copy takes on each of some members.
                      properties:
                        clusters:
                          description: Clusters lists the members.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        perReplica:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: PerReplica is what the Pods of one replica
                            take.
                          type: object
                        replicas:
                          description: Replicas is the most that the copy can run,
                            or that an autoscaler can ask for.
                          format: int32
                          type: integer
                        revision:
                          description: Revision is, for an earlier charge, the one
                            that the member then had.
                          type: string
                        sizeHash:
                          description: SizeHash identifies the fields of the copy
                            that perReplica comes from.
                          type: string
                      required:
                      - clusters
                      - replicas
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              clusters:
                description: Clusters has an entry for each member that has, or is
                  due, a copy.
                items:
                  description: CopyStatus is the state of one member's copy.
                  properties:
                    awaits:
                      description: Awaits is set while a rollout keeps a revision
                        from the member.
                      properties:
                        revision:
                          description: Revision is what the member is to receive.
                          type: string
                        stage:
                          description: Stage is the stage's name.
                          type: string
                      required:
                      - revision
                      - stage
                      type: object
                    handoverSince:
                      description: |-
                        HandoverSince is when this copy began to take over from others, which
                        wait for it to become healthy.
                      format: date-time
                      type: string
                    message:
                      description: Message gives the detail, in the member's own words
                        where it refused.
                      type: string
                    name:
                      description: Name is the member's name.
                      type: string
                    readyReplicas:
                      description: ReadyReplicas is the count that the member reports
                        as ready.
                      format: int32
                      type: integer
                    reason:
                      description: |-
                        Reason is set where celfed must remember more of the state than its
                        name. It is AwaitingScheduler or OutcomeUnseen.
                      type: string
                    replicas:
                      description: |-
                        Replicas is the count that the member's copy asks for, which for an
                        autoscaled copy is its autoscaler's choice.
                      format: int32
                      type: integer
                    revision:
                      description: |-
                        Revision identifies the content, apart from the replica count, that the
                        member last had.
                      type: string
                    revisionID:
                      description: RevisionID says which of status.rollout.history
                        that content is, if that is known.
                      type: string
                    run:
                      description: |-
                        Run identifies the source that a Job, or another copy that runs to an
                        end, was started for. One run is never started twice.
                      type: string
                    since:
                      description: Since is when the copy entered this state.
                      format: date-time
                      type: string
                    state:
                      description: State sums up the copy.
                      type: string
                    uncreated:
                      description: |-
                        Uncreated is set while the member does not let some of the Pods be
                        created, as for a quota or its own admission.
                      properties:
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        since:
                          description: Since is when that number was first seen.
                          format: date-time
                          type: string
                      required:
                      - count
                      - since
                      type: object
                  required:
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: |-
                  Conditions holds Scheduled, Delivered and Healthy; and until those are all
                  true, either Reconciling or Stalled. While observedGeneration is 0, it may
                  hold only Scheduled.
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
              readyReplicas:
                description: ReadyReplicas is how many are ready, on the members that
                  answer.
                format: int32
                type: integer
              rejected:
                description: Rejected groups the members that get no copy by reason.
                items:
                  description: Rejection is one reason and the members that it ruled
                    out.
                  properties:
                    clusters:
                      description: Clusters names the first ten of them.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    count:
                      description: Count is the number of members rejected for this
                        reason.
                      format: int32
                      type: integer
                    message:
                      description: Message says why.
                      type: string
                    rule:
                      description: Rule names the policy, taint or field at work.
                      type: string
                    stage:
                      description: Stage is the step of the decision that rejected
                        them.
                      type: string
                  required:
                  - clusters
                  - count
                  - message
                  - stage
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              replicas:
                description: |-
                  Replicas is how many the fleet is to run: what the copies ask for, and
                  what fits nowhere.
                format: int32
                type: integer
              rollout:
                description: Rollout is set for an object that has one.
                properties:
                  history:
                    description: History lists the revisions that are kept, the latest
                      first.
                    items:
                      description: RevisionStatus is one revision in the history.
                      properties:
                        approvals:
                          description: Approvals lists who let it into a stage or
                            past one.
                          items:
                            description: Approval is the record of an Approve or a
                              Skip.
                            properties:
                              action:
                                description: Action is Approve or Skip.
                                enum:
                                - Approve
                                - Skip
                                - Pause
                                - Undo
                                type: string
                              at:
                                description: At is when.
                                format: date-time
                                type: string
                              by:
                                description: By is the user who gave it.
                                type: string
                              clusterPolicy:
                                description: ClusterPolicy is set if the stage is
                                  the platform's.
                                type: string
                              stage:
                                description: Stage is the stage's name.
                                type: string
                            required:
                            - action
                            - at
                            - by
                            - stage
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        change:
                          description: Change is the source's kubernetes.io/change-cause,
                            or else its images.
                          type: string
                        id:
                          description: ID is the same whenever the source and its
                            overrides are.
                          type: string
                        number:
                          description: Number rises each time that the source gets
                            another revision.
                          format: int64
                          type: integer
                        proven:
                          description: Proven says that it has been healthy on all
                            its clusters, and was not undone.
                          type: boolean
                        since:
                          description: Since is when the source last got it.
                          format: date-time
                          type: string
                        undone:
                          description: Undone says why it was undone.
                          type: string
                      required:
                      - id
                      - number
                      - since
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  message:
                    description: Message says what it waits for, or why it failed
                      or was undone.
                    type: string
                  needs:
                    description: Needs lists what only an earlier revision needs,
                      while clusters run that or may go back to it.
                    items:
                      description: |-
                        Target names one object in the namespace of whatever refers to it, or a
                        cluster-scoped one.
                      properties:
                        apiVersion:
                          description: APIVersion is the object's group and version,
                            such as apps/v1.
                          minLength: 1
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
                      - apiVersion
                      - kind
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  pausedIn:
                    description: PausedIn lists the policies whose pause holds it.
                    items:
                      description: |-
                        PolicyReference names a policy. A namespaced one is in the namespace of
                        whatever refers to it.
                      properties:
                        kind:
                          description: Kind is the policy's kind.
                          type: string
                        name:
                          description: Name is the policy's name.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  revision:
                    description: Revision identifies the source and its overrides,
                      apart from their counts.
                    type: string
                  sourceVersion:
                    description: |-
                      SourceVersion is the generation of the source that this is about, or its
                      resourceVersion if its kind has no generation.
                    type: string
                  stages:
                    description: Stages lists those of every policy that applies,
                      the platform's first.
                    items:
                      description: StageStatus says how far one stage has come.
                      properties:
                        asks:
                          description: Asks is Approve or Skip while the rollout waits
                            for that action on this stage.
                          enum:
                          - Approve
                          - Skip
                          - Pause
                          - Undo
                          type: string
                        clusterPolicy:
                          description: ClusterPolicy names the ClusterPlacementPolicy
                            that has the stage. It is empty for a tenant's.
                          type: string
                        clusters:
                          description: Clusters names its members that are due a copy.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        message:
                          description: Message says what it waits for.
                          type: string
                        name:
                          description: Name is empty for the last stage, which has
                            the clusters that no other selects.
                          type: string
                        state:
                          description: State is Progressing, Waiting, Paused, Failed,
                            Skipped or Complete.
                          type: string
                        until:
                          description: Until is when that wait ends, if only time
                            is missing.
                          format: date-time
                          type: string
                      required:
                      - state
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  state:
                    description: State is Progressing, Waiting, Paused, Failed, Undone
                      or Complete.
                    type: string
                  undoneTo:
                    description: UndoneTo is the revision that is delivered in its
                      place. The stages are then about that one.
                    type: string
                  with:
                    description: With lists the first 64 objects that changed together
                      with this one, while it is not complete.
                    items:
                      description: |-
                        Target names one object in the namespace of whatever refers to it, or a
                        cluster-scoped one.
                      properties:
                        apiVersion:
                          description: APIVersion is the object's group and version,
                            such as apps/v1.
                          minLength: 1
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
                      - apiVersion
                      - kind
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - revision
                - state
                type: object
              shortSince:
                description: ShortSince is since when fewer are ready than are to
                  run.
                format: date-time
                type: string
              summary:
                description: Summary is the decision in one line, for kubectl's table.
                type: string
              unplaced:
                description: Unplaced counts the replicas that fit nowhere.
                format: int32
                type: integer
              warnings:
                description: |-
                  Warnings lists what is legal but rarely meant, failed Guardrails that
                  only warn, and exceptions in use.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
