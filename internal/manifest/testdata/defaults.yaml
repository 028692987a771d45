# Objects that leave as much as they can to the server. Each is compared with a dry-run create.
apiVersion: v1
kind: Pod
metadata: {name: everything, labels: {app: web}}
spec:
  hostNetwork: true
  hostPID: false
  serviceAccount: builder
  initContainers:
  - {name: init, image: busybox, resources: {limits: {cpu: 0.5}}}
  containers:
  - name: web
    image: localhost:5000/web
    ports: [{containerPort: 80}, {containerPort: 53, protocol: UDP}]
    env:
    - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    - {name: EMPTY, value: ""}
    resources: {limits: {cpu: 2, memory: 1024Mi}, requests: {cpu: 0.0001}}
    livenessProbe: {httpGet: {port: 80}}
    readinessProbe: {grpc: {port: 81}}
    startupProbe: {tcpSocket: {port: http}, periodSeconds: 2}
    lifecycle: {preStop: {httpGet: {port: 80}}}
    securityContext:
  - {name: tagged, image: "web:1"}
  - {name: latest, image: "localhost:5000/web:latest"}
  - {name: placeholder, image: IMAGE}
  - {name: variable-host, image: "${REGISTRY}/web"}
  - {name: upper-path, image: example.com/Team/web}
  - {name: url, image: "https://example.com/web:latest"}
  - {name: short-digest, image: "web:latest@sha256:00"}
  - {name: separator, image: web-}
  - {name: upper-host, image: Registry/web}
  - {name: digest, image: "web@sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
  - {name: both, image: "web:latest@sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
  volumes:
  - {name: bare}
  - {name: host, hostPath: {path: /var}}
  - {name: secret, secret: {secretName: s}}
  - {name: config, configMap: {name: c, defaultMode: 0400}}
  - {name: downward, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
  - {name: projected, projected: {sources: [{serviceAccountToken: {path: token}}]}}
  - {name: iscsi, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}
  - {name: rbd, rbd: {monitors: [m], image: i}}
  - {name: azure, azureDisk: {diskName: d, diskURI: "https://example.com/d.vhd"}}
  - {name: scaleio, scaleIO: {gateway: g, system: s, volumeName: v, secretRef: {name: s}}}
  - name: ephemeral
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: apparmor
  annotations:
    container.apparmor.security.beta.kubernetes.io/a: runtime/default
    container.apparmor.security.beta.kubernetes.io/b: localhost/strict
    container.apparmor.security.beta.kubernetes.io/c: unconfined
spec:
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  containers: [{name: a, image: a}, {name: b, image: b}, {name: c, image: c}, {name: d, image: d}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level}
spec:
  resources: {limits: {cpu: 2, memory: 1Gi}}
  containers: [{name: web, image: "web:1", resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: template}
template: {spec: {containers: [{name: web, image: web}]}}
---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ReplicationController
  metadata: {name: web}
  spec:
    template: &template
      metadata: {labels: {app: web}}
      spec:
        hostNetwork: true
        containers: [{name: web, image: web, ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: &workload {selector: {matchLabels: {app: web}}, template: *template}
  status: {replicas: 3}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate}, spec: {<<: *workload, replicas: 0, strategy: {type: Recreate}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: surge}, spec: {<<: *workload, strategy: {rollingUpdate: {maxSurge: 2}}}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: *workload}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: *workload}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: manual}, spec: {<<: *workload, updateStrategy: {type: OnDelete}}}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: typed}, spec: {<<: *workload, updateStrategy: {type: RollingUpdate}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    <<: *workload
    volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: once}
  spec: &job
    template: {metadata: {labels: {app: job}}, spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: queue}, spec: {<<: *job, parallelism: 3}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: indexed}, spec: {<<: *job, completions: 3, completionMode: Indexed, backoffLimitPerIndex: 1}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: failure-policy}
  spec: {<<: *job, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 0 * * *", jobTemplate: {spec: *job}}}
---
apiVersion: v1
kind: ServiceList
items:
- {metadata: {name: plain}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {metadata: {name: headless}, spec: {clusterIP: None, selector: {app: web}}}
- {metadata: {name: headless-manual}, spec: {clusterIP: None}}
- {metadata: {name: node-port}, spec: {type: NodePort, sessionAffinity: ClientIP, ports: [{port: 80, targetPort: http}]}}
- {metadata: {name: balanced}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
- {metadata: {name: external-ip}, spec: {externalIPs: [192.0.2.1], ports: [{port: 80}]}}
- {metadata: {name: alias}, spec: {type: ExternalName, externalName: example.com}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, namespace: ignored}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: YQ==, b: Yg==}, stringData: {b: other}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {}}, data: {}, immutable: false}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: builder}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: e}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1000m}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}}, {type: Pod, max: {cpu: 4}}]}}
---
{apiVersion: v1, kind: Node, metadata: {name: node}, status: {capacity: {cpu: 4}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], rbd: {monitors: [m], image: i}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pvc}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: other}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: out}, spec: {egress: [{ports: [{port: 53}]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: c}, spec: {controller: example.com/c, parameters: {kind: K, name: p}}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: e}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "read:pods"}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: empty}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: b}
roleRef: {kind: Role, name: r}
subjects: [{kind: User, name: u}, {kind: Group, name: g}, {kind: ServiceAccount, name: s}]
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: r}}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: v1}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: v2}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: behavior}
spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, behavior: {scaleDown: {stabilizationWindowSeconds: 60}}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: example.com/disk}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  validations: [{expression: "true"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: b}
spec: {policyName: p, validationActions: [Deny], matchResources: {}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: w}
webhooks:
- {name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: ns, name: s}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: w}
webhooks:
- {name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: ns, name: s}}}
---
apiVersion: example.com/v1
kind: Mouse
metadata: {name: defaulted}
spec: {buttons: [{side: left}], wheel: null, extras: {anything: null}}
status: {clicks: 3}
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: p}
spec: {validations: [{expression: "true"}], params: {empty: null}}
