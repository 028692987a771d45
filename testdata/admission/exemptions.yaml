# What celfed's webhook does not judge is still judged by the API server's own policies, and by the audit.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: own}
spec:
  validations: [{expression: "false", message: never}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: native}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps]}]
  validations: [{expression: "false", message: never}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: native}
spec:
  policyName: native
  validationActions: [Deny]
---
case: an ordinary namespace
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
denials: ["ValidationPolicy own: never", "ValidatingAdmissionPolicy native: never"]
---
case: kube-system
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: kube-system}}
denials: ["ValidatingAdmissionPolicy native: never"]
---
case: what exists in kube-system
existing: true
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: kube-system}}
denials: ["ValidationPolicy own: never", "ValidatingAdmissionPolicy native: never"]
---
case: an update that only removes finalizers
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
oldObject: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop, finalizers: [example.com/a]}}
denials: ["ValidatingAdmissionPolicy native: never"]
---
case: leader election
object: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a, namespace: shop}}
denials: []
