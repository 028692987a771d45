---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: hubs.celfed.io
spec:
  group: celfed.io
  names:
    categories:
    - celfed
    kind: Hub
    listKind: HubList
    plural: hubs
    singular: hub
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.server
      name: Server
      type: string
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.dedicated
      name: Dedicated
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Hub says how to reach the hub and what runs on it, so that no other tool has
          to guess a name. celfed writes the one named hub when it starts. A cluster
          that hosts dedicated hubs has one more for each, which the chart writes, so
          the status is no subresource.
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
          status:
            description: HubStatus describes a hub.
            properties:
              allTypes:
                description: AllTypes is set if kinds are federated although they
                  have no FederatedType.
                properties:
                  exclude:
                    description: Exclude wins over include.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  include:
                    description: Include keeps only the kinds that match. The default
                      is all.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              brake:
                description: Brake says what is held back after a restore. Propagation
                  writes it.
                properties:
                  engaged:
                    description: |-
                      Engaged lists the members that have a copy which this hub does not remember
                      writing. Nothing is withdrawn from them until `celfed brake release`.
                    items:
                      description: BrakedMember is a member, and when the brake engaged
                        for it.
                      properties:
                        name:
                          description: Name is the member's name.
                          type: string
                        since:
                          description: Since is no earlier than the writes that the
                            hub had forgotten.
                          format: date-time
                          type: string
                      required:
                      - name
                      - since
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  held:
                    description: Held lists what a release would do, up to 1,000 entries.
                    items:
                      description: HeldCopies are those of one object's copies that
                        the brake keeps from one action.
                      properties:
                        action:
                          description: |-
                            Action is Delete; Release, which leaves the copy behind unmanaged; or
                            Overwrite, with other content or fewer replicas.
                          enum:
                          - Delete
                          - Release
                          - Overwrite
                          type: string
                        count:
                          description: Count is the number of members.
                          format: int32
                          type: integer
                        group:
                          description: Group is the copy's API group.
                          type: string
                        kind:
                          description: Kind is the copy's kind.
                          minLength: 1
                          type: string
                        members:
                          description: Members names the first ten of them.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          description: Name is the copy's name.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped copy.
                          type: string
                      required:
                      - action
                      - count
                      - kind
                      - members
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  memory:
                    description: Memory says which writes to members this hub remembers.
                    properties:
                      horizon:
                        description: Horizon is the last tick of the runs that are
                          no longer listed.
                        format: int64
                        type: integer
                      runs:
                        additionalProperties:
                          format: int64
                          type: integer
                        description: Runs has the last tick, in Unix seconds, of each
                          of the latest runs of propagation.
                        type: object
                      uid:
                        description: |-
                          UID is the Hub object's. In one that was created again from a file, the
                          memory counts for nothing.
                        type: string
                    type: object
                  released:
                    description: |-
                      Released lists the members that were released. What they had at the time
                      counts as remembered.
                    items:
                      description: BrakedMember is a member, and when the brake engaged
                        for it.
                      properties:
                        name:
                          description: Name is the member's name.
                          type: string
                        since:
                          description: Since is no earlier than the writes that the
                            hub had forgotten.
                          format: date-time
                          type: string
                      required:
                      - name
                      - since
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              caBundle:
                description: CABundle verifies the API server's certificate. It is
                  PEM, in base64.
                format: byte
                type: string
              controllers:
                description: Controllers lists what is switched on.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              dedicated:
                description: Dedicated says that the hub runs no workloads.
                type: boolean
              id:
                description: ID is the value of the celfed.io/managed-by label on
                  this hub's copies.
                type: string
              kubeconfigSecretRef:
                description: |-
                  KubeconfigSecretRef is the Secret with an administrator's kubeconfig, in
                  the cluster that runs the API server.
                properties:
                  name:
                    description: Name is the object's name.
                    type: string
                  namespace:
                    description: Namespace is the object's namespace.
                    type: string
                required:
                - name
                - namespace
                type: object
              kubernetesVersion:
                description: KubernetesVersion is the API server's.
                type: string
              publicServer:
                description: PublicServer is the URL at which members reach it, if
                  one is configured.
                type: string
              server:
                description: Server is the URL at which celfed itself reaches the
                  API server.
                type: string
              service:
                description: Service leads to the API server, in the cluster that
                  runs it.
                properties:
                  name:
                    description: Name is the object's name.
                    type: string
                  namespace:
                    description: Namespace is the object's namespace.
                    type: string
                required:
                - name
                - namespace
                type: object
              version:
                description: Version is celfed's version.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
