# What celfed a043ee8 left in etcd, by key. Recorded by test/upgrade: do not edit.
clusterrolebindings/celfed-member-pushed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed
    uid: 99ef0fd6-1e9f-4140-8e63-6ab244c191e2
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: celfed-member-pushed}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pushed}]
clusterrolebindings/celfed-member-pushed:observe:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed:observe
    uid: 2d9f35b1-41ef-4bae-a067-633af40cdcd7
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'celfed-member-pushed:observe'}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pushed}]
clusterroles/celfed-member-pushed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed
    uid: bbfcd986-bbb1-460d-be71-a0d25c03e630
  rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]
clusterroles/celfed-member-pushed:observe:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed:observe
    uid: 515221f4-d48f-4dc2-9838-95d431590da1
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
    uid: adad7bc6-a992-4491-ad76-134c29661b2f
configmaps/intranet/settings:
  apiVersion: v1
  data: {value: settings-1.0}
  kind: ConfigMap
  metadata:
    annotations: {celfed.io/copy: '{"id":"f8bdd61872d63c78","revision":"7d26192329593462","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:35Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:35Z"}
    name: settings
    namespace: intranet
    uid: 82f3a29a-fb39-4cf7-9b48-058668af2183
configmaps/marker/marker:
  apiVersion: v1
  data: {round: QIHCHXAE5ENKPQXR27RC47CQJ2}
  kind: ConfigMap
  metadata:
    annotations: {celfed.io/copy: '{"id":"1fa5491a491e0290","revision":"8677394ca183c046","tick":"ruzizpgb.1798586815"}'}
    creationTimestamp: "2026-12-29T23:26:17Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:round': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:55Z"}
    name: marker
    namespace: marker
    uid: 711fee72-3e1d-4d53-bf05-8ece7499f76e
deployments/intranet/wiki:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"8e169ae78b02ec6c","revision":"598c56352ce3ab2e","replicas":1,"tick":"ruzizpgb.1798586794"}'
    creationTimestamp: "2026-12-29T23:26:35Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:35Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: wiki
    namespace: intranet
    uid: a140b12d-f0fe-40c5-9e35-7d4d5af8475c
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
      celfed.io/copy: '{"id":"1ad72e75c1b57115","revision":"cf33249961b8ea07","replicas":2,"needs":[{"kind":"Secret","namespace":"paused","name":"rotated"}],"tick":"ruzizpgb.1798586794"}'
    creationTimestamp: "2026-12-29T23:26:34Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    name: web
    namespace: paused
    uid: 1d4d760d-8b5e-4837-937b-39585e4b7e72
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
      celfed.io/copy: '{"id":"cee613af58183f99","revision":"42e8fb346ef81ef2","replicas":2,"autoscaled":true,"tick":"ruzizpgb.1798586791"}'
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: checkout
    namespace: pinned
    uid: 80f33346-654f-46fa-98ff-8d54cd71941a
  spec:
    progressDeadlineSeconds: 600
    replicas: 5
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: checkout}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: checkout, cluster: pushed}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          image: east.example.com/mirror/checkout:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
    availableReplicas: 5
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 5
    replicas: 5
    updatedReplicas: 5
deployments/pinned/ledger:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"c5d7a3bbcf3297e7","revision":"cb5a49d651bf5d47","replicas":4,"needs":[{"kind":"Secret","namespace":"pinned","name":"licence"}],"tick":"ruzizpgb.1798586791"}'
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    name: ledger
    namespace: pinned
    uid: 0150939f-f1ca-448c-8f82-56754f52917f
  spec:
    progressDeadlineSeconds: 600
    replicas: 4
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: ledger}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: ledger, cluster: pushed}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          envFrom: [{secretRef: {name: licence}}]
          image: east.example.com/mirror/ledger:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
