package ledger

import (
	"iter"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Companions go by where a workload runs, although it does not name them.

// The kinds that find their workloads by the labels of the Pods.
var (
	Service          = schema.GroupKind{Kind: "Service"}
	DisruptionBudget = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}
)

// SelectsPods is true of a Service and a PodDisruptionBudget.
func SelectsPods(key policies.Key) bool {
	return key.GroupKind() == Service || key.GroupKind() == DisruptionBudget
}

// Application is the objects of one namespace under one placement policy.
type Application struct {
	Namespace string
	Policy    v1alpha1.PolicyReference
}

// Neighbourhood is an Application under one version of its policy. After an edit its objects are a
// new neighbourhood, or they would hold each other in place.
type Neighbourhood struct {
	Application
	hash string
}

// At returns the neighbourhood for a Placement's intentHash.
func (a Application) At(intentHash string) Neighbourhood {
	placementHash, _, _ := strings.Cut(intentHash, ".")
	return Neighbourhood{a, placementHash}
}

// Governed returns an application's objects.
func (l *Ledger) Governed(app Application) Keys {
	l.survey()
	return l.governed[app]
}

// DataOf counts an application's workloads by the members that have their data.
func (l *Ledger) DataOf(app Application) map[string]int32 {
	l.survey()
	return l.data[app]
}

// Selecting returns a namespace's Services and PodDisruptionBudgets.
func (l *Ledger) Selecting(namespace string) Keys { return l.selecting[namespace] }

// NeighboursOf yields the members that have an object of a neighbourhood besides one source.
func (l *Ledger) NeighboursOf(key policies.Key, where Neighbourhood) iter.Seq[string] {
	l.survey()
	self := l.entries[key]
	counted := self.isNeighbour() && self.neighbourhood(key) == where
	return func(yield func(string) bool) {
		for name, objects := range l.neighbours[where] {
			if counted && objects == 1 {
				if share := self.Shares.On(name); share != nil && !share.ForDependants {
					continue
				}
			}
			if !yield(name) {
				return
			}
		}
	}
}

func (e *Entry) application(key policies.Key) Application {
	if !e.IsPlaced() || len(e.Placement.Spec.Policies) == 0 {
		return Application{}
	}
	return Application{key.Namespace, e.Placement.Spec.Policies[0]}
}

func (e *Entry) neighbourhood(key policies.Key) Neighbourhood {
	return e.application(key).At(e.Placement.Spec.IntentHash)
}

// isNeighbour leaves out the objects that rebalance or follow, which go where others do and would
// otherwise keep them there.
func (e *Entry) isNeighbour() bool {
	if !e.IsPlaced() || e.IsHandWritten() {
		return false
	}
	spec := &e.Placement.Spec
	return spec.IntentHash != "" && len(spec.Policies) > 0 && !spec.Rebalanced && spec.Follows == nil && spec.Target.Kind != "Namespace"
}

func (l *Ledger) alertCompanions(key policies.Key, old, next *Entry, affected Keys) {
	if !sameForGroup(old, next) {
		affected.addAll(l.governed[old.application(key)])
		affected.addAll(l.governed[next.application(key)])
	}
	before, after := old.presence(), next.presence()
	if len(l.selecting[key.Namespace]) == 0 || before.equal(after) {
		return
	}
	moved := !slices.EqualFunc(before.shares, after.shares, func(a, b v1alpha1.ClusterShare) bool { return a.Name == b.Name && RunsPods(a) == RunsPods(b) })
	for other := range l.selecting[key.Namespace] {
		if selector := l.entries[other].Pods; selector != nil {
			affected.AddIf(other, moved && other.GroupKind() == Service || before.labels.Match(selector) || after.labels.Match(selector))
		}
	}
}

// sameForGroup reports whether the objects that keep together with a workload would see no difference.
func sameForGroup(a, b *Entry) bool {
	inGroup := func(e *Entry) bool { return e.IsPlaced() && e.Placement.Spec.Together != nil }
	if !inGroup(a) || !inGroup(b) {
		return inGroup(a) == inGroup(b)
	}
	x, y := &a.Placement.Spec, &b.Placement.Spec
	return equality.Semantic.DeepEqual(x.Together, y.Together) && x.HasData == y.HasData && x.Policies[0] == y.Policies[0] &&
		slices.EqualFunc(a.Shares, b.Shares, func(s, t v1alpha1.ClusterShare) bool { return s.Name == t.Name })
}

// presence is all of a workload's decision that bears on what selects it.
type presence struct {
	labels           federated.PodLabels
	shares           Shares
	source, override string
	alone            bool
}

func (e *Entry) presence() presence {
	if e == nil || e.PodLabels == nil && e.Size == nil {
		return presence{}
	}
	return presence{e.PodLabels, e.Shares, e.Placement.Spec.SourceHash, e.Placement.Spec.OverrideHash, e.IsAlone()}
}

func (p presence) equal(other presence) bool {
	return p.source == other.source && p.override == other.override && p.alone == other.alone && p.labels.Equal(other.labels) && p.shares.Equal(other.shares)
}
