package scheduler

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Services and PodDisruptionBudgets find their workloads by the labels of the Pods.

var (
	serviceKind          = schema.GroupKind{Kind: "Service"}
	serviceExportKind    = schema.GroupKind{Group: "multicluster.x-k8s.io", Kind: "ServiceExport"}
	disruptionBudgetKind = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}
)

// serves reports whether a type's objects keep Pods running.
func serves(t *federated.Type) bool { return t != nil && t.IsWorkload() && !t.IsBatch() }

func runsPods(share v1alpha1.ClusterShare) bool { return share.Replicas == nil || *share.Replicas > 0 }

// workload is another source of the namespace that keeps Pods running.
type workload struct {
	*entry
	key    Key
	typ    *federated.Type
	object *unstructured.Unstructured
}

func (w workload) runsOn(member string) bool {
	share := shareOf(w.shares, member)
	return share != nil && runsPods(*share)
}

// presence is all of a workload's decision that bears on what selects it.
type presence struct {
	labels           labels.Set
	shares           []v1alpha1.ClusterShare
	source, override string
	alone            bool // it brings along nothing that no policy selects
}

func (e *entry) presence() presence {
	if e == nil || e.podLabels == nil && e.size == nil {
		return presence{}
	}
	return presence{e.podLabels, e.shares, e.placement.Spec.SourceHash, e.placement.Spec.OverrideHash, e.handWritten() || e.placement.Spec.FixedDependencies}
}

func (p presence) equal(other presence) bool {
	return p.source == other.source && p.override == other.override && p.alone == other.alone && maps.Equal(p.labels, other.labels) && slices.EqualFunc(p.shares, other.shares, sameShare)
}

// selectorOf returns nil for an object that selects no Pods.
func selectorOf(object *unstructured.Unstructured) labels.Selector {
	switch KeyOf(object).GroupKind() {
	case serviceKind:
		if set, _, _ := unstructured.NestedStringMap(object.Object, "spec", "selector"); len(set) > 0 {
			return labels.SelectorFromValidatedSet(set)
		}
	case disruptionBudgetKind:
		var spec metav1.LabelSelector
		fields, found, _ := unstructured.NestedMap(object.Object, "spec", "selector")
		if found && runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec) == nil {
			selector, _ := metav1.LabelSelectorAsSelector(&spec) // an API server refuses a bad one
			return selector
		}
	}
	return nil
}

// workloads returns those of the namespace that have copies. The Ledger tells of changes to them.
func (d *decider) workloads() (all []workload) {
	for key := range d.Ledger.dependants[policies.NamespaceKey(d.Key.Namespace)] {
		if t := d.Policies.Type(key.GroupKind()); serves(t) && t.Enabled && len(d.Ledger.entries[key].shares) > 0 {
			all = append(all, workload{entry: d.Ledger.entries[key], key: key, typ: t})
		}
	}
	return all
}

// findBackends finds the workloads that a Service or a PodDisruptionBudget selects.
func (d *decider) findBackends() {
	if kind := d.Key.GroupKind(); kind != serviceKind && kind != disruptionBudgetKind {
		return
	}
	if d.selector = selectorOf(d.source.Object); d.selector == nil {
		return
	}
	for _, w := range d.workloads() {
		if d.rule == nil && d.Key.GroupKind() == disruptionBudgetKind && w.presence().alone {
			continue
		}
		object, known := d.Objects.Get(w.key)
		if d.unknown = d.unknown || !known; object != nil && d.selector.Matches(w.typ.PodLabels(object)) {
			w.object = object
			d.backends = append(d.backends, w)
		}
	}
	slices.SortFunc(d.backends, func(a, b workload) int { return a.key.Compare(b.key) })
}

func (d *decider) hasBackendOn(member string) bool {
	return slices.ContainsFunc(d.backends, func(w workload) bool { return shareOf(w.shares, member) != nil })
}

func exportOf(service Key) Key {
	return Key{Group: serviceExportKind.Group, Kind: serviceExportKind.Kind, Namespace: service.Namespace, Name: service.Name}
}

// breaksTiesAlike reports whether the source is behind a Service that only its own cluster can reach.
// Such workloads need each other, so their odd replicas go to the same clusters.
func (d *decider) breaksTiesAlike() bool {
	if d.preference == nil || !serves(d.source.Type) {
		return false
	}
	if d.rebalances() && d.hasCopies && d.previous.Spec.Rebalanced && !d.edited && !d.Draft {
		return d.previous.Spec.TiesAlike // or a new Service would move replicas
	}
	var podLabels labels.Set
	for key := range d.Ledger.selecting[d.Key.Namespace] {
		service, _ := d.Objects.Get(key)
		if service == nil || key.GroupKind() != serviceKind {
			continue
		}
		if podLabels == nil {
			podLabels = d.source.Type.PodLabels(d.source.Object)
		}
		if selector := selectorOf(service); selector != nil && selector.Matches(podLabels) {
			if export, _ := d.Objects.Get(exportOf(key)); export == nil {
				return true
			}
		}
	}
	return false
}

// warnOfMissingBackends names the members on which workloads run that cannot reach a Service.
func (d *decider) warnOfMissingBackends(shares []v1alpha1.ClusterShare) {
	runs := func(w workload) bool { return slices.ContainsFunc(w.shares, runsPods) }
	if d.Key.GroupKind() != serviceKind || !slices.ContainsFunc(d.backends, runs) {
		return
	}
	var lacking []string
	others := d.workloads()
	for _, share := range shares {
		runsThere := func(w workload) bool { return w.runsOn(share.Name) }
		if !slices.ContainsFunc(d.backends, runsThere) && slices.ContainsFunc(others, runsThere) {
			lacking = append(lacking, share.Name)
		}
	}
	if export := exportOf(d.Key); len(lacking) > 0 && (!d.federated(export) || d.lookUp(export) == nil) {
		d.warnf("has no backends on %s, where other workloads of the namespace run; set `together: true` on their policy, or export it", listed(lacking))
	}
}
