---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: works.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: Work
    listKind: WorkList
    plural: works
    singular: work
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target.kind
      name: Kind
      type: string
    - jsonPath: .spec.target.namespace
      name: In
      type: string
    - jsonPath: .spec.target.name
      name: Target
      type: string
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .status.outcome
      name: Outcome
      type: string
    - jsonPath: .status.copy.state
      name: Health
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Work is the hub's order for one copy on one pull-mode member, and
          what the member's agent sees of that copy. Deleting it withdraws nothing.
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
            description: WorkSpec is an order that has passed the gate.
            properties:
              action:
                description: |-
                  Action is Apply; Amend, which changes only the count; Delete; or Release,
                  which leaves the copy behind. Without one the agent only reports.
                enum:
                - Apply
                - Amend
                - Delete
                - Release
                type: string
              adopt:
                description: Adopt takes over a foreign object of the same name, unless
                  it is a Namespace.
                type: boolean
              delivered:
                description: |-
                  Delivered says that the member has had this revision, so a missing copy
                  was deleted there. It is set only where that would leave it missing.
                type: boolean
              follows:
                description: |-
                  Follows lists the ticks that the copy may have, besides the record's. The
                  agent leaves one with any other alone, since this Work may be from a backup.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              object:
                description: Object is what to apply. A Secret has no data here.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              record:
                description: Record is written on the copy.
                properties:
                  adopted:
                    description: Adopted says that the object was there before celfed.
                    type: boolean
                  autoscaled:
                    description: Autoscaled says that the member owns the count once
                      the copy exists.
                    type: boolean
                  needs:
                    description: Needs lists the copy's dependencies.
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
                    type: array
                    x-kubernetes-list-type: atomic
                  onRemoval:
                    description: OnRemoval is what happens to the copy when its source
                      goes.
                    enum:
                    - Delete
                    - Keep
                    type: string
                  pinnedFor:
                    description: PinnedFor identifies the source, if a hand-written
                      Placement ordered the copy.
                    type: string
                  replicas:
                    description: Replicas is the count that was decided for the member.
                    format: int32
                    type: integer
                  revision:
                    description: Revision identifies the content, apart from the replica
                      count.
                    type: string
                  run:
                    description: Run identifies the source of a copy that runs to
                      an end.
                    type: string
                  tick:
                    description: Tick says when in the hub's memory the copy was last
                      changed.
                    type: string
                type: object
              recreate:
                description: Recreate deletes a copy that cannot be updated.
                type: boolean
              reportDrift:
                description: ReportDrift leaves an edited or deleted copy as it is.
                type: boolean
              secretRef:
                description: SecretRef names the Secret, beside this Work, that holds
                  a Secret's data.
                properties:
                  name:
                    description: Name is the Secret's name.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              takeOver:
                description: |-
                  TakeOver says that an administrator lets celfed into the member's own
                  Namespace that the copy is, or is in.
                type: boolean
              target:
                description: Target is the copy.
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
            required:
            - target
            type: object
            x-kubernetes-map-type: atomic
          status:
            description: WorkStatus is what the agent sees.
            properties:
              checked:
                description: Checked says that the copy has not changed since the
                  outcome was reached.
                type: boolean
              contact:
                description: Contact says whether the agent can see objects of this
                  kind.
                enum:
                - Watching
                - Unreachable
                - Unserved
                - Forbidden
                type: string
              copy:
                description: Copy is the member's copy, if it has one.
                properties:
                  backendsDown:
                    description: |-
                      BackendsDown says that no Service which the copy sends traffic to has a
                      ready endpoint.
                    type: boolean
                  finished:
                    description: Finished says that the copy ran to its end, well
                      or not.
                    type: boolean
                  message:
                    description: Message explains the state.
                    type: string
                  object:
                    description: Object is the copy. Of a ConfigMap or Secret it holds
                      only the metadata.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  readyReplicas:
                    description: ReadyReplicas is the count that the member reports
                      as ready.
                    format: int32
                    type: integer
                  record:
                    description: Record is what the copy says about itself.
                    properties:
                      adopted:
                        description: Adopted says that the object was there before
                          celfed.
                        type: boolean
                      autoscaled:
                        description: Autoscaled says that the member owns the count
                          once the copy exists.
                        type: boolean
                      needs:
                        description: Needs lists the copy's dependencies.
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
                              description: Namespace is empty for a cluster-scoped
                                copy.
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      onRemoval:
                        description: OnRemoval is what happens to the copy when its
                          source goes.
                        enum:
                        - Delete
                        - Keep
                        type: string
                      pinnedFor:
                        description: PinnedFor identifies the source, if a hand-written
                          Placement ordered the copy.
                        type: string
                      replicas:
                        description: Replicas is the count that was decided for the
                          member.
                        format: int32
                        type: integer
                      revision:
                        description: Revision identifies the content, apart from the
                          replica count.
                        type: string
                      run:
                        description: Run identifies the source of a copy that runs
                          to an end.
                        type: string
                      tick:
                        description: Tick says when in the hub's memory the copy was
                          last changed.
                        type: string
                    type: object
                  replicas:
                    description: Replicas is the count that the copy asks for.
                    format: int32
                    type: integer
                  state:
                    description: State sums up the copy.
                    enum:
                    - Progressing
                    - Healthy
                    - Unhealthy
                    - Completed
                    type: string
                  terminating:
                    description: Terminating says that the copy is being deleted.
                    type: boolean
                  uncreated:
                    description: Uncreated is the count that the member lets no Pod
                      be created for.
                    format: int32
                    type: integer
                required:
                - object
                - state
                type: object
              last:
                description: Last is the copy as it was when somebody on the member
                  removed it.
                properties:
                  backendsDown:
                    description: |-
                      BackendsDown says that no Service which the copy sends traffic to has a
                      ready endpoint.
                    type: boolean
                  finished:
                    description: Finished says that the copy ran to its end, well
                      or not.
                    type: boolean
                  message:
                    description: Message explains the state.
                    type: string
                  object:
                    description: Object is the copy. Of a ConfigMap or Secret it holds
                      only the metadata.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  readyReplicas:
                    description: ReadyReplicas is the count that the member reports
                      as ready.
                    format: int32
                    type: integer
                  record:
                    description: Record is what the copy says about itself.
                    properties:
                      adopted:
                        description: Adopted says that the object was there before
                          celfed.
                        type: boolean
                      autoscaled:
                        description: Autoscaled says that the member owns the count
                          once the copy exists.
                        type: boolean
                      needs:
                        description: Needs lists the copy's dependencies.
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
                              description: Namespace is empty for a cluster-scoped
                                copy.
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      onRemoval:
                        description: OnRemoval is what happens to the copy when its
                          source goes.
                        enum:
                        - Delete
                        - Keep
                        type: string
                      pinnedFor:
                        description: PinnedFor identifies the source, if a hand-written
                          Placement ordered the copy.
                        type: string
                      replicas:
                        description: Replicas is the count that was decided for the
                          member.
                        format: int32
                        type: integer
                      revision:
                        description: Revision identifies the content, apart from the
                          replica count.
                        type: string
                      run:
                        description: Run identifies the source of a copy that runs
                          to an end.
                        type: string
                      tick:
                        description: Tick says when in the hub's memory the copy was
                          last changed.
                        type: string
                    type: object
                  replicas:
                    description: Replicas is the count that the copy asks for.
                    format: int32
                    type: integer
                  state:
                    description: State sums up the copy.
                    enum:
                    - Progressing
                    - Healthy
                    - Unhealthy
                    - Completed
                    type: string
                  terminating:
                    description: Terminating says that the copy is being deleted.
                    type: boolean
                  uncreated:
                    description: Uncreated is the count that the member lets no Pod
                      be created for.
                    format: int32
                    type: integer
                required:
                - object
                - state
                type: object
              message:
                description: Message explains the contact or the outcome.
                type: string
              order:
                description: Order identifies the order that the outcome is of.
                type: string
              outcome:
                description: Outcome is what came of that order.
                enum:
                - Done
                - Waiting
                - Shared
                - Conflict
                - Drifted
                - Gone
                - Refused
                - Unanswered
                type: string
              users:
                description: Users are the member's other copies that need this one.
                items:
                  description: CopyUser is a copy that needs another.
                  properties:
                    finished:
                      description: Finished says that the copy ran to its end, well
                        or not.
                      type: boolean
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
                    state:
                      description: State sums up the copy.
                      enum:
                      - Progressing
                      - Healthy
                      - Unhealthy
                      - Completed
                      type: string
                  required:
                  - kind
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
            x-kubernetes-map-type: atomic
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.target.kind
    - jsonPath: .spec.target.namespace
    - jsonPath: .spec.target.name
    served: true
    storage: true
    subresources:
      status: {}
