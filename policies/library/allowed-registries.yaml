# Images come only from the listed registries, or paths within them.
# Copies are judged too, so list the mirrors that overrides point at.
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: allowed-registries}
spec:
  action: Deny
  resources: [{workloads: true}]
  exclude: [{namespaces: [kube-system, celfed-system]}]
  params:
    registries: [registry.example.com, mirror.example.com]
  variables:
  - name: images
    expression: >-
      containers.map(c, ['container ' + c.?name.orValue('(unnamed)'), string(c.?image.orValue(''))])
      + podSpec.?volumes.orValue([]).filter(v, has(v.image))
      .map(v, ['volume ' + v.name, string(v.image.?reference.orValue(''))])
  - name: prefixes
    expression: "params.registries.map(r, r.endsWith('/') ? r : r + '/')"
  # In normal form, nginx is docker.io/library/nginx. What is no image reference comes from no listed registry.
  - name: foreign
    expression: >-
      variables.images.filter(i, !isImage(i[1]) || !variables.prefixes.exists(prefix, string(image(i[1])).startsWith(prefix)))
      .map(i, i[0] + ' uses ' + i[1])
  validations:
  - expression: size(variables.foreign) == 0
    messageExpression: "'images must come from ' + params.registries.join(' or ') + ': ' + variables.foreign.join(', ')"
  - expression: podTemplate == null || size(podTemplate.unread) == 0
    messageExpression: "'these change the Pods in ways that cannot be checked: ' + podTemplate.unread.join(', ')"
