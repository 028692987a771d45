# A small object of each shipped type, at generation 2 in the namespace shop.
#   pods    each template's count and maximum, and its images with their requests, after `imageRegistry: m.io`
#   needs   its dependencies
#   health  what a copy with each status is
#   sum     the source's status, from the first two of those copies
- kinds: [Rollout.argoproj.io]
  spec:
    replicas: 3
    template: &pod {spec: {containers: [{name: app, image: app, envFrom: [{secretRef: {name: env}}]}]}}
    strategy: {canary: {steps: [{analysis: {templates: [{templateName: errors}]}}]}}
  pods: [1-1 m.io/app]
  needs: [AnalysisTemplate/errors, Secret/env]
  health:
  - {is: Healthy, status: {phase: Healthy, observedGeneration: "2", replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}}
  - {is: "Progressing: CanaryPauseStep", status: {phase: Paused, message: CanaryPauseStep, observedGeneration: "2", replicas: 2, readyReplicas: 2}}
  - {is: Progressing, status: {phase: Healthy, observedGeneration: "1"}}
  - {is: "Unhealthy: aborted", status: {phase: Degraded, message: aborted, observedGeneration: "2"}}
  - &new {is: Progressing}
  sum: {observedGeneration: "", phase: Paused, replicas: 3, readyReplicas: 3, availableReplicas: 1, updatedReplicas: 1}
- kinds: [AnalysisTemplate.argoproj.io]
  spec: {args: [{valueFrom: {secretKeyRef: {name: token}}}], metrics: [{provider: {job: {spec: {template: *pod}}}}, {provider: {web: {}}}]}
  pods: [0-0 m.io/app]
  needs: [Secret/env, Secret/token]
  health: &exists [{is: Healthy}]
- kinds: [Workflow.argoproj.io]
  spec: &workflow
    hostNetwork: true
    serviceAccountName: runner
    securityContext: {runAsNonRoot: true}
    templates:
    - name: main
      steps: [[{inline: {script: {image: python, source: pass}, securityContext: {}}}, {templateRef: {name: shared}}, {templateRef: {name: all, clusterScope: true}}]]
    - name: build
      container: {image: go, envFrom: [{secretRef: {name: env}}]}
      sidecars: [{name: db, image: db}]
      initContainers: [{name: fetch, image: git}]
      podSpecPatch: "{}"
    - name: graph
      dag: {tasks: [{inline: {containerSet: {containers: [{name: a, image: a}]}}}, {inline: {steps: [[{inline: {container: {image: deep}}}]]}}]}
  pods: &steps [1-1 m.io/git m.io/go m.io/db hostNetwork unread podSpecPatch, 1-1 m.io/python hostNetwork, 1-1 m.io/a hostNetwork, 1-1 unread inline]
  needs: &stepsNeed [Secret/env, ServiceAccount/runner, WorkflowTemplate/shared]
  health:
  - {is: Healthy, status: {phase: Running, progress: 1/3, nodes: {a: {}}}}
  - {is: Completed and finished, status: {phase: Succeeded}}
  - {is: "Unhealthy and finished: exit 1", status: {phase: Failed, message: exit 1}}
  - *new
  sum: {phase: Running, progress: 1/3}
- kinds: [CronWorkflow.argoproj.io]
  spec: {workflowSpec: *workflow}
  pods: *steps
  needs: *stepsNeed
  health:
  - {is: Healthy, status: {lastScheduledTime: "2030-01-01T00:00:00Z"}}
  - {is: Healthy, status: {lastScheduledTime: null}}
  - {is: Unhealthy, status: {conditions: [{type: SpecError, status: "True"}]}}
  sum: {lastScheduledTime: "2030-01-01T00:00:00Z"}
- kinds: [WorkflowTemplate.argoproj.io, ClusterWorkflowTemplate.argoproj.io]
  spec: {templateDefaults: {container: {image: base}}, templates: [{name: a, container: {command: [run]}}]}
  pods: [0-0 m.io/base]
  health: *exists

