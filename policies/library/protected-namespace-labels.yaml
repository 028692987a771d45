# Only administrators add, change or remove the Namespace labels that other policies trust,
# or the annotations that let celfed take over a member's own namespace.
# An administrator is in one of params.groups, or may update MemberClusters.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: protected-namespace-labels}
spec:
  action: Deny
  # Add CREATE if tenants create their own namespaces. Offline commands then deny labelled
  # Namespaces too, since they judge each as created by a user with no permissions.
  operations: [UPDATE]
  resources: [{apiGroups: [""], kinds: [Namespace]}]
  params:
    labels: [data-residency, tenant, celfed.io/templates]
    groups: ["system:masters"]
  variables:
  - name: before
    expression: "oldObject == null ? {} : oldObject.metadata.?labels.orValue({})"
  - name: changed
    expression: params.labels.filter(key, object.metadata.?labels[?key] != variables.before[?key])
  - name: granted
    expression: >-
      object.metadata.?annotations.orValue({}).filter(key, key.startsWith('celfed.io/take-over.')
        && (oldObject == null || oldObject.metadata.?annotations[?key] != object.metadata.annotations[?key]))
  - name: administrator
    expression: >-
      request.userInfo.?groups.orValue([]).exists(group, group in params.groups)
      || authorizer.group('celfed.io').resource('memberclusters').check('update').allowed()
  validations:
  - expression: size(variables.changed) == 0 || variables.administrator
    messageExpression: "'only an administrator may change the label ' + variables.changed.join(', ')"
    reason: Forbidden
    fieldPath: metadata.labels
  - expression: size(variables.granted) == 0 || variables.administrator
    messageExpression: "'only an administrator may set the annotation ' + variables.granted.join(', ')"
    reason: Forbidden
    fieldPath: metadata.annotations
