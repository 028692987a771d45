package federated

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/jsontree"
)

// ContainerLists are the fields of a pod spec that hold containers.
var ContainerLists = []string{"initContainers", "containers", "ephemeralContainers"}

// PodTemplate is one sort of Pod that an object runs, with its Count and its MaxCount. Both are for
// each replica, if the kind has replicas.
type PodTemplate engine.PodTemplate

// IsWorkload reports whether the kind has Pod templates.
func (t *Type) IsWorkload() bool { return t.podSpec != nil || t.templates != nil }

// HasSeveralTemplates reports whether the kind's objects can have more than one Pod template.
func (t *Type) HasSeveralTemplates() bool { return t.templates != nil && t.templates.areSeveral() }

// CountsAsOne reports whether the kind has several templates and no replicas. A preference places such an
// object as it would one replica: on a member where all its parts fit.
func (t *Type) CountsAsOne() bool { return t.replicas == nil && t.HasSeveralTemplates() }

// PodTemplates returns an object's templates, in a fixed order. An ordinary workload has one, with a count of 1.
func (t *Type) PodTemplates(object *unstructured.Unstructured) (templates []PodTemplate, err error) {
	if t.templates != nil {
		found, err := t.templates.find(object.Object)
		for _, template := range found {
			templates = append(templates, PodTemplate(template))
		}
		return templates, err
	}
	if t.podSpec != nil {
		if template := templateAt(object.Object, t.podSpec); template.Spec != nil {
			templates = []PodTemplate{PodTemplate(template)}
		}
	}
	return templates, nil
}

// LocatePods tells an input where an object of the kind has its Pod templates.
func (t *Type) LocatePods(input *engine.Input) {
	input.PodSpecPath, input.FindPods = t.podSpec, t.templates.finder()
}

// PodSpecPaths returns where the kind has pod specs. A * stands for every element of a list or a map,
// and a nil path for a template that is computed.
func (t *Type) PodSpecPaths() [][]string { return podSpecPaths(t.podSpec, t.templates) }

func podSpecPaths(only jsontree.Pointer, templates *templateRules) (paths [][]string) {
	if templates == nil {
		if only == nil {
			return nil
		}
		return [][]string{only}
	}
	paths = make([][]string, len(templates.rules))
	for i, rule := range templates.rules {
		if rule.computed == nil {
			paths[i] = rule.path.Child(rule.spec...)
		}
	}
	return paths
}

// ImagePaths returns every place where the kind names an image, with * as in [Type.PodSpecPaths].
func (t *Type) ImagePaths() (paths [][]string) {
	for _, podSpec := range t.PodSpecPaths() {
		if podSpec == nil {
			continue
		}
		paths = append(paths, slices.Concat(podSpec, []string{"volumes", jsontree.Wildcard, "image", "reference"}))
		for _, list := range ContainerLists {
			paths = append(paths, slices.Concat(podSpec, []string{list, jsontree.Wildcard, "image"}))
		}
	}
	if t.templates != nil {
		for _, path := range t.templates.images {
			paths = append(paths, path)
		}
	}
	return paths
}

// Field names the template's place in its object: spec.workerGroupSpecs[0].template.spec.
func (p PodTemplate) Field() string { return jsontree.Pointer(p.Path).Field() }

// PodSpec decodes the pod spec, and returns nil if it cannot.
func (p PodTemplate) PodSpec() *corev1.PodSpec {
	spec := new(corev1.PodSpec)
	if runtime.DefaultUnstructuredConverter.FromUnstructured(p.Spec, spec) != nil {
		return nil
	}
	return spec
}

// Resources returns only those fields of the pod spec that decide how much room a Pod takes. Every
// decision needs them, and decoding the whole spec would cost as much as ranking several hundred clusters.
func (p PodTemplate) Resources() *corev1.PodSpec {
	fields := p.Spec
	spec := &corev1.PodSpec{
		Containers:     containerResources(fields["containers"]),
		InitContainers: containerResources(fields["initContainers"]),
		Overhead:       quantities(fields["overhead"]),
	}
	if fields["resources"] != nil {
		spec.Resources = new(requirements(fields["resources"]))
	}
	return spec
}

func containerResources(list any) []corev1.Container {
	items, _ := list.([]any)
	containers := make([]corev1.Container, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		containers[i].Resources = requirements(fields["resources"])
		if policy, ok := fields["restartPolicy"].(string); ok { // a sidecar runs beside the containers, not before them
			containers[i].RestartPolicy = new(corev1.ContainerRestartPolicy(policy))
		}
	}
	return containers
}

func requirements(value any) corev1.ResourceRequirements {
	fields, _ := value.(map[string]any)
	return corev1.ResourceRequirements{Requests: quantities(fields["requests"]), Limits: quantities(fields["limits"])}
}

// quantities leaves out a value that is no quantity, for the member to refuse.
func quantities(value any) corev1.ResourceList {
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		return nil
	}
	list := make(corev1.ResourceList, len(fields))
	for name, amount := range fields {
		text, ok := amount.(string)
		if !ok {
			text = fmt.Sprint(amount)
		}
		if quantity, err := decoding.ParseQuantity(text); err == nil {
			list[corev1.ResourceName(name)] = quantity
		}
	}
	return list
}

// Labels returns those of the Pods.
func (p PodTemplate) Labels() labels.Set {
	found, _, _ := unstructured.NestedNullCoercingStringMap(p.Metadata, "labels") // a member refuses any other sort
	return found
}

// PodLabels is the labels of each of a workload's Pod templates.
type PodLabels []labels.Set

// PodLabels returns those of an object.
func (t *Type) PodLabels(object *unstructured.Unstructured) (all PodLabels) {
	templates, _ := t.PodTemplates(object) // an object whose templates fail is not placed
	for _, template := range templates {
		all = append(all, template.Labels())
	}
	return all
}

// Match reports whether a selector selects any of the Pods.
func (all PodLabels) Match(selector labels.Selector) bool {
	return slices.ContainsFunc(all, func(set labels.Set) bool { return selector.Matches(set) })
}

// Equal reports whether two workloads label their Pods alike.
func (all PodLabels) Equal(other PodLabels) bool { return slices.EqualFunc(all, other, labels.Equals) }
