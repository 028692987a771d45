package apiserver

import (
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
)

// template takes the names of the claim templates, which a container can mount as it does volumes.
func (v *validator) template(at string, template *corev1.PodTemplateSpec, claims ...string) {
	v.labels(at+".metadata.labels", template.Labels)
	v.podSpec(at+".spec", &template.Spec, claims...)
}

func (v *validator) podSpec(at string, spec *corev1.PodSpec, claims ...string) {
	v.labels(at+".nodeSelector", spec.NodeSelector)
	for i, toleration := range spec.Tolerations {
		exists, at := toleration.Operator == corev1.TolerationOpExists, item(at+".tolerations", i)
		v.refuseIf(exists && toleration.Value != "", at+".value", "must be empty when the operator is Exists")
		v.refuseIf(!exists && toleration.Key == "", at+".operator", "must be Exists when there is no key")
	}
	volumes := sets.New[string]()
	for i := range spec.Volumes {
		volume, at := &spec.Volumes[i], item(at+".volumes", i)
		v.elementName(at+".name", volume.Name, volumes)
		v.refuseIf(choices(&volume.VolumeSource) > 1, at, "may have only one type of volume")
	}
	volumes.Insert(claims...)
	v.require(len(spec.Containers) > 0, at+".containers")
	names := sets.New[string]()
	containers := func(list string, all []corev1.Container) {
		for i := range all {
			v.elementName(item(list, i)+".name", all[i].Name, names)
			v.container(item(list, i), &all[i], volumes)
			v.containerPorts(item(list, i)+".ports", all[i].Ports, spec.HostNetwork)
		}
	}
	containers(at+".containers", spec.Containers)
	containers(at+".initContainers", spec.InitContainers)
}

func (v *validator) elementName(field, name string, seen sets.Set[string]) {
	if v.require(name != "", field) {
		v.format(field, validation.IsDNS1123Label(name))
		v.unique(field, name, seen)
	}
}

func (v *validator) container(at string, c *corev1.Container, volumes sets.Set[string]) {
	v.require(c.Image != "", at+".image")
	for i, env := range c.Env {
		v.refuseIf(env.Value != "" && env.ValueFrom != nil, item(at+".env", i)+".valueFrom", "cannot be set beside value")
	}
	paths := sets.New[string]()
	for i, mount := range c.VolumeMounts {
		v.refuseIf(mount.Name != "" && !volumes.Has(mount.Name), item(at+".volumeMounts", i)+".name", "is not the name of a volume")
		v.unique(item(at+".volumeMounts", i)+".mountPath", mount.MountPath, paths)
	}
	v.probe(at+".livenessProbe", c.LivenessProbe)
	v.probe(at+".readinessProbe", c.ReadinessProbe)
	v.probe(at+".startupProbe", c.StartupProbe)
	for _, name := range slices.Sorted(maps.Keys(c.Resources.Limits)) {
		limit := c.Resources.Limits[name]
		v.refuseIf(limit.Sign() < 0, at+".resources.limits."+string(name), "must not be negative")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Resources.Requests)) {
		request, field := c.Resources.Requests[name], at+".resources.requests."+string(name)
		limit, limited := c.Resources.Limits[name]
		v.refuseIf(request.Sign() < 0, field, "must not be negative")
		v.refuseIf(limited && request.Cmp(limit) > 0, field, "must not be above its limit")
	}
}

func (v *validator) probe(at string, probe *corev1.Probe) {
	v.refuseIf(probe != nil && choices(&probe.ProbeHandler) > 1, at, "may have only one of exec, httpGet, tcpSocket and grpc")
}

func (v *validator) containerPorts(list string, ports []corev1.ContainerPort, hostNetwork bool) {
	names := sets.New[string]()
	for i, port := range ports {
		at := item(list, i)
		if v.require(port.ContainerPort != 0, at+".containerPort") {
			v.port(at+".containerPort", port.ContainerPort)
		}
		if port.Name != "" {
			v.format(at+".name", validation.IsValidPortName(port.Name))
			v.unique(at+".name", port.Name, names)
		}
		v.refuseIf(hostNetwork && port.HostPort != 0 && port.HostPort != port.ContainerPort, at+".hostPort", "must equal containerPort under hostNetwork")
	}
}

// choices counts what is set in a struct of alternatives.
func choices(union any) (n int) {
	for _, field := range reflect.ValueOf(union).Elem().Fields() {
		if !field.IsZero() {
			n++
		}
	}
	return n
}
