# Production members run only images that are pinned by digest.
# A member counts as production unless its label says otherwise, so a missing label is safe.
apiVersion: celfed.io/v1alpha1
kind: Guardrail
metadata: {name: production-digests}
spec:
  action: Deny
  evict: false
  resources: [{workloads: true}]
  params:
    clusterLabel: env
    notProduction: [dev, test, staging]
  variables:
  - name: images
    expression: >-
      containers.map(c, ['container ' + c.?name.orValue('(unnamed)'), string(c.?image.orValue(''))])
      + podSpec.?volumes.orValue([]).filter(v, has(v.image))
      .map(v, ['volume ' + v.name, string(v.image.?reference.orValue(''))])
  - name: unpinned
    expression: variables.images.filter(i, !isImage(i[1]) || image(i[1]).digest() == '').map(i, i[0])
  validations:
  - expression: cluster.labels[?params.clusterLabel].orValue('') in params.notProduction || size(variables.unpinned) == 0
    messageExpression: "'production takes only images that are pinned by digest: ' + variables.unpinned.join(', ')"
  - expression: cluster.labels[?params.clusterLabel].orValue('') in params.notProduction || podTemplate == null || size(podTemplate.unread) == 0
    messageExpression: "'these change the Pods in ways that cannot be checked: ' + podTemplate.unread.join(', ')"