- kinds: [GatewayClass.gateway.networking.k8s.io]
  health:
  - {is: Healthy, status: {conditions: [&accepted {type: Accepted, status: "True", observedGeneration: 2}]}}
  - {is: "Unhealthy: bad", status: {conditions: [&refused {type: Accepted, status: "False", reason: Invalid, message: bad, observedGeneration: 2}]}}
  - *new
  sum: {conditions: [*refused]}
- kinds: [Gateway.gateway.networking.k8s.io]
  spec: {listeners: [{tls: {certificateRefs: [{name: tls}, {name: theirs, namespace: other}, {name: vault, kind: Store}]}}, {}]}
  needs: [Secret/tls]
  health:
  - {is: Healthy, status: {addresses: [{value: a}], conditions: [&programmed {type: Programmed, status: "True", observedGeneration: 2}]}}
  - {is: Progressing, status: {addresses: [{value: b}, {value: a}], conditions: [{type: Programmed, status: "True", observedGeneration: 1}]}}
  - {is: "Unhealthy: bad", status: {conditions: [*refused]}}
  - *new
  sum: {addresses: [{value: a}, {value: b}], conditions: [*programmed]}
- kinds:
  - HTTPRoute.gateway.networking.k8s.io
  - GRPCRoute.gateway.networking.k8s.io
  - TLSRoute.gateway.networking.k8s.io
  - TCPRoute.gateway.networking.k8s.io
  - UDPRoute.gateway.networking.k8s.io
  spec: {rules: [{backendRefs: [{name: web}]}]}
  health:
  - {is: Healthy, status: {parents: [{conditions: [*accepted]}]}}
  - {is: "Unhealthy: bad", status: {parents: [{controllerName: c, conditions: [*refused]}]}}
  - {is: "Progressing: no web", status: {parents: [{conditions: [*accepted, {type: ResolvedRefs, status: "False", message: no web}]}]}}
  - {is: Progressing, status: {parents: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}}
  - *new
  sum: {parents: [{controllerName: c, conditions: [*refused]}]}

- kinds: [ScaledObject.keda.sh]
  spec: {scaleTargetRef: {name: web}, triggers: &triggers [{authenticationRef: {name: queue}}, {authenticationRef: {name: all, kind: ClusterTriggerAuthentication}}]}
  needs: [TriggerAuthentication/queue]
  health: &waits
  - &healthy {is: Healthy, status: {conditions: [&ready {type: Ready, status: "True"}]}}
  - {is: "Progressing: down", status: {conditions: [&unready {type: Ready, status: "False", message: down}]}}
  - *new
  sum: &down {conditions: [*unready]}
- kinds: [ScaledJob.keda.sh]
  spec: {maxReplicaCount: 5, jobTargetRef: {parallelism: 2, template: *pod}, triggers: *triggers}
  pods: [0-10 m.io/app]
  needs: [Secret/env, TriggerAuthentication/queue]
  health: *waits
  sum: *down
- kinds: [TriggerAuthentication.keda.sh]
  spec: {secretTargetRef: [{parameter: p, name: password, key: k}], configMapTargetRef: [{name: host}]}
  needs: [ConfigMap/host, Secret/password]
  health: *exists

- kinds: [Certificate.cert-manager.io]
  spec: {secretName: made, issuerRef: {name: ca}, keystores: {jks: {passwordSecretRef: {name: password}}}}
  needs: [Issuer/ca, Secret/password]
  health:
  - {is: Healthy, status: {notAfter: "2030-02-01T00:00:00Z", conditions: [*ready]}}
  - {is: "Progressing: down", status: {notAfter: "2030-01-01T00:00:00Z", conditions: [*unready]}}
  - {is: "Unhealthy: refused", status: {conditions: [{type: Issuing, status: "False", reason: Failed, message: refused}]}}
  - *new
  sum: {notAfter: "2030-01-01T00:00:00Z", conditions: [*unready]}
- kinds: [Issuer.cert-manager.io]
  spec: &acme {acme: {privateKeySecretRef: {name: account}, solvers: [{dns01: {cloudflare: {email: a, apiTokenSecretRef: {name: token, key: k}}}}]}}
  needs: [Secret/token]
  health: &fails [*healthy, {is: "Unhealthy: down", status: *down}, *new]
  sum: *down
- {kinds: [ClusterIssuer.cert-manager.io, ClusterSecretStore.external-secrets.io], spec: *acme, health: *fails, sum: *down}

