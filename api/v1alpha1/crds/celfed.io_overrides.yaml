---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: overrides.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: Override
    listKind: OverrideList
    plural: overrides
    singular: override
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target.kind
      name: Kind
      type: string
    - jsonPath: .spec.target.name
      name: Target
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Override holds what differs, besides the replica count, between a source and
          its copies. It has the name of its Placement.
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
            description: OverrideSpec lists one object's patches.
            properties:
              overrides:
                description: Overrides are applied, in order, to the copies of the
                  clusters they name.
                items:
                  description: ClusterPatch is one patch and the clusters that get
                    it.
                  properties:
                    clusters:
                      description: Clusters names members.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    own:
                      description: |-
                        Own is the patch as it would be without the cluster-wide overrides, where
                        a generated Override has any. `celfed pin` keeps this one.
                      items:
                        description: PatchOperation is one step of a JSON Patch (RFC
                          6902).
                        properties:
                          from:
                            description: From is the JSON Pointer that move and copy
                              read.
                            type: string
                          op:
                            description: Op is the operation.
                            enum:
                            - add
                            - remove
                            - replace
                            - move
                            - copy
                            - test
                            type: string
                          path:
                            description: Path is a JSON Pointer, in which a key's
                              `/` is written `~1`.
                            type: string
                          value:
                            description: Value is what add and replace write, and
                              what test expects.
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - op
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    patch:
                      description: Patch is a plain JSON Patch.
                      items:
                        description: PatchOperation is one step of a JSON Patch (RFC
                          6902).
                        properties:
                          from:
                            description: From is the JSON Pointer that move and copy
                              read.
                            type: string
                          op:
                            description: Op is the operation.
                            enum:
                            - add
                            - remove
                            - replace
                            - move
                            - copy
                            - test
                            type: string
                          path:
                            description: Path is a JSON Pointer, in which a key's
                              `/` is written `~1`.
                            type: string
                          value:
                            description: Value is what add and replace write, and
                              what test expects.
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - op
                        - path
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - clusters
                  - patch
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              secretRef:
                description: |-
                  SecretRef replaces overrides when the target is a Secret, so that its
                  data stays in Secrets: the list is that Secret's key `overrides`, as JSON.
                properties:
                  name:
                    description: Name is the Secret's name.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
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
            required:
            - target
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
