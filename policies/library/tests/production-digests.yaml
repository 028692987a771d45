apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: production-digests}
spec:
  files: [../production-digests.yaml]
  objects:
  - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: prod, labels: {env: prod}}}
  - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: staging, labels: {env: staging}}}
  - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: unlabelled}}
  - {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: everywhere}}
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: web, image: "web:1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}]
  cases:
  - name: pinned
    expect: {clusters: {prod, staging, unlabelled}}
  - name: a tag
    patch: {spec: {initContainers: [{name: setup, image: "setup:1"}]}}
    expect:
      clusters: {staging}
      rejected: {prod: {message: "production takes only images that are pinned by digest: container setup"}}
  - name: an image volume with a digest that is too short
    patch: {spec: {volumes: [{name: model, image: {reference: "model@sha256:0123"}}]}}
    expect: {rejected: {prod: {message: "production takes only images that are pinned by digest: volume model"}}}
  - name: an override cannot unpin a copy
    objects:
    - apiVersion: celfed.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: unpin}
      spec: {rules: [{patch: [{op: replace, path: /spec/containers/0/image, value: "web:2"}]}]}
    expect: {clusters: {staging}}
  - name: a patch that cannot be read
    objects:
    - {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: everywhere}, spec: {jobs: Everywhere}}
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: workflows.argoproj.io}
      spec:
        group: argoproj.io
        scope: Namespaced
        names: {kind: Workflow, plural: workflows}
        versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: build}
      spec: {templates: [{name: apply, resource: {action: get}, podSpecPatch: "hostPID: true"}]}
    expect: {clusters: {staging}, rejected: {prod: {message: "these change the Pods in ways that cannot be checked: podSpecPatch"}}}