deployments/pinned/mail:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"dca0bef388255dcb","revision":"71cad40d241b98a1","replicas":2,"tick":"ruzizpgb.1798586792"}'
    creationTimestamp: "2026-12-29T23:26:32Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"VERSION"}': {.: {}, 'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:34Z"}
    name: mail
    namespace: pinned
    uid: 7a41207e-e50a-442c-b5e3-afd482e12036
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: mail}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: mail, cluster: pushed}}
      spec:
        containers:
        - env: [{name: VERSION, value: "1.0"}]
          image: east.example.com/mirror/mail:stable
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
      celfed.io/copy: '{"id":"7e20b49010d5f3cd","revision":"688c4b5ba1b06ea5","replicas":2,"needs":[{"kind":"Secret","namespace":"pull-first","name":"rotated"}],"tick":"ruzizpgb.1798586797"}'
    creationTimestamp: "2026-12-29T23:26:37Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:37Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:38Z"}
    name: web
    namespace: pull-first
    uid: 2bd9cea1-d1ae-4a83-8c37-db8d26f3555c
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
deployments/push-first/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"8f6cc6c978918a23","revision":"f3e29c1727578d0f","replicas":2,"needs":[{"kind":"Secret","namespace":"push-first","name":"rotated"}],"tick":"ruzizpgb.1798586810"}'
    creationTimestamp: "2026-12-29T23:26:33Z"
    generation: 2
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:51Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:52Z"}
    name: web
    namespace: push-first
    uid: 1f28b5c1-e9c5-4ff2-a4d1-e897827c0b07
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
deployments/shop/cart:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"ab7eb96693f8ad47","revision":"9879e128290dec38","replicas":2,"autoscaled":true,"needs":[{"kind":"Secret","namespace":"shop","name":"regional"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: cart
    namespace: shop
    uid: 210141c2-eda7-4bff-95c8-64424d96723b
  spec:
    progressDeadlineSeconds: 600
    replicas: 5
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: cart}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: cart, cluster: pushed}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: regional}}]
          image: east.example.com/mirror/cart:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
    availableReplicas: 5
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 5
    replicas: 5
    updatedReplicas: 5
deployments/shop/legacy:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"007fcf64e40403f2","revision":"237c6bfd6ebc3d73","replicas":1,"needs":[{"kind":"Secret","namespace":"shop","name":"legacy"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: legacy
    namespace: shop
    uid: 722591b9-b08e-4655-a8f4-b64fee96b332
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: legacy}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: legacy, cluster: pushed}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: legacy}}]
          image: east.example.com/mirror/legacy:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
      celfed.io/copy: '{"id":"8a182b0b8b2f3364","revision":"9273c493d73a8067","replicas":2,"autoscaled":true,"needs":[{"kind":"PersistentVolumeClaim","namespace":"shop","name":"data"}],"tick":"ruzizpgb.1798586789"}'
    creationTimestamp: "2026-12-29T23:26:30Z"
    generation: 3
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}, 'f:volumes': {'k:{"name":"data"}': {.: {}, 'f:name': {}, 'f:persistentVolumeClaim': {'f:claimName': {}}}}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: kubectl, operation: Update, subresource: scale}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:43Z"}
    name: search
    namespace: shop
    uid: 0d40ed32-863f-4a06-ba64-fbd12e02042e
  spec:
    progressDeadlineSeconds: 600
    replicas: 5
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: search}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: search, cluster: pushed}}
      spec:
        containers:
        - image: east.example.com/mirror/search:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
    availableReplicas: 5
    conditions:
    - {lastTransitionTime: null, lastUpdateTime: null, status: "True", type: Available}
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 5
    replicas: 5
    updatedReplicas: 5
deployments/shop/web:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      celfed.io/copy: '{"id":"ab9a56cc5b323ad2","revision":"c09e8d0556396e2e","replicas":4,"needs":[{"kind":"Secret","namespace":"shop","name":"plain"},{"kind":"ServiceAccount","namespace":"shop","name":"app"}],"tick":"ruzizpgb.1798586788"}'
    creationTimestamp: "2026-12-29T23:26:29Z"
    generation: 1
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:cluster': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}, 'k:{"name":"proxy"}': {.: {}, 'f:image': {}, 'f:name': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {}, 'f:serviceAccount': {}, 'f:serviceAccountName': {}, 'f:terminationGracePeriodSeconds': {}, 'f:tolerations': {}}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    - {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:conditions': {.: {}, 'k:{"type":"Available"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:status': {}, 'f:type': {}}, 'k:{"type":"Progressing"}': {.: {}, 'f:lastTransitionTime': {}, 'f:lastUpdateTime': {}, 'f:reason': {}, 'f:status': {}, 'f:type': {}}}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: kube-controller-manager, operation: Update, subresource: status, time: "2026-12-29T23:26:35Z"}
    name: web
    namespace: shop
    uid: e5c332d8-bba0-4f3d-9369-e0a4154f520f
  spec:
    progressDeadlineSeconds: 600
    replicas: 4
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template:
      metadata: {labels: {app: web, cluster: pushed}}
      spec:
        containers:
        - envFrom: [{secretRef: {name: plain}}]
          image: east.example.com/mirror/web:1.0
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: east.example.com/mirror/proxy:stable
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
horizontalpodautoscalers/pinned/checkout:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations: {celfed.io/copy: '{"id":"557fe571f65047ed","revision":"f6022b9ce8b4fcc5","tick":"ruzizpgb.1798586805"}'}
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:maxReplicas': {}, 'f:metrics': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:45Z"}
    name: checkout
    namespace: pinned
    uid: be7757bf-f3fb-4b49-bf11-b7a74f08a048
  spec:
    maxReplicas: 12
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 1
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  status: {currentMetrics: null, desiredReplicas: 0}
horizontalpodautoscalers/shop/cart:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations: {celfed.io/copy: '{"id":"8bb6ae447053c113","revision":"14dee558a7ee99b7","tick":"ruzizpgb.1798586789"}'}
    creationTimestamp: "2026-12-29T23:26:30Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: autoscaling/v2, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:maxReplicas': {}, 'f:metrics': {}, 'f:minReplicas': {}, 'f:scaleTargetRef': {'f:apiVersion': {}, 'f:kind': {}, 'f:name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:30Z"}
    name: cart
    namespace: shop
    uid: 6afb51d8-86eb-4490-986b-3f113a09268e
  spec:
    maxReplicas: 12
    metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
    minReplicas: 2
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
    uid: f05d3be1-7455-4efb-98dc-69474e7934d5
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
    uid: 134d03cf-33f6-466c-afcf-438e61af7b2a
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: 134d03cf-33f6-466c-afcf-438e61af7b2a}}
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 134d03cf-33f6-466c-afcf-438e61af7b2a
          batch.kubernetes.io/job-name: migrate
          controller-uid: 134d03cf-33f6-466c-afcf-438e61af7b2a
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
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:limits': {}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: limits
    namespace: shop
    uid: 57c6671d-6f6d-4389-8031-f9e12fab39d8
  spec: {limits: [{defaultRequest: {cpu: 100m}, type: Container}]}
