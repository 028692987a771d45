# What celfed a043ee8 left in etcd, by key. Recorded by test/upgrade: do not edit.
celfed.io/agents/celfed-member-pulled/agent:
  apiVersion: celfed.io/v1alpha1
  kind: Agent
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    generation: 2
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:report': {.: {}, 'f:apis': {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Reported"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:kubernetesVersion': {}}, 'f:version': {}}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:16Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:types': {}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:16Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:spec': {.: {}, 'f:clusterID': {}, 'f:hubID': {}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: agent
    namespace: celfed-member-pulled
    uid: 1fd40f34-af41-44e1-8703-3af6802592b0
  spec:
    clusterID: 11f40f41-d570-4f02-95e1-394c2dda3cdb
    hubID: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7
    types:
    - {enabled: true, target: {kind: ConfigMap, version: v1}}
    - {enabled: true, target: {kind: LimitRange, version: v1}}
    - {enabled: true, target: {kind: Namespace, version: v1}}
    - {enabled: true, target: {kind: PersistentVolume, version: v1}}
    - {enabled: true, target: {kind: PersistentVolumeClaim, version: v1}}
    - enabled: true
      health: {completed: 'object.status.phase in [''Succeeded'', ''Failed'']', failed: object.status.phase == 'Failed'}
      podSpecPath: /spec
      target: {kind: Pod, version: v1}
    - enabled: true
      podSpecPath: /spec/template/spec
      replicasPath: /spec/replicas
      target: {kind: ReplicationController, version: v1}
    - {enabled: true, target: {kind: ResourceQuota, version: v1}}
    - {enabled: true, target: {kind: Secret, version: v1}}
    - {enabled: true, target: {kind: Service, version: v1}}
    - {enabled: true, target: {kind: ServiceAccount, version: v1}}
    - {enabled: true, target: {group: apiextensions.k8s.io, kind: CustomResourceDefinition, version: v1}}
    - {enabled: true, podSpecPath: /spec/template/spec, target: {group: apps, kind: DaemonSet, version: v1}}
    - enabled: true
      podSpecPath: /spec/template/spec
      replicasPath: /spec/replicas
      target: {group: apps, kind: Deployment, version: v1}
    - enabled: true
      podSpecPath: /spec/template/spec
      replicasPath: /spec/replicas
      target: {group: apps, kind: ReplicaSet, version: v1}
    - enabled: true
      podSpecPath: /spec/template/spec
      replicasPath: /spec/replicas
      target: {group: apps, kind: StatefulSet, version: v1}
    - {enabled: true, target: {group: autoscaling, kind: HorizontalPodAutoscaler, version: v2}}
    - enabled: true
      podSpecPath: /spec/jobTemplate/spec/template/spec
      target: {group: batch, kind: CronJob, version: v1}
    - completionsPath: /spec/completions
      enabled: true
      health:
        completed: object.status.conditions.exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True')
        failed: object.status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
        healthy: object.status.ready > 0 || object.status.succeeded > 0 || object.spec.suspend
        readyReplicas: object.status.ready
      podSpecPath: /spec/template/spec
      replicasPath: /spec/parallelism
      target: {group: batch, kind: Job, version: v1}
    - {enabled: true, target: {group: networking.k8s.io, kind: Ingress, version: v1}}
    - {enabled: true, target: {group: networking.k8s.io, kind: IngressClass, version: v1}}
    - {enabled: true, target: {group: networking.k8s.io, kind: NetworkPolicy, version: v1}}
    - {enabled: true, target: {group: policy, kind: PodDisruptionBudget, version: v1}}
    - {enabled: true, target: {group: rbac.authorization.k8s.io, kind: ClusterRole, version: v1}}
    - {enabled: true, target: {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding, version: v1}}
    - {enabled: true, target: {group: rbac.authorization.k8s.io, kind: Role, version: v1}}
    - {enabled: true, target: {group: rbac.authorization.k8s.io, kind: RoleBinding, version: v1}}
    - {enabled: true, target: {group: scheduling.k8s.io, kind: PriorityClass, version: v1}}
    - {enabled: true, target: {group: storage.k8s.io, kind: StorageClass, version: v1}}
  status:
    report:
      apis:
      - apiVersion: admissionregistration.k8s.io/v1
        kinds:
        - MutatingWebhookConfiguration
        - ValidatingAdmissionPolicy
        - ValidatingAdmissionPolicyBinding
        - ValidatingWebhookConfiguration
      - {apiVersion: apiextensions.k8s.io/v1, kinds: [CustomResourceDefinition]}
      - {apiVersion: apiregistration.k8s.io/v1, kinds: [APIService]}
      - {apiVersion: apps/v1, kinds: [ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet]}
      - {apiVersion: authentication.k8s.io/v1, kinds: [SelfSubjectReview, TokenReview]}
      - apiVersion: authorization.k8s.io/v1
        kinds: [LocalSubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview, SubjectAccessReview]
      - {apiVersion: autoscaling/v1, kinds: [HorizontalPodAutoscaler]}
      - {apiVersion: autoscaling/v2, kinds: [HorizontalPodAutoscaler]}
      - {apiVersion: batch/v1, kinds: [CronJob, Job]}
      - {apiVersion: certificates.k8s.io/v1, kinds: [CertificateSigningRequest]}
      - {apiVersion: coordination.k8s.io/v1, kinds: [Lease]}
      - {apiVersion: discovery.k8s.io/v1, kinds: [EndpointSlice]}
      - {apiVersion: events.k8s.io/v1, kinds: [Event]}
      - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kinds: [FlowSchema, PriorityLevelConfiguration]}
      - {apiVersion: networking.k8s.io/v1, kinds: [IPAddress, Ingress, IngressClass, NetworkPolicy, ServiceCIDR]}
      - {apiVersion: node.k8s.io/v1, kinds: [RuntimeClass]}
      - {apiVersion: policy/v1, kinds: [PodDisruptionBudget]}
      - {apiVersion: rbac.authorization.k8s.io/v1, kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]}
      - {apiVersion: resource.k8s.io/v1, kinds: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]}
      - {apiVersion: scheduling.k8s.io/v1, kinds: [PriorityClass]}
      - apiVersion: storage.k8s.io/v1
        kinds: [CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment, VolumeAttributesClass]
      - apiVersion: v1
        kinds:
        - Binding
        - ComponentStatus
        - ConfigMap
        - Endpoints
        - Event
        - LimitRange
        - Namespace
        - Node
        - PersistentVolume
        - PersistentVolumeClaim
        - Pod
        - PodTemplate
        - ReplicationController
        - ResourceQuota
        - Secret
        - Service
        - ServiceAccount
      conditions:
      - lastTransitionTime: "2026-12-29T23:26:16Z"
        message: the API server is ready
        reason: Healthy
        status: "True"
        type: Ready
      - {lastTransitionTime: "2026-12-29T23:26:16Z", message: "", reason: Complete, status: "True", type: Reported}
      kubernetesVersion: v1.34.3
    version: devel
celfed.io/clusteroverridepolicies/deployments:
  apiVersion: celfed.io/v1alpha1
  kind: ClusterOverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:17Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:17Z"}
    name: deployments
    uid: c4a568ef-1879-4c38-a08b-46336e9a4c72
  spec:
    resources: [{kinds: [Deployment], namespaces: [shop, pinned]}]
    rules:
    - patch:
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'registry.example.com/proxy:stable', name: proxy}
      - {op: remove, path: /spec/template/spec/nodeSelector}
    - {clusters: {names: [pushed]}, imageRegistry: east.example.com/mirror}
    - {clusters: {names: [pulled]}, imageRegistry: west.example.com/mirror}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/clusteroverridepolicies/secrets:
  apiVersion: celfed.io/v1alpha1
  kind: ClusterOverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:17Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:17Z"}
    name: secrets
    uid: 43ed53fc-0ddc-4bc0-b5f7-a40675cfa7c2
  spec: {resources: [{kinds: [Secret], namespaces: [pinned]}], rules: [{patch: [{op: remove, path: /data/debug}]}]}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/guardrails/no-legacy:
  apiVersion: celfed.io/v1alpha1
  kind: Guardrail
  metadata:
    creationTimestamp: "2026-12-29T23:26:46Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:validations': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:47Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:audit': {.: {}, 'f:error': {}, 'f:excused': {}, 'f:fail': {}, 'f:observedGeneration': {}, 'f:pass': {}}}}, manager: celfed-audit, operation: Update, subresource: status, time: "2026-12-29T23:26:48Z"}
    name: no-legacy
    uid: 23152e56-38fd-478d-a6d3-255027058272
  spec:
    action: Deny
    failurePolicy: Fail
    resources: [{kinds: [Deployment], namespaces: [shop]}]
    validations: [{expression: 'containers.all(c, !c.image.contains(''/legacy:''))', message: the legacy image is retired}]
  status:
    audit: {error: 0, excused: 0, fail: 1, observedGeneration: 1, pass: 3}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:47Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/hubs/hub:
  apiVersion: celfed.io/v1alpha1
  kind: Hub
  metadata:
    creationTimestamp: "2026-12-29T23:26:13Z"
    generation: 18
    name: hub
    uid: 27c993ca-5d6a-4c26-8ed5-05cd3d580b56
  status:
    brake: {memory: {runs: {ruzizpgb: 1798586815}, uid: 27c993ca-5d6a-4c26-8ed5-05cd3d580b56}}
    controllers: [admission, audit, membership, scheduler, propagation, multicluster, dns, service-imports]
    dedicated: true
    id: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7
    kubernetesVersion: v1.34.3
    server: https://hub.example.com
    version: devel
celfed.io/memberclusters/pulled:
  apiVersion: celfed.io/v1alpha1
  kind: MemberCluster
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:clusterID': {}, 'f:mode': {}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:apis': {}, 'f:conditions': {.: {}, 'k:{"type":"Joined"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Reported"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:kubernetesVersion': {}}}, manager: celfed-prober, operation: Update, subresource: status, time: "2026-12-29T23:26:26Z"}
    name: pulled
    uid: 6c788eb5-d0a6-4e0e-8b38-5922869da38e
  spec: {clusterID: 11f40f41-d570-4f02-95e1-394c2dda3cdb, mode: Pull}
  status:
    apis:
    - apiVersion: admissionregistration.k8s.io/v1
      kinds:
      - MutatingWebhookConfiguration
      - ValidatingAdmissionPolicy
      - ValidatingAdmissionPolicyBinding
      - ValidatingWebhookConfiguration
    - {apiVersion: apiextensions.k8s.io/v1, kinds: [CustomResourceDefinition]}
    - {apiVersion: apiregistration.k8s.io/v1, kinds: [APIService]}
    - {apiVersion: apps/v1, kinds: [ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet]}
    - {apiVersion: authentication.k8s.io/v1, kinds: [SelfSubjectReview, TokenReview]}
    - apiVersion: authorization.k8s.io/v1
      kinds: [LocalSubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview, SubjectAccessReview]
    - {apiVersion: autoscaling/v1, kinds: [HorizontalPodAutoscaler]}
    - {apiVersion: autoscaling/v2, kinds: [HorizontalPodAutoscaler]}
    - {apiVersion: batch/v1, kinds: [CronJob, Job]}
    - {apiVersion: certificates.k8s.io/v1, kinds: [CertificateSigningRequest]}
    - {apiVersion: coordination.k8s.io/v1, kinds: [Lease]}
    - {apiVersion: discovery.k8s.io/v1, kinds: [EndpointSlice]}
    - {apiVersion: events.k8s.io/v1, kinds: [Event]}
    - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kinds: [FlowSchema, PriorityLevelConfiguration]}
    - {apiVersion: networking.k8s.io/v1, kinds: [IPAddress, Ingress, IngressClass, NetworkPolicy, ServiceCIDR]}
    - {apiVersion: node.k8s.io/v1, kinds: [RuntimeClass]}
    - {apiVersion: policy/v1, kinds: [PodDisruptionBudget]}
    - {apiVersion: rbac.authorization.k8s.io/v1, kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]}
    - {apiVersion: resource.k8s.io/v1, kinds: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]}
    - {apiVersion: scheduling.k8s.io/v1, kinds: [PriorityClass]}
    - apiVersion: storage.k8s.io/v1
      kinds: [CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment, VolumeAttributesClass]
    - apiVersion: v1
      kinds:
      - Binding
      - ComponentStatus
      - ConfigMap
      - Endpoints
      - Event
      - LimitRange
      - Namespace
      - Node
      - PersistentVolume
      - PersistentVolumeClaim
      - Pod
      - PodTemplate
      - ReplicationController
      - ResourceQuota
      - Secret
      - Service
      - ServiceAccount
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:26Z"
      message: the API server is ready
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T23:26:16Z"
      message: ""
      observedGeneration: 1
      reason: Complete
      status: "True"
      type: Reported
    - lastTransitionTime: "2026-12-29T23:26:26Z"
      message: ""
      observedGeneration: 1
      reason: Joined
      status: "True"
      type: Joined
    kubernetesVersion: v1.34.3
celfed.io/memberclusters/pushed:
  apiVersion: celfed.io/v1alpha1
  kind: MemberCluster
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:clusterID': {}, 'f:mode': {}, 'f:secretRef': {.: {}, 'f:name': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:apis': {}, 'f:conditions': {.: {}, 'k:{"type":"Joined"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Reported"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:kubernetesVersion': {}}}, manager: celfed-prober, operation: Update, subresource: status, time: "2026-12-29T23:26:16Z"}
    name: pushed
    uid: 4b4a28f9-ae07-4e1d-b032-0b2d6f2ee92f
  spec: {clusterID: e726c587-4236-4a62-9236-713e3f312bfc, mode: Push, secretRef: {name: celfed-member-pushed}}
  status:
    apis:
    - apiVersion: admissionregistration.k8s.io/v1
      kinds:
      - MutatingWebhookConfiguration
      - ValidatingAdmissionPolicy
      - ValidatingAdmissionPolicyBinding
      - ValidatingWebhookConfiguration
    - {apiVersion: apiextensions.k8s.io/v1, kinds: [CustomResourceDefinition]}
    - {apiVersion: apiregistration.k8s.io/v1, kinds: [APIService]}
    - {apiVersion: apps/v1, kinds: [ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet]}
    - {apiVersion: authentication.k8s.io/v1, kinds: [SelfSubjectReview, TokenReview]}
    - apiVersion: authorization.k8s.io/v1
      kinds: [LocalSubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview, SubjectAccessReview]
    - {apiVersion: autoscaling/v1, kinds: [HorizontalPodAutoscaler]}
    - {apiVersion: autoscaling/v2, kinds: [HorizontalPodAutoscaler]}
    - {apiVersion: batch/v1, kinds: [CronJob, Job]}
    - {apiVersion: certificates.k8s.io/v1, kinds: [CertificateSigningRequest]}
    - {apiVersion: coordination.k8s.io/v1, kinds: [Lease]}
    - {apiVersion: discovery.k8s.io/v1, kinds: [EndpointSlice]}
    - {apiVersion: events.k8s.io/v1, kinds: [Event]}
    - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kinds: [FlowSchema, PriorityLevelConfiguration]}
    - {apiVersion: networking.k8s.io/v1, kinds: [IPAddress, Ingress, IngressClass, NetworkPolicy, ServiceCIDR]}
    - {apiVersion: node.k8s.io/v1, kinds: [RuntimeClass]}
    - {apiVersion: policy/v1, kinds: [PodDisruptionBudget]}
    - {apiVersion: rbac.authorization.k8s.io/v1, kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]}
    - {apiVersion: resource.k8s.io/v1, kinds: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]}
    - {apiVersion: scheduling.k8s.io/v1, kinds: [PriorityClass]}
    - apiVersion: storage.k8s.io/v1
      kinds: [CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment, VolumeAttributesClass]
    - apiVersion: v1
      kinds:
      - Binding
      - ComponentStatus
      - ConfigMap
      - Endpoints
      - Event
      - LimitRange
      - Namespace
      - Node
      - PersistentVolume
      - PersistentVolumeClaim
      - Pod
      - PodTemplate
      - ReplicationController
      - ResourceQuota
      - Secret
      - Service
      - ServiceAccount
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:15Z"
      message: the API server is ready
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T23:26:16Z"
      message: ""
      observedGeneration: 1
      reason: Complete
      status: "True"
      type: Reported
    - lastTransitionTime: "2026-12-29T23:26:16Z"
      message: ""
      observedGeneration: 1
      reason: Joined
      status: "True"
      type: Joined
    kubernetesVersion: v1.34.3
celfed.io/overridepolicies/pinned/deployments:
  apiVersion: celfed.io/v1alpha1
  kind: OverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:31Z"}
    name: deployments
    namespace: pinned
    uid: 9feb3790-f209-4f47-8978-3183884d6dd8
  spec:
    resources: [{kinds: [Deployment]}]
    rules: [{patch: [{expression: cluster.name, op: add, path: /spec/template/metadata/labels/cluster}]}]
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/overridepolicies/pinned/secrets:
  apiVersion: celfed.io/v1alpha1
  kind: OverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:31Z"}
    name: secrets
    namespace: pinned
    uid: 61cea10e-0213-4cff-a75a-b174e708c0fa
  spec:
    resources: [{kinds: [Secret], names: [licence]}]
    rules:
    - {clusters: {names: [pushed]}, patch: [{op: add, path: /data/region, value: ZWFzdA==}]}
    - {clusters: {names: [pulled]}, patch: [{op: add, path: /data/region, value: d2VzdA==}]}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/overridepolicies/shop/deployments:
  apiVersion: celfed.io/v1alpha1
  kind: OverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:28Z"}
    name: deployments
    namespace: shop
    uid: 2f53ce5a-40ab-47c3-92da-e59930676022
  spec:
    resources: [{kinds: [Deployment]}]
    rules: [{patch: [{expression: cluster.name, op: add, path: /spec/template/metadata/labels/cluster}]}]
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/overridepolicies/shop/secrets:
  apiVersion: celfed.io/v1alpha1
  kind: OverridePolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:resources': {}, 'f:rules': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:28Z"}
    name: secrets
    namespace: shop
    uid: f3c94d74-53fb-4b5b-b897-3c5db90c2b5a
  spec:
    resources: [{kinds: [Secret], names: [regional]}]
    rules:
    - {clusters: {names: [pushed]}, patch: [{op: add, path: /data/region, value: ZWFzdA==}]}
    - {clusters: {names: [pulled]}, patch: [{op: add, path: /data/region, value: d2VzdA==}]}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/overrides/pinned/by-hand:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:overrides': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: by-hand
    namespace: pinned
    uid: d7db735d-2046-466d-a333-ee3284cf7072
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/mail:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/mail:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: mail}
celfed.io/overrides/pinned/checkout-deployment-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:overrides': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: checkout-deployment-pinned
    namespace: pinned
    uid: 44f76e72-5989-4b82-a599-a459387f9c40
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/checkout:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/checkout:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: checkout}
celfed.io/overrides/pinned/checkout-horizontalpodautoscaler-69d599b8:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:45Z"}
    name: checkout-horizontalpodautoscaler-69d599b8
    namespace: pinned
    uid: c6e1dafc-6dff-4fb6-ae4f-f7814c5b61db
  spec:
    overrides:
    - clusters: [pulled]
      patch: [{op: replace, path: /spec/maxReplicas, value: 6}, {op: replace, path: /spec/minReplicas, value: 1}]
    - clusters: [pushed]
      patch: [{op: replace, path: /spec/maxReplicas, value: 12}, {op: replace, path: /spec/minReplicas, value: 1}]
    target: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: checkout}
