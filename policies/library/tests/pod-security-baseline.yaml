apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: pod-security-baseline}
spec:
  files: [../pod-security-baseline.yaml]
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec: {containers: [{name: web, image: "web:1"}]}
  cases:
  - name: a Pod that sets nothing
    expect: {violations: []}
  - name: a host process
    patch: {spec: {securityContext: {windowsOptions: {hostProcess: true}}}}
    expect: {violations: [{message: "securityContext.windowsOptions.hostProcess must not be true: the pod"}]}
  - name: namespaces of the node
    patch: {spec: {hostPID: true, hostIPC: true}}
    expect: {violations: [{message: "namespaces of the node must not be shared: hostPID, hostIPC"}]}
  - name: a privileged init container
    patch: {spec: {initContainers: [{name: setup, image: "setup:1", securityContext: {privileged: true}}]}}
    expect: {violations: [{message: "securityContext.privileged must not be true: container setup"}]}
  - name: capabilities
    patch: {spec: {containers: [{name: web, securityContext: {capabilities: {add: [CHOWN, SYS_ADMIN]}}}]}}
    expect: {violations: [{message: "securityContext.capabilities.add has more than is allowed: SYS_ADMIN in container web"}]}
  - name: a host path
    patch: {spec: {volumes: [{name: logs, hostPath: {path: /var/log}}]}}
    expect: {violations: [{message: "hostPath must not be used: volume logs"}]}
  - name: a host port
    patch: {spec: {containers: [{name: web, ports: [{containerPort: 80, hostPort: 80}]}]}}
    expect: {violations: [{message: "ports must not have a hostPort: container web"}]}
  - name: a probe of another host
    patch: {spec: {containers: [{name: web, livenessProbe: {tcpSocket: {host: db.example.com, port: 80}}}]}}
    expect: {violations: [{message: "probes and lifecycle hooks must not set a host: container web"}]}
  - name: AppArmor turned off in the template of a CronJob
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        schedule: "@daily"
        jobTemplate:
          spec:
            template:
              metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/report: unconfined}}
              spec: {restartPolicy: Never, containers: [{name: report, image: "report:1"}]}
    expect: {violations: [{messageContains: "Localhost: annotation container.apparmor.security.beta.kubernetes.io/report"}]}
  - name: an SELinux role
    patch: {spec: {securityContext: {seLinuxOptions: {role: sysadm_r}}}}
    expect: {violations: [{messageContains: "no user or role: the pod"}]}
  - name: an unmasked /proc
    patch: {spec: {containers: [{name: web, securityContext: {procMount: Unmasked}}]}}
    expect: {violations: [{message: "securityContext.procMount must be Default: container web"}]}
  - name: an unmasked /proc in a user namespace
    patch: {spec: {hostUsers: false, containers: [{name: web, securityContext: {procMount: Unmasked}}]}}
    expect: {violations: []}
  - name: seccomp turned off
    patch: {spec: {securityContext: {seccompProfile: {type: Unconfined}}}}
    expect: {violations: [{message: "securityContext.seccompProfile.type must be RuntimeDefault or Localhost: the pod"}]}
  - name: an unsafe sysctl
    patch: {spec: {securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}}}
    expect: {violations: [{message: "securityContext.sysctls has more than is allowed: kernel.msgmax"}]}
  - name: the system's own namespace
    patch: {metadata: {namespace: kube-system}, spec: {hostPID: true}}
    expect: {violations: []}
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