namespaces/celfed-member-pushed:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels:
      celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7
      celfed.io/member: pushed
      kubernetes.io/metadata.name: celfed-member-pushed
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed-member-pushed
    uid: 10c8ac4f-9f72-4032-9777-54bfc499d19d
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/intranet:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-29T23:26:17Z"
    labels: {kubernetes.io/metadata.name: intranet}
    name: intranet
    uid: 23c2f081-c180-4a32-9db2-06c773767f78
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
    uid: e726c587-4236-4a62-9236-713e3f312bfc
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
namespaces/marker:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {celfed.io/copy: '{"id":"2788e31b0e46fe59","revision":"605bcbb7392f88c3","tick":"ruzizpgb.1798586777"}'}
    creationTimestamp: "2026-12-29T23:26:17Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, kubernetes.io/metadata.name: marker}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}, 'f:kubernetes.io/metadata.name': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:17Z"}
    name: marker
    uid: f75fd9d0-514a-40a3-b833-908a1b9710f0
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
    uid: c1bffd30-e6d7-472e-ad23-d02a5dbc3c38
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
    uid: 1cc5a4e1-cd09-4b84-bbc6-bfc8b226c233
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
    uid: 41deec5a-11f5-46a9-87d1-554f1c7959d2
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
    uid: 1ad21243-db6b-424c-87fb-c7a83f6813ed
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
    uid: d5ae30d5-50bf-47ff-b8f8-e6ab95b14d13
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
    uid: 60e51cb8-40bf-4712-97dc-d0880d17f319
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
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:spec': {'f:hard': {'f:pods': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: quota
    namespace: shop
    uid: a9b21afe-40ff-4080-b346-65ed5e3c23cc
  spec: {hard: {pods: "100"}}
  status: {}
rolebindings/celfed-member-pushed/celfed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed
    namespace: celfed-member-pushed
    uid: f2b51ba4-609a-4f4b-a9e7-464cf502d973
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: celfed}
  subjects: [{kind: ServiceAccount, name: celfed, namespace: celfed-member-pushed}]
rolebindings/shop/alice:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations: {celfed.io/copy: '{"id":"b5b1c84fae061fa5","revision":"80b506350041970e","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: alice
    namespace: shop
    uid: 5bf00aac-39b9-4736-adda-5bff5b2e8fc6
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
rolebindings/shop/app:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations: {celfed.io/copy: '{"id":"8963d793e223c9da","revision":"c19d123e73090197","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:roleRef': {}, 'f:subjects': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: app
    namespace: shop
    uid: e474f4a6-337a-4f5f-9fe3-cf6847338c9a
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
roles/celfed-member-pushed/celfed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}, 'f:rules': {}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed
    namespace: celfed-member-pushed
    uid: 2e07ec56-8bfa-49f8-9224-977039ef493c
  rules: [{apiGroups: [""], resourceNames: [celfed], resources: [serviceaccounts/token], verbs: [create]}]
roles/shop/reader:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations: {celfed.io/copy: '{"id":"ee587065fab5c893","revision":"ead103058514bff3","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:rules': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: reader
    namespace: shop
    uid: dc5d0173-6f96-4caf-a51d-275e359f7d5f
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
secrets/paused/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"06dd54b30743d072","revision":"1d9924543f0695af","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: rotated
    namespace: paused
    uid: 2d7f1de3-c136-46bf-bb48-9b2576b2c3bb
  type: Opaque
secrets/paused/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"18b4b04bbf17ad5e","revision":"93364cc76feddb9b","tick":"ruzizpgb.1798586794"}'}
    creationTimestamp: "2026-12-29T23:26:34Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:34Z"}
    name: steady
    namespace: paused
    uid: 386bdd54-e55f-408d-848c-0ba1d9991097
  type: Opaque