celfed.io/overrides/pinned/ledger-deployment-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:overrides': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: ledger-deployment-pinned
    namespace: pinned
    uid: 430dff6b-6d2b-43ff-8fc3-e49d3c3110ba
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/ledger:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/ledger:stable'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: ledger}
celfed.io/overrides/pinned/licence-secret-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:46Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:secretRef': {.: {}, 'f:name': {}}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:46Z"}
    name: licence-secret-pinned
    namespace: pinned
    uid: 58f8a4a9-81da-4747-a640-b31d452706a9
  spec: {secretRef: {name: licence-secret-pinned}, target: {apiVersion: v1, kind: Secret, name: licence}}
celfed.io/overrides/shop/cart-deployment-bdeb327d:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: cart-deployment-bdeb327d
    namespace: shop
    uid: 5f980b60-bdec-4723-81f1-2786e5c92163
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/cart:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/cart:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: cart}
celfed.io/overrides/shop/cart-horizontalpodautoscaler-c7b58316:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:30Z"}
    name: cart-horizontalpodautoscaler-c7b58316
    namespace: shop
    uid: c5d82f7f-2890-44df-87a0-e5cb0353f227
  spec:
    overrides:
    - clusters: [pulled]
      patch: [{op: replace, path: /spec/maxReplicas, value: 6}, {op: replace, path: /spec/minReplicas, value: 1}]
    - clusters: [pushed]
      patch: [{op: replace, path: /spec/maxReplicas, value: 12}, {op: replace, path: /spec/minReplicas, value: 2}]
    target: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: cart}
celfed.io/overrides/shop/legacy-deployment-24bad6df:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:30Z"}
    name: legacy-deployment-24bad6df
    namespace: shop
    uid: 11b2dfea-29de-4e1e-9df2-82dc81b2e3fd
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/legacy:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/legacy:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: legacy}
celfed.io/overrides/shop/regional-secret-e4ad1a71:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:secretRef': {'f:name': {}}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: regional-secret-e4ad1a71
    namespace: shop
    uid: ff5eb60d-b2e1-4f2a-9304-da5b250d2b0f
  spec: {secretRef: {name: regional-secret-e4ad1a71}, target: {apiVersion: v1, kind: Secret, name: regional}}
celfed.io/overrides/shop/search-deployment-119d44a1:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: search-deployment-119d44a1
    namespace: shop
    uid: d78e8e1a-34fe-4216-8d5d-72380c074637
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/search:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/search:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: search}
celfed.io/overrides/shop/web-deployment-902c5083:
  apiVersion: celfed.io/v1alpha1
  kind: Override
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:overrides': {}, 'f:target': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: web-deployment-902c5083
    namespace: shop
    uid: 8fdb8757-0481-4172-af98-7a83a77170fc
  spec:
    overrides:
    - clusters: [pulled]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pulled}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'west.example.com/mirror/web:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'west.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    - clusters: [pushed]
      patch:
      - {op: add, path: /spec/template/metadata/labels/cluster, value: pushed}
      - {op: remove, path: /spec/template/spec/nodeSelector}
      - {op: replace, path: /spec/template/spec/containers/0/image, value: 'east.example.com/mirror/web:1.0'}
      - op: add
        path: /spec/template/spec/containers/-
        value: {image: 'east.example.com/mirror/proxy:stable', name: proxy}
      - {op: add, path: /spec/template/spec/tolerations/-, value: {key: platform, operator: Exists}}
    target: {apiVersion: apps/v1, kind: Deployment, name: web}
