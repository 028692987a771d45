apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: allowed-registries}
spec:
  files: [../allowed-registries.yaml]
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec: {containers: [{name: web, image: "registry.example.com/shop/web:1"}]}
  cases:
  - name: a listed registry
    expect: {violations: []}
  - name: a name without a registry
    patch: {spec: {initContainers: [{name: setup, image: busybox}]}}
    expect:
      violations: [{message: "images must come from registry.example.com or mirror.example.com: container setup uses busybox"}]
  - name: a host that only starts like a listed one
    patch: {spec: {containers: [{name: web, image: "registry.example.com.example.net/web:1"}]}}
    expect: {allowed: false}
  - name: a listed host as part of a path
    patch: {spec: {containers: [{name: web, image: "team/registry.example.com/web:1"}]}}
    expect: {allowed: false}
  - name: a listed host before what is no image
    patch: {spec: {containers: [{name: web, image: "registry.example.com/../web:1"}]}}
    expect: {allowed: false}
  - name: an image volume
    patch: {spec: {volumes: [{name: model, image: {reference: "example.net/model:1"}}]}}
    expect: {violations: [{messageContains: "volume model uses example.net/model:1"}]}
  - name: an override cannot point a copy elsewhere
    objects:
    - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: eu-1}}
    - {apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: us-1}}
    - {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: everywhere}}
    - apiVersion: celfed.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: mirror}
      spec: {rules: [{clusters: {names: [us-1]}, imageRegistry: mirror.example.net}]}
    expect:
      clusters: {eu-1}
      rejected: {us-1: {rule: allowed-registries}}
  - name: a patch that cannot be read
    objects:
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
    expect: {violations: [{message: "these change the Pods in ways that cannot be checked: podSpecPatch"}]}
