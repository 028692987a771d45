package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// namespaceObject returns the source's Namespace. One that is missing has only its name.
func (d *decider) namespaceObject() *unstructured.Unstructured {
	if d.home == nil {
		key := policies.NamespaceKey(d.Key.Namespace)
		d.lookUp(key)
		if d.home, _ = d.Objects.Get(key); d.home == nil { // a terminating one still has its labels
			d.home = bareNamespace(key.Name)
		}
	}
	return d.home
}

func bareNamespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "Namespace",
		"metadata":   map[string]any{"name": name, "labels": map[string]any{corev1.LabelMetadataName: name}},
	}}
}

// readNamespace decodes only what selectors read, unless an expression can read more.
func (d *decider) readNamespace() (_ *corev1.Namespace, err error) {
	object, namespace := d.namespaceObject(), &corev1.Namespace{}
	if d.Policies.Reads().Any(engine.ReadsNamespace) {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, namespace)
	} else {
		namespace.Name = object.GetName()
		namespace.Labels, _, err = unstructured.NestedNullCoercingStringMap(object.Object, "metadata", "labels")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", policies.NamespaceKey(d.Key.Namespace), err)
	}
	return namespace, nil
}

// noteDependencies remembers what a copy names, and warns of what the hub lacks.
func (d *decider) noteDependencies(ctx context.Context, ruling gate.Result) {
	for _, o := range ruling.Needs {
		d.needed[o.Key] = struct{}{}
	}
	for _, target := range ruling.Missing {
		if key := policies.KeyIn(d.Key.Namespace, target); !d.partial && d.Policies.Placeable(ctx, stub(key, target)) {
			d.warnf("needs %s, which the hub does not have", describe(target))
		}
	}
}

// stub is enough of an object to tell whether it is one that each cluster makes for itself.
func stub(key Key, target v1alpha1.Target) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": target.APIVersion,
		"kind":       target.Kind,
		"metadata":   map[string]any{"name": key.Name, "namespace": key.Namespace},
	}}
}

// need is one dependency and the members where it is needed.
type need struct {
	target   v1alpha1.Target
	clusters []string
	retiring bool
}

// dependencies lists what the chosen members need, and what the held ones needed.
func (d *decider) dependencies(ctx context.Context, shares []v1alpha1.ClusterShare) []v1alpha1.Dependency {
	needs := map[Key]*need{}
	byObject := map[*gate.Object][]string{}
	for _, c := range d.placed {
		if c.state == chosen {
			for _, s := range c.copy.needs {
				byObject[s] = append(byObject[s], c.name)
			}
		}
	}
	for s, clusters := range byObject {
		if d.retained && d.fixesDependencies() && !d.hadDependency(s.Key) {
			continue
		}
		if reached := d.reachedBy(ctx, s, clusters); len(reached) > 0 {
			needs[s.Key] = &need{target: targetOf(s.Source.Object), clusters: reached}
		}
	}
	d.keepEarlierNeeds(shares, needs)

	var all []v1alpha1.Dependency
	for _, key := range slices.SortedFunc(maps.Keys(needs), Key.Compare) {
		n := needs[key]
		slices.Sort(n.clusters)
		if n.clusters = slices.Compact(n.clusters); len(n.clusters) == len(shares) {
			n.clusters = nil
		}
		all = append(all, v1alpha1.Dependency{Target: n.target, Clusters: n.clusters, Retiring: n.retiring})
	}
	return all
}

// keepEarlierNeeds keeps a dependency wherever a revision that names it may still run: on held
// members, and on the others until the current revision is healthy.
func (d *decider) keepEarlierNeeds(shares []v1alpha1.ClusterShare, needs map[Key]*need) {
	if d.previous == nil {
		return
	}
	replaced := d.settled || len(d.previous.Status.Clusters) == 0 ||
		d.previous.Spec.SourceHash == d.source.Hash() && holds(d.previous, v1alpha1.ConditionDelivered) && holds(d.previous, v1alpha1.ConditionHealthy)
	for _, dependency := range d.previous.Spec.Dependencies {
		key := policies.KeyIn(d.Key.Namespace, dependency.Target)
		_, current := d.needed[key]
		if !d.federated(key) || d.lookUp(key) == nil {
			continue
		}
		for _, name := range neededOn(dependency, d.previous.Spec.Clusters) {
			if share := shareOf(shares, name); share != nil && (share.Hold != "" || !replaced && !current) {
				if needs[key] == nil {
					needs[key] = &need{target: dependency.Target, retiring: true}
				}
				needs[key].clusters = append(needs[key].clusters, name)
			}
		}
	}
}

func neededOn(dependency v1alpha1.Dependency, shares []v1alpha1.ClusterShare) []string {
	if len(dependency.Clusters) > 0 {
		return dependency.Clusters
	}
	names := make([]string, len(shares))
	for i := range shares {
		names[i] = shares[i].Name
	}
	return names
}

// reachedBy returns the members that a dependency can be brought to, and warns of the others.
func (d *decider) reachedBy(ctx context.Context, s *gate.Object, clusters []string) []string {
	var reached, lacking []string
	why := "`propagate` is false for it"
	if e := d.Ledger.entries[s.Key]; e.handWritten() && !s.Protected {
		why = "its Placement is hand-written"
		d.placementOf(s.Key)
		for _, name := range clusters {
			if shareOf(e.shares, name) != nil {
				reached = append(reached, name)
			} else {
				lacking = append(lacking, name)
			}
		}
	} else if intent, _ := s.Source.Intent(ctx); !intent.FollowsDependants() {
		lacking = clusters
	} else {
		return clusters
	}
	if len(lacking) > 0 {
		d.warnf("lacks %s on %s, because %s", describe(targetOf(s.Source.Object)), listed(lacking), why)
	}
	return reached
}

// servesPlatform reports whether one of the platform's objects needs the source.
func (d *decider) servesPlatform() bool {
	if d.Key.IsNamespace() {
		return false
	}
	for key := range d.Ledger.dependants[d.Key] {
		if d.Ledger.entries[key].placement.Spec.Protected {
			return true
		}
	}
	return false
}

// inherit returns the delivery settings and rollout for an object that no policy selects: those
// of the objects that need it. It is kept if any of them is.
func (d *decider) inherit() (delivery v1alpha1.Delivery, rollouts []*v1alpha1.Rollout) {
	for i, key := range slices.SortedFunc(maps.Keys(d.Ledger.dependants[d.Key]), Key.Compare) {
		spec := &d.Ledger.entries[key].placement.Spec
		if i == 0 && !d.Key.IsNamespace() {
			delivery = spec.Delivery
			delivery.OnRemoval, delivery.Publish = "", ""
		}
		delivery.OnConflict = cmp.Or(delivery.OnConflict, spec.OnConflict)
		if spec.OnRemoval == v1alpha1.RemovalKeep {
			delivery.OnRemoval = v1alpha1.RemovalKeep
		}
		if spec.Rollout != nil && !d.Key.IsNamespace() {
			rollouts = append(rollouts, spec.Rollout)
		}
	}
	return delivery, rollouts
}