- kinds: [Prometheus.monitoring.coreos.com, PrometheusAgent.monitoring.coreos.com, ThanosRuler.monitoring.coreos.com]
  spec:
    replicas: 2
    image: server
    resources: {requests: {cpu: "1", memory: 2Gi}}
    thanos: {image: thanos, objectStorageConfig: {name: bucket, key: k}}
    containers: [{name: proxy, image: proxy}]
    secrets: [certs]
    additionalScrapeConfigs: {name: scrapes, key: k}
    storage: {volumeClaimTemplate: {}}
  pods: [2-2 m.io/server(1/2Gi) m.io/thanos m.io/proxy]
  needs: [Secret/bucket, Secret/certs, Secret/scrapes]
  stateful: true
  health: &servers
  - {is: Healthy, status: {replicas: 2, availableReplicas: 2, conditions: [&available {type: Available, status: "True"}, &reconciled {type: Reconciled, status: "True"}]}}
  - {is: "Progressing: one is down", status: {replicas: 2, availableReplicas: 1, conditions: [&degraded {type: Available, status: Degraded, message: one is down}, *reconciled]}}
  - {is: "Unhealthy: bad", status: {conditions: [{type: Reconciled, status: "False", message: bad}]}}
  - *new
  sum: &serversSum {paused: false, replicas: 4, availableReplicas: 3, unavailableReplicas: 0, updatedReplicas: 0, conditions: [*degraded, *reconciled]}
- kinds: [Alertmanager.monitoring.coreos.com]
  spec: {replicas: 3, image: alerts, configSecret: routes}
  pods: [1-1 m.io/alerts]
  needs: [Secret/routes]
  health: *servers
  sum: *serversSum
- kinds: [ServiceMonitor.monitoring.coreos.com, PodMonitor.monitoring.coreos.com]
  spec:
    endpoints: &endpoints [{basicAuth: {password: {name: login, key: k}}, tlsConfig: {ca: {configMap: {name: ca, key: k}}}}]
    podMetricsEndpoints: *endpoints
  needs: [ConfigMap/ca, Secret/login]
  health: *exists

- kinds: [ExternalSecret.external-secrets.io]
  spec:
    secretStoreRef: {name: vault}
    data: [{sourceRef: {storeRef: {name: all, kind: ClusterSecretStore}}}]
    target: {name: made, template: {templateFrom: [{configMap: {name: layout}}]}}
  needs: [ConfigMap/layout, SecretStore/vault]
  health:
  - {is: Healthy, status: {syncedResourceVersion: 2-abc, conditions: [*ready]}}
  - {is: "Unhealthy: down", status: *down}
  - {is: Progressing, status: {syncedResourceVersion: 1-abc, conditions: [*ready]}}
  - *new
  sum: *down
- kinds: [SecretStore.external-secrets.io]
  spec:
    provider:
      vault:
        server: vault
        caProvider: {type: ConfigMap, name: ca, key: k}
        auth: {appRole: {secretRef: {name: role, key: k}}, kubernetes: {serviceAccountRef: {name: reader}}}
  needs: [ConfigMap/ca, Secret/role, ServiceAccount/reader]
  health: *fails
  sum: *down

- kinds: [HelmRelease.helm.toolkit.fluxcd.io]
  spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}}}, valuesFrom: [{kind: Secret, name: values}], serviceAccountName: default}
  needs: [HelmRepository/charts, Secret/values]
  health: &flux
  - {is: Healthy, status: {observedGeneration: 2, lastAttemptedRevision: "1.2", conditions: [*ready]}}
  - {is: "Progressing: down", status: {lastAttemptedRevision: "1.2", conditions: [*unready]}}
  - {is: "Unhealthy: gave up", status: {conditions: [{type: Stalled, status: "True", message: gave up}]}}
  - {is: Progressing, status: {observedGeneration: -1}}
  sum: &fluxSum {lastAttemptedRevision: "1.2", conditions: [*unready]}
- kinds: [Kustomization.kustomize.toolkit.fluxcd.io]
  spec: {sourceRef: {kind: GitRepository, name: apps}, decryption: {secretRef: {name: sops}}, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}
  needs: [ConfigMap/vars, GitRepository/apps, Secret/sops]
  health: *flux
  sum: *fluxSum
