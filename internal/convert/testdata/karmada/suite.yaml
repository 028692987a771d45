apiVersion: celfed.io/v1alpha1
kind: TestSuite
metadata: {name: karmada}
spec:
  files: [output.yaml, ../fleet.yaml]
  namespace: shop
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, labels: {tier: silver}}
    spec:
      replicas: 6
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: web, image: "registry.example.com:5000/shop/web:1", args: [--debug, --port=80], resources: {requests: {cpu: "1"}}}
          - {name: proxy, image: "team/proxy:2"}
  cases:
  - {name: the highest matching weight, expect: {clusters: {eu-1: 4, eu-2: 2}}}
  - {name: weights by name, patch: {metadata: {name: named}}, expect: {clusters: {us-1: 1, lab: 5}}}
  - {name: weights by room, patch: {metadata: {name: dynamic}}, expect: {clusters: {eu-1: 2, eu-2: 1, us-1: 3}}}
  - {name: the fewest clusters, patch: {metadata: {name: aggregated}, spec: {replicas: 14}}, expect: {clusters: {us-1: 12, eu-1: 2}}}
  - {name: the first group that has a cluster, patch: {metadata: {name: backup}}, expect: {clusters: {eu-1, eu-2}}}
  - {name: spread, patch: {metadata: {name: spread}}, expect: {clusters: {eu-1, us-1}}}
  - name: cluster-wide policies
    patch: {metadata: {namespace: tools}}
    expect:
      clusters: {eu-1: 3, lab: 3}
      rendered: {lab: {spec: {template: {spec: {containers: [{name: web, image: "registry.example.com:5000/lab/shop/web:1"}]}}}}}
  - name: a policy that duplicates takes the object from one that divides, and overriders apply in order
    patch: {metadata: {labels: {mode: duplicated}}}
    expect:
      clusters: {eu-1, eu-2, us-1}
      rendered:
        eu-2: {spec: {replicas: 6, revisionHistoryLimit: 5}}
        eu-1:
          metadata: {labels: {example.com/zone: eu, tier: gold, absent: null}}
          spec:
            revisionHistoryLimit: 2
            template: {spec: {containers: [{name: web, image: "shop/web-eu:1"}, {name: proxy, image: "team/proxy:3"}]}}
        us-1:
          spec:
            template:
              spec:
                containers:
                - {name: web, image: "mirror.example.com/shop/web:1-us", command: [serve], args: [--port=80, --zone=us]}
                - {name: proxy, image: "mirror.example.com/team/proxy:2-us", args: null}
  - {name: a StatefulSet is divided, patch: {kind: StatefulSet, metadata: {namespace: billing}}, expect: {clusters: {eu-1: 3, eu-2: 3}}}
  - name: a CronJob is copied, even by a policy that divides
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: bill, namespace: billing}
      spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: bill, image: bill}]}}}}}
    expect: {clusters: {eu-1, eu-2}}
  - name: a cluster-wide policy divides in a namespace that the input does not have
    patch: {metadata: {name: shared, namespace: new}}
    expect: {clusters: {eu-1: 3, eu-2: 3}}
  - name: quotas for the fleet and for one cluster
    patch: {metadata: {name: shared, namespace: bounded}}
    expect: {clusters: {eu-1: 3, eu-2: 1}}
