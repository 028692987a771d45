package ledger

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Shares is sorted by member.
type Shares []v1alpha1.ClusterShare

// Sorted returns a sorted copy.
func Sorted(shares []v1alpha1.ClusterShare) Shares {
	return slices.SortedFunc(slices.Values(shares), func(a, b v1alpha1.ClusterShare) int { return strings.Compare(a.Name, b.Name) })
}

// On returns a member's share, or nil.
func (s Shares) On(member string) *v1alpha1.ClusterShare {
	at, found := slices.BinarySearchFunc(s, member, func(share v1alpha1.ClusterShare, name string) int { return strings.Compare(share.Name, name) })
	if !found {
		return nil
	}
	return &s[at]
}

// Has reports whether a member has a share.
func (s Shares) Has(member string) bool { return s.On(member) != nil }

// Equal leaves out withdrawAt, which Stays states too.
func (s Shares) Equal(other Shares) bool {
	return slices.EqualFunc(s, other, func(a, b v1alpha1.ClusterShare) bool {
		return a.Name == b.Name && a.Hold == b.Hold && a.ForDependants == b.ForDependants && a.TaintedAt.Equal(b.TaintedAt) && a.Stays == b.Stays &&
			ptr.Equal(a.Replicas, b.Replicas) && ptr.Equal(a.Completions, b.Completions) && ptr.Equal(a.FirstOrdinal, b.FirstOrdinal) &&
			ptr.Equal(a.MinReplicas, b.MinReplicas) && ptr.Equal(a.MaxReplicas, b.MaxReplicas)
	})
}

// IsHeld reports whether a copy gets no writes.
func IsHeld(share v1alpha1.ClusterShare) bool { return share.Hold != "" }

// RunsPods is false of a workload's share of 0.
func RunsPods(share v1alpha1.ClusterShare) bool { return share.Replicas == nil || *share.Replicas > 0 }

// Holds reports whether a condition is true of a Placement's current generation.
func Holds(p *v1alpha1.Placement, conditionType string) bool {
	c := meta.FindStatusCondition(p.Status.Conditions, conditionType)
	return c != nil && c.Status == metav1.ConditionTrue && c.ObservedGeneration == p.Generation
}