celfed.io/placementpolicies/intranet/everywhere:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: everywhere
    namespace: intranet
    uid: e1d27d19-e6c8-4d97-9510-d4ed2293456a
  spec: {}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:35Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/marker/everywhere:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:17Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:17Z"}
    name: everywhere
    namespace: marker
    uid: 7bf70f61-e9cb-4721-abdb-c7441a9f296c
  spec: {}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/paused/staged:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:stages': {'k:{"name":"canary"}': {.: {}, 'f:clusters': {'f:names': {}}, 'f:name': {}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:49Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:paused': {}}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:49Z"}
    name: staged
    namespace: paused
    uid: fa391ea8-d439-4910-a7fa-41ebea001da2
  spec: {rollout: {paused: true, stages: [{clusters: {names: [pushed]}, name: canary}]}}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 2
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/pinned/everywhere:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:31Z"}
    name: everywhere
    namespace: pinned
    uid: ca6f3cd3-c0d4-4bf5-aba5-ca10e4cb77a7
  spec: {}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/pull-first/staged:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:stages': {'k:{"name":"canary"}': {.: {}, 'f:clusters': {'f:names': {}}, 'f:name': {}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:48Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:stages': {'k:{"name":"canary"}': {'f:soak': {}}}}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:48Z"}
    name: staged
    namespace: pull-first
    uid: 612dfdcf-eab9-470d-ba86-8539c6c7f514
  spec: {rollout: {stages: [{clusters: {names: [pulled]}, name: canary, soak: 99999h}]}}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 2
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/push-first/staged:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 2
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:stages': {'k:{"name":"canary"}': {.: {}, 'f:clusters': {'f:names': {}}, 'f:name': {}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:47Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:rollout': {'f:stages': {'k:{"name":"canary"}': {'f:soak': {}}}}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:47Z"}
    name: staged
    namespace: push-first
    uid: 68078c46-300b-4b2a-a575-bf966156ade6
  spec: {rollout: {stages: [{clusters: {names: [pushed]}, name: canary, soak: 99999h}]}}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: ""
      observedGeneration: 2
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/shop/everywhere:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:28Z"}
    name: everywhere
    namespace: shop
    uid: d1ab1a20-add7-47fa-8b63-819108004df1
  spec: {}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placementpolicies/shop/report-drift:
  apiVersion: celfed.io/v1alpha1
  kind: PlacementPolicy
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:onDrift': {}, 'f:resources': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:28Z"}
    name: report-drift
    namespace: shop
    uid: 3ca3126b-d150-4541-8401-09d076cabd02
  spec: {onDrift: Report, resources: [{kinds: [Secret], names: [drifted]}]}
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/placements/celfed-system/intranet-namespace-cd49922d:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: intranet-namespace-cd49922d
    namespace: celfed-system
    uid: b230c307-6d7e-4881-b99f-8114a0d77f84
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: 4de24aa84de3de7d17b0a0a2831cda7f
    target: {apiVersion: v1, kind: Namespace, name: intranet}
  status:
    clusters:
    - {message: the member's own Namespace is used, name: pulled, since: "2026-12-29T23:26:35Z", state: Healthy}
    - {message: the member's own Namespace is used, name: pushed, since: "2026-12-29T23:26:34Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:35Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:35Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/marker-namespace-847a9812:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:26Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:27Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:26Z"}
    name: marker-namespace-847a9812
    namespace: celfed-system
    uid: 7ab53618-c03e-4687-87c1-ffca59cd91d5
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: 605bcbb7392f88c3d2095e8883bbdcfe
    target: {apiVersion: v1, kind: Namespace, name: marker}
  status:
    clusters:
    - {name: pulled, revision: 605bcbb7392f88c3, since: "2026-12-29T23:26:26Z", state: Healthy}
    - {name: pushed, revision: 605bcbb7392f88c3, since: "2026-12-29T23:26:17Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/paused-namespace-b0fe6d79:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: paused-namespace-b0fe6d79
    namespace: celfed-system
    uid: b045d42b-fdcd-4488-aa86-a4cab0b83d3e
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: f04655c5990ebed46fd6b5b3c295675b
    target: {apiVersion: v1, kind: Namespace, name: paused}
  status:
    clusters:
    - {name: pulled, revision: f04655c5990ebed4, since: "2026-12-29T23:26:34Z", state: Healthy}
    - {name: pushed, revision: f04655c5990ebed4, since: "2026-12-29T23:26:34Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/pinned-namespace-aceb7d87:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:31Z"}
    name: pinned-namespace-aceb7d87
    namespace: celfed-system
    uid: 67197598-abf0-461c-90ce-de3c76408473
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: 1388a0bec5b56683ac6ca680d2e83200
    target: {apiVersion: v1, kind: Namespace, name: pinned}
  status:
    clusters:
    - {name: pulled, revision: 1388a0bec5b56683, since: "2026-12-29T23:26:32Z", state: Healthy}
    - {name: pushed, revision: 1388a0bec5b56683, since: "2026-12-29T23:26:31Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/pull-first-namespace-01373991:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:33Z"}
    name: pull-first-namespace-01373991
    namespace: celfed-system
    uid: 85414d88-3a1d-4e92-854b-da609123ef10
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: d927928a718f4c4680135ef92e7a4f01
    target: {apiVersion: v1, kind: Namespace, name: pull-first}
  status:
    clusters:
    - {name: pulled, revision: d927928a718f4c46, since: "2026-12-29T23:26:34Z", state: Healthy}
    - {name: pushed, revision: d927928a718f4c46, since: "2026-12-29T23:26:34Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/push-first-namespace-eb705095:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:32Z"}
    name: push-first-namespace-eb705095
    namespace: celfed-system
    uid: a9471535-7539-4d46-b5df-ade9f671c39a
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    sourceHash: d265740abbca74077cd2da2dde0baf3f
    target: {apiVersion: v1, kind: Namespace, name: push-first}
  status:
    clusters:
    - {name: pulled, revision: d265740abbca7407, since: "2026-12-29T23:26:33Z", state: Healthy}
    - {name: pushed, revision: d265740abbca7407, since: "2026-12-29T23:26:33Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/celfed-system/shop-namespace-f07551bd:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:forDependants': {}, 'f:name': {}}}, 'f:onRemoval': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: shop-namespace-f07551bd
    namespace: celfed-system
    uid: 523a1d1b-aaed-40ec-ba26-d7f8988956e3
  spec:
    clusters: [{forDependants: true, name: pulled}, {forDependants: true, name: pushed}]
    onRemoval: Keep
    sourceHash: ed31f497bdd793ea88cf761233c5e443
    target: {apiVersion: v1, kind: Namespace, name: shop}
  status:
    clusters:
    - {name: pulled, revision: ed31f497bdd793ea, since: "2026-12-29T23:26:28Z", state: Healthy}
    - {name: pushed, revision: ed31f497bdd793ea, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/intranet/settings-configmap-5f2849a6:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: settings-configmap-5f2849a6
    namespace: intranet
    uid: 23900bdc-73a4-41bb-aa2a-be01b5e15a68
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 7d26192329593462d134b48cde077aa6
    target: {apiVersion: v1, kind: ConfigMap, name: settings}
  status:
    clusters:
    - {name: pulled, revision: 7d26192329593462, since: "2026-12-29T23:26:36Z", state: Healthy}
    - {name: pushed, revision: 7d26192329593462, since: "2026-12-29T23:26:35Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/intranet/wiki-deployment-a39be037:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: wiki-deployment-a39be037
    namespace: intranet
    uid: 3ece533a-ba9a-43dc-8311-d72e303f70f1
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 1}
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 162e4cf31f0668948a33738e7ec54b10
    target: {apiVersion: apps/v1, kind: Deployment, name: wiki}
  status:
    clusters:
    - name: pulled
      readyReplicas: 1
      replicas: 1
      revision: 598c56352ce3ab2e
      since: "2026-12-29T23:26:37Z"
      state: Healthy
    - name: pushed
      readyReplicas: 1
      replicas: 1
      revision: 598c56352ce3ab2e
      since: "2026-12-29T23:26:35Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:37Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:37Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/marker/marker-configmap-27ca0fb1:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    generation: 13
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:55Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:55Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:55Z"}
    name: marker-configmap-27ca0fb1
    namespace: marker
    uid: 61eb6279-7802-453d-a8b7-01d5d5df1d5b
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 8677394ca183c046591dcee6ddee39d6
    target: {apiVersion: v1, kind: ConfigMap, name: marker}
  status:
    clusters:
    - {name: pulled, revision: 8677394ca183c046, since: "2026-12-29T23:26:55Z", state: Healthy}
    - {name: pushed, revision: 8677394ca183c046, since: "2026-12-29T23:26:55Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: ""
      observedGeneration: 13
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 13
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:17Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 13
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/paused/rotated-secret-fbaa5550:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:paused': {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: rotated-secret-fbaa5550
    namespace: paused
    uid: 1218acf3-68f8-4200-a437-f207b8f22c77
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {paused: true, stages: [{clusters: [pushed], name: canary}]}
    sourceHash: 88040cc46174166becbdb680210f0ea6
    target: {apiVersion: v1, kind: Secret, name: rotated}
  status:
    clusters:
    - awaits: {revision: 88040cc46174166b, stage: canary}
      message: waits for stage canary to become healthy
      name: pulled
      revision: 1d9924543f0695af
      since: "2026-12-29T23:26:52Z"
      state: Pending
    - message: the rollout is paused
      name: pushed
      revision: 1d9924543f0695af
      since: "2026-12-29T23:26:52Z"
      state: Pending
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:52Z"
      message: '0 of 2 clusters have the current copy; pulled is Pending: waits for stage canary to become healthy'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:52Z"
      message: '0 of 2 clusters are healthy; pulled is Pending: waits for stage canary to become healthy'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/paused/steady-secret-e446b06f:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:49Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:49Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:paused': {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:49Z"}
    name: steady-secret-e446b06f
    namespace: paused
    uid: 103538a8-9506-4989-bb6c-c84ae0f52dd9
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {paused: true, stages: [{clusters: [pushed], name: canary}]}
    sourceHash: 93364cc76feddb9b0060dd070d33d5e1
    target: {apiVersion: v1, kind: Secret, name: steady}
  status:
    clusters:
    - {name: pulled, revision: 93364cc76feddb9b, since: "2026-12-29T23:26:36Z", state: Healthy}
    - {name: pushed, revision: 93364cc76feddb9b, since: "2026-12-29T23:26:34Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/paused/web-deployment-902c5083:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:54Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:paused': {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: web-deployment-902c5083
    namespace: paused
    uid: 924439b7-3c40-45df-bd5a-c1eec24d99ac
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 2}
    dependencies: [{apiVersion: v1, kind: Secret, name: rotated}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {paused: true, stages: [{clusters: [pushed], name: canary}]}
    sourceHash: 9ed2c34259e7379a191f8a491517d05f
    target: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    clusters:
    - awaits: {revision: c787cd861e74b959, stage: canary}
      message: waits for Secret rotated
      name: pulled
      readyReplicas: 2
      replicas: 2
      revision: cf33249961b8ea07
      since: "2026-12-29T23:26:52Z"
      state: Pending
    - message: waits for Secret rotated
      name: pushed
      readyReplicas: 2
      replicas: 2
      revision: cf33249961b8ea07
      since: "2026-12-29T23:26:52Z"
      state: Pending
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:54Z"
      message: '0 of 2 clusters have the current copy; pulled is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:54Z"
      message: '0 of 2 clusters are healthy; pulled is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/pinned/by-hand:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: by-hand
    namespace: pinned
    uid: 07c3f7a7-1cc8-4449-aef7-9315bb4a5dfc
  spec: {clusters: [{name: pulled}, {name: pushed}], target: {apiVersion: apps/v1, kind: Deployment, name: mail}}
  status:
    clusters:
    - name: pulled
      readyReplicas: 2
      replicas: 2
      revision: b154e3baa629a631
      since: "2026-12-29T23:26:35Z"
      state: Healthy
    - name: pushed
      readyReplicas: 2
      replicas: 2
      revision: 71cad40d241b98a1
      since: "2026-12-29T23:26:34Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: ""
      observedGeneration: 1
      reason: HandWritten
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:46Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:46Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/pinned/checkout-deployment-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:autoscaled': {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:name': {}, 'f:replicas': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:name': {}, 'f:replicas': {}}}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: checkout-deployment-pinned
    namespace: pinned
    uid: c774e0e6-5ca7-49dd-993b-32233d1d8fad
  spec:
    autoscaled: true
    clusters: [{maxReplicas: 6, name: pulled, replicas: 1}, {maxReplicas: 12, name: pushed, replicas: 2}]
    target: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  status:
    clusters:
    - name: pulled
      readyReplicas: 3
      replicas: 3
      revision: 43e0480af68e0949
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    - name: pushed
      readyReplicas: 5
      replicas: 5
      revision: 42e8fb346ef81ef2
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: ""
      observedGeneration: 1
      reason: HandWritten
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:1 pushed:2
    unplaced: 0
celfed.io/placements/pinned/checkout-horizontalpodautoscaler-69d599b8:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}}, 'f:follows': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: checkout-horizontalpodautoscaler-69d599b8
    namespace: pinned
    uid: 325e5513-a59f-49e4-bd86-88a20f17611d
  spec:
    clusters: [{maxReplicas: 6, minReplicas: 1, name: pulled}, {maxReplicas: 12, minReplicas: 1, name: pushed}]
    follows: {apiVersion: apps/v1, kind: Deployment, name: checkout}
    intentHash: 04f677d244f9d4667fc96885381666cd
    overrideHash: 9ac6074c83d3cecd78d6c8f5a752344b
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: b0de76d03701a87053f19939e0e762ad
    target: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: checkout}
  status:
    clusters:
    - {name: pulled, revision: a2a9d0b98cc1ce1e, since: "2026-12-29T23:26:33Z", state: Healthy}
    - {name: pushed, revision: f6022b9ce8b4fcc5, since: "2026-12-29T23:26:45Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 3
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 3
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:1-6 pushed:1-12
    unplaced: 0
celfed.io/placements/pinned/ledger-deployment-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:45Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}, 'f:replicas': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}, 'f:replicas': {}}}, 'f:dependencies': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: ledger-deployment-pinned
    namespace: pinned
    uid: 016f4866-cd52-4098-8bb8-14cc2b0a938b
  spec:
    clusters: [{name: pulled, replicas: 2}, {name: pushed, replicas: 4}]
    dependencies: [{apiVersion: v1, kind: Secret, name: licence}]
    target: {apiVersion: apps/v1, kind: Deployment, name: ledger}
  status:
    clusters:
    - name: pulled
      readyReplicas: 2
      replicas: 2
      revision: 2977339841c6131c
      since: "2026-12-29T23:26:35Z"
      state: Healthy
    - name: pushed
      readyReplicas: 4
      replicas: 4
      revision: cb5a49d651bf5d47
      since: "2026-12-29T23:26:34Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: ""
      observedGeneration: 1
      reason: HandWritten
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:45Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:2 pushed:4
    unplaced: 0
celfed.io/placements/pinned/licence-secret-pinned:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:46Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:46Z"}
    name: licence-secret-pinned
    namespace: pinned
    uid: 39b0fbfe-4b49-42b2-9d2e-420d42741d45
  spec: {clusters: [{name: pulled}, {name: pushed}], target: {apiVersion: v1, kind: Secret, name: licence}}
  status:
    clusters:
    - {name: pulled, revision: 3f8f0d16f130e13e, since: "2026-12-29T23:26:35Z", state: Healthy}
    - {name: pushed, revision: 5d635a3ac54d8d72, since: "2026-12-29T23:26:34Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:46Z"
      message: ""
      observedGeneration: 1
      reason: HandWritten
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:46Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:46Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/pull-first/rotated-secret-fbaa5550:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:51Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:53Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:51Z"}
    name: rotated-secret-fbaa5550
    namespace: pull-first
    uid: 40868e4c-282e-45b1-bc86-5d31f45d2791
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {stages: [{clusters: [pulled], name: canary, soak: 99999h0m0s}]}
    sourceHash: 6853ea271144a25b83a861150480cbb2
    target: {apiVersion: v1, kind: Secret, name: rotated}
  status:
    clusters:
    - {name: pulled, revision: 6853ea271144a25b, since: "2026-12-29T23:26:53Z", state: Healthy}
    - awaits: {revision: 6853ea271144a25b, stage: canary}
      message: waits for stage canary to soak for 99999h0m0s
      name: pushed
      revision: 4d5ccae206beb192
      since: "2026-12-29T23:26:51Z"
      state: Pending
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:51Z"
      message: '1 of 2 clusters have the current copy; pushed is Pending: waits for stage canary to soak for 99999h0m0s'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:51Z"
      message: '1 of 2 clusters are healthy; pushed is Pending: waits for stage canary to soak for 99999h0m0s'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/pull-first/web-deployment-902c5083:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:51Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:53Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:51Z"}
    name: web-deployment-902c5083
    namespace: pull-first
    uid: 64ebc558-0d74-4457-b22a-0c3263142cf4
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 2}
    dependencies: [{apiVersion: v1, kind: Secret, name: rotated}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {stages: [{clusters: [pulled], name: canary, soak: 99999h0m0s}]}
    sourceHash: bd15335c9ccceb680a5460ea405da627
    target: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    clusters:
    - name: pulled
      readyReplicas: 2
      replicas: 2
      revision: 2433e1c816881f2f
      since: "2026-12-29T23:26:53Z"
      state: Healthy
    - awaits: {revision: 2433e1c816881f2f, stage: canary}
      message: waits for Secret rotated
      name: pushed
      readyReplicas: 2
      replicas: 2
      revision: 688c4b5ba1b06ea5
      since: "2026-12-29T23:26:51Z"
      state: Pending
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:53Z"
      message: '1 of 2 clusters have the current copy; pushed is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:53Z"
      message: '1 of 2 clusters are healthy; pushed is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/push-first/rotated-secret-fbaa5550:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:53Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: rotated-secret-fbaa5550
    namespace: push-first
    uid: efe24811-f063-4346-bb82-7bc2201c7410
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {stages: [{clusters: [pushed], name: canary, soak: 99999h0m0s}]}
    sourceHash: 011dd7f5b04a5dbb29de03a8a5ec8a9e
    target: {apiVersion: v1, kind: Secret, name: rotated}
  status:
    clusters:
    - awaits: {revision: 011dd7f5b04a5dbb, stage: canary}
      message: waits for stage canary to soak for 99999h0m0s
      name: pulled
      revision: 44f79b021403764a
      since: "2026-12-29T23:26:50Z"
      state: Pending
    - {name: pushed, revision: 011dd7f5b04a5dbb, since: "2026-12-29T23:26:52Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:50Z"
      message: '1 of 2 clusters have the current copy; pulled is Pending: waits for stage canary to soak for 99999h0m0s'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:50Z"
      message: '1 of 2 clusters are healthy; pulled is Pending: waits for stage canary to soak for 99999h0m0s'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/push-first/steady-secret-e446b06f:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:48Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:48Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:47Z"}
    name: steady-secret-e446b06f
    namespace: push-first
    uid: 2b660af1-a8fc-468e-83e9-b9cf39eab101
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {stages: [{clusters: [pushed], name: canary, soak: 99999h0m0s}]}
    sourceHash: 652458056bcbf2bb83af80687823154b
    target: {apiVersion: v1, kind: Secret, name: steady}
  status:
    clusters:
    - {name: pulled, revision: 652458056bcbf2bb, since: "2026-12-29T23:26:34Z", state: Healthy}
    - {name: pushed, revision: 652458056bcbf2bb, since: "2026-12-29T23:26:33Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:32Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:34Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/push-first/web-deployment-902c5083:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:54Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:policies': {}, 'f:rollout': {.: {}, 'f:stages': {}}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: web-deployment-902c5083
    namespace: push-first
    uid: bd130cc9-6aa1-4ffa-b919-bba997bcf1c8
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 2}
    dependencies: [{apiVersion: v1, kind: Secret, name: rotated}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: staged}]
    rollout: {stages: [{clusters: [pushed], name: canary, soak: 99999h0m0s}]}
    sourceHash: 1c2e100ea8bfa9be222c0e6b4aed5dd3
    target: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    clusters:
    - awaits: {revision: f3e29c1727578d0f, stage: canary}
      message: waits for Secret rotated
      name: pulled
      readyReplicas: 2
      replicas: 2
      revision: bbe3d4b0ac2e14e2
      since: "2026-12-29T23:26:50Z"
      state: Pending
    - name: pushed
      readyReplicas: 2
      replicas: 2
      revision: f3e29c1727578d0f
      since: "2026-12-29T23:26:52Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:33Z"
      message: ""
      observedGeneration: 3
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:52Z"
      message: '1 of 2 clusters have the current copy; pulled is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:52Z"
      message: '1 of 2 clusters are healthy; pulled is Pending: waits for Secret rotated'
      observedGeneration: 3
      reason: Pending
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/alice-rolebinding-9e31a2bf:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: alice-rolebinding-9e31a2bf
    namespace: shop
    uid: cb61a3e2-966d-4e22-ae44-390c71dae231
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 80b506350041970e660fc9e2d0ff2887
    target: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, name: alice}
  status:
    clusters:
    - {name: pulled, revision: 80b506350041970e, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: 80b506350041970e, since: "2026-12-29T23:26:29Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/app-rolebinding-4136f24b:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: app-rolebinding-4136f24b
    namespace: shop
    uid: 79e2887f-a998-44d4-8f68-3127e73cc2b8
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: c19d123e730901976971a24bfaf8aaa3
    target: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, name: app}
  status:
    clusters:
    - {name: pulled, revision: c19d123e73090197, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: c19d123e73090197, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/app-serviceaccount-a25d1248:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: app-serviceaccount-a25d1248
    namespace: shop
    uid: c58bc63f-130c-4f28-be60-6eab200c3094
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 955c8f854b4210ce690837ea8d6cf44c
    target: {apiVersion: v1, kind: ServiceAccount, name: app}
  status:
    clusters:
    - {name: pulled, revision: 955c8f854b4210ce, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: 955c8f854b4210ce, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/cart-deployment-bdeb327d:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:43Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:autoscaled': {}, 'f:autoscaler': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}, 'f:replicas': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}, 'f:replicas': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: cart-deployment-bdeb327d
    namespace: shop
    uid: 350e745b-eb2d-4785-b5aa-735e1b575b65
  spec:
    autoscaled: true
    autoscaler: {maxReplicas: 18, minReplicas: 3, name: cart}
    clusters:
    - {maxReplicas: 6, minReplicas: 1, name: pulled, replicas: 1}
    - {maxReplicas: 12, minReplicas: 2, name: pushed, replicas: 2}
    demand: {replicas: 3}
    dependencies: [{apiVersion: v1, kind: Secret, name: regional}]
    intentHash: 04f677d244f9d4667fc96885381666cd.c6fc58b2c2817cbb8d755c14ebc9df38
    overrideHash: 9443f47d9d4e57a24ee79dc3e4c883bc
    policies:
    - {kind: PlacementPolicy, name: everywhere}
    - {kind: ReplicaSchedulingPreference, name: divided}
    - {kind: OverridePolicy, name: deployments}
    - {kind: ClusterOverridePolicy, name: deployments}
    sourceHash: 2a4e7eb131adf3e84eb9061fd0ed4cc4
    target: {apiVersion: apps/v1, kind: Deployment, name: cart}
  status:
    clusters:
    - name: pulled
      readyReplicas: 3
      replicas: 3
      revision: 09c1e8f29519c250
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    - name: pushed
      readyReplicas: 5
      replicas: 5
      revision: 9879e128290dec38
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:43Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:1-6 pushed:2-12
    unplaced: 0
celfed.io/placements/shop/cart-horizontalpodautoscaler-c7b58316:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}}, 'f:follows': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: cart-horizontalpodautoscaler-c7b58316
    namespace: shop
    uid: 708830a3-908d-4438-a9a6-24564448bc9a
  spec:
    clusters: [{maxReplicas: 6, minReplicas: 1, name: pulled}, {maxReplicas: 12, minReplicas: 2, name: pushed}]
    follows: {apiVersion: apps/v1, kind: Deployment, name: cart}
    intentHash: 04f677d244f9d4667fc96885381666cd
    overrideHash: 6aa98e81d9e26e813a6fd7025bd5be1d
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 54fa0e9ce109a1f07b0511ec5b80a343
    target: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: cart}
  status:
    clusters:
    - {name: pulled, revision: 43f25fbdbb55f7f5, since: "2026-12-29T23:26:30Z", state: Healthy}
    - {name: pushed, revision: 14dee558a7ee99b7, since: "2026-12-29T23:26:30Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:1-6 pushed:2-12
    unplaced: 0
celfed.io/placements/shop/data-persistentvolumeclaim-8ee3c74e:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:42Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:onRemoval': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: data-persistentvolumeclaim-8ee3c74e
    namespace: shop
    uid: 1d072381-3f48-4ae4-a86d-5590a9aa50c3
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    onRemoval: Keep
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 76a6f08a6d4648ff60c3327c78bb2318
    target: {apiVersion: v1, kind: PersistentVolumeClaim, name: data}
  status:
    clusters:
    - {name: pulled, revision: 76a6f08a6d4648ff, since: "2026-12-29T23:26:41Z", state: Healthy}
    - {name: pushed, revision: 76a6f08a6d4648ff, since: "2026-12-29T23:26:41Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:42Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/drifted-secret-2786a258:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:42Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:onDrift': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: drifted-secret-2786a258
    namespace: shop
    uid: 6ab3a970-b7a2-4019-9ac3-e87687b21737
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    onDrift: Report
    policies: [{kind: PlacementPolicy, name: report-drift}]
    sourceHash: 9b335bf74c6f40137650fa155e1e6fda
    target: {apiVersion: v1, kind: Secret, name: drifted}
  status:
    clusters:
    - message: differs in data.value
      name: pulled
      revision: 9b335bf74c6f4013
      since: "2026-12-29T23:26:42Z"
      state: Drifted
    - message: differs in data.value
      name: pushed
      revision: 9b335bf74c6f4013
      since: "2026-12-29T23:26:42Z"
      state: Drifted
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:42Z"
      message: '0 of 2 clusters have the current copy; pulled is Drifted: differs in data.value'
      observedGeneration: 1
      reason: Drifted
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:42Z"
      message: '0 of 2 clusters are healthy; pulled is Drifted: differs in data.value'
      observedGeneration: 1
      reason: Drifted
      status: "False"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/immutable-secret-0d06a57e:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: immutable-secret-0d06a57e
    namespace: shop
    uid: 77c28c69-2fab-45b7-8037-08e00dd703cd
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: aa9d6decb2b4ce6223f7626fc71b5336
    target: {apiVersion: v1, kind: Secret, name: immutable}
  status:
    clusters:
    - {name: pulled, revision: aa9d6decb2b4ce62, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: aa9d6decb2b4ce62, since: "2026-12-29T23:26:29Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/legacy-deployment-24bad6df:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:hold': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:hold': {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: legacy-deployment-24bad6df
    namespace: shop
    uid: 11864161-a3f1-4fec-9911-7f500524a0d6
  spec:
    clusters:
    - {hold: 'Guardrail no-legacy: the legacy image is retired', name: pulled}
    - {hold: 'Guardrail no-legacy: the legacy image is retired', name: pushed}
    demand: {replicas: 1}
    dependencies: [{apiVersion: v1, kind: Secret, name: legacy, retiring: true}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    overrideHash: 640c8f0ea154863557db08b8fef35b9a
    policies:
    - {kind: PlacementPolicy, name: everywhere}
    - {kind: OverridePolicy, name: deployments}
    - {kind: ClusterOverridePolicy, name: deployments}
    sourceHash: d3ffbc21a030832fcb01b10332d17e9f
    target: {apiVersion: apps/v1, kind: Deployment, name: legacy}
  status:
    clusters:
    - message: 'Guardrail no-legacy: the legacy image is retired'
      name: pulled
      readyReplicas: 1
      replicas: 1
      revision: 80d4095e2504fc52
      since: "2026-12-29T23:26:47Z"
      state: Held
    - message: 'Guardrail no-legacy: the legacy image is retired'
      name: pushed
      readyReplicas: 1
      replicas: 1
      revision: 237c6bfd6ebc3d73
      since: "2026-12-29T23:26:47Z"
      state: Held
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:47Z"
      message: 'pulled is held: Guardrail no-legacy: the legacy image is retired (and 1 more)'
      observedGeneration: 3
      reason: Held
      status: "False"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:47Z"
      message: '0 of 2 clusters have the current copy; pulled is Held: Guardrail no-legacy: the legacy image is retired'
      observedGeneration: 3
      reason: Held
      status: "False"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:47Z"
      message: '0 of 2 clusters are healthy; pulled is Held: Guardrail no-legacy: the legacy image is retired'
      observedGeneration: 3
      reason: Held
      status: "False"
      type: Healthy
    summary: pulled(held) pushed(held)
    unplaced: 0
celfed.io/placements/shop/legacy-secret-c717aef8:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: legacy-secret-c717aef8
    namespace: shop
    uid: eb744c7d-4efb-4350-b826-1639a39b5ecd
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 9d2f5910918e9df4035afafed60fe8db
    target: {apiVersion: v1, kind: Secret, name: legacy}
  status:
    clusters:
    - {name: pulled, revision: 9d2f5910918e9df4, since: "2026-12-29T23:26:35Z", state: Healthy}
    - {name: pushed, revision: 9d2f5910918e9df4, since: "2026-12-29T23:26:35Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/limits-limitrange-5422e934:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: limits-limitrange-5422e934
    namespace: shop
    uid: c71b2c38-b99b-4c53-989b-0e553017271e
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 699048d8850c96c9bdb3e5d81b46ef92
    target: {apiVersion: v1, kind: LimitRange, name: limits}
  status:
    clusters:
    - {name: pulled, revision: 699048d8850c96c9, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: 699048d8850c96c9, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/migrate-job-29b1a56b:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}, 'f:warnings': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: migrate-job-29b1a56b
    namespace: shop
    uid: 424886cf-6ca8-4dac-8d97-55b9725e40bd
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 1}
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 1d9628938f27429c5de492ce0dd6559a
    target: {apiVersion: batch/v1, kind: Job, name: migrate}
  status:
    clusters:
    - name: pulled
      readyReplicas: 0
      replicas: 1
      revision: 33c033fc9c664447
      run: 3daabdd2b2bf43d0
      since: "2026-12-29T23:26:36Z"
      state: Completed
    - name: pushed
      readyReplicas: 0
      replicas: 1
      revision: 33c033fc9c664447
      run: 3daabdd2b2bf43d0
      since: "2026-12-29T23:26:35Z"
      state: Completed
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
    warnings: ['runs in full on each of 2 clusters; divide it with a ReplicaSchedulingPreference, or set `limit: 1`']
celfed.io/placements/shop/plain-secret-b1dc4f9d:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: plain-secret-b1dc4f9d
    namespace: shop
    uid: 5ea8db25-9e7d-4980-8167-7f1d0d6af4d2
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 72c7f443fbdcfd6c8a297b0a7cf88f72
    target: {apiVersion: v1, kind: Secret, name: plain}
  status:
    clusters:
    - {name: pulled, revision: 72c7f443fbdcfd6c, since: "2026-12-29T23:26:36Z", state: Healthy}
    - {name: pushed, revision: 72c7f443fbdcfd6c, since: "2026-12-29T23:26:35Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/quota-resourcequota-39f36b8e:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: quota-resourcequota-39f36b8e
    namespace: shop
    uid: 333cc4b3-079f-4663-a7c7-fb4cc9783eb4
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: b0f119d5c614a98183737f56a474bd77
    target: {apiVersion: v1, kind: ResourceQuota, name: quota}
  status:
    clusters:
    - {name: pulled, revision: b0f119d5c614a981, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: b0f119d5c614a981, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/reader-role-e369b48e:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:28Z"}
    name: reader-role-e369b48e
    namespace: shop
    uid: 43867b64-b064-40e0-80f6-15852de36f22
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: ead103058514bff386d17c989324e8f2
    target: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, name: reader}
  status:
    clusters:
    - {name: pulled, revision: ead103058514bff3, since: "2026-12-29T23:26:29Z", state: Healthy}
    - {name: pushed, revision: ead103058514bff3, since: "2026-12-29T23:26:28Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/regional-secret-e4ad1a71:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:43Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: regional-secret-e4ad1a71
    namespace: shop
    uid: 8fabfd1e-51f2-46e7-9e1a-3e4a3f1fd72f
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    overrideHash: 7fef15f24b1c0b4c159efa711a5aa3b6
    policies: [{kind: PlacementPolicy, name: everywhere}, {kind: OverridePolicy, name: secrets}]
    sourceHash: 77f337dfb2754125ef589c6518ab5cf9
    target: {apiVersion: v1, kind: Secret, name: regional}
  status:
    clusters:
    - {name: pulled, revision: c06ab42aacab8170, since: "2026-12-29T23:26:43Z", state: Healthy}
    - {name: pushed, revision: 70ab5cce11fafd4a, since: "2026-12-29T23:26:43Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:43Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
celfed.io/placements/shop/report-job-3d29a4ab:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}, 'f:warnings': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:43Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:31Z"}
    name: report-job-3d29a4ab
    namespace: shop
    uid: 7c70302d-6ff9-461a-8a22-017f2cbb047a
  spec:
    clusters: [{name: pulled}, {name: pushed}]
    demand: {replicas: 1}
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: be4316e602af66ee7c9998afc546e266
    target: {apiVersion: batch/v1, kind: Job, name: report}
  status:
    clusters:
    - name: pulled
      replicas: 1
      revision: e064cb1acd01a366
      run: 2ba29805626a0b9f
      since: "2026-12-29T23:26:36Z"
      state: Completed
    - name: pushed
      replicas: 1
      revision: e064cb1acd01a366
      run: 2ba29805626a0b9f
      since: "2026-12-29T23:26:35Z"
      state: Completed
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:36Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled pushed
    unplaced: 0
    warnings: ['runs in full on each of 2 clusters; divide it with a ReplicaSchedulingPreference, or set `limit: 1`']
celfed.io/placements/shop/search-deployment-119d44a1:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}, 'f:warnings': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:43Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:autoscaled': {}, 'f:autoscaler': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: search-deployment-119d44a1
    namespace: shop
    uid: 2f454ad7-684e-4b73-a404-1d68ed6e2249
  spec:
    autoscaled: true
    autoscaler: {maxReplicas: 8, minReplicas: 2, name: search}
    clusters: [{maxReplicas: 8, minReplicas: 2, name: pulled}, {maxReplicas: 8, minReplicas: 2, name: pushed}]
    demand: {replicas: 2}
    dependencies: [{apiVersion: v1, kind: PersistentVolumeClaim, name: data}]
    intentHash: 04f677d244f9d4667fc96885381666cd
    overrideHash: ef0dfcffb5bcd072af395fd42b93fc31
    policies:
    - {kind: PlacementPolicy, name: everywhere}
    - {kind: OverridePolicy, name: deployments}
    - {kind: ClusterOverridePolicy, name: deployments}
    sourceHash: a3d5bd322f46b11eec5e654a73c326e1
    target: {apiVersion: apps/v1, kind: Deployment, name: search}
  status:
    clusters:
    - name: pulled
      readyReplicas: 3
      replicas: 3
      revision: 567e69f79a7286b7
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    - name: pushed
      readyReplicas: 5
      replicas: 5
      revision: 9273c493d73a8067
      since: "2026-12-29T23:26:43Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:43Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:2-8 pushed:2-8
    unplaced: 0
    warnings: [may scale to 8 on each of 2 clusters; a ReplicaSchedulingPreference makes that the maximum of the fleet]
celfed.io/placements/shop/search-horizontalpodautoscaler-4a6c2617:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:name': {}}}, 'f:follows': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}, 'f:intentHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: search-horizontalpodautoscaler-4a6c2617
    namespace: shop
    uid: 30e25a8f-a42b-47a5-95b1-de3ed5b098a9
  spec:
    clusters: [{maxReplicas: 8, minReplicas: 2, name: pulled}, {maxReplicas: 8, minReplicas: 2, name: pushed}]
    follows: {apiVersion: apps/v1, kind: Deployment, name: search}
    intentHash: 04f677d244f9d4667fc96885381666cd
    policies: [{kind: PlacementPolicy, name: everywhere}]
    sourceHash: 3f5ca79b63e98610d9b7c4d7d19599e6
    target: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: search}
  status:
    clusters:
    - {name: pulled, revision: 3f5ca79b63e98610, since: "2026-12-29T23:26:30Z", state: Healthy}
    - {name: pushed, revision: 3f5ca79b63e98610, since: "2026-12-29T23:26:30Z", state: Healthy}
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: ""
      observedGeneration: 2
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 2
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 2
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:2-8 pushed:2-8
    unplaced: 0
celfed.io/placements/shop/web-deployment-902c5083:
  apiVersion: celfed.io/v1alpha1
  kind: Placement
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Scheduled"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:summary': {}, 'f:unplaced': {}}}, manager: celfed-scheduler, operation: Apply, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:clusters': {}, 'f:conditions': {'k:{"type":"Delivered"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Healthy"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-propagation, operation: Apply, subresource: status, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {.: {}, 'f:clusters': {.: {}, 'k:{"name":"pulled"}': {.: {}, 'f:name': {}, 'f:replicas': {}}, 'k:{"name":"pushed"}': {.: {}, 'f:name': {}, 'f:replicas': {}}}, 'f:demand': {.: {}, 'f:replicas': {}}, 'f:dependencies': {}, 'f:intentHash': {}, 'f:overrideHash': {}, 'f:policies': {}, 'f:sourceHash': {}, 'f:target': {.: {}, 'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed-scheduler, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: web-deployment-902c5083
    namespace: shop
    uid: fe5d2b9d-a2af-4d44-8dd1-de5f89c66161
  spec:
    clusters: [{name: pulled, replicas: 2}, {name: pushed, replicas: 4}]
    demand: {replicas: 6}
    dependencies: [{apiVersion: v1, kind: Secret, name: plain}, {apiVersion: v1, kind: ServiceAccount, name: app}]
    intentHash: 04f677d244f9d4667fc96885381666cd.c6fc58b2c2817cbb8d755c14ebc9df38
    overrideHash: 6144a0e2830e721472c65fac9aeaeecd
    policies:
    - {kind: PlacementPolicy, name: everywhere}
    - {kind: ReplicaSchedulingPreference, name: divided}
    - {kind: OverridePolicy, name: deployments}
    - {kind: ClusterOverridePolicy, name: deployments}
    sourceHash: a788e05e956df1708df8bb92e92d86a8
    target: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    clusters:
    - name: pulled
      readyReplicas: 2
      replicas: 2
      revision: b496ed4766b0a2b1
      since: "2026-12-29T23:26:36Z"
      state: Healthy
    - name: pushed
      readyReplicas: 4
      replicas: 4
      revision: c09e8d0556396e2e
      since: "2026-12-29T23:26:35Z"
      state: Healthy
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:29Z"
      message: ""
      observedGeneration: 1
      reason: Placed
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T23:26:30Z"
      message: 2 of 2 clusters have the current copy
      observedGeneration: 1
      reason: Delivered
      status: "True"
      type: Delivered
    - lastTransitionTime: "2026-12-29T23:26:37Z"
      message: 2 of 2 clusters are healthy
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Healthy
    summary: pulled:2 pushed:4
    unplaced: 0
celfed.io/replicaschedulingpreferences/pinned/divided:
  apiVersion: celfed.io/v1alpha1
  kind: ReplicaSchedulingPreference
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:perCluster': {'f:pulled': {.: {}, 'f:weight': {}}, 'f:pushed': {.: {}, 'f:weight': {}}}, 'f:resources': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:31Z"}
    name: divided
    namespace: pinned
    uid: 65e253b7-1249-420a-8425-37a5346f34a7
  spec:
    perCluster: {pulled: {weight: 1}, pushed: {weight: 2}}
    resources: [{kinds: [Deployment], names: [ledger, checkout]}]
    strategy: Weighted
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:31Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/replicaschedulingpreferences/shop/divided:
  apiVersion: celfed.io/v1alpha1
  kind: ReplicaSchedulingPreference
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 1
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:perCluster': {'f:pulled': {.: {}, 'f:weight': {}}, 'f:pushed': {.: {}, 'f:weight': {}}}, 'f:resources': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {.: {}, 'k:{"type":"Ready"}': {.: {}, 'f:lastTransitionTime': {}, 'f:message': {}, 'f:observedGeneration': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}}}, manager: celfed-policy-status, operation: Update, subresource: status, time: "2026-12-29T23:26:28Z"}
    name: divided
    namespace: shop
    uid: 887532fa-0d70-4ff4-8f9e-39d1becb2613
  spec:
    perCluster: {pulled: {weight: 1}, pushed: {weight: 2}}
    resources: [{kinds: [Deployment], names: [web, cart]}]
    strategy: Weighted
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T23:26:28Z"
      message: ""
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
celfed.io/works/celfed-member-pulled/alice-rolebinding-1822d92204afd355:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: alice-rolebinding-1822d92204afd355
    namespace: celfed-member-pulled
    uid: 288f13ae-4966-4791-bae0-6efc7623534c
  spec:
    action: Apply
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: alice, namespace: shop}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
      subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
    record: {revision: 80b506350041970e, tick: ruzizpgb.1798586788}
    target: {group: rbac.authorization.k8s.io, kind: RoleBinding, name: alice, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          annotations: {celfed.io/copy: '{"id":"b5b1c84fae061fa5","revision":"80b506350041970e","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: alice
          namespace: shop
          uid: 5c2586be-77ee-468c-8c75-6d021a5a6b3b
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
      record: {revision: 80b506350041970e, tick: ruzizpgb.1798586788}
      state: Healthy
    order: bdc1b804891fca01
    outcome: Done
celfed.io/works/celfed-member-pulled/app-rolebinding-8c8787a28c5eac65:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: app-rolebinding-8c8787a28c5eac65
    namespace: celfed-member-pulled
    uid: 964c4743-71c5-483f-bf47-77b091f01fef
  spec:
    action: Apply
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: app, namespace: shop}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
      subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
    record: {revision: c19d123e73090197, tick: ruzizpgb.1798586788}
    target: {group: rbac.authorization.k8s.io, kind: RoleBinding, name: app, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          annotations: {celfed.io/copy: '{"id":"8963d793e223c9da","revision":"c19d123e73090197","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: app
          namespace: shop
          uid: 81548825-c244-476a-a853-8ccba8241e88
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
        subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
      record: {revision: c19d123e73090197, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 3a08ad400e7329e7
    outcome: Done
celfed.io/works/celfed-member-pulled/app-serviceaccount-8fd26509eaaca4e5:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: app-serviceaccount-8fd26509eaaca4e5
    namespace: celfed-member-pulled
    uid: e9e1c024-7b94-43c0-adf6-4ac557b5b750
  spec:
    action: Apply
    object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: shop}}
    record: {revision: 955c8f854b4210ce, tick: ruzizpgb.1798586788}
    target: {kind: ServiceAccount, name: app, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          annotations: {celfed.io/copy: '{"id":"ac5be349abca193f","revision":"955c8f854b4210ce","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: app
          namespace: shop
          uid: 0311c0bc-5e3b-4399-9fea-6cfbc6ef2042
      record: {revision: 955c8f854b4210ce, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 92e095ea294f2417
    outcome: Done
    users: [{group: apps, kind: Deployment, name: web, namespace: shop, state: Healthy}]
celfed.io/works/celfed-member-pulled/cart-deployment-5a19f6ca6feb72be:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: cart-deployment-5a19f6ca6feb72be
    namespace: celfed-member-pulled
    uid: daccb338-81e2-45e7-bcb8-1e982409540f
  spec:
    action: Apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cart, namespace: shop}
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: cart}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: cart, cluster: pulled}}
          spec:
            containers:
            - envFrom: [{secretRef: {name: regional}}]
              image: west.example.com/mirror/cart:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
    record:
      autoscaled: true
      needs: [{kind: Secret, name: regional, namespace: shop}]
      replicas: 1
      revision: 09c1e8f29519c250
      tick: ruzizpgb.1798586789
    target: {group: apps, kind: Deployment, name: cart, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"ab7eb96693f8ad47","revision":"09c1e8f29519c250","replicas":1,"autoscaled":true,"needs":[{"kind":"Secret","namespace":"shop","name":"regional"}],"tick":"ruzizpgb.1798586789"}'
          creationTimestamp: "2026-12-29T23:26:30Z"
          generation: 2
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: cart
          namespace: shop
          uid: 56d58b6a-0459-4515-8c8c-adcd75ff9e7c
        spec:
          progressDeadlineSeconds: 600
          replicas: 3
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: cart}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: cart, cluster: pulled}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: regional}}]
                image: west.example.com/mirror/cart:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 3
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 2
          readyReplicas: 3
          replicas: 3
          updatedReplicas: 3
      readyReplicas: 3
      record:
        autoscaled: true
        needs: [{kind: Secret, name: regional, namespace: shop}]
        replicas: 1
        revision: 09c1e8f29519c250
        tick: ruzizpgb.1798586789
      replicas: 3
      state: Healthy
    order: acf56ae7cdf722b6
    outcome: Done
celfed.io/works/celfed-member-pulled/cart-horizontalpodautoscaler-24537c9391dd7810:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: cart-horizontalpodautoscaler-24537c9391dd7810
    namespace: celfed-member-pulled
    uid: ea8acd5f-ca46-40ae-beb1-ce04345136c3
  spec:
    action: Apply
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: cart, namespace: shop}
      spec:
        maxReplicas: 6
        metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
        minReplicas: 1
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
    record: {revision: 43f25fbdbb55f7f5, tick: ruzizpgb.1798586789}
    target: {group: autoscaling, kind: HorizontalPodAutoscaler, name: cart, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          annotations: {celfed.io/copy: '{"id":"8bb6ae447053c113","revision":"43f25fbdbb55f7f5","tick":"ruzizpgb.1798586789"}'}
          creationTimestamp: "2026-12-29T23:26:30Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: cart
          namespace: shop
          uid: a5379596-b379-4709-ae81-12bc4f340502
        spec:
          maxReplicas: 6
          metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
          minReplicas: 1
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
        status: {currentMetrics: null, desiredReplicas: 0}
      record: {revision: 43f25fbdbb55f7f5, tick: ruzizpgb.1798586789}
      state: Healthy
    order: c591462ff24c9968
    outcome: Done
celfed.io/works/celfed-member-pulled/checkout-deployment-92f5163c7edd3479:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: checkout-deployment-92f5163c7edd3479
    namespace: celfed-member-pulled
    uid: a3c7c673-4237-4cab-91a0-a8ac1a16fcd6
  spec:
    action: Apply
    follows: [ruzizpgb.1798586791]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: checkout, namespace: pinned}
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: checkout}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: checkout, cluster: pulled}}
          spec:
            containers:
            - env: [{name: VERSION, value: "1.0"}]
              image: west.example.com/mirror/checkout:stable
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
    record:
      autoscaled: true
      pinnedFor: 407adfe2fdf134e2
      replicas: 1
      revision: 43e0480af68e0949
      tick: ruzizpgb.1798586804
    target: {group: apps, kind: Deployment, name: checkout, namespace: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"cee613af58183f99","revision":"43e0480af68e0949","replicas":1,"autoscaled":true,"tick":"ruzizpgb.1798586791"}'
          creationTimestamp: "2026-12-29T23:26:32Z"
          generation: 3
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: checkout
          namespace: pinned
          uid: 09bb30b2-2337-4a66-879d-6fb5f4d91606
        spec:
          progressDeadlineSeconds: 600
          replicas: 3
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: checkout}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: checkout, cluster: pulled}}
            spec:
              containers:
              - env: [{name: VERSION, value: "1.0"}]
                image: west.example.com/mirror/checkout:stable
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 3
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 3
          readyReplicas: 3
          replicas: 3
          updatedReplicas: 3
      readyReplicas: 3
      record: {autoscaled: true, replicas: 1, revision: 43e0480af68e0949, tick: ruzizpgb.1798586791}
      replicas: 3
      state: Healthy
    order: 55e0ca4bd2c268e1
    outcome: Done