- kinds: [GitRepository.source.toolkit.fluxcd.io, HelmRepository.source.toolkit.fluxcd.io, OCIRepository.source.toolkit.fluxcd.io, Bucket.source.toolkit.fluxcd.io]
  spec: {secretRef: {name: login}}
  needs: [Secret/login]
  health: [*healthy, {is: "Progressing: down", status: *down}]
  sum: *down

- kinds: [CloneSet.apps.kruise.io]
  spec: {replicas: 2, template: *pod, volumeClaimTemplates: [{metadata: {name: data}}]}
  pods: [1-1 m.io/app]
  needs: [Secret/env]
  stateful: true
  health:
  - {is: Healthy, status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2, updatedReplicas: 1, expectedUpdatedReplicas: 1}}
  - {is: Progressing, status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2, updatedReplicas: 1}}
  - {is: "Progressing: quota", status: {replicas: 0, conditions: [{type: FailedScale, status: "True", message: quota}]}}
  - *new
  sum: {observedGeneration: 4, replicas: 4, readyReplicas: 4, availableReplicas: 4, updatedReplicas: 2, updatedReadyReplicas: 0}

- kinds: [Service.serving.knative.dev]
  spec:
    template:
      metadata: {annotations: {autoscaling.knative.dev/min-scale: "2", autoscaling.knative.dev/maxScale: "9"}}
      spec: {containers: [{image: app, envFrom: [{secretRef: {name: env}}]}]}
  pods: [2-9 m.io/app]
  needs: [Secret/env]
  health:
  - {is: Healthy, status: {url: "https://x.example.com", conditions: [*ready]}}
  - {is: "Unhealthy: down", status: *down}
  - {is: Progressing, status: {conditions: [{type: Ready, status: Unknown}]}}
  sum: {url: "https://x.example.com", conditions: [*unready]}

- kinds: [JobSet.jobset.x-k8s.io]
  spec: {replicatedJobs: [{template: {spec: {template: *pod}}}, {replicas: 2, template: {spec: {parallelism: 4, completions: 3, template: *pod}}}]}
  pods: [1-1 m.io/app, 6-6 m.io/app]
  needs: [Secret/env]
  health:
  - {is: Healthy, status: &jobs {replicatedJobsStatus: [{ready: 1, succeeded: 0}]}}
  - *new
  - {is: Completed and finished, status: {conditions: [{type: Completed, status: "True"}]}}
  - &failed {is: "Unhealthy and finished: exit 1", status: {conditions: [{type: Failed, status: "True", message: exit 1}]}}
  sum: *jobs
- kinds: [LeaderWorkerSet.leaderworkerset.x-k8s.io]
  spec: {replicas: 2, leaderWorkerTemplate: {size: 4, leaderTemplate: {spec: {containers: [{name: a, image: leader}]}}, workerTemplate: *pod}}
  pods: [1-1 m.io/leader, 3-3 m.io/app]
  needs: [Secret/env]
  health:
  - {is: Healthy, status: {replicas: 2, readyReplicas: 2, updatedReplicas: 2, conditions: [*available]}}
  - {is: Progressing, status: {replicas: 2, readyReplicas: 1, conditions: [*available]}}
  - {is: Progressing, status: {readyReplicas: 2, conditions: [*available, {type: UpdateInProgress, status: "True"}]}}
  - *new
  sum: {replicas: 4, readyReplicas: 3, updatedReplicas: 2, conditions: [*available]}