secrets/pinned/licence:
  apiVersion: v1
  data: {region: ZWFzdA==, value: bGljZW5jZS0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"46f04162ab04655b","revision":"5d635a3ac54d8d72","tick":"ruzizpgb.1798586791"}'}
    creationTimestamp: "2026-12-29T23:26:32Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:32Z"}
    name: licence
    namespace: pinned
    uid: c4d8ca6c-ffde-40a9-941f-0e801490ea62
  type: Opaque
secrets/pull-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0xLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"95326717cafdb6ad","revision":"4d5ccae206beb192","tick":"ruzizpgb.1798586795"}'}
    creationTimestamp: "2026-12-29T23:26:36Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:36Z"}
    name: rotated
    namespace: pull-first
    uid: 0da395a3-e103-44dd-9550-f3838f1bf6ea
  type: Opaque
secrets/push-first/rotated:
  apiVersion: v1
  data: {value: cm90YXRlZC0yLjA=}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"09fa6a427704901f","revision":"011dd7f5b04a5dbb","tick":"ruzizpgb.1798586809"}'}
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:50Z"}
    name: rotated
    namespace: push-first
    uid: 59a68480-f463-47a8-a73e-3c0c0b222c69
  type: Opaque
secrets/push-first/steady:
  apiVersion: v1
  data: {value: c3RlYWR5LTEuMA==}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"207748b096444582","revision":"652458056bcbf2bb","tick":"ruzizpgb.1798586792"}'}
    creationTimestamp: "2026-12-29T23:26:33Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:33Z"}
    name: steady
    namespace: push-first
    uid: 2fe1ad19-ff56-450c-a131-98a510dc034d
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
    uid: 769c22fb-0cf4-445b-baba-18033f6573fa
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
    uid: 824e557f-c434-4fe7-bc0f-d17418cda3d0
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
    uid: 5349be7f-ef26-43cd-8d86-d89a4bef8f2f
  type: Opaque
secrets/shop/plain:
  apiVersion: v1
  data: {value: cGxhaW4tMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"85c076ee8aac6ab3","revision":"72c7f443fbdcfd6c","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: plain
    namespace: shop
    uid: 95787c63-875b-49b0-8298-ae608a372eef
  type: Opaque
secrets/shop/regional:
  apiVersion: v1
  data: {region: ZWFzdA==, value: cmVnaW9uYWwtMS4w}
  kind: Secret
  metadata:
    annotations: {celfed.io/copy: '{"id":"15686350ddf0b941","revision":"70ab5cce11fafd4a","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:29Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:region': {}, 'f:value': {}}, 'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}, 'f:type': {}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:29Z"}
    name: regional
    namespace: shop
    uid: f224923c-8013-407a-b0d0-a1883952b399
  type: Opaque
serviceaccounts/celfed-member-pushed/celfed:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-29T23:26:15Z"
    labels: {celfed.io/hub: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7, celfed.io/member: pushed}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:celfed.io/hub': {}, 'f:celfed.io/member': {}}}}, manager: celfed-membership, operation: Update, time: "2026-12-29T23:26:15Z"}
    name: celfed
    namespace: celfed-member-pushed
    uid: 3337a0c8-a943-41e3-b9da-8d5d49b5a8d1
serviceaccounts/shop/app:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations: {celfed.io/copy: '{"id":"ac5be349abca193f","revision":"955c8f854b4210ce","tick":"ruzizpgb.1798586788"}'}
    creationTimestamp: "2026-12-29T23:26:28Z"
    labels: {celfed.io/managed-by: 95fb55ea-e43c-4705-adf7-3770cb3a6ba7}
    managedFields:
    - {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:celfed.io/copy': {}}, 'f:labels': {'f:celfed.io/managed-by': {}}}}, manager: celfed, operation: Apply, time: "2026-12-29T23:26:28Z"}
    name: app
    namespace: shop
    uid: 77e94d16-31c7-48a1-a7b9-1f853eb2adf3