celfed.io/works/celfed-member-pulled/checkout-horizontalpodautoscaler-c04d73c4019c0707:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: checkout-horizontalpodautoscaler-c04d73c4019c0707
    namespace: celfed-member-pulled
    uid: af2a831a-a3f9-4e07-865b-d1721b516549
  spec:
    action: Apply
    follows: [ruzizpgb.1798586792]
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: checkout, namespace: pinned}
      spec:
        maxReplicas: 6
        metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
        minReplicas: 1
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
    record: {revision: a2a9d0b98cc1ce1e, tick: ruzizpgb.1798586805}
    target: {group: autoscaling, kind: HorizontalPodAutoscaler, name: checkout, namespace: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          annotations: {celfed.io/copy: '{"id":"557fe571f65047ed","revision":"a2a9d0b98cc1ce1e","tick":"ruzizpgb.1798586792"}'}
          creationTimestamp: "2026-12-29T23:26:33Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: checkout
          namespace: pinned
          uid: 0a4db1c4-a7bf-447d-b5cb-f3294e9a1423
        spec:
          maxReplicas: 6
          metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
          minReplicas: 1
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
        status: {currentMetrics: null, desiredReplicas: 0}
      record: {revision: a2a9d0b98cc1ce1e, tick: ruzizpgb.1798586792}
      state: Healthy
    order: a4f37e2da437805e
    outcome: Done
celfed.io/works/celfed-member-pulled/data-persistentvolumeclaim-5a0149439814a5d2:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: data-persistentvolumeclaim-5a0149439814a5d2
    namespace: celfed-member-pulled
    uid: 5de6ee5d-82a7-42ef-b8df-6d96a46ab5d3
  spec:
    action: Apply
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, namespace: shop}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeMode: Filesystem}
    record: {onRemoval: Keep, revision: 76a6f08a6d4648ff, tick: ruzizpgb.1798586788}
    target: {kind: PersistentVolumeClaim, name: data, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          annotations:
            celfed.io/copy: '{"id":"b9121c9f0eadd7a3","revision":"76a6f08a6d4648ff","onRemoval":"Keep","tick":"ruzizpgb.1798586788"}'
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: data
          namespace: shop
          uid: 3e8e07ef-7691-499d-9c9a-2558fe7d77a3
        spec:
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
          volumeMode: Filesystem
          volumeName: volume-1
        status: {phase: Bound}
      record: {onRemoval: Keep, revision: 76a6f08a6d4648ff, tick: ruzizpgb.1798586788}
      state: Healthy
    order: c8b30f14440f4629
    outcome: Done
    users: [{group: apps, kind: Deployment, name: search, namespace: shop, state: Healthy}]
celfed.io/works/celfed-member-pulled/drifted-secret-1b63902569cc3b76:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:42Z"}
    name: drifted-secret-1b63902569cc3b76
    namespace: celfed-member-pulled
    uid: 842dbde8-6501-4207-8d22-2977ac73252d
  spec:
    action: Apply
    delivered: true
    follows: [ruzizpgb.1798586788]
    object: {apiVersion: v1, kind: Secret, metadata: {name: drifted, namespace: shop}, type: Opaque}
    record: {revision: 9b335bf74c6f4013, tick: ruzizpgb.1798586789}
    reportDrift: true
    secretRef: {name: drifted-secret-1b63902569cc3b76}
    target: {kind: Secret, name: drifted, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"a577efd12b8a5cca","revision":"9b335bf74c6f4013","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: drifted
          namespace: shop
          uid: 938c7e34-5695-4488-8748-cfe05a82ab74
      record: {revision: 9b335bf74c6f4013, tick: ruzizpgb.1798586788}
      state: Healthy
    message: differs in data.value
    order: 78d0efe477b11f4a
    outcome: Drifted
celfed.io/works/celfed-member-pulled/immutable-secret-23ce9718f8fed3ae:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: immutable-secret-23ce9718f8fed3ae
    namespace: celfed-member-pulled
    uid: 05af63c9-4027-411e-ba26-8c92452df12f
  spec:
    action: Apply
    object: {apiVersion: v1, immutable: true, kind: Secret, metadata: {name: immutable, namespace: shop}, type: Opaque}
    record: {revision: aa9d6decb2b4ce62, tick: ruzizpgb.1798586788}
    secretRef: {name: immutable-secret-23ce9718f8fed3ae}
    target: {kind: Secret, name: immutable, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"d0c894b9b91a5422","revision":"aa9d6decb2b4ce62","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: immutable
          namespace: shop
          uid: 3e174189-6ac7-41d4-a4c5-2a92d7ec0a8a
      record: {revision: aa9d6decb2b4ce62, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 7807292bfc2a707c
    outcome: Done
celfed.io/works/celfed-member-pulled/intranet-namespace-46190af4ffc9cc7d:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:35Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:35Z"}
    name: intranet-namespace-46190af4ffc9cc7d
    namespace: celfed-member-pulled
    uid: aa20e606-a737-4d94-8ba2-55d086c86f73
  spec:
    action: Apply
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {labels: {kubernetes.io/metadata.name: intranet}, name: intranet}
    record: {revision: 4de24aa84de3de7d, tick: ruzizpgb.1798586794}
    target: {kind: Namespace, name: intranet}
  status:
    checked: true
    contact: Watching
    message: the member's own Namespace is used
    order: ef411a3824d21c80
    outcome: Shared
celfed.io/works/celfed-member-pulled/ledger-deployment-b087a80a2121282f:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:45Z"}
    name: ledger-deployment-b087a80a2121282f
    namespace: celfed-member-pulled
    uid: 26293b05-6ad8-4a84-a662-fe7e764c6e70
  spec:
    action: Apply
    follows: [ruzizpgb.1798586792]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, namespace: pinned}
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: ledger}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: ledger, cluster: pulled}}
          spec:
            containers:
            - env: [{name: VERSION, value: "1.0"}]
              envFrom: [{secretRef: {name: licence}}]
              image: west.example.com/mirror/ledger:stable
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
    record:
      needs: [{kind: Secret, name: licence, namespace: pinned}]
      pinnedFor: f4af476cc266d39f
      replicas: 2
      revision: 2977339841c6131c
      tick: ruzizpgb.1798586804
    target: {group: apps, kind: Deployment, name: ledger, namespace: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"c5d7a3bbcf3297e7","revision":"2977339841c6131c","replicas":2,"needs":[{"kind":"Secret","namespace":"pinned","name":"licence"}],"tick":"ruzizpgb.1798586792"}'
          creationTimestamp: "2026-12-29T23:26:33Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: ledger
          namespace: pinned
          uid: a93803a9-075f-43fa-86e2-b0cbcc5bf439
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: ledger}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: ledger, cluster: pulled}}
            spec:
              containers:
              - env: [{name: VERSION, value: "1.0"}]
                envFrom: [{secretRef: {name: licence}}]
                image: west.example.com/mirror/ledger:stable
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record:
        needs: [{kind: Secret, name: licence, namespace: pinned}]
        replicas: 2
        revision: 2977339841c6131c
        tick: ruzizpgb.1798586792
      replicas: 2
      state: Healthy
    order: 9d7b725865960dbc
    outcome: Done
