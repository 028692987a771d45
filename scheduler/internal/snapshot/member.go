package snapshot

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
)

// Member is what decisions read of a MemberCluster, worked out once.
type Member struct {
	Name    string
	Hash    uint64
	Serves  *KindSet // nil: everything
	Ready   bool
	Leaving bool
	// Abandoned says that it is drained even of the workloads that have data there.
	Abandoned bool
	// Ordinary is true of one that is ready and not leaving, and has no taints or limits.
	Ordinary bool

	Cluster *engine.Cluster
	Since   time.Time // when Ready last changed
	Taints  []corev1.Taint
	Limits  v1alpha1.MemberLimits
	Room    *capacity.Report           // nil: it fits everything
	Quotas  map[string]*capacity.Quota // by namespace
	Stuck   map[policies.Key]v1alpha1.UnschedulablePods
}

// KindSet is shared by the members that serve the same kinds, so its address identifies it.
type KindSet struct {
	kinds map[schema.GroupVersionKind]bool
}

func (s *KindSet) Has(kind schema.GroupVersionKind) bool {
	return s == nil || s.kinds[kind]
}

func newMember(object *v1alpha1.MemberCluster, similar ...*Member) *Member {
	cluster := engine.NewCluster(object)
	m := &Member{
		Name:    object.Name,
		Hash:    Hash(object.Name),
		Cluster: cluster,
		Ready:   cluster.Ready(),
		Leaving: object.DeletionTimestamp != nil,
		Taints:  object.Spec.Taints,
		Limits:  object.Spec.Limits,
		Room:    capacity.NewReport(object),
		Serves:  kindsIn(object.Status.APIs, similar),
	}
	_, m.Since = readiness(object)
	m.Abandoned = slices.ContainsFunc(m.Taints, func(t corev1.Taint) bool {
		return t.Key == v1alpha1.DrainedTaintKey && t.Value == v1alpha1.AbandonData
	})
	m.Ordinary = m.Ready && !m.Leaving && len(m.Taints) == 0 && len(m.Limits.Namespaces) == 0
	if len(object.Status.Unschedulable) > 0 {
		m.Stuck = map[policies.Key]v1alpha1.UnschedulablePods{}
	}
	for _, pods := range object.Status.Unschedulable {
		m.Stuck[policies.KeyIn(pods.Namespace, pods.Target)] = pods
	}
	return m
}

// kindsIn reuses the set of a similar member, which may be nil, since it is most of a member's size.
func kindsIn(apis []v1alpha1.ServedAPI, similar []*Member) *KindSet {
	if len(apis) == 0 {
		return nil
	}
	for _, m := range similar {
		if m != nil && slices.EqualFunc(m.Cluster.Member().Status.APIs, apis, sameAPI) {
			return m.Serves
		}
	}
	kinds := map[schema.GroupVersionKind]bool{}
	for _, api := range apis {
		for _, kind := range api.Kinds {
			kinds[schema.FromAPIVersionAndKind(api.APIVersion, kind)] = true
		}
	}
	return &KindSet{kinds}
}

func readiness(object *v1alpha1.MemberCluster) (status string, since time.Time) {
	if ready := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return string(ready.Status), ready.LastTransitionTime.Time
	}
	return "", time.Time{}
}

// IsEmptying reports whether everything is to move off the member.
func (m *Member) IsEmptying() bool {
	return m.Leaving || slices.ContainsFunc(m.Taints, func(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
}
