# What TestCopiesAreStoredAsEditedManifests draws from. A manifest is an object with some of its `edits` and
# `explicit` merged in, and an override is a few more `edits`. A map is a merge, and a list is a JSON Patch.
# `explicit` spells out defaults, which must then stay. POD is the path of the pod spec.
podSpec:
  base:
    containers: [{name: web, image: "example.com/web:1", ports: [{containerPort: 80}], resources: {limits: {cpu: "1"}}}]
    initContainers: [{name: init, image: init}]
    volumes: [{name: scratch}]
  edits:
  - {containers: [{name: web, image: example.com/web}]}
  - {containers: [{name: web, image: "example.com/web:2"}]}
  - {containers: [{name: web, imagePullPolicy: IfNotPresent}]}
  - {containers: [{name: web, imagePullPolicy: null}]}
  - {containers: [{name: web, resources: {limits: {cpu: 500m, memory: 1Gi}}}]}
  - {containers: [{name: web, resources: {requests: {cpu: 100m}}}]}
  - {containers: [{name: web, resources: {limits: null}}]}
  - {initContainers: [{name: init, image: "init:1", resources: {limits: {cpu: "0.25"}}}]}
  - {volumes: [{name: scratch, configMap: {name: settings}}]}
  - {serviceAccountName: builder}
  - {serviceAccount: older}
  - {serviceAccountName: null}
  - {hostNetwork: true}
  - {hostNetwork: false}
  - {resources: {limits: {cpu: "4"}}}
  - {resources: {limits: {cpu: "2"}}}
  - [{op: add, path: POD/containers/0, value: {name: first, image: first}}]
  - [{op: replace, path: POD/containers/0/image, value: "other:latest"}]
  - [{op: replace, path: POD/containers/0/ports/0/containerPort, value: 8080}]
  explicit:
  - {containers: [{name: web, imagePullPolicy: IfNotPresent, resources: {requests: {cpu: "1"}}}]}
  - {initContainers: [{name: init, imagePullPolicy: Always}]}
kinds:
- object: {apiVersion: v1, kind: Pod}
  podSpec: /spec
  edits:
  - {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/web: runtime/default}}}
  - {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/web: unconfined}}}
  - {spec: {containers: [{name: web, securityContext: {runAsUser: 1}}]}}
- object: {apiVersion: apps/v1, kind: Deployment, spec: &workload {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}}
  podSpec: /spec/template/spec
  edits:
  - {spec: {strategy: {type: Recreate}}}
  - {spec: {strategy: {type: RollingUpdate}}}
  - {spec: {strategy: {rollingUpdate: {maxSurge: 2}}}}
  - {spec: {strategy: null}}
- object: {apiVersion: apps/v1, kind: StatefulSet, spec: *workload}
  podSpec: /spec/template/spec
  edits:
  - {spec: {updateStrategy: {type: OnDelete}}}
  - {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}}
  - {spec: {updateStrategy: {type: RollingUpdate}}}
- object: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
  podSpec: /spec/template/spec
  edits:
  - {spec: {updateStrategy: {type: OnDelete}}}
  - {spec: {updateStrategy: {type: RollingUpdate}}}
  - {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}}
- object: {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
  podSpec: /spec/template/spec
  edits: [{spec: {replicas: 3}}]
- object: {apiVersion: v1, kind: ReplicationController, spec: {template: {metadata: {labels: {app: web}}}}}
  podSpec: /spec/template/spec
  edits:
  - {spec: {template: {metadata: {labels: {app: other}}}}}
  - {spec: {template: {metadata: {labels: {tier: front}}}}}
  explicit: [{spec: {selector: {app: web}}}]
- object: {apiVersion: batch/v1, kind: Job, spec: &job {template: {metadata: {labels: {app: job}}, spec: {restartPolicy: Never}}}}
  podSpec: /spec/template/spec
  edits:
  - {spec: {parallelism: 3}}
  - {spec: {parallelism: null}}
  - {spec: {completions: 5}}
  - {spec: {completions: 2, completionMode: Indexed, backoffLimitPerIndex: 1}}
  - {spec: {backoffLimitPerIndex: null}}
  - {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {spec: {podFailurePolicy: null}}
  - {spec: {template: {metadata: {labels: {app: other}}}}}
  explicit: [{spec: {completions: 1}}, {spec: {backoffLimit: 6}}]
- object: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  podSpec: /spec/jobTemplate/spec/template/spec
  edits: [{spec: {jobTemplate: {spec: {parallelism: 2}}}}]
- object: {apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{name: web, port: 80}]}}
  edits:
  - {spec: {type: ClusterIP}}
  - {spec: {type: NodePort}}
  - {spec: {type: LoadBalancer}}
  - {spec: {type: ExternalName, externalName: example.com}}
  - {spec: {externalIPs: [192.0.2.1]}}
  - {spec: {externalIPs: null}}
  - {spec: {sessionAffinity: ClientIP}}
  - {spec: {sessionAffinity: None}}
  - {spec: {clusterIP: None}}
  - {spec: {selector: null}}
  - {spec: {ports: [{port: 80, targetPort: web}]}}
  - [{op: replace, path: /spec/ports/0/port, value: 8080}]
  - [{op: add, path: /spec/ports/0, value: {name: secure, port: 443}}]
  explicit: [{spec: {ports: [{port: 80, targetPort: 80}]}}]
- object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
  edits:
  - {spec: {egress: [{ports: [{port: 53}]}]}}
  - {spec: {egress: null}}
  - {spec: {policyTypes: [Egress]}}
  explicit: [{spec: {policyTypes: [Ingress]}}]
- object: {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: "2"}, min: {cpu: 100m}}]}}
  edits:
  - [{op: add, path: /spec/limits/0/max, value: {cpu: "1"}}]
  - [{op: add, path: /spec/limits/0/max, value: {memory: 1Gi}}]
  - [{op: add, path: /spec/limits/0/default, value: {cpu: 500m}}]
  - [{op: replace, path: /spec/limits/0/type, value: Pod}]
- object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  edits:
  - {spec: {dataSource: {kind: PersistentVolumeClaim, name: one}}}
  - {spec: {dataSource: {kind: PersistentVolumeClaim, name: two}}}
  - {spec: {dataSource: null}}
  explicit: [{spec: {dataSourceRef: {kind: PersistentVolumeClaim, name: three}}}]
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: User, name: a, namespace: default}]}
  edits:
  - [{op: replace, path: /subjects/0/kind, value: ServiceAccount}]
  - [{op: replace, path: /subjects/0/kind, value: Group}]
- object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  edits:
  - {spec: {metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 50}}}]}}
  - {spec: {metrics: null}}
  - {spec: {behavior: {scaleUp: {selectPolicy: Min}}}}
  - {spec: {minReplicas: 2}}
