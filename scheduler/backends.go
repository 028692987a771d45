package scheduler

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// Services and PodDisruptionBudgets find their workloads by the labels of the Pods.

// serves reports whether a type's objects keep Pods running.
func serves(t *federated.Type) bool { return t != nil && t.IsWorkload() && !t.IsBatch() }

// workload is another source of the namespace that keeps Pods running.
type workload struct {
	*ledger.Entry
	key    policies.Key
	typ    *federated.Type
	object *unstructured.Unstructured
}

func (w workload) runsOn(member string) bool {
	share := w.Shares.On(member)
	return share != nil && ledger.RunsPods(*share)
}

// selectorOf returns nil for an object that selects no Pods.
func selectorOf(object *unstructured.Unstructured) labels.Selector {
	switch policies.KeyOf(object).GroupKind() {
	case ledger.Service:
		if set, _, _ := unstructured.NestedStringMap(object.Object, "spec", "selector"); len(set) > 0 {
			return labels.SelectorFromValidatedSet(set)
		}
	case ledger.DisruptionBudget:
		var spec metav1.LabelSelector
		fields, found, _ := unstructured.NestedMap(object.Object, "spec", "selector")
		if found && runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec) == nil {
			selector, _ := metav1.LabelSelectorAsSelector(&spec) // an API server refuses a bad one
			return selector
		}
	}
	return nil
}

// workloads returns those of the namespace that have copies. The ledger tells of changes to them.
func workloads(cy *cycle) (all []workload) {
	for key := range cy.ledger.Dependants(policies.NamespaceKey(cy.Key.Namespace)) {
		if t, e := cy.Policies.Type(key.GroupKind()), cy.ledger.Entry(key); serves(t) && t.Enabled && len(e.Shares) > 0 {
			all = append(all, workload{Entry: e, key: key, typ: t})
		}
	}
	return all
}

// findBackends finds the workloads that a Service or a PodDisruptionBudget selects.
func findBackends(cy *cycle, hasPolicy bool) (backends []workload) {
	if !ledger.SelectsPods(cy.Key) {
		return nil
	}
	if cy.reads.Pods = selectorOf(cy.source.Object); cy.reads.Pods == nil {
		return nil
	}
	for _, w := range workloads(cy) {
		if !hasPolicy && cy.Key.GroupKind() == ledger.DisruptionBudget && w.IsAlone() {
			continue
		}
		object, known := cy.Objects.Get(w.key)
		if cy.unknown = cy.unknown || !known; object != nil && w.typ.PodLabels(object).Match(cy.reads.Pods) {
			w.object = object
			backends = append(backends, w)
		}
	}
	slices.SortFunc(backends, func(a, b workload) int { return a.key.Compare(b.key) })
	return backends
}

func exportOf(service policies.Key) policies.Key {
	return policies.Key{Group: "multicluster.x-k8s.io", Kind: "ServiceExport", Namespace: service.Namespace, Name: service.Name}
}

// breaksTiesAlike reports whether the source is behind a Service that only its own cluster can reach.
// Such workloads need each other, so their odd replicas go to the same clusters.
func breaksTiesAlike(cy *cycle, want *intent) bool {
	if !want.divided() || !serves(cy.source.Type) {
		return false
	}
	if was := cy.previous; want.rebalances() && was.hasCopies && was.Spec.Rebalanced && !want.edited && !cy.Draft {
		return was.Spec.TiesAlike // or a new Service would move replicas
	}
	var podLabels federated.PodLabels
	for key := range cy.ledger.Selecting(cy.Key.Namespace) {
		service, _ := cy.Objects.Get(key)
		if service == nil || key.GroupKind() != ledger.Service {
			continue
		}
		if podLabels == nil {
			podLabels = cy.source.Type.PodLabels(cy.source.Object)
		}
		if selector := selectorOf(service); selector != nil && podLabels.Match(selector) {
			if export, _ := cy.Objects.Get(exportOf(key)); export == nil {
				return true
			}
		}
	}
	return false
}

// warnOfMissingBackends names the members on which workloads run that cannot reach a Service.
func warnOfMissingBackends(cy *cycle, backends []workload, shares []v1alpha1.ClusterShare) {
	runs := func(w workload) bool { return slices.ContainsFunc(w.Shares, ledger.RunsPods) }
	if cy.Key.GroupKind() != ledger.Service || !slices.ContainsFunc(backends, runs) {
		return
	}
	var lacking []string
	others := workloads(cy)
	for _, share := range shares {
		runsThere := func(w workload) bool { return w.runsOn(share.Name) }
		if !slices.ContainsFunc(backends, runsThere) && slices.ContainsFunc(others, runsThere) {
			lacking = append(lacking, share.Name)
		}
	}
	if export := exportOf(cy.Key); len(lacking) > 0 && (!cy.federated(export) || cy.lookUp(export) == nil) {
		cy.warnf("has no backends on %s, where other workloads of the namespace run; set `together: true` on their policy, or export it", listed(lacking))
	}
}
