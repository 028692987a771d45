package manifest

import "strings"

type refusal struct{ text, want string }

// refusals is objects that fit their schema, and that a server refuses for one reason each.
func refusals() []refusal {
	object := func(apiVersion, kind, name string) func(string) string {
		return func(body string) string {
			return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + "}, " + body + "}"
		}
	}
	spec := func(apiVersion, kind string) func(string) string {
		return func(fields string) string { return object(apiVersion, kind, "x")("spec: {" + fields + "}") }
	}
	const (
		containers = "containers: [{name: c, image: i}]"
		template   = "template: {metadata: {labels: {a: b}}, spec: {" + containers + "}}"
		workload   = "selector: {matchLabels: {a: b}}, " + template
		once       = "template: {spec: {restartPolicy: Never, " + containers + "}}"
		label      = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character"
		subdomain  = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character"
		labelValue = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character"
	)
	pod, service, deployment := spec("v1", "Pod"), spec("v1", "Service"), spec("apps/v1", "Deployment")
	job, cronJob, ingress := spec("batch/v1", "Job"), spec("batch/v1", "CronJob"), spec("networking.k8s.io/v1", "Ingress")
	container := func(fields string) string {
		return pod("volumes: [{name: v}], containers: [{name: c, image: i, " + fields + "}]")
	}
	megabyte := strings.Repeat("a", 1<<20)
	return []refusal{
		{deployment("replicas: -3, " + workload), "spec.replicas: must not be negative"},
		{deployment("selector: {matchLabels: {a: c}}, " + template), "spec.selector: does not match the template's labels"},
		{deployment("selector: {matchExpressions: [{key: a, operator: In}]}, " + template), "spec.selector: is not a valid label selector"},
		{deployment(template), "warning: spec.selector: is required"},
		{deployment("minReadySeconds: 600, " + workload), "spec.progressDeadlineSeconds: must be greater than minReadySeconds"},
		{deployment("strategy: {type: Recreate, rollingUpdate: {}}, " + workload), "spec.strategy.rollingUpdate: may be set only when the type is RollingUpdate"},
		{deployment("strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}, " + workload), "spec.strategy.rollingUpdate.maxUnavailable: may not be 0 when maxSurge is 0"},
		{deployment(strings.Replace(workload, "containers", "restartPolicy: Never, containers", 1)), "spec.template.spec.restartPolicy: must be Always"},
		{spec("apps/v1", "DaemonSet")(strings.Replace(workload, "{labels: {", "{labels: {c: d/e, ", 1)), "spec.template.metadata.labels.c: " + labelValue},
		{spec("apps/v1", "ReplicaSet")("replicas: -1, " + workload), "spec.replicas: must not be negative"},
		{spec("v1", "ReplicationController")("selector: {a: c}, " + template), "spec.selector: does not match the template's labels"},
		{spec("apps/v1", "StatefulSet")("updateStrategy: {type: OnDelete, rollingUpdate: {}}, " + workload), "spec.updateStrategy.rollingUpdate: may be set only when the type is RollingUpdate"},
		{object("apps/v1", "StatefulSet", "a.b")("spec: {" + workload + "}"), "metadata.name: must not contain dots"},
		{job("parallelism: -1, " + once), "spec.parallelism: must not be negative"},
		{job(template), "warning: spec.template.spec.restartPolicy: must be Never or OnFailure"},
		{object("batch/v1", "Job", strings.Repeat("a", 64))("spec: {" + once + "}"), "metadata.name: must be no more than 63 characters"},
		{object("batch/v1", "CronJob", strings.Repeat("a", 53))("spec: {schedule: '@daily', jobTemplate: {spec: {" + once + "}}}"), "metadata.name: must be no more than 52 characters"},
		{cronJob("schedule: '0 25 * * *', jobTemplate: {spec: {" + once + "}}"), `spec.schedule: must be a schedule of five fields, such as "0 3 * * *"`},
		{cronJob("schedule: 'TZ=UTC 0 3 * * *', jobTemplate: {spec: {" + once + "}}"), "spec.schedule: cannot name a time zone; use spec.timeZone"},
		{spec("autoscaling/v2", "HorizontalPodAutoscaler")("minReplicas: 3, maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}"), "spec.maxReplicas: must be at least minReplicas"},
		{spec("policy/v1", "PodDisruptionBudget")("minAvailable: 1, maxUnavailable: 1"), "spec.maxUnavailable: cannot be set beside minAvailable"},

		{pod("containers: [{name: Web, image: i}]"), "spec.containers[0].name: " + label},
		{pod("containers: [{name: c}]"), "warning: spec.containers[0].image: is required"},
		{pod("initContainers: [{name: c, image: i}], " + containers), "spec.initContainers[0].name: repeats an earlier one"},
		{pod("nodeSelector: {a: b c}, " + containers), "spec.nodeSelector.a: " + labelValue},
		{pod("tolerations: [{key: a, operator: Exists, value: b}], " + containers), "spec.tolerations[0].value: must be empty when the operator is Exists"},
		{pod("tolerations: [{effect: NoSchedule}], " + containers), "spec.tolerations[0].operator: must be Exists when there is no key"},
		{pod("volumes: [{name: v, emptyDir: {}, configMap: {name: c}}], " + containers), "spec.volumes[0]: may have only one type of volume"},
		{pod("hostNetwork: true, containers: [{name: c, image: i, ports: [{containerPort: 80, hostPort: 81}]}]"), "spec.containers[0].ports[0].hostPort: must equal containerPort under hostNetwork"},
		{container("ports: [{containerPort: 70000}]"), "spec.containers[0].ports[0].containerPort: must be between 1 and 65535, inclusive"},
		{container("ports: [{containerPort: 80, name: prometheus-metrics}]"), "spec.containers[0].ports[0].name: must be no more than 15 characters"},
		{container("env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"), "spec.containers[0].env[0].valueFrom: cannot be set beside value"},
		{container("volumeMounts: [{name: w, mountPath: /a}]"), "spec.containers[0].volumeMounts[0].name: is not the name of a volume"},
		{container("volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a}]"), "spec.containers[0].volumeMounts[1].mountPath: repeats an earlier one"},
		{container("livenessProbe: {httpGet: {port: 80}, tcpSocket: {port: 80}}"), "spec.containers[0].livenessProbe: may have only one of exec, httpGet, tcpSocket and grpc"},
		{container("resources: {requests: {cpu: 2}, limits: {cpu: 1}}"), "spec.containers[0].resources.requests.cpu: must not be above its limit"},
		{container("resources: {requests: {cpu: -1}}"), "spec.containers[0].resources.requests.cpu: must not be negative"},

		{object("v1", "ConfigMap", "x")("data: {a: " + megabyte + "}, binaryData: {b: YQ==}"), "data: must be at most 1 MiB in all"},
		{object("v1", "ConfigMap", "x")("data: {a/b: c}"), "data.a/b: a valid config key must consist of alphanumeric characters, '-', '_' or '.'"},
		{object("v1", "ConfigMap", "my_map")("data: {}"), "metadata.name: " + subdomain},
		{object("v1", "Secret", "x")("stringData: {a: " + megabyte + "b}"), "data: must be at most 1 MiB in all"},
		{object("v1", "Secret", "x")("type: kubernetes.io/tls, stringData: {tls.crt: a}"), "warning: data.tls.key: is required"},
		{container("args: [" + strings.Repeat(megabyte, 3) + "]"), "is larger than the 3 MiB that a server accepts"},
		{spec("v1", "PersistentVolumeClaim")("accessModes: [ReadWriteOnce], resources: {requests: {storage: 0}}"), "spec.resources.requests.storage: must be greater than zero"},

		{service("selector: {a: b}"), "warning: spec.ports: is required"},
		{service("ports: [{port: 80, name: a}, {port: 81}]"), "warning: spec.ports[1].name: is required"},
		{service("ports: [{port: 80, name: a}, {port: 80, name: b}]"), "spec.ports[1].port: repeats an earlier one"},
		{service("ports: [{port: 80, targetPort: '8080'}]"), "spec.ports[0].targetPort: must contain at least one letter (a-z)"},
		{service("ports: [{port: 80, nodePort: 30080}]"), "spec.ports[0].nodePort: may not be set when the type is ClusterIP"},
		{service("ports: [{port: 80}], type: NodePort, clusterIP: None"), "spec.clusterIP: may not be None for a NodePort or LoadBalancer"},
		{service("ports: [{port: 80}], externalTrafficPolicy: Local"), "spec.externalTrafficPolicy: may be set only for a NodePort, a LoadBalancer or externalIPs"},
		{service("ports: [{port: 80}], allocateLoadBalancerNodePorts: true"), "spec.allocateLoadBalancerNodePorts: may be set only for a LoadBalancer"},
		{ingress("rules: [{host: 'https://example.com'}]"), "spec.rules[0].host: " + subdomain},
		{ingress("rules: [{http: {paths: [{path: api, pathType: Prefix, backend: {service: {name: s, port: {number: 80}}}}]}}]"), "spec.rules[0].http.paths[0].path: must start with /"},
	}
}
