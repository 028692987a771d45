---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: federatedtypes.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: FederatedType
    listKind: FederatedTypeList
    plural: federatedtypes
    singular: federatedtype
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target.kind
      name: Kind
      type: string
    - jsonPath: .spec.enabled
      name: Enabled
      type: boolean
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
          FederatedType makes a kind placeable and says what celfed needs to know
          about it. Its name is PLURAL.GROUP, or PLURAL for the core group. It replaces
          the built-in default for the same kind. It replaces a shipped type too, unless
          it has only target, enabled and onRemoval.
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
            description: FederatedTypeSpec describes one kind. Paths are JSON Pointers.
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
                description: Enabled set to false stops managing the kind, and deletes
                  nothing.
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
                    description: Completed is true of a copy that ran to its end,
                      well or not.
                    type: string
                  failed:
                    description: Failed is true of a copy that will not become healthy
                      by waiting.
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
                description: OnRemoval is the default for policies that do not set
                  their own.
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
                      description: SpecPath leads from there to the pod spec. The
                        default is /template/spec.
                      type: string
                  required:
                  - path
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              references:
                description: References are fields that name further objects which
                  it needs.
                items:
                  description: ReferenceRule is a field that names an object in the
                    same namespace.
                  properties:
                    apiVersion:
                      description: APIVersion is that of the kinds. The default is
                        v1.
                      type: string
                    kinds:
                      description: Kinds are those that count. The first is that of
                        a name without a kind.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    optional:
                      description: Optional says that there is no warning if the hub
                        lacks the object.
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
                  description: ReplicaCount is a field of a status that counts replicas.
                  properties:
                    lacking:
                      description: Lacking says that it counts what is missing, and
                        so is rounded up.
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
                    description: DefaultAPIVersion is that of a target which names
                      none.
                    type: string
                  defaultKind:
                    description: DefaultKind is that of a target which names none.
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
                        description: Default is the count of an autoscaler that leaves
                          it out.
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
                        description: Default is the count of an autoscaler that leaves
                          it out.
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
                      description: Path is the list; a `*` stands for every element
                        of a list above it.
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
                description: Strip lists the fields that make sense only on the hub.
                items:
                  description: StripRule removes one field from every copy.
                  properties:
                    keepAuthored:
                      description: |-
                        KeepAuthored keeps a value that a client wrote, and removes only one that
                        the hub's API server allocated.
                      type: boolean
                    path:
                      description: Path is the field; a `*` stands for every element
                        of a list.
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
                description: Target is the kind, at the version that is read and written.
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
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
