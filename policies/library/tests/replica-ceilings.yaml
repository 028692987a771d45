apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: replica-ceilings}
spec:
  files: [../replica-ceilings.yaml]
  objects:
  - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: plain}}
  - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: small, labels: {max-replicas: "5"}}}
  - {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: everywhere}}
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 5
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "web:1"}]}
  cases:
  - name: within every ceiling
    expect: {violations: [], clusters: {plain, small}}
  - name: too many for one member
    patch: {spec: {replicas: 6}}
    expect:
      clusters: {plain}
      rejected: {small: {message: "the share is 6 replicas, and the cluster allows 5"}}
  - name: the share counts, not the total
    objects: [{apiVersion: celfed.io/v1alpha1, kind: ReplicaSchedulingPreference, metadata: {name: even}}]
    patch: {spec: {replicas: 10}}
    expect: {clusters: {plain: 5, small: 5}}
  - name: too many in all
    patch: {spec: {replicas: 101}}
    expect: {violations: [{message: "spec.replicas is 101, and the most allowed is 100"}]}
  - name: through an autoscaler
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 500}
    expect: {violations: [{messageContains: spec.maxReplicas is 500}]}
  - name: through a preference
    object: {apiVersion: celfed.io/v1alpha1, kind: ReplicaSchedulingPreference, metadata: {name: many}, spec: {totalReplicas: 500}}
    expect: {violations: [{messageContains: spec.totalReplicas is 500}]}
  - name: through a CronJob
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        schedule: "@daily"
        jobTemplate:
          spec:
            parallelism: 500
            template: {spec: {restartPolicy: Never, containers: [{name: report, image: "report:1"}]}}
    expect: {violations: [{messageContains: spec.jobTemplate.spec.parallelism is 500}]}
  - name: through a group of workers
    objects:
    - &definition
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: farms.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Farm, plural: farms}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    - &farms
      apiVersion: celfed.io/v1alpha1
      kind: FederatedType
      metadata: {name: farms.example.com}
      spec: {target: {group: example.com, version: v1, kind: Farm}, podTemplates: [{path: /spec/groups/*, maxCount: value.most}]}
    object: {apiVersion: example.com/v1, kind: Farm, metadata: {name: big}, spec: {groups: [{most: 500, template: {spec: {}}}]}}
    expect: {violations: [{message: "it may run 500 Pods, and the most allowed is 100"}]}
  - name: too many workers for one member
    objects: [*definition, *farms]
    object: {apiVersion: example.com/v1, kind: Farm, metadata: {name: big}, spec: {groups: [{most: 6, template: {spec: {}}}]}}
    expect:
      clusters: {plain}
      rejected: {small: {message: "it may run 6 Pods, and the cluster allows 5"}}
