apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: pod-security-restricted}
spec:
  files: [../pod-security-restricted.yaml]
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: web
        image: web:1
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
  cases:
  - name: a hardened Pod
    expect: {violations: []}
  - name: a Deployment that sets nothing
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: "web:1"}]}
    expect:
      violations:
      - message: "securityContext.seccompProfile.type must be RuntimeDefault or Localhost: container web"
      - message: "securityContext.allowPrivilegeEscalation must be false: container web"
      - message: "securityContext.runAsNonRoot must be true: container web"
      - message: "securityContext.capabilities.drop must have ALL: container web"
  - name: Windows has no seccomp, capabilities or privilege escalation
    patch: {spec: {os: {name: windows}, securityContext: {seccompProfile: null}, containers: [{name: web, securityContext: null}]}}
    expect: {violations: []}
  - name: user 0
    patch: {spec: {containers: [{name: web, securityContext: {runAsUser: 0}}]}}
    expect: {violations: [{message: "securityContext.runAsUser must not be 0: container web"}]}
  - name: user 0 in a user namespace
    patch: {spec: {hostUsers: false, securityContext: {runAsNonRoot: false, runAsUser: 0}}}
    expect: {violations: []}
  - name: a capability that the baseline allows
    patch: {spec: {containers: [{name: web, securityContext: {capabilities: {add: [CHOWN]}}}]}}
    expect: {violations: [{messageContains: CHOWN in container web}]}
  - name: volumes
    patch: {spec: {volumes: [{name: scratch}, {name: share, nfs: {server: files.example.com, path: /}}]}}
    expect: {violations: [{message: "the volume type is not allowed: volume share"}]}
  - name: the controls of the baseline
    patch:
      spec:
        hostPID: true
        securityContext:
          windowsOptions: {hostProcess: true}
          appArmorProfile: {type: Unconfined}
          seLinuxOptions: {type: spc_t}
          sysctls: [{name: kernel.msgmax, value: "1"}]
        containers:
        - name: web
          ports: [{containerPort: 80, hostPort: 80}]
          lifecycle: {preStop: {httpGet: {host: db.example.com, port: 80}}}
          securityContext: {privileged: true, procMount: Unmasked}
    expect:
      violations:
      - messageContains: hostProcess
      - messageContains: hostPID
      - messageContains: privileged
      - messageContains: hostPort
      - messageContains: lifecycle hooks
      - messageContains: AppArmor
      - messageContains: seLinuxOptions
      - messageContains: procMount
      - messageContains: kernel.msgmax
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
