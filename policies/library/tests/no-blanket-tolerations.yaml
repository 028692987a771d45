apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: no-blanket-tolerations}
spec:
  files: [../no-blanket-tolerations.yaml]
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec: {containers: [{name: web, image: "web:1"}]}
  cases:
  - name: no tolerations
    expect: {violations: []}
  - name: a named taint, and every preference
    patch: {spec: {tolerations: [{key: gpu, operator: Exists}, {operator: Exists, effect: PreferNoSchedule}]}}
    expect: {violations: []}
  - name: every taint of a node
    patch: {spec: {tolerations: [{key: gpu, operator: Exists}, {operator: Exists, effect: NoSchedule}]}}
    expect: {violations: [{message: "a toleration must name the key of its taint: tolerations[1]"}]}
  - name: every taint of a member
    object: {apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: anywhere}, spec: {tolerations: [{operator: Exists}]}}
    expect: {violations: [{messageContains: "tolerations[0]"}]}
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
