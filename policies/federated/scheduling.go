package federated

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

var schedulingFields = []string{"nodeSelector", "affinity", "tolerations", "priorityClassName", "activeDeadlineSeconds", "hostNetwork"}

// Scheduling returns [PodTemplate.Resources], and the fields that decide which Nodes and quotas a Pod can have.
func (p PodTemplate) Scheduling() *corev1.PodSpec {
	spec := p.Resources()
	if slices.ContainsFunc(schedulingFields, func(field string) bool { return p.Spec[field] != nil }) {
		fields := map[string]any{}
		for _, field := range schedulingFields {
			fields[field] = p.Spec[field]
		}
		if decoded := (PodTemplate{Spec: fields}).PodSpec(); decoded != nil { // a member refuses any other
			decoded.Containers, decoded.InitContainers, decoded.Overhead, decoded.Resources = spec.Containers, spec.InitContainers, spec.Overhead, spec.Resources
			spec = decoded
		}
	}
	containers, _ := p.Spec["containers"].([]any)
	for i, container := range containers {
		fields, _ := container.(map[string]any)
		ports, _ := fields["ports"].([]any)
		for _, port := range ports {
			fields, _ := port.(map[string]any)
			own, _ := fields["containerPort"].(int64)
			if host, _ := fields["hostPort"].(int64); host > 0 || spec.HostNetwork {
				spec.Containers[i].Ports = append(spec.Containers[i].Ports, corev1.ContainerPort{ContainerPort: clampCount(own), HostPort: clampCount(host)})
			}
		}
	}
	return spec
}
