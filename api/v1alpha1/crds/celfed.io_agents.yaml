---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: agents.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: Agent
    listKind: AgentList
    plural: agents
    singular: agent
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Agent is what a pull-mode member's agent is told, and what it reports. It
          spares the agent any access to its MemberCluster, or to anything else outside
          its own namespace.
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
            description: AgentSpec is written by the hub.
            properties:
              clusterID:
                description: ClusterID is the MemberCluster's. The agent runs on no
                  other cluster.
                type: string
              hubID:
                description: HubID marks the copies.
                minLength: 1
                type: string
              limits:
                description: Limits are the MemberCluster's.
                properties:
                  namespaces:
                    description: |-
                      Namespaces are the only ones that get copies, and nothing cluster-scoped
                      does. The default is all.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  types:
                    description: |-
                      Types are the only ones, as PLURAL.GROUP, that the member is taken to
                      serve besides Namespaces. The default is all.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                type: object
              types:
                description: |-
                  Types are the kinds whose copies the agent watches, with as much of their
                  FederatedTypes as it takes to judge a copy.
                items:
                  description: FederatedTypeSpec describes one kind. Paths are JSON
                    Pointers.
                  properties:
                    claimTemplatesPath:
                      description: |-
                        ClaimTemplatesPath is a list of PersistentVolumeClaim templates, as in a
                        StatefulSet. Each takes the place of the pod spec's volume of its name.
                      type: string
                    completionsPath:
                      description: |-
                        CompletionsPath is the amount of work of a kind that runs to an end, as
                        a Job does. Such an object's shares are fixed before it is created.
                      type: string
                    dependencies:
                      description: |-
                        Dependencies is CEL on `object` that gives a list of further objects
                        which it needs, each a map with apiVersion, kind and name. With
                        `optional: true` there is no warning if the hub lacks it.
                      type: string
                    distinctReplicas:
                      description: |-
                        DistinctReplicas says that each replica has its own identity, as in a
                        StatefulSet. Only a preference that names the kind or the object divides one.
                      type: boolean
                    enabled:
                      default: true
                      description: Enabled set to false stops managing the kind, and
                        deletes nothing.
                      type: boolean
                    exclude:
                      description: |-
                        Exclude is a CEL condition on `object` that marks those that are never
                        placed, such as the ones that each cluster makes for itself.
                      type: string
                    explicitOnly:
                      description: |-
                        ExplicitOnly is a CEL condition on `object` that marks those which a
                        placement policy selects only by kind, name, label or expression, and not
                        along with all else in a namespace or on the hub.
                      type: string
                    health:
                      description: |-
                        Health judges a member's copy. The default follows the conventions for
                        status.conditions and status.observedGeneration.
                      properties:
                        backends:
                          description: |-
                            Backends gives the names of the Services that the copy sends traffic to.
                            While none has a ready endpoint, the source's status leaves the copy out.
                          type: string
                        completed:
                          description: Completed is true of a copy that ran to its
                            end, well or not.
                          type: string
                        failed:
                          description: Failed is true of a copy that will not become
                            healthy by waiting.
                          type: string
                        healthy:
                          description: Healthy is true of a copy that does its job.
                          type: string
                        message:
                          description: |-
                            Message gives the reason of a copy that is not healthy. The default is the
                            message of its first condition that is bad news.
                          type: string
                        readyReplicas:
                          description: |-
                            ReadyReplicas gives the number of replicas that are ready. The default is
                            status.readyReplicas.
                          type: string
                      type: object
                    imagePaths:
                      description: |-
                        ImagePaths are the fields that computed podTemplates take images from,
                        for imageRegistry to change. A `*` stands for every element of a list or map.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    indivisible:
                      description: |-
                        Indivisible is a CEL condition on `object`. Where it holds, a preference
                        sends the object whole to one cluster. The default is true for a kind
                        with several Pod templates.
                      type: string
                    onRemoval:
                      description: OnRemoval is the default for policies that do not
                        set their own.
                      enum:
                      - Delete
                      - Keep
                      type: string
                    ordinalsPath:
                      description: |-
                        OrdinalsPath is the ordinal of the first replica, as in a StatefulSet. Each
                        member of a divided object gets another.
                      type: string
                    podSpecPath:
                      description: |-
                        PodSpecPath makes the kind a workload, and gives it `podSpec`,
                        `containers`, imageRegistry, `fit` and its Pods' dependencies.
                      type: string
                    podTemplates:
                      description: |-
                        PodTemplates takes the place of podSpecPath for a kind with several sorts
                        of Pod, or with more than one Pod for each replica.
                      items:
                        description: |-
                          PodTemplateRule finds Pod templates in an object. Its CEL reads `object`, and
                          as `value` the part at path.
                        properties:
                          count:
                            description: |-
                              Count is CEL that gives the number of such Pods: for each replica, if the
                              kind has replicas. It is 1 if omitted, or if it reads a missing field.
                            type: string
                          expression:
                            description: |-
                              Expression computes the template where the kind has no plain pod spec. It
                              gives a list of maps with metadata, spec and unread, which are merged in order.
                            type: string
                          maxCount:
                            description: |-
                              MaxCount is CEL that gives the most that the object scales itself to. It
                              is the count if omitted, lower, or if it reads a missing field.
                            type: string
                          path:
                            description: |-
                              Path is the part that describes a group of Pods; a `*` stands for every
                              element of a list or map.
                            minLength: 2
                            type: string
                          specPath:
                            description: SpecPath leads from there to the pod spec.
                              The default is /template/spec.
                            type: string
                        required:
                        - path
                        type: object
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    references:
                      description: References are fields that name further objects
                        which it needs.
                      items:
                        description: ReferenceRule is a field that names an object
                          in the same namespace.
                        properties:
                          apiVersion:
                            description: APIVersion is that of the kinds. The default
                              is v1.
                            type: string
                          kinds:
                            description: Kinds are those that count. The first is
                              that of a name without a kind.
                            items:
                              type: string
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: atomic
                          optional:
                            description: Optional says that there is no warning if
                              the hub lacks the object.
                            type: boolean
                          path:
                            description: |-
                              Path leads to a name, or to a map with name and perhaps kind, namespace and
                              optional. A `*` stands for every element of a list or map.
                            minLength: 2
                            type: string
                          when:
                            description: When is a CEL condition on `object` and `value`,
                              the field.
                            type: string
                        required:
                        - kinds
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    replicaCounts:
                      description: |-
                        ReplicaCounts lists the fields of that status which count replicas. They
                        are scaled from the fleet's total to the source's own count.
                      items:
                        description: ReplicaCount is a field of a status that counts
                          replicas.
                        properties:
                          lacking:
                            description: Lacking says that it counts what is missing,
                              and so is rounded up.
                            type: boolean
                          path:
                            description: Path is the field, such as /status/readyReplicas.
                            minLength: 1
                            type: string
                        required:
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    replicasPath:
                      description: |-
                        ReplicasPath is the count to divide. Without podTemplates, the default
                        comes from the CRD's scale subresource.
                      type: string
                    runsToEnd:
                      description: |-
                        RunsToEnd says that the kind's objects run to an end although they have
                        no completionsPath. They are placed as Jobs are, and do not move once started.
                      type: boolean
                    scales:
                      description: |-
                        Scales makes the kind's objects autoscalers. Each goes where its target
                        does and gets that member's part of the range, and the member owns the
                        target's count.
                      properties:
                        defaultAPIVersion:
                          description: DefaultAPIVersion is that of a target which
                            names none.
                          type: string
                        defaultKind:
                          description: DefaultKind is that of a target which names
                            none.
                          type: string
                        fromZero:
                          description: |-
                            FromZero says that it also scales a target that has no replicas, which
                            suspends other autoscalers.
                          type: boolean
                        max:
                          description: Max is the upper end of the range.
                          properties:
                            default:
                              description: Default is the count of an autoscaler that
                                leaves it out.
                              format: int32
                              minimum: 0
                              type: integer
                            path:
                              description: Path is the count.
                              minLength: 2
                              type: string
                          required:
                          - default
                          - path
                          type: object
                        min:
                          description: Min is the lower end of the range.
                          properties:
                            default:
                              description: Default is the count of an autoscaler that
                                leaves it out.
                              format: int32
                              minimum: 0
                              type: integer
                            path:
                              description: Path is the count.
                              minLength: 2
                              type: string
                          required:
                          - default
                          - path
                          type: object
                        otherCountPaths:
                          description: |-
                            OtherCountPaths are further counts that it may give its target, such as a
                            fallback. The gate judges them too. They are not divided.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        targetPath:
                          description: |-
                            TargetPath is a map with the apiVersion, kind and name of an object in the
                            same namespace.
                          minLength: 2
                          type: string
                      required:
                      - max
                      - min
                      - targetPath
                      type: object
                    sharedLists:
                      description: |-
                        SharedLists are the lists without keys that members may add to. The
                        default is the built-in type's, or with podSpecPath those of a Pod.
                      items:
                        description: |-
                          SharedList is a list that server-side apply replaces whole. What a member
                          adds to it stays all the same.
                        properties:
                          keys:
                            description: |-
                              Keys are the fields that identify an element; omitted, all of it does.
                              An element with the keys of one that the hub has is the hub's.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          path:
                            description: Path is the list; a `*` stands for every
                              element of a list above it.
                            minLength: 2
                            type: string
                          when:
                            description: |-
                              When is a CEL condition on `object`, the member's copy, and `value`, an
                              added element. One for which it is false is drift.
                            type: string
                        required:
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    startsJobs:
                      description: |-
                        StartsJobs says that the kind's objects start work that runs to an end,
                        as a CronJob does. A placement policy's `jobs` then applies to them.
                      type: boolean
                    stateful:
                      description: |-
                        Stateful is a CEL condition on `object` that marks one with persistent
                        volumes, beyond those that its pod spec claims.
                      type: string
                    status:
                      description: |-
                        Status is CEL that gives the source's status on a dedicated hub, from
                        `object` and `copies`, the list of the members' copies.
                      type: string
                    strip:
                      description: Strip lists the fields that make sense only on
                        the hub.
                      items:
                        description: StripRule removes one field from every copy.
                        properties:
                          keepAuthored:
                            description: |-
                              KeepAuthored keeps a value that a client wrote, and removes only one that
                              the hub's API server allocated.
                            type: boolean
                          path:
                            description: Path is the field; a `*` stands for every
                              element of a list.
                            minLength: 2
                            type: string
                          when:
                            description: |-
                              When is a CEL condition on `object`, the source, and `value`, the field.
                              Omitted, the field is always removed.
                            type: string
                        required:
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    target:
                      description: Target is the kind, at the version that is read
                        and written.
                      properties:
                        group:
                          description: Group is the API group; omitted, the core group.
                          type: string
                        kind:
                          description: Kind is the kind.
                          minLength: 1
                          type: string
                        version:
                          description: Version is the API version.
                          minLength: 1
                          type: string
                      required:
                      - kind
                      - version
                      type: object
                    variables:
                      description: |-
                        Variables are named expressions, read as variables.NAME and computed on
                        first use. Each may read the ones before it. One that reads `copies` or
                        `value` can be used only where those can.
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
                  required:
                  - target
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            required:
            - hubID
            type: object
          status:
            description: AgentStatus is written by the agent.
            properties:
              quotas:
                additionalProperties:
                  description: MemberQuotaSpec is as much of a namespace's ResourceQuotas
                    and LimitRanges as concerns Pods.
                  properties:
                    limits:
                      description: Limits are those of its LimitRanges, for containers
                        and Pods.
                      items:
                        description: LimitRangeItem defines a min/max usage limit
                          for any resource that matches on kind.
                        properties:
                          default:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: Default resource requirement limit value
                              by resource name if resource limit is omitted.
                            type: object
                          defaultRequest:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: DefaultRequest is the default resource requirement
                              request value by resource name if resource request is
                              omitted.
                            type: object
                          max:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: Max usage constraints on this kind by resource
                              name.
                            type: object
                          maxLimitRequestRatio:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: MaxLimitRequestRatio if specified, the named
                              resource must have a request and limit that are both
                              non-zero where limit divided by request is less than
                              or equal to the enumerated value; this represents the
                              max burst for the named resource.
                            type: object
                          min:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: Min usage constraints on this kind by resource
                              name.
                            type: object
                          type:
                            description: Type of resource that this limit applies
                              to.
                            type: string
                        required:
                        - type
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    resourceQuotas:
                      description: ResourceQuotas are the namespace's, by name.
                      items:
                        description: PodQuota is one ResourceQuota.
                        properties:
                          hard:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: Hard is what it allows.
                            type: object
                          name:
                            description: Name is the ResourceQuota's name.
                            type: string
                          scopes:
                            description: |-
                              Scopes are its scopes and its scopeSelector. It applies to the Pods that
                              meet them all.
                            items:
                              description: |-
                                A scoped-resource selector requirement is a selector that contains values, a scope name, and an operator
                                that relates the scope name and values.
                              properties:
                                operator:
                                  description: |-
                                    Represents a scope's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists, DoesNotExist.
                                  type: string
                                scopeName:
                                  description: The name of the scope that the selector
                                    applies to.
                                  type: string
                                values:
                                  description: |-
                                    An array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty.
                                    This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - operator
                              - scopeName
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          used:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: Used is what the member counts against it.
                            type: object
                        required:
                        - hard
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                description: Quotas become the member's MemberQuotas. The keys are
                  namespaces.
                type: object
              report:
                description: Report becomes the MemberCluster's status for as long
                  as the heartbeat goes on.
                properties:
                  allocatable:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Allocatable is the sum over the member's schedulable Nodes. Empty, the
                      member is taken to fit everything.
                    type: object
                  apis:
                    description: APIs lists the kinds that the member serves. Empty,
                      it serves all.
                    items:
                      description: ServedAPI lists the kinds of one group and version.
                      properties:
                        apiVersion:
                          description: APIVersion is the group and version, such as
                            apps/v1.
                          type: string
                        kinds:
                          description: Kinds lists the kinds served there.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - apiVersion
                      - kinds
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  conditions:
                    description: Conditions holds Joined, Ready, and Reported, which
                      says whether the rest is current.
                    items:
                      description: Condition contains details for one aspect of the
                        current state of this API Resource.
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
                          description: status of the condition, one of True, False,
                            Unknown.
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
                  fullNodes:
                    description: |-
                      FullNodes lets `fit` tell the Nodes that a one-per-node workload has filled
                      from those that others have.
                    items:
                      description: |-
                        FullNodes counts the Nodes that run a Pod of a one-per-node workload, and
                        would have no room for another.
                      properties:
                        count:
                          description: Count is the number of Nodes.
                          format: int32
                          type: integer
                        workload:
                          description: Workload is a hash of the Pods' namespace and
                            of what keeps them apart.
                          type: string
                      required:
                      - count
                      - workload
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  kubernetesVersion:
                    description: KubernetesVersion is the version of the member's
                      API server.
                    type: string
                  nodeLabels:
                    additionalProperties:
                      type: string
                    description: NodeLabels are on every Node of every pool.
                    type: object
                  nodes:
                    description: |-
                      Nodes groups those Nodes by the room they have left, since a Pod must fit
                      on one. Empty, the member is taken to be one large Node.
                    items:
                      description: NodeGroup is a number of Nodes with at least the
                        same room left.
                      properties:
                        available:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Available is the room on each of them.
                          type: object
                        count:
                          description: Count is the number of Nodes.
                          format: int32
                          minimum: 0
                          type: integer
                      required:
                      - count
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  pools:
                    description: |-
                      Pools tells the Nodes apart by labels and taints, and includes the tainted
                      ones. Where it is set, `fit` goes by it alone.
                    items:
                      description: |-
                        NodePool is the Nodes that have the same taints and, as far as the size of a
                        report allows, the same labels. Each is Ready and not cordoned.
                      properties:
                        allocatable:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Allocatable is the sum over the Nodes. Omitted,
                            it is not known.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels are on each of the Nodes, besides the
                            member's nodeLabels.
                          type: object
                        nodes:
                          description: Nodes groups the Nodes by the room they have
                            left.
                          items:
                            description: NodeGroup is a number of Nodes with at least
                              the same room left.
                            properties:
                              available:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                description: Available is the room on each of them.
                                type: object
                              count:
                                description: Count is the number of Nodes.
                                format: int32
                                minimum: 0
                                type: integer
                            required:
                            - count
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        taints:
                          description: Taints are the Nodes' NoSchedule and NoExecute
                            taints.
                          items:
                            description: |-
                              The node this Taint is attached to has the "effect" on
                              any pod that does not tolerate the Taint.
                            properties:
                              effect:
                                description: |-
                                  Required. The effect of the taint on pods
                                  that do not tolerate the taint.
                                  Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                                type: string
                              key:
                                description: Required. The taint key to be applied
                                  to a node.
                                type: string
                              timeAdded:
                                description: TimeAdded represents the time at which
                                  the taint was added.
                                format: date-time
                                type: string
                              value:
                                description: The taint value corresponding to the
                                  taint key.
                                type: string
                            required:
                            - effect
                            - key
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        unknownLabels:
                          description: |-
                            UnknownLabels are the other keys that some of the Nodes have, or `*` if
                            there are too many. A Pod that selects by one is not counted on to fit.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - nodes
                      type: object
                    maxItems: 48
                    type: array
                    x-kubernetes-list-type: atomic
                  properties:
                    additionalProperties:
                      type: string
                    description: Properties are facts about the member, such as its
                      region and provider.
                    type: object
                  requested:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Requested is the sum over the Pods on those Nodes.
                    type: object
                  unschedulable:
                    description: Unschedulable lists the copies that have Pods which
                      no Node can take.
                    items:
                      description: UnschedulablePods counts one copy's Pods that no
                        Node can take.
                      properties:
                        apiVersion:
                          description: APIVersion is the object's group and version,
                            such as apps/v1.
                          minLength: 1
                          type: string
                        count:
                          description: Count is the number of Pods.
                          format: int32
                          type: integer
                        kind:
                          description: Kind is the object's kind.
                          minLength: 1
                          type: string
                        name:
                          description: Name is the object's name.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is the copy's namespace.
                          type: string
                        since:
                          description: Since is when the newest of them was first
                            found unschedulable.
                          format: date-time
                          type: string
                      required:
                      - apiVersion
                      - count
                      - kind
                      - name
                      - namespace
                      - since
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              strays:
                description: Strays lists copies on the member that have no Work,
                  for the hub to decide on.
                items:
                  description: CopyReference identifies a copy on a member.
                  properties:
                    group:
                      description: Group is the copy's API group.
                      type: string
                    kind:
                      description: Kind is the copy's kind.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the copy's name.
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped copy.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
              version:
                description: Version is the agent's version of celfed.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
