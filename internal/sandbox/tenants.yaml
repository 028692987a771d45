# Generated from charts/celfed by `make generate`. Do not edit.
---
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
