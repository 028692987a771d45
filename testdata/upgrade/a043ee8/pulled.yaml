# What celfed a043ee8 left in etcd, by key. Recorded by test/upgrade: do not edit.
clusterrolebindings/celfed-member-pulled:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed-member-pulled
    uid: 40eec5e9-93f8-4072-be69-154b95d9e7eb
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: celfed-member-pulled}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pulled}]
clusterrolebindings/celfed-member-pulled:observe:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed-member-pulled:observe
    uid: 49ca5f2f-c066-4b65-ad44-acc6b3da0685
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'celfed-member-pulled:observe'}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pulled}]
clusterroles/celfed-member-pulled:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed-member-pulled
    uid: 0e942b08-9c97-41be-8891-7f29f2288355
  rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]
clusterroles/celfed-member-pulled:observe:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: celfed-member-pulled:observe
    uid: 91d4c51c-8ac6-4bb0-bc26-9e773028979b
  rules:
  - {nonResourceURLs: [/readyz, /version, /api, /api/*, /apis, /apis/*], verbs: [get]}
  - {apiGroups: [""], resourceNames: [kube-system], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
configmaps/intranet/foreign:
  apiVersion: v1
  data: {value: foreign-1.0}
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl, operation: Apply, time: "2026-12-29T23:26:17Z"}
    name: foreign
    namespace: intranet
    uid: 0ddc1364-8257-4782-96d9-48a70fa0a3de
configmaps/intranet/settings:
  apiVersion: v1
  data: {value: settings-1.0}
  kind: ConfigMap
  metadata:
    annotations: {celfed.io/copy: '{"id":"f8bdd61872d63c78","revision":"7d26192329593462","tick":"ruzizpgb.1798586795"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    name: settings
    namespace: intranet
    uid: 3141d8ca-46cb-42d2-9f2f-68b2355bd8b1
configmaps/marker/marker:
  apiVersion: v1
  data: {round: QIHCHXAE5ENKPQXR27RC47CQJ2}
  kind: ConfigMap
  metadata:
    annotations: {celfed.io/copy: '{"id":"1fa5491a491e0290","revision":"8677394ca183c046","tick":"ruzizpgb.1798586815"}'}
    creationTimestamp: "2026-12-29T23:26:27Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:round': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:55Z"}
    name: marker
    namespace: marker
    uid: e1151f27-8062-4d6a-89a0-c838d798447d
deployments/intranet/wiki:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"8e169ae78b02ec6c","revision":"598c56352ce3ab2e","replicas":1,"tick":"ruzizpgb.1798586795"}'
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:36Z"}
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
deployments/paused/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"1ad72e75c1b57115","revision":"cf33249961b8ea07","replicas":2,"needs":[{"kind":"Secret","namespace":"paused","name":"rotated"}],"tick":"ruzizpgb.1798586795"}'
    creationTimestamp: "2026-12-29T23:26:37Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:37Z"}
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
deployments/pinned/checkout:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"cee613af58183f99","revision":"43e0480af68e0949","replicas":1,"autoscaled":true,"tick":"ruzizpgb.1798586791"}'
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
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
deployments/pinned/ledger:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"c5d7a3bbcf3297e7","revision":"2977339841c6131c","replicas":2,"needs":[{"kind":"Secret","namespace":"pinned","name":"licence"}],"tick":"ruzizpgb.1798586792"}'
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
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
deployments/pinned/mail:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"dca0bef388255dcb","revision":"b154e3baa629a631","replicas":2,"tick":"ruzizpgb.1798586792"}'
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:33Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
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
deployments/pull-first/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"7e20b49010d5f3cd","revision":"2433e1c816881f2f","replicas":2,"needs":[{"kind":"Secret","namespace":"pull-first","name":"rotated"}],"tick":"ruzizpgb.1798586810"}'
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:52Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:53Z"}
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
deployments/push-first/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"8f6cc6c978918a23","revision":"bbe3d4b0ac2e14e2","replicas":2,"needs":[{"kind":"Secret","namespace":"push-first","name":"rotated"}],"tick":"ruzizpgb.1798586795"}'
    creationTimestamp: "2026-12-29T23:26:36Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:37Z"}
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
deployments/shop/cart:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"ab7eb96693f8ad47","revision":"09c1e8f29519c250","replicas":1,"autoscaled":true,"needs":[{"kind":"Secret","namespace":"shop","name":"regional"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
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
deployments/shop/legacy:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"007fcf64e40403f2","revision":"80d4095e2504fc52","replicas":1,"needs":[{"kind":"Secret","namespace":"shop","name":"legacy"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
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
deployments/shop/search:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"8a182b0b8b2f3364","revision":"567e69f79a7286b7","replicas":2,"autoscaled":true,"needs":[{"kind":"PersistentVolumeClaim","namespace":"shop","name":"data"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}, 'f:volumes': {'k:{"name":"data"}': {.: {}, 'f:name': {}, 'f:persistentVolumeClaim': {'f:claimName': {}}}}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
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
deployments/shop/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"ab9a56cc5b323ad2","revision":"b496ed4766b0a2b1","replicas":2,"needs":[{"kind":"Secret","namespace":"shop","name":"plain"},{"kind":"ServiceAccount","namespace":"shop","name":"app"}],"tick":"ruzizpgb.1798586788"}'
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:serviceAccount': {}, 'f:serviceAccountName': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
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
horizontalpodautoscalers/pinned/checkout:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations: {celfed.io/copy: '{"id":"557fe571f65047ed","revision":"a2a9d0b98cc1ce1e","tick":"ruzizpgb.1798586792"}'}
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:maxReplicas': {}, 'f:metrics': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:33Z"}
    name: checkout
    namespace: pinned
    uid: 0a4db1c4-a7bf-447d-b5cb-f3294e9a1423
  spec:
    maxReplicas: 6
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 1
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  status: {currentMetrics: null, desiredReplicas: 0}
horizontalpodautoscalers/shop/cart:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations: {celfed.io/copy: '{"id":"8bb6ae447053c113","revision":"43f25fbdbb55f7f5","tick":"ruzizpgb.1798586789"}'}
    creationTimestamp: "2026-12-29T23:26:30Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:maxReplicas': {}, 'f:metrics': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    name: cart
    namespace: shop
    uid: a5379596-b379-4709-ae81-12bc4f340502
  spec:
    maxReplicas: 6
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 1
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  status: {currentMetrics: null, desiredReplicas: 0}
horizontalpodautoscalers/shop/search:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations: {celfed.io/copy: '{"id":"b22f0fdf9209749d","revision":"3f5ca79b63e98610","tick":"ruzizpgb.1798586789"}'}
    creationTimestamp: "2026-12-29T23:26:30Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:maxReplicas': {}, 'f:metrics': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    name: search
    namespace: shop
    uid: 774582d7-f8c2-4605-aae3-95dec91ba642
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
    annotations:
      celfed.io/copy: '{"id":"644224b8aed76049","revision":"33c033fc9c664447","run":"3daabdd2b2bf43d0","replicas":1,"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:backoffLimit': {}, 'f:completionMode': {}, 'f:completions': {}, 'f:manualSelector': {}, 'f:parallelism': {}, 'f:podReplacementPolicy': {}, 'f:suspend': {}, 'f:template': {'f:metadata': {}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: batch/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:completionTime': {}, 'f:conditions': {}, 'f:startTime': {}, 'f:succeeded': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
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
limitranges/shop/limits:
  apiVersion: v1
  kind: LimitRange
  metadata:
    annotations: {celfed.io/copy: '{"id":"7e0ecd826c0863fb","revision":"699048d8850c96c9","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:limits': {}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: limits
    namespace: shop
    uid: 1d42701e-c776-4abc-8a25-d686db182870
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
    uid: 6583f8e3-27e7-43b4-9afa-9ad23fb0675a
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/intranet:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    labels: {kubernetes.io/metadata.name: intranet}
    name: intranet
    uid: 0de53e28-efd7-48c4-99ab-51e66f40ec83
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
    uid: 11f40f41-d570-4f02-95e1-394c2dda3cdb
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/marker:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"2788e31b0e46fe59","revision":"605bcbb7392f88c3","tick":"ruzizpgb.1798586786"}'}
    creationTimestamp: "2026-12-29T23:26:26Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: marker}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:26Z"}
    name: marker
    uid: e981c737-ece9-4064-aeca-301d5a63a622
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/paused:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"270afabc9f0dccc2","revision":"f04655c5990ebed4","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: paused}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: paused
    uid: 4f882922-f177-41b0-9525-b9b091c55b76
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/pinned:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"a874fb4292a335cb","revision":"1388a0bec5b56683","tick":"ruzizpgb.1798586791"}'}
    creationTimestamp: "2026-12-29T23:26:31Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: pinned}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:31Z"}
    name: pinned
    uid: 91791ce4-ac6c-48ca-9441-09424813b5c3
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/pull-first:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"ec1e2ee964f3293c","revision":"d927928a718f4c46","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: pull-first}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: pull-first
    uid: 091c4415-0468-4c7e-92f0-00d850597f31
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/push-first:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"b61f883ee56083d3","revision":"d265740abbca7407","tick":"ruzizpgb.1798586792"}'}
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: push-first}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:33Z"}
    name: push-first
    uid: 66cbe3f7-a208-4b5e-90b1-c753bb5927b9
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/shop:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      celfed.io/copy: '{"id":"621a65e2aa8abdbc","revision":"ed31f497bdd793ea","onRemoval":"Keep","tick":"ruzizpgb.1798586788"}'
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: shop}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: shop
    uid: ede07d97-da4a-472b-80f5-6072529070cb
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
persistentvolumeclaims/shop/data:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      celfed.io/copy: '{"id":"b9121c9f0eadd7a3","revision":"76a6f08a6d4648ff","onRemoval":"Keep","tick":"ruzizpgb.1798586788"}'
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:accessModes': {}, 'f:resources': {'f:requests': {'f:storage': {}}}, 'f:volumeMode': {}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:volumeName': {}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:41Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:phase': {}}}, manager: kubectl-patch, operation: Update, subresource: status, time: "2026-12-29T23:26:41Z"}
    name: data
    namespace: shop
    uid: 3e8e07ef-7691-499d-9c9a-2558fe7d77a3
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1Gi}}
    volumeMode: Filesystem
    volumeName: volume-1
  status: {phase: Bound}
resourcequotas/shop/quota:
  apiVersion: v1
  kind: ResourceQuota
  metadata:
    annotations: {celfed.io/copy: '{"id":"b5db11cb5eff5827","revision":"b0f119d5c614a981","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:hard': {'f:pods': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: quota
    namespace: shop
    uid: 33211b86-65c9-4dc8-aca3-ec5866e173aa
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
    uid: b6bfa473-55c2-4ee0-8c46-6006801761d7
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: celfed}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pulled}]
rolebindings/shop/alice:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations: {celfed.io/copy: '{"id":"b5b1c84fae061fa5","revision":"80b506350041970e","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: alice
    namespace: shop
    uid: 5c2586be-77ee-468c-8c75-6d021a5a6b3b
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
rolebindings/shop/app:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations: {celfed.io/copy: '{"id":"8963d793e223c9da","revision":"c19d123e73090197","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: app
    namespace: shop
    uid: 81548825-c244-476a-a853-8ccba8241e88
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
    uid: 2a706f22-0102-41a6-853d-e448bb9b5a87
  rules: [{apiGroups: [""], resourceNames: [hub], resources: [secrets], verbs: [get, update]}]
roles/shop/reader:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations: {celfed.io/copy: '{"id":"ee587065fab5c893","revision":"ead103058514bff3","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:rules': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: reader
    namespace: shop
    uid: 38cc6feb-67cf-4c13-8d18-4789e7094b62
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
secrets/celfed-member-pulled/hub:
  apiVersion: v1
  kind: Secret
  metadata:
    annotations: {celfed.io/renew-after: "2027-01-08T23:26:16Z", celfed.io/token-lifetime: 720h0m0s}
    creationTimestamp: "2026-12-29T23:26:16Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pulled}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:ca.crt': {}, 'f:server': {}, 'f:token': {}}, 'f:metadata': {'f:annotations': {.: {}, 'f:celfed.io/renew-after': {}, 'f:celfed.io/token-lifetime': {}}, 'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:type': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:16Z"}
    name: hub
    namespace: celfed-member-pulled
    uid: 19e9f1e8-37cb-486b-824d-ad775f928988
  type: Opaque
secrets/paused/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"06dd54b30743d072","revision":"1d9924543f0695af","tick":"ruzizpgb.1798586795"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    name: rotated
    namespace: paused
    uid: 2931f1dd-adae-4f8a-8037-a16620971bdd
  type: Opaque
secrets/paused/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"18b4b04bbf17ad5e","revision":"93364cc76feddb9b","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    name: steady
    namespace: paused
    uid: 5aab2795-238d-4572-aece-968d53fc4aca
  type: Opaque
secrets/pinned/licence:
  apiVersion: v1
  data: {region: d2VzdA==, value: bGljZW5jZS0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"46f04162ab04655b","revision":"3f8f0d16f130e13e","tick":"ruzizpgb.1798586791"}'}
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    name: licence
    namespace: pinned
    uid: 5a6acd14-2869-47a5-8344-ea81720bde19
  type: Opaque
secrets/pull-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"95326717cafdb6ad","revision":"6853ea271144a25b","tick":"ruzizpgb.1798586810"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:51Z"}
    name: rotated
    namespace: pull-first
    uid: c039613b-400d-456b-8141-1b1da3817465
  type: Opaque
secrets/push-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"09fa6a427704901f","revision":"44f79b021403764a","tick":"ruzizpgb.1798586795"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    name: rotated
    namespace: push-first
    uid: 0a3f563b-749e-4aa0-8f21-dca6c0bb23ac
  type: Opaque
secrets/push-first/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"207748b096444582","revision":"652458056bcbf2bb","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: steady
    namespace: push-first
    uid: 586abcbd-9fa3-41ec-9138-3f60e8e8f986
  type: Opaque
secrets/shop/drifted:
  apiVersion: v1
  data: {value: ZWRpdGVkLW9uLXRoZS1tZW1iZXI=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"a577efd12b8a5cca","revision":"9b335bf74c6f4013","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}}, manager: kubectl-patch, operation: Update, time: "2026-12-29T23:26:42Z"}
    name: drifted
    namespace: shop
    uid: 938c7e34-5695-4488-8748-cfe05a82ab74
  type: Opaque
secrets/shop/immutable:
  apiVersion: v1
  data: {value: aW1tdXRhYmxlLTEuMA==}
  immutable: true
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"d0c894b9b91a5422","revision":"aa9d6decb2b4ce62","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:immutable': {}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: immutable
    namespace: shop
    uid: 3e174189-6ac7-41d4-a4c5-2a92d7ec0a8a
  type: Opaque
secrets/shop/legacy:
  apiVersion: v1
  data: {value: bGVnYWN5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"097bdd6a52ef6cd0","revision":"9d2f5910918e9df4","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: legacy
    namespace: shop
    uid: ea1a1ae1-ae0a-437a-9524-34bca161cced
  type: Opaque
secrets/shop/plain:
  apiVersion: v1
  data: {value: cGxhaW4tMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"85c076ee8aac6ab3","revision":"72c7f443fbdcfd6c","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: plain
    namespace: shop
    uid: f51f4aa3-4898-4598-995d-3bc662c36378
  type: Opaque
secrets/shop/regional:
  apiVersion: v1
  data: {region: d2VzdA==, value: cmVnaW9uYWwtMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"15686350ddf0b941","revision":"c06ab42aacab8170","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: regional
    namespace: shop
    uid: 471b30ce-d623-4314-aef9-c0c6e165aa38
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
    uid: be09f315-46a3-41e5-8767-5842fde1acb0
serviceaccounts/shop/app:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations: {celfed.io/copy: '{"id":"ac5be349abca193f","revision":"955c8f854b4210ce","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: app
    namespace: shop
    uid: 0311c0bc-5e3b-4399-9fea-6cfbc6ef2042
