package ledger

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/quota"
)

var limitRange = schema.GroupKind{Kind: "LimitRange"}

// accounts is what each namespace's objects take of its FleetQuotas. A namespace has one shard, so no other scheduler adds to it.
type accounts struct {
	taken                                    map[string]quota.Taken
	charged, uncharged, waiting, limitRanges index[string]
}

func newAccounts() accounts {
	return accounts{map[string]quota.Taken{}, index[string]{}, index[string]{}, index[string]{}, index[string]{}}
}

// Taken returns what a namespace's objects are charged.
func (l *Ledger) Taken(namespace string) quota.Taken {
	l.survey()
	return l.accounts.taken[namespace]
}

// LimitRanges returns a namespace's, whose defaults count towards what its Pods take.
func (l *Ledger) LimitRanges(namespace string) Keys {
	l.survey()
	return l.accounts.limitRanges[namespace]
}

// IsCounted is false while a workload that was placed before the namespace had a quota has yet to be decided under it.
func (l *Ledger) IsCounted(set *policies.Set, namespace string, except policies.Key) bool {
	l.survey()
	for key := range l.accounts.uncharged[namespace] {
		if key != except && set.IsCharged(key) {
			return false
		}
	}
	return true
}

func (a accounts) record(key policies.Key, old, next *Entry, affected Keys) {
	namespace := key.Namespace
	if key.GroupKind() == limitRange && (next == nil || !old.IsPlaced()) { // it may be new to the decisions
		a.limitRanges.set(namespace, key, next != nil)
		affected.addAll(a.charged[namespace])
	}
	a.charged.set(namespace, key, next.charges() != nil)
	a.uncharged.set(namespace, key, next.mayRunUncharged())
	freed := old.mayRunUncharged() && !next.mayRunUncharged()
	if !sameCharges(old, next) {
		if a.taken[namespace].Due == nil {
			a.taken[namespace] = quota.TakenBy(nil)
		}
		freed = a.taken[namespace].Replace(quota.TakenBy(old.charges()), quota.TakenBy(next.charges())) || freed
		if len(a.charged[namespace]) == 0 {
			delete(a.taken, namespace)
		}
	}
	if a.waiting.set(namespace, key, false); freed {
		affected.addAll(a.waiting[namespace])
	}
	a.waiting.set(namespace, key, next != nil && next.WantsQuota)
}

func (e *Entry) charges() *v1alpha1.Charges {
	if e == nil {
		return nil
	}
	return e.Charges
}

func sameCharges(a, b *Entry) bool {
	return a.charges() == b.charges() || equality.Semantic.DeepEqual(a.charges(), b.charges())
}

// mayRunUncharged leaves out the Placements that show their source to have no Pods.
func (e *Entry) mayRunUncharged() bool {
	return e.IsPlaced() && e.Charges == nil && len(e.Shares) > 0 &&
		(e.Size != nil || e.IsHandWritten() || e.Placement.Spec.SourceHash == "")
}
