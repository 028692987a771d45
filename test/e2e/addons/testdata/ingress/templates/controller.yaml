{{- $labels := printf "labels: {app.kubernetes.io/instance: %s}" .Release.Name }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: controller, {{ $labels }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Release.Name }}, {{ $labels }}}
rules: [{apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ .Release.Name }}, {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Name }}}
subjects: [{kind: ServiceAccount, namespace: {{ .Release.Namespace }}, name: controller}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: {{ .Release.Name }}, {{ $labels }}}
spec: {controller: example.com/ingress}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: controller, {{ $labels }}}
spec:
  selector: {matchLabels: {component: controller}}
  template:
    metadata: {labels: {component: controller}}
    spec:
      serviceAccountName: controller
      containers: [{name: controller, image: "images.example.com/ingress:1"}]
      volumes: [{name: certificate, secret: {secretName: admission}}]
---
# Headless, so that an API server which calls the webhook fails without opening a connection.
apiVersion: v1
kind: Service
metadata: {name: admission, {{ $labels }}}
spec: {clusterIP: None, selector: {component: controller}, ports: [{port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: {{ .Release.Name }}-admission, {{ $labels }}}
webhooks:
- name: validate.ingress.example.com
  rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}]
  clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: admission}}
  timeoutSeconds: {{ .Values.timeout | default 10 }}
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions: [v1]
---
apiVersion: ingress.example.com/v1
kind: Backend
metadata: {name: fallback, {{ $labels }}}