- kinds: [RayCluster.ray.io]
  spec: &ray
    enableInTreeAutoscaling: true
    autoscalerOptions: {image: scaler}
    gcsFaultToleranceOptions: {redisPassword: {valueFrom: {secretKeyRef: {name: redis}}}}
    headGroupSpec: {template: {spec: {containers: [{name: head, image: head}]}}}
    workerGroupSpecs: [{replicas: 1, minReplicas: 2, maxReplicas: 5, numOfHosts: 2, template: *pod}, {template: *pod}]
  pods: &rayPods [1-1 m.io/head, 4-10 m.io/app, 0-2147483647 m.io/app, 0-0 m.io/head m.io/scaler]
  needs: &rayNeeds [Secret/env, Secret/redis]
  health:
  - {is: Healthy, status: {state: ready, readyWorkerReplicas: 4, minWorkerReplicas: 4}}
  - {is: Progressing, status: {state: ready, readyWorkerReplicas: 1, minWorkerReplicas: 4}}
  - {is: "Unhealthy: quota", status: {state: failed, reason: quota}}
  - *new
  sum: {state: ready, readyWorkerReplicas: 5, availableWorkerReplicas: 0, desiredWorkerReplicas: 0, minWorkerReplicas: 8}
- kinds: [RayJob.ray.io]
  spec: {rayClusterSpec: *ray, submitterPodTemplate: *pod}
  pods: [1-1 m.io/head, 4-10 m.io/app, 0-2147483647 m.io/app, 0-0 m.io/head m.io/scaler, 1-1 m.io/app]
  needs: *rayNeeds
  health:
  - {is: Healthy, status: {jobDeploymentStatus: Running}}
  - {is: Completed and finished, status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}}
  - {is: "Unhealthy and finished: exit 1", status: {jobDeploymentStatus: Complete, jobStatus: FAILED, message: exit 1}}
  - *new
  sum: {jobDeploymentStatus: Running}
- kinds: [RayService.ray.io]
  spec: {rayClusterConfig: *ray}
  pods: *rayPods
  needs: *rayNeeds
  health:
  - {is: Healthy, status: {serviceStatus: Running, numServeEndpoints: 2}}
  - {is: Progressing, status: {numServeEndpoints: 1}}
  - *healthy
  sum: {serviceStatus: "", numServeEndpoints: 3}

- kinds: [PyTorchJob.kubeflow.org, PaddleJob.kubeflow.org]
  spec:
    elasticPolicy: {maxReplicas: 8}
    pytorchReplicaSpecs: &replicas {Master: {template: *pod}, Worker: {replicas: 3, template: *pod}}
    paddleReplicaSpecs: *replicas
  pods: [1-1 m.io/app, 3-8 m.io/app]
  needs: [Secret/env]
  health: &training
  - {is: Healthy, status: &running {conditions: [{type: Running, status: "True"}]}}
  - {is: Completed and finished, status: {conditions: [{type: Succeeded, status: "True"}]}}
  - *failed
  - *new
  sum: *running
- kinds: [TFJob.kubeflow.org, MPIJob.kubeflow.org, XGBoostJob.kubeflow.org, JAXJob.kubeflow.org]
  spec: {tfReplicaSpecs: *replicas, mpiReplicaSpecs: *replicas, xgbReplicaSpecs: *replicas, jaxReplicaSpecs: *replicas}
  pods: [1-1 m.io/app, 3-3 m.io/app]
  needs: [Secret/env]
  health: *training
  sum: *running
- kinds: [TrainJob.trainer.kubeflow.org]
  spec:
    runtimeRef: {kind: TrainingRuntime, name: torch}
    trainer: {image: train, numNodes: 4, resourcesPerNode: {requests: {cpu: "2", memory: 1Gi}}}
    initializer: {model: {secretRef: {name: hub}}}
    podTemplateOverrides: [{spec: {serviceAccountName: trainer}}]
  pods: [4-4 m.io/train(2/1Gi), 0-0]
  needs: [Secret/hub, ServiceAccount/trainer, TrainingRuntime/torch]
  health:
  - {is: Healthy, status: &nodes {jobsStatus: [{ready: 1}]}}
  - *new
  - {is: Completed and finished, status: {conditions: [{type: Complete, status: "True"}]}}
  - *failed
  sum: *nodes
- kinds: [TrainingRuntime.trainer.kubeflow.org, ClusterTrainingRuntime.trainer.kubeflow.org]
  spec: {template: {spec: {replicatedJobs: [{template: {spec: {template: *pod}}}]}}}
  pods: [0-0 m.io/app]
  needs: [Secret/env]
  health: *exists

