package scheduler

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// Objects gives a decision the hub's objects: the source, and all that the gate reads beside it.
// They are only read.
type Objects interface {
	// Get returns nil for an object that does not exist. known is false while that cannot be told,
	// as before a cache has synced.
	Get(policies.Key) (obj *unstructured.Unstructured, known bool)
	// Referrers is [gate.Index.Referrers] for all of the hub's objects.
	Referrers(policies.Key) (keys []policies.Key, known bool)
}

// Stored is a Placement that the hub has, and the patches of the Override of the same name.
type Stored struct {
	Placement *v1alpha1.Placement
	Overrides []v1alpha1.ClusterPatch
}

// Input is all that a decision depends on. [Decide] modifies none of it.
type Input struct {
	// Key names the source, which need not exist.
	Key      policies.Key
	Policies *policies.Set
	Fleet    *Fleet
	// Ledger is what earlier decisions recorded. Nil means that there were none.
	Ledger  *Ledger
	Objects Objects
	// Stored holds every Placement whose [TargetKey] is Key, generated or hand-written, with its status.
	Stored []Stored
	// HubID is the value of a generated Placement's celfed.io/managed-by label.
	HubID string
	Now   time.Time

	// Draft says that the generated Placement in Stored was never written, so nothing runs by it.
	Draft bool
	// UnschedulableAfter is how long replicas stay unschedulable before they move. The default is 60 s.
	UnschedulableAfter time.Duration
	// Trace asks for [Decision.Trace].
	Trace bool

	// reasonsFor, if set, narrows the trace to these members' shares and reasons.
	reasonsFor []string
	// settled takes every decision to be delivered at once, as a plan does.
	settled bool
	// partial is [PlanInput.Partial].
	partial bool
}

// Fleet is an immutable snapshot of the members, which is safe to share. Its With takes the next
// snapshot, and returns the same one if nothing that a decision reads has changed.
type Fleet = snapshot.Fleet

// NewFleet takes a snapshot. The members must not be modified afterwards.
func NewFleet(members []*v1alpha1.MemberCluster) *Fleet { return snapshot.New(members) }
