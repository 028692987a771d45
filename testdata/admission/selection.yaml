# What `resources` and `exclude` select.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: workloads}
spec:
  resources: [{workloads: true}]
  validations: [{expression: size(containers) == 0, message: has containers}]
---
apiVersion: celfed.io/v1alpha1
kind: FederatedType
metadata: {name: daemonsets.apps}
spec:
  target: {group: apps, version: v1, kind: DaemonSet}
  enabled: false
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: core-group}
spec:
  resources: [{apiGroups: [""], kinds: [Deployment]}]
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: named}
spec:
  resources: [{names: [web]}]
  exclude: [{namespaces: [shop]}]
  validations: [{expression: "false", message: never}]
---
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: labelled}
spec:
  resources: [{selector: {matchLabels: {tier: gold}}}]
  validations: [{expression: "false", message: never}]
---
case: another group is not selected, and exclude wins
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
denials: []
---
case: a name outside the excluded namespace
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: bank}}
denials: ["ValidationPolicy named: never"]
---
case: a workload
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: logs, namespace: shop}
  spec: {template: {spec: {containers: [{name: logs}]}}}
denials: ["ValidationPolicy workloads: has containers"]
---
case: a disabled type is still a workload
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs, namespace: shop}
  spec: {template: {spec: {containers: [{name: logs}]}}}
denials: ["ValidationPolicy workloads: has containers"]
---
case: an update cannot shed the selecting label
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
oldObject: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {tier: gold}}}
denials: ["ValidationPolicy labelled: never"]
