{{- define "celfed.tenantRoles" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: celfed-tenant
  labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
- apiGroups: [celfed.io]
  resources: [placementpolicies, replicaschedulingpreferences, overridepolicies, placements, overrides, rolloutactions]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: celfed-viewer
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
# Override policies and Overrides are left out: they may hold values meant for Secrets.
- {apiGroups: [celfed.io], resources: [placementpolicies, replicaschedulingpreferences, placements, fleetquotas, memberquotas, rolloutactions], verbs: [get, list, watch]}
- {apiGroups: [openreports.io], resources: [reports], verbs: [get, list, watch]}
---
# No stock role takes this in. A RoleBinding gives it for one namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: celfed-approver
rules:
- {apiGroups: [celfed.io], resources: [clusterplacementpolicies], verbs: [approve]}
- {apiGroups: [celfed.io], resources: [placements], verbs: [get, list, watch]}
- {apiGroups: [celfed.io], resources: [rolloutactions], verbs: [get, list, watch, create]}
{{- end }}

{{- if and .Values.rbac.tenantRoles (eq .Values.setup "existing") }}
{{ include "celfed.tenantRoles" . }}
{{- else if and .Values.rbac.tenantRoles (eq .Values.setup "dedicated") }}
# Helm cannot write to the dedicated hub, so its administrator applies these.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "celfed.metadata" (list . "tenant-roles") | nindent 2 }}
data:
  roles: |
    {{- include "celfed.tenantRoles" . | nindent 4 }}
{{- end }}