celfed.io/works/celfed-member-pulled/legacy-deployment-699a89c4085e7725:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:47Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:47Z"}
    name: legacy-deployment-699a89c4085e7725
    namespace: celfed-member-pulled
    uid: e571bed6-dc39-4cba-b7fc-d15709788531
  spec: {target: {group: apps, kind: Deployment, name: legacy, namespace: shop}}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"007fcf64e40403f2","revision":"80d4095e2504fc52","replicas":1,"needs":[{"kind":"Secret","namespace":"shop","name":"legacy"}],"tick":"ruzizpgb.1798586789"}'
          creationTimestamp: "2026-12-29T23:26:30Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: legacy
          namespace: shop
          uid: 712092df-f9b1-49bd-baf0-5790a28b8299
        spec:
          progressDeadlineSeconds: 600
          replicas: 1
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: legacy}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: legacy, cluster: pulled}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: legacy}}]
                image: west.example.com/mirror/legacy:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 1
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 1
          replicas: 1
          updatedReplicas: 1
      readyReplicas: 1
      record:
        needs: [{kind: Secret, name: legacy, namespace: shop}]
        replicas: 1
        revision: 80d4095e2504fc52
        tick: ruzizpgb.1798586789
      replicas: 1
      state: Healthy
    order: d75e7b1094aa4bcf
celfed.io/works/celfed-member-pulled/legacy-secret-2fa3051720cf77a7:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: legacy-secret-2fa3051720cf77a7
    namespace: celfed-member-pulled
    uid: 0ef2c618-9e14-4da0-9a16-f8dc9eae68a6
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Secret, metadata: {name: legacy, namespace: shop}, type: Opaque}
    record: {revision: 9d2f5910918e9df4, tick: ruzizpgb.1798586788}
    secretRef: {name: legacy-secret-2fa3051720cf77a7}
    target: {kind: Secret, name: legacy, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"097bdd6a52ef6cd0","revision":"9d2f5910918e9df4","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: legacy
          namespace: shop
          uid: ea1a1ae1-ae0a-437a-9524-34bca161cced
      record: {revision: 9d2f5910918e9df4, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 67fa001acd22a442
    outcome: Done
    users: [{group: apps, kind: Deployment, name: legacy, namespace: shop, state: Healthy}]
celfed.io/works/celfed-member-pulled/licence-secret-da1fac064620b366:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:46Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:46Z"}
    name: licence-secret-da1fac064620b366
    namespace: celfed-member-pulled
    uid: 8451c881-d743-4247-88e7-09fb1990bbcb
  spec:
    action: Apply
    follows: [ruzizpgb.1798586791]
    object: {apiVersion: v1, kind: Secret, metadata: {name: licence, namespace: pinned}, type: Opaque}
    record: {pinnedFor: 032649ad4a18b41d, revision: 3f8f0d16f130e13e, tick: ruzizpgb.1798586805}
    secretRef: {name: licence-secret-da1fac064620b366}
    target: {kind: Secret, name: licence, namespace: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"46f04162ab04655b","revision":"3f8f0d16f130e13e","tick":"ruzizpgb.1798586791"}'}
          creationTimestamp: "2026-12-29T23:26:32Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: licence
          namespace: pinned
          uid: 5a6acd14-2869-47a5-8344-ea81720bde19
      record: {revision: 3f8f0d16f130e13e, tick: ruzizpgb.1798586791}
      state: Healthy
    order: bedf17394f62ec0e
    outcome: Done
    users: [{group: apps, kind: Deployment, name: ledger, namespace: pinned, state: Healthy}]
celfed.io/works/celfed-member-pulled/limits-limitrange-44098ff5364829e0:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: limits-limitrange-44098ff5364829e0
    namespace: celfed-member-pulled
    uid: 24b05524-7d1f-429a-9a57-1cc163a049d5
  spec:
    action: Apply
    object:
      apiVersion: v1
      kind: LimitRange
      metadata: {name: limits, namespace: shop}
      spec: {limits: [{defaultRequest: {cpu: 100m}, type: Container}]}
    record: {revision: 699048d8850c96c9, tick: ruzizpgb.1798586788}
    target: {kind: LimitRange, name: limits, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: LimitRange
        metadata:
          annotations: {celfed.io/copy: '{"id":"7e0ecd826c0863fb","revision":"699048d8850c96c9","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: limits
          namespace: shop
          uid: 1d42701e-c776-4abc-8a25-d686db182870
        spec: {limits: [{defaultRequest: {cpu: 100m}, type: Container}]}
      record: {revision: 699048d8850c96c9, tick: ruzizpgb.1798586788}
      state: Healthy
    order: b3fd5ccba2c7fd6f
    outcome: Done
celfed.io/works/celfed-member-pulled/mail-deployment-08aad1c4b7f150b4:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:45Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:46Z"}
    name: mail-deployment-08aad1c4b7f150b4
    namespace: celfed-member-pulled
    uid: d3e4eb10-c8bc-4b8b-b1d7-67bd15399805
  spec:
    action: Apply
    follows: [ruzizpgb.1798586792]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: mail, namespace: pinned}
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: mail}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: mail, cluster: pulled}}
          spec:
            containers:
            - env: [{name: VERSION, value: "1.0"}]
              image: west.example.com/mirror/mail:stable
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
    record: {pinnedFor: 0779824ee8270cb1, replicas: 2, revision: b154e3baa629a631, tick: ruzizpgb.1798586805}
    target: {group: apps, kind: Deployment, name: mail, namespace: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"dca0bef388255dcb","revision":"b154e3baa629a631","replicas":2,"tick":"ruzizpgb.1798586792"}'
          creationTimestamp: "2026-12-29T23:26:33Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: mail
          namespace: pinned
          uid: ccd825e8-55c2-43d5-aa38-c81e41357302
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: mail}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: mail, cluster: pulled}}
            spec:
              containers:
              - env: [{name: VERSION, value: "1.0"}]
                image: west.example.com/mirror/mail:stable
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record: {replicas: 2, revision: b154e3baa629a631, tick: ruzizpgb.1798586792}
      replicas: 2
      state: Healthy
    order: 2006a4adab8c3c5f
    outcome: Done
celfed.io/works/celfed-member-pulled/marker-configmap-b873a18bdcf8192b:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:27Z"
    generation: 21
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:55Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:55Z"}
    name: marker-configmap-b873a18bdcf8192b
    namespace: celfed-member-pulled
    uid: f2bb86a1-58a7-4f66-b280-9fd540e93032
  spec:
    action: Apply
    follows: [ruzizpgb.1798586815]
    object:
      apiVersion: v1
      data: {round: QIHCHXAE5ENKPQXR27RC47CQJ2}
      kind: ConfigMap
      metadata: {name: marker, namespace: marker}
    record: {revision: 8677394ca183c046, tick: ruzizpgb.1798586815}
    target: {kind: ConfigMap, name: marker, namespace: marker}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          annotations: {celfed.io/copy: '{"id":"1fa5491a491e0290","revision":"8677394ca183c046","tick":"ruzizpgb.1798586815"}'}
          creationTimestamp: "2026-12-29T23:26:27Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: marker
          namespace: marker
          uid: e1151f27-8062-4d6a-89a0-c838d798447d
      record: {revision: 8677394ca183c046, tick: ruzizpgb.1798586815}
      state: Healthy
    order: e8e6a0390eb169be
    outcome: Done
celfed.io/works/celfed-member-pulled/marker-namespace-31c51672ae59ad0e:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:26Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:26Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:26Z"}
    name: marker-namespace-31c51672ae59ad0e
    namespace: celfed-member-pulled
    uid: fddd561d-da19-410e-ad6a-619f2e1f2bf6
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: marker}, name: marker}}
    record: {revision: 605bcbb7392f88c3, tick: ruzizpgb.1798586786}
    target: {kind: Namespace, name: marker}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations: {celfed.io/copy: '{"id":"2788e31b0e46fe59","revision":"605bcbb7392f88c3","tick":"ruzizpgb.1798586786"}'}
          creationTimestamp: "2026-12-29T23:26:26Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: marker}
          name: marker
          uid: e981c737-ece9-4064-aeca-301d5a63a622
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {revision: 605bcbb7392f88c3, tick: ruzizpgb.1798586786}
      state: Healthy
    order: 8997e44b4ca081c3
    outcome: Done
celfed.io/works/celfed-member-pulled/migrate-job-4ad47263e6896d8e:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: migrate-job-4ad47263e6896d8e
    namespace: celfed-member-pulled
    uid: c0be779e-5144-4a92-9b33-45d8f70c2c10
  spec:
    action: Apply
    delivered: true
    follows: [ruzizpgb.1798586789]
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, namespace: shop}
      spec:
        backoffLimit: 6
        completionMode: NonIndexed
        completions: 1
        manualSelector: false
        parallelism: 1
        podReplacementPolicy: TerminatingOrFailed
        suspend: false
        template:
          metadata: {}
          spec:
            containers:
            - image: registry.example.com/migrate:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    record: {replicas: 1, revision: 33c033fc9c664447, run: 3daabdd2b2bf43d0, tick: ruzizpgb.1798586789}
    target: {group: batch, kind: Job, name: migrate, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      finished: true
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations:
            celfed.io/copy: '{"id":"644224b8aed76049","revision":"33c033fc9c664447","run":"3daabdd2b2bf43d0","replicas":1,"tick":"ruzizpgb.1798586789"}'
          creationTimestamp: "2026-12-29T23:26:30Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: migrate
          namespace: shop
          uid: b3f140f8-32d5-456e-9888-b833dd8c39bf
        spec:
          backoffLimit: 6
          completionMode: NonIndexed
          completions: 1
          manualSelector: false
          parallelism: 1
          podReplacementPolicy: TerminatingOrFailed
          selector: {matchLabels: {batch.kubernetes.io/controller-uid: b3f140f8-32d5-456e-9888-b833dd8c39bf}}
          suspend: false
          template:
            metadata:
              labels:
                batch.kubernetes.io/controller-uid: b3f140f8-32d5-456e-9888-b833dd8c39bf
                batch.kubernetes.io/job-name: migrate
                controller-uid: b3f140f8-32d5-456e-9888-b833dd8c39bf
                job-name: migrate
            spec:
              containers:
              - image: registry.example.com/migrate:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Never
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          completionTime: "2026-12-29T23:26:35Z"
          conditions:
          - {lastProbeTime: null, lastTransitionTime: null, status: "True", type: SuccessCriteriaMet}
          - {lastProbeTime: null, lastTransitionTime: null, status: "True", type: Complete}
          startTime: "2026-12-29T23:26:35Z"
          succeeded: 1
      readyReplicas: 0
      record: {replicas: 1, revision: 33c033fc9c664447, run: 3daabdd2b2bf43d0, tick: ruzizpgb.1798586789}
      replicas: 1
      state: Completed
    order: a86ed220f027c5fd
    outcome: Done
celfed.io/works/celfed-member-pulled/paused-namespace-6a67215c55c2d4f6:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: paused-namespace-6a67215c55c2d4f6
    namespace: celfed-member-pulled
    uid: 174a389a-ed46-4238-a681-b405eb88e1bc
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: paused}, name: paused}}
    record: {revision: f04655c5990ebed4, tick: ruzizpgb.1798586794}
    target: {kind: Namespace, name: paused}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations: {celfed.io/copy: '{"id":"270afabc9f0dccc2","revision":"f04655c5990ebed4","tick":"ruzizpgb.1798586794"}'}
          creationTimestamp: "2026-12-29T23:26:34Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: paused}
          name: paused
          uid: 4f882922-f177-41b0-9525-b9b091c55b76
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {revision: f04655c5990ebed4, tick: ruzizpgb.1798586794}
      state: Healthy
    order: 8f747cbfdc623a72
    outcome: Done
celfed.io/works/celfed-member-pulled/pinned-namespace-bc7d774b22c13b20:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:32Z"}
    name: pinned-namespace-bc7d774b22c13b20
    namespace: celfed-member-pulled
    uid: b6ebfa2f-8b38-4427-b1a5-f0c0238ab99a
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: pinned}, name: pinned}}
    record: {revision: 1388a0bec5b56683, tick: ruzizpgb.1798586791}
    target: {kind: Namespace, name: pinned}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations: {celfed.io/copy: '{"id":"a874fb4292a335cb","revision":"1388a0bec5b56683","tick":"ruzizpgb.1798586791"}'}
          creationTimestamp: "2026-12-29T23:26:31Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: pinned}
          name: pinned
          uid: 91791ce4-ac6c-48ca-9441-09424813b5c3
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {revision: 1388a0bec5b56683, tick: ruzizpgb.1798586791}
      state: Healthy
    order: b15ee9d369401ceb
    outcome: Done