- kinds: [Job.batch.volcano.sh]
  spec: {tasks: [{replicas: 2, template: *pod}], volumes: [{mountPath: /data, volumeClaimName: data}]}
  pods: [2-2 m.io/app]
  needs: [PersistentVolumeClaim/data, Secret/env]
  stateful: true
  health:
  - {is: Healthy, status: &volcano {state: {phase: Running}, running: 2}}
  - {is: Completed and finished, status: {state: {phase: Completed}}}
  - {is: "Unhealthy: by hand", status: {state: {phase: Aborted, message: by hand}}}
  - *new
  sum: *volcano

- kinds: [SparkApplication.sparkoperator.k8s.io]
  spec:
    type: Python
    image: spark
    imagePullSecrets: [pull]
    sparkConf: {spark.kubernetes.executor.podTemplateFile: a, spark.sql.ansi.enabled: "true"}
    dynamicAllocation: {enabled: true, minExecutors: 2, maxExecutors: 10}
    driver: {memory: 512m, serviceAccount: spark, secrets: [{name: keys, path: /keys}], sidecars: [{name: proxy, image: proxy}]}
    executor: {image: executor, cores: 2, memory: 5G, coreLimit: "3", gpu: {name: nvidia.com/gpu, quantity: 1}, template: {spec: {hostNetwork: true}}}
  pods:
  - 1-1 m.io/spark(1/896Mi) m.io/proxy unread spark.kubernetes.executor.podTemplateFile
  - 2-10 m.io/executor(2/7Gi) hostNetwork unread spark.kubernetes.executor.podTemplateFile
  needs: [Secret/keys, Secret/pull, ServiceAccount/spark]
  health:
  - {is: Healthy, status: &submitted {applicationState: {state: RUNNING}}}
  - {is: Completed and finished, status: {applicationState: {state: COMPLETED}}}
  - {is: "Unhealthy and finished: exit 1", status: {applicationState: {state: FAILED, errorMessage: exit 1}}}
  - *new
  sum: *submitted
- kinds: [ScheduledSparkApplication.sparkoperator.k8s.io]
  spec:
    template:
      sparkConfigMap: conf
      sparkConf: {spark.kubernetes.container.image: spark, spark.executor.instances: "3", spark.dynamicAllocation.enabled: "true", spark.dynamicAllocation.maxExecutors: "7"}
      driver: {coreRequest: 500m, memoryOverhead: "512"}
      executor: {}
  pods: [1-1 m.io/spark(500m/1536Mi), 3-7 m.io/spark(1/1408Mi)]
  needs: [ConfigMap/conf]
  health:
  - {is: Healthy, status: {scheduleState: Scheduled}}
  - {is: "Unhealthy: bad", status: &invalid {scheduleState: FailedValidation, reason: bad}}
  sum: *invalid

- kinds: [FlinkDeployment.flink.apache.org]
  spec:
    image: flink
    serviceAccount: flink
    flinkConfiguration: {taskmanager.numberOfTaskSlots: "2", job.autoscaler.enabled: "true", job.autoscaler.vertex.max-parallelism: "20"}
    podTemplate: {spec: {containers: [{name: flink-main-container, envFrom: [{secretRef: {name: env}}]}]}}
    jobManager: {resource: {cpu: 0.5, memory: 2048m}}
    taskManager: {resource: {cpu: 2, memory: 4 gb}, podTemplate: {spec: {hostNetwork: true, containers: [{name: logs, image: logs}]}}}
    job: {parallelism: 5, upgradeMode: savepoint}
  pods: [1-1 m.io/flink(500m/2Gi), 3-10 m.io/flink(2/4Gi) m.io/logs hostNetwork, 0-0]
  needs: [Secret/env, ServiceAccount/flink]
  stateful: true
  health: &streams
  - {is: Healthy, status: {lifecycleState: STABLE, jobStatus: {state: RUNNING}}}
  - {is: "Unhealthy: no jar", status: {lifecycleState: FAILED, error: no jar, reconciliationStatus: {}}}
  - {is: Progressing, status: {lifecycleState: STABLE, jobStatus: {state: RESTARTING}}}
  - *new
  sum: &noJar {lifecycleState: FAILED, error: no jar}
- {kinds: [FlinkSessionJob.flink.apache.org], spec: {job: {upgradeMode: stateless}}, health: *streams, sum: *noJar}
