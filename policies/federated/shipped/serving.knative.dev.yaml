# Knative Services.
apiVersion: v1
kind: List
items:
- apiVersion: celfed.io/v1alpha1
  kind: FederatedType
  metadata: {name: services.serving.knative.dev}
  spec:
    target: {group: serving.knative.dev, version: v1, kind: Service}
    variables:
    - name: scale
      expression: >-
        ['min', 'max'].map(end, value.template.?metadata.?annotations[?('autoscaling.knative.dev/' + end + '-scale')]
          .or(value.template.?metadata.?annotations[?('autoscaling.knative.dev/' + end + 'Scale')]).orValue(''))
          .map(text, text.matches('^[0-9]{1,9}$') ? int(text) : 0)
    podTemplates:
    - path: /spec
      count: "[variables.scale[0], 1].max()" # a new revision starts with one
      maxCount: "variables.scale[1] > 0 ? variables.scale[1] : 2147483647"
    health:
      healthy: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
    status: |-
      ['url', 'address'].transformMapEntry(i, f, copies.exists(c, c.?status[?f].hasValue()), {f: copies.filter(c, c.?status[?f].hasValue())[0].status[f]})