celfed.io/works/celfed-member-pulled/plain-secret-67ea8445d5e9251c:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: plain-secret-67ea8445d5e9251c
    namespace: celfed-member-pulled
    uid: 5b01b1a2-5fd0-4b97-9a5b-d8d1e15a04ab
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Secret, metadata: {name: plain, namespace: shop}, type: Opaque}
    record: {revision: 72c7f443fbdcfd6c, tick: ruzizpgb.1798586788}
    secretRef: {name: plain-secret-67ea8445d5e9251c}
    target: {kind: Secret, name: plain, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"85c076ee8aac6ab3","revision":"72c7f443fbdcfd6c","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: plain
          namespace: shop
          uid: f51f4aa3-4898-4598-995d-3bc662c36378
      record: {revision: 72c7f443fbdcfd6c, tick: ruzizpgb.1798586788}
      state: Healthy
    order: fda9d0dfa0c4ef64
    outcome: Done
    users: [{group: apps, kind: Deployment, name: web, namespace: shop, state: Healthy}]
celfed.io/works/celfed-member-pulled/pull-first-namespace-b4d34fc1ca62136b:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: pull-first-namespace-b4d34fc1ca62136b
    namespace: celfed-member-pulled
    uid: a24842cb-960a-411d-8f79-e9b679305694
  spec:
    action: Apply
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {labels: {kubernetes.io/metadata.name: pull-first}, name: pull-first}
    record: {revision: d927928a718f4c46, tick: ruzizpgb.1798586794}
    target: {kind: Namespace, name: pull-first}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations: {celfed.io/copy: '{"id":"ec1e2ee964f3293c","revision":"d927928a718f4c46","tick":"ruzizpgb.1798586794"}'}
          creationTimestamp: "2026-12-29T23:26:34Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: pull-first}
          name: pull-first
          uid: 091c4415-0468-4c7e-92f0-00d850597f31
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {revision: d927928a718f4c46, tick: ruzizpgb.1798586794}
      state: Healthy
    order: 2f50a80ec66fa1e3
    outcome: Done
celfed.io/works/celfed-member-pulled/push-first-namespace-78bf5143b450a821:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:33Z"}
    name: push-first-namespace-78bf5143b450a821
    namespace: celfed-member-pulled
    uid: 645b3f3b-eaf5-4eb0-9997-4a928d7c248e
  spec:
    action: Apply
    object:
      apiVersion: v1
      kind: Namespace
      metadata: {labels: {kubernetes.io/metadata.name: push-first}, name: push-first}
    record: {revision: d265740abbca7407, tick: ruzizpgb.1798586792}
    target: {kind: Namespace, name: push-first}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations: {celfed.io/copy: '{"id":"b61f883ee56083d3","revision":"d265740abbca7407","tick":"ruzizpgb.1798586792"}'}
          creationTimestamp: "2026-12-29T23:26:33Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: push-first}
          name: push-first
          uid: 66cbe3f7-a208-4b5e-90b1-c753bb5927b9
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {revision: d265740abbca7407, tick: ruzizpgb.1798586792}
      state: Healthy
    order: b5ddf9ebf2266e0d
    outcome: Done
celfed.io/works/celfed-member-pulled/quota-resourcequota-20eaf0e63704e11c:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: quota-resourcequota-20eaf0e63704e11c
    namespace: celfed-member-pulled
    uid: 2ae7ae0d-0cd1-4661-9ca8-435e8faacd63
  spec:
    action: Apply
    object: {apiVersion: v1, kind: ResourceQuota, metadata: {name: quota, namespace: shop}, spec: {hard: {pods: "100"}}}
    record: {revision: b0f119d5c614a981, tick: ruzizpgb.1798586788}
    target: {kind: ResourceQuota, name: quota, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          annotations: {celfed.io/copy: '{"id":"b5db11cb5eff5827","revision":"b0f119d5c614a981","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: quota
          namespace: shop
          uid: 33211b86-65c9-4dc8-aca3-ec5866e173aa
        spec: {hard: {pods: "100"}}
        status: {}
      record: {revision: b0f119d5c614a981, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 66ea3ca3d8243e01
    outcome: Done
celfed.io/works/celfed-member-pulled/reader-role-6f6764cc265bdf6a:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: reader-role-6f6764cc265bdf6a
    namespace: celfed-member-pulled
    uid: 1ffa0c2a-a29a-47f7-b1ae-6b0c87cbc656
  spec:
    action: Apply
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: reader, namespace: shop}
      rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
    record: {revision: ead103058514bff3, tick: ruzizpgb.1798586788}
    target: {group: rbac.authorization.k8s.io, kind: Role, name: reader, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          annotations: {celfed.io/copy: '{"id":"ee587065fab5c893","revision":"ead103058514bff3","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: reader
          namespace: shop
          uid: 38cc6feb-67cf-4c13-8d18-4789e7094b62
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
      record: {revision: ead103058514bff3, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 678df2699ddc5e77
    outcome: Done
celfed.io/works/celfed-member-pulled/regional-secret-eb01a1b3b63000ec:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: regional-secret-eb01a1b3b63000ec
    namespace: celfed-member-pulled
    uid: ac1e3ca3-7f79-4059-9ffd-b9ec26727bdc
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Secret, metadata: {name: regional, namespace: shop}, type: Opaque}
    record: {revision: c06ab42aacab8170, tick: ruzizpgb.1798586788}
    secretRef: {name: regional-secret-eb01a1b3b63000ec}
    target: {kind: Secret, name: regional, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"15686350ddf0b941","revision":"c06ab42aacab8170","tick":"ruzizpgb.1798586788"}'}
          creationTimestamp: "2026-12-29T23:26:29Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: regional
          namespace: shop
          uid: 471b30ce-d623-4314-aef9-c0c6e165aa38
      record: {revision: c06ab42aacab8170, tick: ruzizpgb.1798586788}
      state: Healthy
    order: f90ae1df213d7aff
    outcome: Done
    users: [{group: apps, kind: Deployment, name: cart, namespace: shop, state: Healthy}]
celfed.io/works/celfed-member-pulled/report-job-03d0791aa15b8842:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: report-job-03d0791aa15b8842
    namespace: celfed-member-pulled
    uid: 2008cd22-24d9-4e8a-ad1e-375545718d21
  spec:
    action: Apply
    delivered: true
    follows: [ruzizpgb.1798586789]
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: report, namespace: shop}
      spec:
        backoffLimit: 6
        completionMode: NonIndexed
        completions: 1
        manualSelector: false
        parallelism: 1
        podReplacementPolicy: TerminatingOrFailed
        suspend: false
        template:
          metadata: {}
          spec:
            containers:
            - image: registry.example.com/report:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    record: {replicas: 1, revision: e064cb1acd01a366, run: 2ba29805626a0b9f, tick: ruzizpgb.1798586791}
    target: {group: batch, kind: Job, name: report, namespace: shop}
  status:
    checked: true
    contact: Watching
    last:
      finished: true
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations:
            celfed.io/copy: '{"id":"701d6c43ed8045b0","revision":"e064cb1acd01a366","run":"2ba29805626a0b9f","replicas":1,"tick":"ruzizpgb.1798586789"}'
          creationTimestamp: "2026-12-29T23:26:31Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: report
          namespace: shop
          uid: 99e28d56-1a2e-4005-9279-c1984d48db85
        spec:
          backoffLimit: 6
          completionMode: NonIndexed
          completions: 1
          manualSelector: false
          parallelism: 1
          podReplacementPolicy: TerminatingOrFailed
          selector: {matchLabels: {batch.kubernetes.io/controller-uid: 99e28d56-1a2e-4005-9279-c1984d48db85}}
          suspend: false
          template:
            metadata:
              labels:
                batch.kubernetes.io/controller-uid: 99e28d56-1a2e-4005-9279-c1984d48db85
                batch.kubernetes.io/job-name: report
                controller-uid: 99e28d56-1a2e-4005-9279-c1984d48db85
                job-name: report
            spec:
              containers:
              - image: registry.example.com/report:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Never
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          completionTime: "2026-12-29T23:26:35Z"
          conditions:
          - {lastProbeTime: null, lastTransitionTime: null, status: "True", type: SuccessCriteriaMet}
          - {lastProbeTime: null, lastTransitionTime: null, status: "True", type: Complete}
          startTime: "2026-12-29T23:26:35Z"
          succeeded: 1
      readyReplicas: 0
      record: {replicas: 1, revision: e064cb1acd01a366, run: 2ba29805626a0b9f, tick: ruzizpgb.1798586789}
      replicas: 1
      state: Completed
    order: d0bfeba03df847df
    outcome: Gone
celfed.io/works/celfed-member-pulled/rotated-secret-2b3f1c9b7f8ff62e:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:35Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: rotated-secret-2b3f1c9b7f8ff62e
    namespace: celfed-member-pulled
    uid: f1bddd15-f5ac-4be7-9e05-ef5d5f190b18
  spec: {target: {kind: Secret, name: rotated, namespace: push-first}}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"09fa6a427704901f","revision":"44f79b021403764a","tick":"ruzizpgb.1798586795"}'}
          creationTimestamp: "2026-12-29T23:26:36Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: rotated
          namespace: push-first
          uid: 0a3f563b-749e-4aa0-8f21-dca6c0bb23ac
      record: {revision: 44f79b021403764a, tick: ruzizpgb.1798586795}
      state: Healthy
    order: 89f49514f82527e3
    users: [{group: apps, kind: Deployment, name: web, namespace: push-first, state: Healthy}]
celfed.io/works/celfed-member-pulled/rotated-secret-9c71cf50c33a96cd:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:35Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: rotated-secret-9c71cf50c33a96cd
    namespace: celfed-member-pulled
    uid: 31cb314d-6437-4318-b622-ab6942a43fbd
  spec: {target: {kind: Secret, name: rotated, namespace: paused}}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"06dd54b30743d072","revision":"1d9924543f0695af","tick":"ruzizpgb.1798586795"}'}
          creationTimestamp: "2026-12-29T23:26:36Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: rotated
          namespace: paused
          uid: 2931f1dd-adae-4f8a-8037-a16620971bdd
      record: {revision: 1d9924543f0695af, tick: ruzizpgb.1798586795}
      state: Healthy
    order: b9759084af15f39d
    users: [{group: apps, kind: Deployment, name: web, namespace: paused, state: Healthy}]
celfed.io/works/celfed-member-pulled/rotated-secret-504b9aacffc0f375:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 4
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:51Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:53Z"}
    name: rotated-secret-504b9aacffc0f375
    namespace: celfed-member-pulled
    uid: f32bbbf4-98ca-40b1-83d7-d0308222e9a8
  spec:
    action: Apply
    follows: [ruzizpgb.1798586794]
    object: {apiVersion: v1, kind: Secret, metadata: {name: rotated, namespace: pull-first}, type: Opaque}
    record: {revision: 6853ea271144a25b, tick: ruzizpgb.1798586810}
    secretRef: {name: rotated-secret-504b9aacffc0f375}
    target: {kind: Secret, name: rotated, namespace: pull-first}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"95326717cafdb6ad","revision":"6853ea271144a25b","tick":"ruzizpgb.1798586810"}'}
          creationTimestamp: "2026-12-29T23:26:36Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: rotated
          namespace: pull-first
          uid: c039613b-400d-456b-8141-1b1da3817465
      record: {revision: 6853ea271144a25b, tick: ruzizpgb.1798586810}
      state: Healthy
    order: 837b970114c3b1fc
    outcome: Done
    users: [{group: apps, kind: Deployment, name: web, namespace: pull-first, state: Healthy}]
celfed.io/works/celfed-member-pulled/search-deployment-368f6c35b60f652c:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: search-deployment-368f6c35b60f652c
    namespace: celfed-member-pulled
    uid: f81efe3a-f342-4c44-9083-d906332ac6ff
  spec:
    action: Apply
    follows: [ruzizpgb.1798586789]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: search, namespace: shop}
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: search}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: search, cluster: pulled}}
          spec:
            containers:
            - image: west.example.com/mirror/search:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
            volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    record:
      autoscaled: true
      needs: [{kind: PersistentVolumeClaim, name: data, namespace: shop}]
      replicas: 2
      revision: 567e69f79a7286b7
      tick: ruzizpgb.1798586789
    target: {group: apps, kind: Deployment, name: search, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"8a182b0b8b2f3364","revision":"567e69f79a7286b7","replicas":2,"autoscaled":true,"needs":[{"kind":"PersistentVolumeClaim","namespace":"shop","name":"data"}],"tick":"ruzizpgb.1798586789"}'
          creationTimestamp: "2026-12-29T23:26:30Z"
          generation: 3
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: search
          namespace: shop
          uid: a96e7adb-b256-4498-9151-938eb86f8488
        spec:
          progressDeadlineSeconds: 600
          replicas: 3
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: search}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: search, cluster: pulled}}
            spec:
              containers:
              - image: west.example.com/mirror/search:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
        status:
          availableReplicas: 3
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 3
          readyReplicas: 3
          replicas: 3
          updatedReplicas: 3
      readyReplicas: 3
      record:
        autoscaled: true
        needs: [{kind: PersistentVolumeClaim, name: data, namespace: shop}]
        replicas: 2
        revision: 567e69f79a7286b7
        tick: ruzizpgb.1798586789
      replicas: 3
      state: Healthy
    order: 2f3bace06080383e
    outcome: Done
celfed.io/works/celfed-member-pulled/search-horizontalpodautoscaler-cc669c7129acd486:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:30Z"}
    name: search-horizontalpodautoscaler-cc669c7129acd486
    namespace: celfed-member-pulled
    uid: e59dc700-41ce-42cb-b5f7-8bdfb60e39c0
  spec:
    action: Apply
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: search, namespace: shop}
      spec:
        maxReplicas: 8
        metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
        minReplicas: 2
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
    record: {revision: 3f5ca79b63e98610, tick: ruzizpgb.1798586789}
    target: {group: autoscaling, kind: HorizontalPodAutoscaler, name: search, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          annotations: {celfed.io/copy: '{"id":"b22f0fdf9209749d","revision":"3f5ca79b63e98610","tick":"ruzizpgb.1798586789"}'}
          creationTimestamp: "2026-12-29T23:26:30Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: search
          namespace: shop
          uid: 774582d7-f8c2-4605-aae3-95dec91ba642
        spec:
          maxReplicas: 8
          metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
          minReplicas: 2
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
        status: {currentMetrics: null, desiredReplicas: 0}
      record: {revision: 3f5ca79b63e98610, tick: ruzizpgb.1798586789}
      state: Healthy
    order: 4c3b7dd0d46e2c6d
    outcome: Done
celfed.io/works/celfed-member-pulled/settings-configmap-6e7e140e5730e76b:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:36Z"}
    name: settings-configmap-6e7e140e5730e76b
    namespace: celfed-member-pulled
    uid: 0505702c-d366-4332-9101-c4bfd569f099
  spec:
    action: Apply
    object:
      apiVersion: v1
      data: {value: settings-1.0}
      kind: ConfigMap
      metadata: {name: settings, namespace: intranet}
    record: {revision: 7d26192329593462, tick: ruzizpgb.1798586795}
    target: {kind: ConfigMap, name: settings, namespace: intranet}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          annotations: {celfed.io/copy: '{"id":"f8bdd61872d63c78","revision":"7d26192329593462","tick":"ruzizpgb.1798586795"}'}
          creationTimestamp: "2026-12-29T23:26:36Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: settings
          namespace: intranet
          uid: 3141d8ca-46cb-42d2-9f2f-68b2355bd8b1
      record: {revision: 7d26192329593462, tick: ruzizpgb.1798586795}
      state: Healthy
    order: 3ef57d553fafdc9b
    outcome: Done
celfed.io/works/celfed-member-pulled/shop-namespace-e07127bb08b13a72:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: shop-namespace-e07127bb08b13a72
    namespace: celfed-member-pulled
    uid: 09583862-c586-4896-b86b-9ff6cd984139
  spec:
    action: Apply
    follows: [ruzizpgb.1798586788]
    object: {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: shop}, name: shop}}
    record: {onRemoval: Keep, revision: ed31f497bdd793ea, tick: ruzizpgb.1798586788}
    target: {kind: Namespace, name: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          annotations:
            celfed.io/copy: '{"id":"621a65e2aa8abdbc","revision":"ed31f497bdd793ea","onRemoval":"Keep","tick":"ruzizpgb.1798586788"}'
          creationTimestamp: "2026-12-29T23:26:28Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: shop}
          name: shop
          uid: ede07d97-da4a-472b-80f5-6072529070cb
        spec: {finalizers: [kubernetes]}
        status: {phase: Active}
      record: {onRemoval: Keep, revision: ed31f497bdd793ea, tick: ruzizpgb.1798586788}
      state: Healthy
    order: 0cfcaec61d30fba6
    outcome: Done
celfed.io/works/celfed-member-pulled/steady-secret-449338adeec727ef:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:34Z"}
    name: steady-secret-449338adeec727ef
    namespace: celfed-member-pulled
    uid: 016df3d3-10ab-42b9-af9b-7d2f6890a53b
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Secret, metadata: {name: steady, namespace: push-first}, type: Opaque}
    record: {revision: 652458056bcbf2bb, tick: ruzizpgb.1798586794}
    secretRef: {name: steady-secret-449338adeec727ef}
    target: {kind: Secret, name: steady, namespace: push-first}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"207748b096444582","revision":"652458056bcbf2bb","tick":"ruzizpgb.1798586794"}'}
          creationTimestamp: "2026-12-29T23:26:34Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: steady
          namespace: push-first
          uid: 586abcbd-9fa3-41ec-9138-3f60e8e8f986
      record: {revision: 652458056bcbf2bb, tick: ruzizpgb.1798586794}
      state: Healthy
    order: f1ca8db1d511bd7c
    outcome: Done
