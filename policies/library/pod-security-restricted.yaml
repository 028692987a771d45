# The restricted level of the Pod Security Standards (Kubernetes 1.37), for Pods and every other workload.
# It includes the baseline's controls, so a namespace needs only one of the two policies.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: pod-security-restricted}
spec:
  action: Deny
  resources: [{workloads: true}]
  exclude: [{namespaces: [kube-system, celfed-system]}]
  params:
    capabilities: [NET_BIND_SERVICE]
    volumeTypes: [configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected, secret]
    seLinuxTypes: ["", container_t, container_init_t, container_kvm_t, container_engine_t]
    sysctls:
    - kernel.shm_rmid_forced
    - net.ipv4.ip_local_port_range
    - net.ipv4.ip_local_reserved_ports
    - net.ipv4.ip_unprivileged_port_start
    - net.ipv4.ping_group_range
    - net.ipv4.tcp_fin_timeout
    - net.ipv4.tcp_keepalive_intvl
    - net.ipv4.tcp_keepalive_probes
    - net.ipv4.tcp_keepalive_time
    - net.ipv4.tcp_notsent_lowat
    - net.ipv4.tcp_rmem
    - net.ipv4.tcp_slow_start_after_idle
    - net.ipv4.tcp_syncookies
    - net.ipv4.tcp_wmem
  variables:
  - name: pod
    expression: podSpec.?securityContext.orValue({})
  - name: securityContexts
    expression: >-
      [{'holder': dyn('the pod'), 'context': dyn(variables.pod)}]
      + containers.map(c, {'holder': dyn('container ' + c.?name.orValue('(unnamed)')), 'context': dyn(c.?securityContext.orValue({}))})
  - name: podAnnotations
    expression: podTemplate.?metadata.?annotations.orValue({})
  - name: windows
    expression: podSpec.?os.?name.orValue('') == 'windows'
  # Each of the rest lists what breaks one control.
  - name: hostProcess
    expression: >-
      variables.securityContexts.filter(s, s.context.?windowsOptions.?hostProcess.orValue(false)).map(s, s.holder)
  - name: hostNamespaces
    expression: >-
      ['hostNetwork', 'hostPID', 'hostIPC'].filter(field, podSpec[?field].orValue(false))
  - name: privileged
    expression: variables.securityContexts.filter(s, s.context.?privileged.orValue(false)).map(s, s.holder)
  - name: addedCapabilities
    expression: >-
      containers.map(c, c.?securityContext.?capabilities.?add.orValue([])
      .filter(added, !variables.windows && !(added in params.capabilities))
      .map(added, added + ' in container ' + c.?name.orValue('(unnamed)'))).flatten()
  - name: hostPorts
    expression: >-
      containers.filter(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) != 0)).map(c, 'container ' + c.?name.orValue('(unnamed)'))
  - name: probedHosts
    expression: >-
      containers.filter(c,
      [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop]
      .exists(handler, handler.?httpGet.?host.orValue('') != '' || handler.?tcpSocket.?host.orValue('') != '')
      ).map(c, 'container ' + c.?name.orValue('(unnamed)'))
  - name: appArmor
    expression: >-
      variables.securityContexts
      .filter(s, !(s.context.?appArmorProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']))
      .map(s, s.holder)
      + variables.podAnnotations
      .filter(key, key.startsWith('container.apparmor.security.beta.kubernetes.io/')
      && !variables.podAnnotations[key].matches('^(|runtime/default)$|^localhost/'))
      .map(key, 'annotation ' + key).sort()
  - name: seLinux
    expression: >-
      variables.securityContexts.filter(s,
      !(s.context.?seLinuxOptions.?type.orValue('') in params.seLinuxTypes)
      || s.context.?seLinuxOptions.?user.orValue('') != '' || s.context.?seLinuxOptions.?role.orValue('') != ''
      ).map(s, s.holder)
  - name: procMounts
    expression: >-
      variables.securityContexts.filter(s, s.context.?procMount.orValue('Default') != 'Default').map(s, s.holder)
  - name: seccomp
    expression: >-
      variables.windows ? [] :
      variables.securityContexts
      .filter(s, !(s.context.?seccompProfile.?type.orValue(s.holder == 'the pod' || has(variables.pod.seccompProfile) ? 'RuntimeDefault' : '')
      in ['RuntimeDefault', 'Localhost']))
      .map(s, s.holder)
  - name: sysctls
    expression: >-
      podSpec.?securityContext.?sysctls.orValue([]).map(s, s.name).filter(name, !(name in params.sysctls))
  - name: volumes
    expression: >-
      podSpec.?volumes.orValue([]).filter(v, !params.volumeTypes.exists(t, t in v)).map(v, 'volume ' + v.name)
  - name: escalating
    expression: >-
      containers.filter(c, !variables.windows && c.?securityContext.?allowPrivilegeEscalation.orValue(true))
      .map(c, 'container ' + c.?name.orValue('(unnamed)'))
  - name: mayBeRoot
    expression: >-
      !podSpec.?hostUsers.orValue(true) ? [] :
      variables.securityContexts
      .filter(s, !s.context.?runAsNonRoot.orValue(s.holder == 'the pod' || variables.pod.?runAsNonRoot.orValue(false)))
      .map(s, s.holder)
  - name: root
    expression: >-
      !podSpec.?hostUsers.orValue(true) ? [] :
      variables.securityContexts.filter(s, s.context.?runAsUser.orValue(1) == 0).map(s, s.holder)
  - name: keptCapabilities
    expression: >-
      containers.filter(c, !variables.windows && !('ALL' in c.?securityContext.?capabilities.?drop.orValue([])))
      .map(c, 'container ' + c.?name.orValue('(unnamed)'))
  validations:
  - expression: size(variables.hostProcess) == 0
    messageExpression: "'securityContext.windowsOptions.hostProcess must not be true: ' + variables.hostProcess.join(', ')"
  - expression: size(variables.hostNamespaces) == 0
    messageExpression: "'namespaces of the node must not be shared: ' + variables.hostNamespaces.join(', ')"
  - expression: size(variables.privileged) == 0
    messageExpression: "'securityContext.privileged must not be true: ' + variables.privileged.join(', ')"
  - expression: size(variables.addedCapabilities) == 0
    messageExpression: "'securityContext.capabilities.add has more than is allowed: ' + variables.addedCapabilities.join(', ')"
  - expression: size(variables.hostPorts) == 0
    messageExpression: "'ports must not have a hostPort: ' + variables.hostPorts.join(', ')"
  - expression: size(variables.probedHosts) == 0
    messageExpression: "'probes and lifecycle hooks must not set a host: ' + variables.probedHosts.join(', ')"
  - expression: size(variables.appArmor) == 0
    messageExpression: "'the AppArmor profile must be RuntimeDefault or Localhost: ' + variables.appArmor.join(', ')"
  - expression: size(variables.seLinux) == 0
    messageExpression: "'securityContext.seLinuxOptions must have an allowed type, and no user or role: ' + variables.seLinux.join(', ')"
  - expression: size(variables.procMounts) == 0
    messageExpression: "'securityContext.procMount must be Default: ' + variables.procMounts.join(', ')"
  - expression: size(variables.seccomp) == 0
    messageExpression: "'securityContext.seccompProfile.type must be RuntimeDefault or Localhost: ' + variables.seccomp.join(', ')"
  - expression: size(variables.sysctls) == 0
    messageExpression: "'securityContext.sysctls has more than is allowed: ' + variables.sysctls.join(', ')"
  - expression: size(variables.volumes) == 0
    messageExpression: "'the volume type is not allowed: ' + variables.volumes.join(', ')"
  - expression: size(variables.escalating) == 0
    messageExpression: "'securityContext.allowPrivilegeEscalation must be false: ' + variables.escalating.join(', ')"
  - expression: size(variables.mayBeRoot) == 0
    messageExpression: "'securityContext.runAsNonRoot must be true: ' + variables.mayBeRoot.join(', ')"
  - expression: size(variables.root) == 0
    messageExpression: "'securityContext.runAsUser must not be 0: ' + variables.root.join(', ')"
  - expression: size(variables.keptCapabilities) == 0
    messageExpression: "'securityContext.capabilities.drop must have ALL: ' + variables.keptCapabilities.join(', ')"
  - expression: podTemplate == null || size(podTemplate.unread) == 0
    messageExpression: "'these change the Pods in ways that cannot be checked: ' + podTemplate.unread.join(', ')"
