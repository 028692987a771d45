{{- range $name, $hook := dict "create-certificate" "pre-install" "inject-certificate" "post-install" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {app.kubernetes.io/instance: {{ $.Release.Name }}}
  annotations: {helm.sh/hook: {{ $hook }}, helm.sh/hook-delete-policy: "before-hook-creation,hook-succeeded"}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: certificate, image: "images.example.com/certificate:1"}]
{{- end }}