celfed.io/works/celfed-member-pulled/steady-secret-fab8beaf51fcff8d:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: steady-secret-fab8beaf51fcff8d
    namespace: celfed-member-pulled
    uid: 1a9629a6-d800-47d1-9bdc-63325ada914c
  spec:
    action: Apply
    object: {apiVersion: v1, kind: Secret, metadata: {name: steady, namespace: paused}, type: Opaque}
    record: {revision: 93364cc76feddb9b, tick: ruzizpgb.1798586794}
    secretRef: {name: steady-secret-fab8beaf51fcff8d}
    target: {kind: Secret, name: steady, namespace: paused}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          annotations: {celfed.io/copy: '{"id":"18b4b04bbf17ad5e","revision":"93364cc76feddb9b","tick":"ruzizpgb.1798586794"}'}
          creationTimestamp: "2026-12-29T23:26:36Z"
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: steady
          namespace: paused
          uid: 5aab2795-238d-4572-aece-968d53fc4aca
      record: {revision: 93364cc76feddb9b, tick: ruzizpgb.1798586794}
      state: Healthy
    order: 0c504bfbea917449
    outcome: Done
celfed.io/works/celfed-member-pulled/web-deployment-8e135109ce0a0a94:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: web-deployment-8e135109ce0a0a94
    namespace: celfed-member-pulled
    uid: ad35e883-e108-41e8-b980-3e150087d3f7
  spec: {target: {group: apps, kind: Deployment, name: web, namespace: paused}}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"1ad72e75c1b57115","revision":"cf33249961b8ea07","replicas":2,"needs":[{"kind":"Secret","namespace":"paused","name":"rotated"}],"tick":"ruzizpgb.1798586795"}'
          creationTimestamp: "2026-12-29T23:26:37Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: web
          namespace: paused
          uid: 7ff32bc2-cb91-4216-a64b-4ade6c016c16
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: web}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: rotated}}]
                image: registry.example.com/web:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record:
        needs: [{kind: Secret, name: rotated, namespace: paused}]
        replicas: 2
        revision: cf33249961b8ea07
        tick: ruzizpgb.1798586795
      replicas: 2
      state: Healthy
    order: b6f10cbd59bf4f93
celfed.io/works/celfed-member-pulled/web-deployment-653d6ec02ef15c0c:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:51Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:53Z"}
    name: web-deployment-653d6ec02ef15c0c
    namespace: celfed-member-pulled
    uid: dc26587c-9af1-40ff-b3b4-78d25bc52613
  spec:
    action: Apply
    follows: [ruzizpgb.1798586795]
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: pull-first}
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: web}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - envFrom: [{secretRef: {name: rotated}}]
              image: registry.example.com/web:2.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    record:
      needs: [{kind: Secret, name: rotated, namespace: pull-first}]
      replicas: 2
      revision: 2433e1c816881f2f
      tick: ruzizpgb.1798586810
    target: {group: apps, kind: Deployment, name: web, namespace: pull-first}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"7e20b49010d5f3cd","revision":"2433e1c816881f2f","replicas":2,"needs":[{"kind":"Secret","namespace":"pull-first","name":"rotated"}],"tick":"ruzizpgb.1798586810"}'
          creationTimestamp: "2026-12-29T23:26:36Z"
          generation: 2
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: web
          namespace: pull-first
          uid: d1525b29-2cba-4b41-b6ae-f04c34077e6d
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: web}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: rotated}}]
                image: registry.example.com/web:2.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 2
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record:
        needs: [{kind: Secret, name: rotated, namespace: pull-first}]
        replicas: 2
        revision: 2433e1c816881f2f
        tick: ruzizpgb.1798586810
      replicas: 2
      state: Healthy
    order: 5ca5c7d5784298ca
    outcome: Done
celfed.io/works/celfed-member-pulled/web-deployment-7957c49a181cde18:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: web-deployment-7957c49a181cde18
    namespace: celfed-member-pulled
    uid: 2215abcc-c3e7-4e8d-b2f1-61b74e75f049
  spec:
    action: Apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: web}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: web, cluster: pulled}}
          spec:
            containers:
            - envFrom: [{secretRef: {name: plain}}]
              image: west.example.com/mirror/web:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            - {image: 'west.example.com/mirror/proxy:stable', name: proxy}
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            serviceAccount: app
            serviceAccountName: app
            terminationGracePeriodSeconds: 30
            tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
    record:
      needs: [{kind: Secret, name: plain, namespace: shop}, {kind: ServiceAccount, name: app, namespace: shop}]
      replicas: 2
      revision: b496ed4766b0a2b1
      tick: ruzizpgb.1798586788
    target: {group: apps, kind: Deployment, name: web, namespace: shop}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"ab9a56cc5b323ad2","revision":"b496ed4766b0a2b1","replicas":2,"needs":[{"kind":"Secret","namespace":"shop","name":"plain"},{"kind":"ServiceAccount","namespace":"shop","name":"app"}],"tick":"ruzizpgb.1798586788"}'
          creationTimestamp: "2026-12-29T23:26:29Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: web
          namespace: shop
          uid: 35098ac1-87c4-491b-a30a-9807309aa24d
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: web}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: web, cluster: pulled}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: plain}}]
                image: west.example.com/mirror/web:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: west.example.com/mirror/proxy:stable
                imagePullPolicy: IfNotPresent
                name: proxy
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              serviceAccount: app
              serviceAccountName: app
              terminationGracePeriodSeconds: 30
              tolerations: [{key: spot, operator: Exists}, {key: platform, operator: Exists}]
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record:
        needs: [{kind: Secret, name: plain, namespace: shop}, {kind: ServiceAccount, name: app, namespace: shop}]
        replicas: 2
        revision: b496ed4766b0a2b1
        tick: ruzizpgb.1798586788
      replicas: 2
      state: Healthy
    order: 565480a26c280149
    outcome: Done
celfed.io/works/celfed-member-pulled/web-deployment-cf97863c87705f80:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:50Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: web-deployment-cf97863c87705f80
    namespace: celfed-member-pulled
    uid: d42f519e-f87e-42b8-83c4-57ffb43ee4b5
  spec: {target: {group: apps, kind: Deployment, name: web, namespace: push-first}}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"8f6cc6c978918a23","revision":"bbe3d4b0ac2e14e2","replicas":2,"needs":[{"kind":"Secret","namespace":"push-first","name":"rotated"}],"tick":"ruzizpgb.1798586795"}'
          creationTimestamp: "2026-12-29T23:26:36Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: web
          namespace: push-first
          uid: dc3e47bd-738d-4990-8ba6-d29a1facbe67
        spec:
          progressDeadlineSeconds: 600
          replicas: 2
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: web}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
              - envFrom: [{secretRef: {name: rotated}}]
                image: registry.example.com/web:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          availableReplicas: 2
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 2
          replicas: 2
          updatedReplicas: 2
      readyReplicas: 2
      record:
        needs: [{kind: Secret, name: rotated, namespace: push-first}]
        replicas: 2
        revision: bbe3d4b0ac2e14e2
        tick: ruzizpgb.1798586795
      replicas: 2
      state: Healthy
    order: d8c5b801d021e284
celfed.io/works/celfed-member-pulled/wiki-deployment-b877fc64432f9bc6:
  apiVersion: celfed.io/v1alpha1
  kind: Work
  metadata:
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: celfed-agent, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: celfed.io/v1alpha1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:spec': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:36Z"}
    name: wiki-deployment-b877fc64432f9bc6
    namespace: celfed-member-pulled
    uid: bc936792-70b0-42a4-b881-310779c073d3
  spec:
    action: Apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: wiki, namespace: intranet}
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector: {matchLabels: {app: wiki}}
        strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
        template:
          metadata: {labels: {app: wiki}}
          spec:
            containers:
            - image: registry.example.com/wiki:1.0
              imagePullPolicy: IfNotPresent
              name: app
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    record: {replicas: 1, revision: 598c56352ce3ab2e, tick: ruzizpgb.1798586795}
    target: {group: apps, kind: Deployment, name: wiki, namespace: intranet}
  status:
    checked: true
    contact: Watching
    copy:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          annotations:
            celfed.io/copy: '{"id":"8e169ae78b02ec6c","revision":"598c56352ce3ab2e","replicas":1,"tick":"ruzizpgb.1798586795"}'
          creationTimestamp: "2026-12-29T23:26:36Z"
          generation: 1
          labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
          name: wiki
          namespace: intranet
          uid: 503e2fc5-3ad8-49a5-89ec-e3485636a11f
        spec:
          progressDeadlineSeconds: 600
          replicas: 1
          revisionHistoryLimit: 10
          selector: {matchLabels: {app: wiki}}
          strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
          template:
            metadata: {labels: {app: wiki}}
            spec:
              containers:
              - image: registry.example.com/wiki:1.0
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
        status:
          availableReplicas: 1
          conditions:
          - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
          - lastTransitionTime: null
            lastUpdateTime: null
            reason: NewReplicaSetAvailable
            status: "True"
            type: Progressing
          observedGeneration: 1
          readyReplicas: 1
          replicas: 1
          updatedReplicas: 1
      readyReplicas: 1
      record: {replicas: 1, revision: 598c56352ce3ab2e, tick: ruzizpgb.1798586795}
      replicas: 1
      state: Healthy
    order: 51b7b028986adfd3
    outcome: Done
configmaps/intranet/settings:
  apiVersion: v1
  data: {value: settings-1.0}
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: settings
    namespace: intranet
    uid: ecca3d39-5a6d-403c-8855-c66e41418d99
configmaps/marker/marker:
  apiVersion: v1
  data: {round: QIHCHXAE5ENKPQXR27RC47CQJ2}
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    name: marker
    namespace: marker
    uid: 0a361ffa-63b2-4930-a771-cdd4bf59130e
deployments/intranet/wiki:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:37Z"}
    name: wiki
    namespace: intranet
    uid: 817b47a1-ffc8-42be-b7a0-6ddc35c690b9
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: wiki}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: wiki}}
      spec:
        containers:
        - image: registry.example.com/wiki:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
deployments/paused/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 2
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:name': {}}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:38Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {'f:image': {}}}}}}}, manager: kubectl-set, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: web
    namespace: paused
    uid: ce1f5437-b381-4be7-a523-017cb952f583
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: rotated}}]
          image: registry.example.com/web:2.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 4
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 4
    replicas: 4
    updatedReplicas: 4
deployments/pinned/checkout:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: checkout
    namespace: pinned
    uid: 797c83a9-38f3-4898-9183-c5242322555b
  spec:
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: checkout}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: checkout}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          image: registry.example.com/checkout:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 8
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 8
    replicas: 8
    updatedReplicas: 8
deployments/pinned/ledger:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: ledger
    namespace: pinned
    uid: b7ce7bdc-e66b-444f-90aa-287bee3e4a08
  spec:
    progressDeadlineSeconds: 600
    replicas: 6
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: ledger}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: ledger}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          envFrom: [{secretRef: {name: licence}}]
          image: registry.example.com/ledger:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 6
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 6
    replicas: 6
    updatedReplicas: 6
deployments/pinned/mail:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: mail
    namespace: pinned
    uid: e8f133eb-fe70-49ef-a5a6-2682ba614959
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: mail}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: mail}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          image: registry.example.com/mail:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 4
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 4
    replicas: 4
    updatedReplicas: 4
deployments/pull-first/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:name': {}}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:38Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {'f:image': {}}}}}}}, manager: kubectl-set, operation: Update, time: "2026-12-29T23:26:51Z"}
    name: web
    namespace: pull-first
    uid: 0367e363-2955-48a7-b6de-bd286f8a831d
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: rotated}}]
          image: registry.example.com/web:2.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 4
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 4
    replicas: 4
    updatedReplicas: 4
deployments/push-first/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 2
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:name': {}}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {'f:image': {}}}}}}}, manager: kubectl-set, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: web
    namespace: push-first
    uid: eae5b6f1-c34c-45e9-bf20-9012071808a2
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: rotated}}]
          image: registry.example.com/web:2.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 4
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 4
    replicas: 4
    updatedReplicas: 4
deployments/shop/cart:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: cart
    namespace: shop
    uid: dfa4e5ac-f8f7-4731-acc0-d7ec089f416b
  spec:
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: cart}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: cart}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: regional}}]
          image: registry.example.com/cart:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 8
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 8
    replicas: 8
    updatedReplicas: 8
deployments/shop/legacy:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {'f:image': {}}}}}}}, manager: kubectl-set, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: legacy
    namespace: shop
    uid: 4cdabdad-130e-4912-8756-8aa8a3ca5ab7
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: legacy}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: legacy}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: legacy}}]
          image: registry.example.com/legacy:2.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 2
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
deployments/shop/search:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:tolerations': {}, 'f:volumes': {'k:{"name":"data"}': {.: {}, 'f:name': {}, 'f:persistentVolumeClaim': {'f:claimName': {}}}}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: search
    namespace: shop
    uid: ca89d2bf-3173-467b-a580-d67ab10ddc11
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: search}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: search}}
      spec:
        containers:
        - image: registry.example.com/search:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  status:
    availableReplicas: 8
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 8
    replicas: 8
    updatedReplicas: 8
deployments/shop/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {}}}, 'f:nodeSelector': {}, 'f:serviceAccountName': {}, 'f:tolerations': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: web
    namespace: shop
    uid: 05301da3-5cb0-4789-8a5e-7e30717bbe74
  spec:
    progressDeadlineSeconds: 600
    replicas: 6
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: plain}}]
          image: registry.example.com/web:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: hub}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: app
        serviceAccountName: app
        terminationGracePeriodSeconds: 30
        tolerations: [{key: spot, operator: Exists}]
  status:
    availableReplicas: 6
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 6
    replicas: 6
    updatedReplicas: 6
horizontalpodautoscalers/pinned/checkout:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    name: checkout
    namespace: pinned
    uid: 8e28e565-0820-4271-bbfa-189d675c8556
  spec:
    maxReplicas: 18
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 3
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  status: {currentMetrics: null, desiredReplicas: 0}
horizontalpodautoscalers/shop/cart:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: cart
    namespace: shop
    uid: 7a46e5bd-952f-4783-8913-8fbf387ce744
  spec:
    maxReplicas: 18
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 3
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  status: {currentMetrics: null, desiredReplicas: 0}
horizontalpodautoscalers/shop/search:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:maxReplicas': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: search
    namespace: shop
    uid: c83ec795-211f-4fa3-b5e4-b1e34ccf111d
  spec:
    maxReplicas: 8
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 2
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  status: {currentMetrics: null, desiredReplicas: 0}
jobs/shop/migrate:
  apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9
      batch.kubernetes.io/job-name: migrate
      controller-uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9
      job-name: migrate
    managedFields:
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:restartPolicy': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:completionTime': {}, 'f:conditions': {}, 'f:ready': {}, 'f:startTime': {}, 'f:succeeded': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: migrate
    namespace: shop
    uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9}}
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9
          batch.kubernetes.io/job-name: migrate
          controller-uid: 7392cd7e-c321-4fe9-b084-acf749cf1fb9
          job-name: migrate
      spec:
        containers:
        - image: registry.example.com/migrate:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-29T23:26:35Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T23:26:35Z"
      reason: AllCopiesEnded
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T23:26:35Z"
      reason: AllCopiesEnded
      status: "True"
      type: Complete
    ready: 0
    startTime: "2026-12-29T23:26:35Z"
    succeeded: 2
jobs/shop/report:
  apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c
      batch.kubernetes.io/job-name: report
      controller-uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c
      job-name: report
    managedFields:
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:restartPolicy': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:completionTime': {}, 'f:conditions': {}, 'f:ready': {}, 'f:startTime': {}, 'f:succeeded': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
    name: report
    namespace: shop
    uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c}}
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c
          batch.kubernetes.io/job-name: report
          controller-uid: 28d246d6-04c0-4d00-8c80-4488e6a0492c
          job-name: report
      spec:
        containers:
        - image: registry.example.com/report:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-29T23:26:35Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T23:26:35Z"
      reason: AllCopiesEnded
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T23:26:35Z"
      reason: AllCopiesEnded
      status: "True"
      type: Complete
    ready: 0
    startTime: "2026-12-29T23:26:35Z"
    succeeded: 2
leases/celfed-member-pulled/agent:
  apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: coordination.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    - {apiVersion: coordination.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:holderIdentity': {}, 'f:leaseDurationSeconds': {}, 'f:renewTime': {}}}, manager: celfed-agent, operation: Update, time: "2026-12-29T23:26:47Z"}
    name: agent
    namespace: celfed-member-pulled
    uid: f57d0741-fd7d-404f-be69-500d3707a92b
  spec: {holderIdentity: pulled, leaseDurationSeconds: 20, renewTime: "2026-12-29T23:26:46.993258Z"}
limitranges/shop/limits:
  apiVersion: v1
  kind: LimitRange
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:limits': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: limits
    namespace: shop
    uid: fa8213b6-0962-4678-b1fc-b419a5972802
  spec: {limits: [{defaultRequest: {cpu: 100m}, type: Container}]}
namespaces/celfed-member-pulled:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels:
      celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7
      celfed.io/member: pulled
      kubernetes.io/metadata.name: celfed-member-pulled
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed-member-pulled
    uid: e7ba2ece-f1f1-479b-84c3-aef4fc4e0bbf
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/celfed-system:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:10Z"
    labels: {kubernetes.io/metadata.name: celfed-system}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:10Z"}
    name: celfed-system
    uid: eb33bed1-f6ca-433d-8549-4d27b7f76c7e
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/intranet:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {kubernetes.io/metadata.name: intranet}
    name: intranet
    uid: 50c2450e-eedc-448f-97b8-3159c390ebb6
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/kube-system:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:08Z"
    labels: {kubernetes.io/metadata.name: kube-system}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: kube-apiserver, operation: Update, time: "2026-12-29T23:26:08Z"}
    name: kube-system
    uid: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/marker:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    labels: {kubernetes.io/metadata.name: marker}
    name: marker
    uid: 814c1d4d-9e48-45fe-b093-0d6843d009e4
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/paused:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {kubernetes.io/metadata.name: paused}
    name: paused
    uid: 4fb6a170-3224-4ba5-9780-ab4c77216e68
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/pinned:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    labels: {kubernetes.io/metadata.name: pinned}
    name: pinned
    uid: e7e915fd-db5d-4eb4-a487-a8e9805f81f9
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/pull-first:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {kubernetes.io/metadata.name: pull-first}
    name: pull-first
    uid: e0b252ff-6469-400c-90f5-a013ac88b4b4
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/push-first:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {kubernetes.io/metadata.name: push-first}
    name: push-first
    uid: 610dd839-6a49-41c9-b5ad-b65130e76e54
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/shop:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {kubernetes.io/metadata.name: shop}
    name: shop
    uid: 922d5909-a3f2-4d6f-a8d8-b4ee4558e1e1
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
persistentvolumeclaims/shop/data:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:accessModes': {}, 'f:resources': {'f:requests': {'f:storage': {}}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:phase': {}}}, manager: celfed-propagation, operation: Update, subresource: status, time: "2026-12-29T23:26:42Z"}
    name: data
    namespace: shop
    uid: 7ec35343-8dc5-4db5-9b57-cd1058e18282
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeMode: Filesystem}
  status: {phase: Bound}
