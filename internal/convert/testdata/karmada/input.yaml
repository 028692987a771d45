apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: weighted, namespace: shop}
spec:
  propagateDeps: true
  conflictResolution: Overwrite
  preserveResourcesOnDeletion: true
  schedulerName: default-scheduler
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}
    clusterTolerations:
    - {key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    - {key: cluster.karmada.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
        - {targetCluster: {fieldSelector: {matchExpressions: [{key: region, operator: In, values: [eu]}]}}, weight: 1}
        - {targetCluster: {labelSelector: {matchLabels: {size: large}}}, weight: 2}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: duplicated, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {mode: duplicated}}}]
  placement:
    clusterAffinity: {exclude: [lab]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: by-name, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: named}]
  placement:
    replicaScheduling:
      weightPreference:
        staticWeightList: [{targetCluster: {clusterNames: [us-1, lab]}, weight: 1}, {targetCluster: {clusterNames: [lab]}, weight: 5}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: dynamic, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dynamic}]
  placement:
    clusterAffinity: {clusterNames: [eu-1, eu-2, us-1]}
    replicaScheduling: {replicaSchedulingType: Divided, weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: aggregated, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: aggregated}]
  placement:
    clusterAffinity: {clusterNames: [eu-1, eu-2, us-1]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: backup, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: backup}]
  placement:
    clusterAffinities:
    - {affinityName: gone, clusterNames: [ap-1]}
    - {affinityName: europe, labelSelector: {matchLabels: {region: eu}}}
    - {affinityName: anywhere}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: spread, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: spread}]
  placement:
    spreadConstraints: [{spreadByLabel: region, minGroups: 2}, {spreadByField: cluster, maxGroups: 2, minGroups: 1}]
    clusterAffinity: {labelSelector: {matchExpressions: [{key: region, operator: Exists}]}, exclude: [eu-2]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: platform}
spec:
  priority: 10
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, namespace: tools}]
  placement:
    clusterAffinity: {clusterNames: [eu-1, lab]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: regional, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {mode: duplicated}}}]
  overrideRules:
  - targetCluster: {clusterNames: [us-1]}
    overriders:
      imageOverrider:
      - {component: Registry, operator: replace, value: mirror.example.com}
      - {component: Tag, operator: add, value: -us}
      commandOverrider: [{containerName: web, operator: add, value: [serve]}]
      argsOverrider:
      - {containerName: web, operator: remove, value: [--debug]}
      - {containerName: web, operator: add, value: [--zone=us]}
  - targetCluster: {clusterNames: [eu-1]}
    overriders:
      imageOverrider:
      - {predicate: {path: /spec/template/spec/containers/0/image}, component: Registry, operator: remove}
      - {predicate: {path: /spec/template/spec/containers/0/image}, component: Repository, operator: add, value: -eu}
      - {predicate: {path: /spec/template/spec/containers/1/image}, component: Tag, operator: replace, value: "3"}
      labelsOverrider:
      - {operator: add, value: {example.com/zone: eu}}
      - {operator: replace, value: {tier: gold, absent: never}}
      annotationsOverrider: [{operator: remove, value: {note: ""}}]
      plaintext: [{operator: replace, path: /spec/revisionHistoryLimit, value: 2}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetCluster: {labelSelector: {matchLabels: {region: eu}}}
  overriders:
    plaintext: [{operator: add, path: /spec/revisionHistoryLimit, value: 5}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: lab-registry}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [lab]}
    overriders:
      imageOverrider: [{component: Registry, operator: add, value: /lab}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: batch, namespace: billing}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}, {apiVersion: batch/v1, kind: CronJob}, {apiVersion: apps/v1, kind: StatefulSet}]
  placement:
    clusterAffinity: {clusterNames: [eu-1, eu-2]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: shared}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: shared}
  - {apiVersion: example.com/v1, kind: Pool}
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
  failover:
    application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Gracefully, gracePeriodSeconds: 120}
  suspension: {dispatching: true}
  placement:
    clusterAffinity: {clusterNames: [eu-1, eu-2]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: poolz.example.com}
spec:
  group: example.com
  names: {kind: Pool, plural: poolz}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              template: {type: object, properties: {spec: {type: object, properties: {containers: {type: array, items: {type: object}}}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata: {name: team, namespace: bounded}
spec:
  overall: {cpu: 4, memory: 10Gi, nvidia.com/gpu: 1}
  staticAssignments:
  - {clusterName: eu-2, hard: {cpu: 1}}
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: {name: shared, namespace: scaled}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shared}
  minReplicas: 2
  maxReplicas: 10
