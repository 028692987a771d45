apiVersion: apps/v1
kind: {{ .Values.kind }}
metadata: {name: web}
spec:
  {{- if ne .Values.kind "DaemonSet" }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "images.example.com/app:{{ .Values.version }}"}]}
{{- if .Values.autoscaled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: {{ .Values.kind }}, name: web}, minReplicas: 4, maxReplicas: 8}
{{- end }}