resourcequotas/shop/quota:
  apiVersion: v1
  kind: ResourceQuota
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:hard': {'f:pods': {}}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: quota
    namespace: shop
    uid: e853d80b-bc47-4d2b-8b2c-5ebb80bf63c5
  spec: {hard: {pods: "100"}}
  status: {}
rolebindings/celfed-member-pulled/celfed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed
    namespace: celfed-member-pulled
    uid: e03d54a4-7456-4814-a98b-b49f139ea03d
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: celfed}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pulled}]
rolebindings/shop/alice:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:roleRef': {}, 'f:subjects': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: alice
    namespace: shop
    uid: 8e928ae9-be4b-4f79-89a1-4008c0739b83
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
rolebindings/shop/app:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:roleRef': {}, 'f:subjects': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: app
    namespace: shop
    uid: 69514a2c-6136-47c5-88b3-92675e219fdd
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
roles/celfed-member-pulled/celfed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed
    namespace: celfed-member-pulled
    uid: 405b7365-1166-4b4a-a903-d18e14ab15d6
  rules:
  - {apiGroups: [celfed.io], resources: [agents, works], verbs: [get, list, watch]}
  - {apiGroups: [celfed.io], resources: [agents/status, works/status], verbs: [patch]}
  - {apiGroups: [coordination.k8s.io], resourceNames: [agent], resources: [leases], verbs: [patch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
  - {apiGroups: [""], resourceNames: [celfed], resources: [serviceaccounts/token], verbs: [create]}
roles/shop/reader:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:rules': {}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: reader
    namespace: shop
    uid: 9e62809f-0eea-4e4e-973d-a16df4f716f1
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
secrets/celfed-member-pulled/drifted-secret-1b63902569cc3b76:
  apiVersion: v1
  data: {value: ZHJpZnRlZC0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 9b335bf74c6f4013}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: drifted-secret-1b63902569cc3b76
    namespace: celfed-member-pulled
    uid: f3bf88cf-a354-4f96-a0d0-35ae2b12b42c
  type: Opaque
secrets/celfed-member-pulled/immutable-secret-23ce9718f8fed3ae:
  apiVersion: v1
  data: {value: aW1tdXRhYmxlLTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: aa9d6decb2b4ce62}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: immutable-secret-23ce9718f8fed3ae
    namespace: celfed-member-pulled
    uid: 30985991-ee0d-4bca-aded-5a425ef9cacc
  type: Opaque
secrets/celfed-member-pulled/legacy-secret-2fa3051720cf77a7:
  apiVersion: v1
  data: {value: bGVnYWN5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 9d2f5910918e9df4}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: legacy-secret-2fa3051720cf77a7
    namespace: celfed-member-pulled
    uid: f0f65d60-6076-4cc7-9905-63a7303af8a2
  type: Opaque
secrets/celfed-member-pulled/licence-secret-da1fac064620b366:
  apiVersion: v1
  data: {region: d2VzdA==, value: bGljZW5jZS0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 3f8f0d16f130e13e}
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:32Z"}
    name: licence-secret-da1fac064620b366
    namespace: celfed-member-pulled
    uid: a7c3113c-eec1-4f0c-9b0b-530fc6ce8bf5
  type: Opaque
secrets/celfed-member-pulled/plain-secret-67ea8445d5e9251c:
  apiVersion: v1
  data: {value: cGxhaW4tMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 72c7f443fbdcfd6c}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: plain-secret-67ea8445d5e9251c
    namespace: celfed-member-pulled
    uid: b15596f0-e4ae-4697-8f03-3e2da0671e60
  type: Opaque
secrets/celfed-member-pulled/regional-secret-eb01a1b3b63000ec:
  apiVersion: v1
  data: {region: d2VzdA==, value: cmVnaW9uYWwtMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: c06ab42aacab8170}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:29Z"}
    name: regional-secret-eb01a1b3b63000ec
    namespace: celfed-member-pulled
    uid: 3766b802-b4a2-4bae-b5ce-edabefb78fd4
  type: Opaque
secrets/celfed-member-pulled/rotated-secret-504b9aacffc0f375:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 6853ea271144a25b}
    creationTimestamp: "2026-12-29T23:26:51Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:51Z"}
    name: rotated-secret-504b9aacffc0f375
    namespace: celfed-member-pulled
    uid: 06ea1550-1f40-48a9-980e-fc012758b74b
  type: Opaque
secrets/celfed-member-pulled/steady-secret-449338adeec727ef:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 652458056bcbf2bb}
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:33Z"}
    name: steady-secret-449338adeec727ef
    namespace: celfed-member-pulled
    uid: 022e3cc2-aa78-4df0-95d5-2f04c360471c
  type: Opaque
secrets/celfed-member-pulled/steady-secret-fab8beaf51fcff8d:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/revision: 93364cc76feddb9b}
    creationTimestamp: "2026-12-29T23:26:35Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/revision': {}}, 'f:labels': {.: {}, 'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:35Z"}
    name: steady-secret-fab8beaf51fcff8d
    namespace: celfed-member-pulled
    uid: c89e4c8d-df38-464c-aa23-0c3d76b17b25
  type: Opaque
secrets/celfed-system/celfed-member-pushed:
  apiVersion: v1
  kind: Secret
  metadata:
    annotations: {celfed.io/renew-after: "2027-01-08T23:26:15Z", celfed.io/token-lifetime: 720h0m0s}
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:ca.crt': {}, 'f:server': {}, 'f:token': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/renew-after': {}, 'f:celfed.io/token-lifetime': {}}, 'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:type': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed
    namespace: celfed-system
    uid: 0484ed38-a7bb-4a41-95a9-39c581ea4a32
  type: Opaque
secrets/paused/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:52Z"}
    name: rotated
    namespace: paused
    uid: 3bcf38d3-951a-40e6-aa36-f6e5d3ea1114
  type: Opaque
secrets/paused/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:34Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: steady
    namespace: paused
    uid: 54c8b0b1-8fa7-4c7f-a9b5-b128eef325d0
  type: Opaque
secrets/pinned/licence:
  apiVersion: v1
  data: {debug: dHJ1ZQ==, value: bGljZW5jZS0xLjA=}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:31Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:debug': {}, 'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:31Z"}
    name: licence
    namespace: pinned
    uid: 18b90616-03ce-4df9-a3bc-98bcdc6223ce
  type: Opaque
secrets/pinned/licence-secret-pinned:
  apiVersion: v1
  data:
    overrides: W3siY2x1c3RlcnMiOlsicHVsbGVkIl0sInBhdGNoIjpbeyJvcCI6InJlbW92ZSIsInBhdGgiOiIvZGF0YS9kZWJ1ZyJ9LHsib3AiOiJhZGQiLCJwYXRoIjoiL2RhdGEvcmVnaW9uIiwidmFsdWUiOiJkMlZ6ZEE9PSJ9XX0seyJjbHVzdGVycyI6WyJwdXNoZWQiXSwicGF0Y2giOlt7Im9wIjoicmVtb3ZlIiwicGF0aCI6Ii9kYXRhL2RlYnVnIn0seyJvcCI6ImFkZCIsInBhdGgiOiIvZGF0YS9yZWdpb24iLCJ2YWx1ZSI6IlpXRnpkQT09In1dfV0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:46Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:overrides': {}}, 'f:type': {}}, manager: celfed, operation: Update, time: "2026-12-29T23:26:46Z"}
    name: licence-secret-pinned
    namespace: pinned
    uid: 72829cfd-c57b-4407-bd35-67dd671907b0
  type: celfed.io/overrides
secrets/pull-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:33Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:51Z"}
    name: rotated
    namespace: pull-first
    uid: bd51b418-0563-4025-ad95-48507d8577a0
  type: Opaque
secrets/push-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:50Z"}
    name: rotated
    namespace: push-first
    uid: cafaf582-581e-486f-9f98-417cec3a5d98
  type: Opaque
secrets/push-first/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:32Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:32Z"}
    name: steady
    namespace: push-first
    uid: 0bca72ae-8a76-4b89-993f-dafd61c6f7d0
  type: Opaque
secrets/shop/drifted:
  apiVersion: v1
  data: {value: ZHJpZnRlZC0xLjA=}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: drifted
    namespace: shop
    uid: 6609b43c-f4a2-4c8d-bfab-72941e746daa
  type: Opaque
secrets/shop/immutable:
  apiVersion: v1
  data: {value: aW1tdXRhYmxlLTEuMA==}
  immutable: true
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:immutable': {}, 'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: immutable
    namespace: shop
    uid: 3d74349b-f61f-42c4-8d4d-120e20f84315
  type: Opaque
secrets/shop/legacy:
  apiVersion: v1
  data: {value: bGVnYWN5LTEuMA==}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:29Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: legacy
    namespace: shop
    uid: 5b6e35b3-751d-4a62-bd6b-a3fd9413d513
  type: Opaque
secrets/shop/plain:
  apiVersion: v1
  data: {value: cGxhaW4tMS4w}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: plain
    namespace: shop
    uid: 6bde6d4c-7612-442e-9fdd-fa4f5673c176
  type: Opaque
secrets/shop/regional:
  apiVersion: v1
  data: {value: cmVnaW9uYWwtMS4w}
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:stringData': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: regional
    namespace: shop
    uid: 7263784f-3438-4a44-bd01-f4d74c958f1e
  type: Opaque
secrets/shop/regional-secret-e4ad1a71:
  apiVersion: v1
  data:
    overrides: W3siY2x1c3RlcnMiOlsicHVsbGVkIl0sInBhdGNoIjpbeyJvcCI6ImFkZCIsInBhdGgiOiIvZGF0YS9yZWdpb24iLCJ2YWx1ZSI6ImQyVnpkQT09In1dfSx7ImNsdXN0ZXJzIjpbInB1c2hlZCJdLCJwYXRjaCI6W3sib3AiOiJhZGQiLCJwYXRoIjoiL2RhdGEvcmVnaW9uIiwidmFsdWUiOiJaV0Z6ZEE9PSJ9XX1d
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:overrides': {}}, 'f:metadata': {'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed-scheduler, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: regional-secret-e4ad1a71
    namespace: shop
    uid: 4dbf1f6d-111f-4eef-8627-c3d759677b39
  type: Opaque
serviceaccounts/celfed-member-pulled/celfed:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed
    namespace: celfed-member-pulled
    uid: 03773aaf-1a14-4d10-9071-9b89db5b5d95
serviceaccounts/shop/app:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-29T23:26:28Z"
    name: app
    namespace: shop
    uid: d2856c1d-cdc8-4a2f-a2ef-29cfbe70411d
validatingwebhookconfigurations/celfed:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    generation: 9
    managedFields:
    - {apiVersion: admissionregistration.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:webhooks': {.: {}, 'k:{"name":"advice.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchConditions': {.: {}, 'k:{"name":"worth-advice"}': {.: {}, 'f:expression': {}, 'f:name': {}}}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}, 'k:{"name":"generated.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchConditions': {.: {}, 'k:{"name":"not-celfed"}': {.: {}, 'f:expression': {}, 'f:name': {}}, 'k:{"name":"not-collector"}': {.: {}, 'f:expression': {}, 'f:name': {}}}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}, 'k:{"name":"intent.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchConditions': {.: {}, 'k:{"name":"not-celfed"}': {.: {}, 'f:expression': {}, 'f:name': {}}, 'k:{"name":"not-generated"}': {.: {}, 'f:expression': {}, 'f:name': {}}}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}, 'k:{"name":"managed.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchConditions': {.: {}, 'k:{"name":"not-celfed"}': {.: {}, 'f:expression': {}, 'f:name': {}}, 'k:{"name":"not-collector"}': {.: {}, 'f:expression': {}, 'f:name': {}}, 'k:{"name":"not-elsewhere"}': {.: {}, 'f:expression': {}, 'f:name': {}}}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}, 'k:{"name":"policies.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchConditions': {.: {}, 'k:{"name":"not-collector"}': {.: {}, 'f:expression': {}, 'f:name': {}}}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}, 'k:{"name":"probe.celfed.io"}': {.: {}, 'f:admissionReviewVersions': {}, 'f:clientConfig': {.: {}, 'f:caBundle': {}, 'f:url': {}}, 'f:failurePolicy': {}, 'f:matchPolicy': {}, 'f:name': {}, 'f:namespaceSelector': {}, 'f:objectSelector': {}, 'f:rules': {}, 'f:sideEffects': {}, 'f:timeoutSeconds': {}}}}, manager: celfed-hub, operation: Update, time: "2026-12-29T23:26:47Z"}
    name: celfed
    uid: e8c6b6b6-a411-4ddb-adfa-1e91a73831c3
  webhooks:
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/policy'}
    failurePolicy: Ignore
    matchConditions:
    - expression: request.operation != 'DELETE' || !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:generic-garbage-collector'])
      name: not-collector
    matchPolicy: Equivalent
    name: policies.celfed.io
    namespaceSelector: {}
    objectSelector: {}
    rules:
    - apiGroups: [celfed.io]
      apiVersions: ['*']
      operations: [CREATE, UPDATE]
      resources: [federatedtypes, guardrails, policyexceptions, validationpolicies]
      scope: '*'
    - apiGroups: [celfed.io]
      apiVersions: ['*']
      operations: [DELETE]
      resources: [clusterplacementpolicies, placementpolicies, replicaschedulingpreferences]
      scope: '*'
    sideEffects: None
    timeoutSeconds: 10
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/intent'}
    failurePolicy: Fail
    matchConditions:
    - expression: '!(request.resource.group == ''celfed.io'' && request.resource.resource in [''placements'', ''overrides''] && (object != null ? object : oldObject).metadata.?labels[?''celfed.io/managed-by''].hasValue())'
      name: not-generated
    - expression: request.userInfo.username != "celfed" || !(request.resource.resource in ['agents', 'hubs', 'works'])
      name: not-celfed
    matchPolicy: Equivalent
    name: intent.celfed.io
    namespaceSelector: {}
    objectSelector: {}
    rules:
    - apiGroups: [celfed.io]
      apiVersions: ['*']
      operations: [CREATE, UPDATE]
      resources:
      - clusteroverridepolicies
      - clusterplacementpolicies
      - overridepolicies
      - overrides
      - placementpolicies
      - placements
      - replicaschedulingpreferences
      scope: '*'
    sideEffects: None
    timeoutSeconds: 10
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/managed'}
    failurePolicy: Fail
    matchConditions:
    - {expression: request.userInfo.username != "celfed", name: not-celfed}
    - expression: request.operation != 'DELETE' || !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:generic-garbage-collector'])
      name: not-collector
    matchPolicy: Equivalent
    name: generated.celfed.io
    namespaceSelector: {}
    objectSelector: {matchExpressions: [{key: celfed.io/managed-by, operator: Exists}]}
    rules:
    - apiGroups: [celfed.io]
      apiVersions: ['*']
      operations: [CREATE, UPDATE, DELETE]
      resources: [overrides, placements, placements/status]
      scope: '*'
    sideEffects: None
    timeoutSeconds: 10
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/managed'}
    failurePolicy: Fail
    matchConditions:
    - {expression: request.userInfo.username != "celfed", name: not-celfed}
    - expression: request.operation != 'DELETE' || !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:generic-garbage-collector'])
      name: not-collector
    - expression: request.resource.group != 'coordination.k8s.io' && !(request.resource.group == 'celfed.io' && request.resource.resource in ['placements', 'overrides'])
      name: not-elsewhere
    matchPolicy: Equivalent
    name: managed.celfed.io
    namespaceSelector:
      matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, celfed-system]}]
    objectSelector: {matchExpressions: [{key: celfed.io/managed-by, operator: Exists}]}
    rules: [{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE, UPDATE, DELETE], resources: ['*'], scope: '*'}]
    sideEffects: None
    timeoutSeconds: 10
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/advice'}
    failurePolicy: Ignore
    matchConditions:
    - expression: '!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)) && (oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels)'
      name: worth-advice
    matchPolicy: Equivalent
    name: advice.celfed.io
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: In
        values: [intranet, marker, paused, pinned, pull-first, push-first, shop]
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, celfed-system]}
    objectSelector: {}
    rules:
    - {apiGroups: [""], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [pods], scope: '*'}
    - apiGroups: [""]
      apiVersions: ['*']
      operations: [CREATE, UPDATE]
      resources: [replicationcontrollers]
      scope: '*'
    - {apiGroups: [apps], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [daemonsets], scope: '*'}
    - {apiGroups: [apps], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [deployments], scope: '*'}
    - {apiGroups: [apps], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [replicasets], scope: '*'}
    - {apiGroups: [apps], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [statefulsets], scope: '*'}
    - apiGroups: [autoscaling]
      apiVersions: ['*']
      operations: [CREATE, UPDATE]
      resources: [horizontalpodautoscalers]
      scope: '*'
    - {apiGroups: [batch], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [cronjobs], scope: '*'}
    - {apiGroups: [batch], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [jobs], scope: '*'}
    sideEffects: None
    timeoutSeconds: 3
  - admissionReviewVersions: [v1]
    clientConfig: {url: 'https://webhook.example.com/probe'}
    failurePolicy: Fail
    matchPolicy: Equivalent
    name: probe.celfed.io
    namespaceSelector: {}
    objectSelector: {matchLabels: {celfed.io/probe: 3cd8ee679da0f7a9}}
    rules: [{apiGroups: [coordination.k8s.io], apiVersions: ['*'], operations: [CREATE], resources: [leases], scope: '*'}]
    sideEffects: None
    timeoutSeconds: 10
