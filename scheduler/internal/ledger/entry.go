package ledger

import (
	"iter"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/scheduler/internal/capacity"
)

// Entry is what the Ledger keeps of one decision.
type Entry struct {
	Placement *v1alpha1.Placement     // nil if the source has none
	Shares    Shares                  // the members that are due a copy
	Leaving   []string                // the members that still have one that is no longer due
	Overrides []v1alpha1.ClusterPatch // of a hand-written Placement
	Delivered bool
	Draft     bool // nothing runs by it yet

	// Charges is nil unless it was decided under a FleetQuota. Estimated says that the Placement does not have them.
	Charges   *v1alpha1.Charges
	Estimated bool

	PodLabels federated.PodLabels // of a workload that serves
	Size      *capacity.Size      // nil unless it is a workload
	// Overrun is what each member of an autoscaled object runs, if any runs more than its share of the maximum.
	// Otherwise it is nil, so that ordinary scaling decides nothing again.
	Overrun  map[string]int32
	replicas int32 // of a full copy
	counts   map[string]podCount

	Reads
}

// Reads is what a decision read, and so what can change it.
type Reads struct {
	Objects, Placements []policies.Key
	Pods                labels.Selector // of a Service or a PodDisruptionBudget
	Neighbours          *Neighbourhood  // set if it would move when they do
	Members             *Interest       // nil: any change to a member counts

	Fit        bool
	Room       bool // of a member that reports it
	WantsRoom  bool // it would move if there were more
	TracksRoom bool // or if there were less
	WantsQuota bool // a FleetQuota refused it something
}

// NewEntry returns an entry that has read nothing. The Placement and the demand may be nil.
func NewEntry(p *v1alpha1.Placement, shares Shares, demand *v1alpha1.Demand) *Entry {
	e := &Entry{Placement: p, Shares: shares}
	if p != nil {
		e.Charges = p.Charges()
	}
	if demand != nil {
		e.Size, e.replicas = capacity.StoredSize(demand), demand.Replicas
	}
	return e
}

// Restored returns the entry of a stored Placement.
func Restored(p *v1alpha1.Placement, overrides []v1alpha1.ClusterPatch, now time.Time) *Entry {
	e := NewEntry(p, Sorted(p.Spec.Clusters), p.Spec.Demand)
	if e.Delivered = Holds(p, v1alpha1.ConditionDelivered); p.IsHandWritten() {
		e.Overrides = overrides
	}
	e.NoteLeaving()
	e.CountPods(func(state *v1alpha1.CopyStatus) int32 {
		if state.Since != nil && now.Before(state.Since.Add(ReportDelay)) {
			return 0
		}
		return capacity.Unlimited
	})
	return e
}

// NoteLeaving sets Leaving and Overrun from the Placement's status.
func (e *Entry) NoteLeaving() {
	over := false
	for _, state := range e.Placement.Status.Clusters {
		share := e.Shares.On(state.Name)
		if share == nil {
			e.Leaving = append(e.Leaving, state.Name)
		}
		over = over || state.Replicas != nil && (share == nil || share.MaxReplicas != nil && *state.Replicas > *share.MaxReplicas)
	}
	if !over || !e.Placement.Spec.Autoscaled {
		return
	}
	e.Overrun = map[string]int32{}
	for _, state := range e.Placement.Status.Clusters {
		if state.Replicas != nil {
			e.Overrun[state.Name] = *state.Replicas
		}
	}
}

// IsPlaced reports whether there is an entry, and it has a Placement.
func (e *Entry) IsPlaced() bool { return e != nil && e.Placement != nil }

// IsHandWritten is false of a nil entry.
func (e *Entry) IsHandWritten() bool { return e.IsPlaced() && e.Placement.IsHandWritten() }

// IsScheduled reads the Placement's condition.
func (e *Entry) IsScheduled() bool {
	return meta.IsStatusConditionTrue(e.Placement.Status.Conditions, v1alpha1.ConditionScheduled)
}

// IsAlone reports whether it brings along nothing that no policy selects.
func (e *Entry) IsAlone() bool { return e.IsHandWritten() || e.Placement.Spec.FixedDependencies }

// requirement is a dependency or the Namespace, and where it is needed; nil stands for every member.
type requirement struct {
	key      policies.Key
	clusters []string
}

func (e *Entry) needs(key policies.Key) []requirement {
	if !e.IsPlaced() || len(e.Leaving) == 0 && (len(e.Shares) == 0 || e.Placement.Spec.Publish == v1alpha1.PublishOnly) {
		return nil
	}
	var all []requirement
	if key.Namespace != "" {
		all = append(all, requirement{key: policies.NamespaceKey(key.Namespace)})
	}
	for _, dependency := range e.Placement.Spec.Dependencies {
		all = append(all, requirement{policies.KeyIn(key.Namespace, dependency.Target), dependency.Clusters})
	}
	return all
}

// members yields those that are due a copy, and are among some if that is not empty.
func (e *Entry) members(some []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range some {
			if e.Shares.Has(name) && !yield(name) {
				return
			}
		}
		for i := 0; len(some) == 0 && i < len(e.Shares); i++ {
			if !yield(e.Shares[i].Name) {
				return
			}
		}
	}
}

func (e *Entry) ownMembers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range e.Shares {
			if !e.Shares[i].ForDependants && !yield(e.Shares[i].Name) {
				return
			}
		}
	}
}
