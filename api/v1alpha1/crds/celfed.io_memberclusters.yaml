---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: memberclusters.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: MemberCluster
    listKind: MemberClusterList
    plural: memberclusters
    shortNames:
    - member
    - members
    singular: membercluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.kubernetesVersion
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=="Joined")].status
      name: Joined
      priority: 1
      type: string
    - jsonPath: .spec.paused
      name: Paused
      priority: 1
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          MemberCluster is one cluster of the fleet. Only hub administrators set its
          labels, so Guardrails can trust them.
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
            description: MemberClusterSpec says how to reach a member and what to
              keep from it.
            properties:
              autoscaledPools:
                description: |-
                  AutoscaledPools declares the Nodes that the member's node autoscaler can
                  add. `fit` counts their room.
                items:
                  description: AutoscaledPool is a pool to which a member's node autoscaler
                    adds Nodes.
                  properties:
                    available:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: Available is the room on a new Node, once its DaemonSets'
                        Pods run.
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels are those of a new Node. kubernetes.io/os
                        is linux unless it is given.
                      type: object
                    maxNodes:
                      description: |-
                        MaxNodes is the most that the pool can have. The Nodes that have its
                        labels and taints count towards that.
                      format: int32
                      minimum: 0
                      type: integer
                    taints:
                      description: Taints are those of a new Node.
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
                            description: Required. The taint key to be applied to
                              a node.
                            type: string
                          timeAdded:
                            description: TimeAdded represents the time at which the
                              taint was added.
                            format: date-time
                            type: string
                          value:
                            description: The taint value corresponding to the taint
                              key.
                            type: string
                        required:
                        - effect
                        - key
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - available
                  - maxNodes
                  type: object
                  x-kubernetes-validations:
                  - message: available must give the room on a new Node, such as cpu
                      and memory
                    rule: size(self.available) > 0
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              clusterID:
                description: |-
                  ClusterID is the UID of the member's kube-system namespace. If it is set,
                  no other cluster is taken for this member.
                type: string
              limits:
                description: Limits say how far celfed's role on the member reaches.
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
              mode:
                default: Push
                description: Mode is how copies get to the member.
                enum:
                - Push
                - Pull
                - External
                type: string
              paused:
                description: Paused stops every write to the member.
                type: boolean
              secretRef:
                description: |-
                  SecretRef names the Secret in celfed-system with the member's address
                  and credentials. The default is the member's own name.
                properties:
                  name:
                    description: Name is the Secret's name.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              taints:
                description: Taints keep away objects whose policy does not tolerate
                  them.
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
                      description: Required. The taint key to be applied to a node.
                      type: string
                    timeAdded:
                      description: TimeAdded represents the time at which the taint
                        was added.
                      format: date-time
                      type: string
                    value:
                      description: The taint value corresponding to the taint key.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
          status:
            description: MemberClusterStatus is what a member reports about itself.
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
                description: APIs lists the kinds that the member serves. Empty, it
                  serves all.
                items:
                  description: ServedAPI lists the kinds of one group and version.
                  properties:
                    apiVersion:
                      description: APIVersion is the group and version, such as apps/v1.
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
                description: Conditions holds Joined, Ready, and Reported, which says
                  whether the rest is current.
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
                      description: Workload is a hash of the Pods' namespace and of
                        what keeps them apart.
                      type: string
                  required:
                  - count
                  - workload
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              kubernetesVersion:
                description: KubernetesVersion is the version of the member's API
                  server.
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
                  description: NodeGroup is a number of Nodes with at least the same
                    room left.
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
                      description: Labels are on each of the Nodes, besides the member's
                        nodeLabels.
                      type: object
                    nodes:
                      description: Nodes groups the Nodes by the room they have left.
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
                            description: Required. The taint key to be applied to
                              a node.
                            type: string
                          timeAdded:
                            description: TimeAdded represents the time at which the
                              taint was added.
                            format: date-time
                            type: string
                          value:
                            description: The taint value corresponding to the taint
                              key.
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
                description: Properties are facts about the member, such as its region
                  and provider.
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
                description: Unschedulable lists the copies that have Pods which no
                  Node can take.
                items:
                  description: UnschedulablePods counts one copy's Pods that no Node
                    can take.
                  properties:
                    apiVersion:
                      description: APIVersion is the object's group and version, such
                        as apps/v1.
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
                      description: Since is when the newest of them was first found
                        unschedulable.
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
        type: object
    served: true
    storage: true
    subresources:
      status: {}
