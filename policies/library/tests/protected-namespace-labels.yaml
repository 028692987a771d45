apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: protected-namespace-labels}
spec:
  files: [../protected-namespace-labels.yaml]
  user: {username: tenant}
  object: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tenant: retail}}}
  cases:
  - name: another label
    operation: UPDATE
    patch: {metadata: {labels: {team: checkout}}}
    expect: {violations: []}
  - name: changed
    operation: UPDATE
    patch: {metadata: {labels: {tenant: bank}}}
    expect: {violations: [{message: only an administrator may change the label tenant}]}
  - name: removed and added
    operation: UPDATE
    patch: {metadata: {labels: {tenant: null, data-residency: any}}}
    expect: {violations: [{message: "only an administrator may change the label data-residency, tenant"}]}
  - name: a member's namespace is claimed
    operation: UPDATE
    patch: {metadata: {annotations: {celfed.io/take-over.eu-1: "true"}}}
    expect: {violations: [{message: only an administrator may set the annotation celfed.io/take-over.eu-1}]}
  - name: by an administrator
    operation: UPDATE
    user: {username: admin, groups: ["system:masters"]}
    patch: {metadata: {labels: {tenant: bank}}}
    expect: {violations: []}
