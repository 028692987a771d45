---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: rolloutactions.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: RolloutAction
    listKind: RolloutActionList
    plural: rolloutactions
    singular: rolloutaction
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .spec.target.kind
      name: Kind
      type: string
    - jsonPath: .spec.target.name
      name: Target
      type: string
    - jsonPath: .spec.revision
      name: Revision
      type: string
    - jsonPath: .spec.stage
      name: Stage
      type: string
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          RolloutAction approves, pauses or undoes one object's rollout, for as long as
          it exists. That of a cluster-scoped object belongs in celfed-system.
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
            description: RolloutActionSpec says who asks for what.
            properties:
              action:
                description: |-
                  Action is one of four. Approve lets a revision into a stage that asks for
                  an approval. Skip lets it past a stage that cannot prove it. Pause holds
                  edits and deletions. Undo delivers an earlier revision in its place.
                enum:
                - Approve
                - Skip
                - Pause
                - Undo
                type: string
              automatic:
                description: |-
                  Automatic marks an Undo that celfed made for `onFailure: Undo`. It also
                  undoes the objects that changed together with the target.
                type: boolean
              by:
                description: By is the name of the user who creates the action, as
                  `kubectl auth whoami` shows it.
                maxLength: 1024
                minLength: 1
                type: string
              clusterPolicy:
                description: |-
                  ClusterPolicy names the ClusterPlacementPolicy that the stage belongs to.
                  It takes the verb `approve` on that policy. An action on one of the
                  platform's objects counts only with one.
                maxLength: 253
                type: string
              reason:
                description: Reason says why, for others to read.
                maxLength: 1024
                type: string
              revision:
                description: Revision is the one to approve or to undo, from the Placement's
                  status.rollout.
                maxLength: 128
                minLength: 1
                type: string
              stage:
                description: Stage is the one to approve or to skip.
                maxLength: 1024
                minLength: 1
                type: string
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
              to:
                description: To is the revision to go back to. The default is the
                  last proven one.
                maxLength: 128
                minLength: 1
                type: string
            required:
            - action
            - by
            - target
            type: object
            x-kubernetes-validations:
            - message: an action cannot be changed; delete it, and create another
              rule: self == oldSelf
            - fieldPath: .revision
              message: Approve, Skip and Undo need a revision, and Pause has none
              rule: has(self.revision) == (self.action != 'Pause')
            - fieldPath: .stage
              message: Approve and Skip need a stage, and the others have none
              rule: has(self.stage) == (self.action in ['Approve', 'Skip'])
            - fieldPath: .to
              message: only an Undo goes to a revision, and that must be another one
              rule: '!has(self.to) || self.action == ''Undo'' && self.to != self.revision'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
