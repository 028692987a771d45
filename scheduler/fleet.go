package scheduler

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Fleet is an immutable snapshot of the members. It is safe to share.
type Fleet struct {
	members []*member // sorted by name
	index   map[string]int
	outages map[string]outage // of the members that are not ready
	columns columns
}

// member is what decisions read of a MemberCluster, worked out once.
type member struct {
	name    string
	hash    uint64
	serves  *kindSet // nil: everything
	ready   bool
	leaving bool
	// abandoned says that it is drained even of the workloads that have data there.
	abandoned bool
	// ordinary is true of one that is ready and not leaving, and has no taints or limits.
	ordinary bool

	cluster *engine.Cluster
	since   time.Time // when ready last changed
	taints  []corev1.Taint
	limits  v1alpha1.MemberLimits
	room    *capacity // nil: it fits everything
	stuck   map[Key]v1alpha1.UnschedulablePods
}

// kindSet is shared by the members that serve the same kinds, so its address identifies it.
type kindSet struct {
	kinds map[schema.GroupVersionKind]bool
}

func (s *kindSet) has(kind schema.GroupVersionKind) bool {
	return s == nil || s.kinds[kind]
}

// NewFleet takes a snapshot. The members must not be modified afterwards.
func NewFleet(members []*v1alpha1.MemberCluster) *Fleet { return new(Fleet).With(members) }

// With takes a new snapshot that reuses the work done for unchanged members. It returns f itself
// when nothing that a decision reads has changed, as after a heartbeat.
func (f *Fleet) With(members []*v1alpha1.MemberCluster) *Fleet {
	next := &Fleet{index: make(map[string]int, len(members))}
	var last *member
	for _, object := range members {
		m := f.member(object.Name)
		if m == nil || changesBetween(m.cluster.Member(), object) != 0 {
			m = newMember(object, m, last)
		}
		next.members, last = append(next.members, m), m
	}
	slices.SortFunc(next.members, func(a, b *member) int { return strings.Compare(a.name, b.name) })
	if slices.Equal(next.members, f.members) {
		return f
	}
	for i, m := range next.members {
		next.index[m.name] = i
	}
	next.outages = findOutages(next.members)
	return next
}

// WithList is With for an API server's list. It takes a member whose resource version it knows to be
// unchanged, and keeps no pointer into the list, or each changed member would hold a whole one in memory.
func (f *Fleet) WithList(list *v1alpha1.MemberClusterList) *Fleet {
	members := make([]*v1alpha1.MemberCluster, len(list.Items))
	for i := range list.Items {
		item := &list.Items[i]
		if m := f.member(item.Name); m != nil && item.ResourceVersion != "" && m.cluster.Member().ResourceVersion == item.ResourceVersion {
			members[i] = m.cluster.Member()
		} else {
			members[i] = new(*item)
		}
	}
	return f.With(members)
}

// Cluster returns the named member as expressions see it, or nil.
func (f *Fleet) Cluster(name string) *engine.Cluster {
	if m := f.member(name); m != nil {
		return m.cluster
	}
	return nil
}

func (f *Fleet) member(name string) *member {
	if i, ok := f.index[name]; ok {
		return f.members[i]
	}
	return nil
}

func newMember(object *v1alpha1.MemberCluster, similar ...*member) *member {
	cluster := engine.NewCluster(object)
	m := &member{
		name:    object.Name,
		hash:    hashOf(object.Name),
		cluster: cluster,
		ready:   cluster.Ready(),
		leaving: object.DeletionTimestamp != nil,
		taints:  object.Spec.Taints,
		limits:  object.Spec.Limits,
		room:    newCapacity(&object.Status),
		serves:  kindsIn(object.Status.APIs, similar),
	}
	_, m.since = readiness(object)
	m.abandoned = slices.ContainsFunc(m.taints, func(t corev1.Taint) bool {
		return t.Key == v1alpha1.DrainedTaintKey && t.Value == v1alpha1.AbandonData
	})
	m.ordinary = m.ready && !m.leaving && len(m.taints) == 0 && len(m.limits.Namespaces) == 0
	if len(object.Status.Unschedulable) > 0 {
		m.stuck = map[Key]v1alpha1.UnschedulablePods{}
	}
	for _, pods := range object.Status.Unschedulable {
		m.stuck[policies.KeyIn(pods.Namespace, pods.Target)] = pods
	}
	return m
}

// kindsIn reuses the set of a similar member, which may be nil, since it is most of a member's size.
func kindsIn(apis []v1alpha1.ServedAPI, similar []*member) *kindSet {
	if len(apis) == 0 {
		return nil
	}
	for _, m := range similar {
		if m != nil && slices.EqualFunc(m.cluster.Member().Status.APIs, apis, sameAPI) {
			return m.serves
		}
	}
	kinds := map[schema.GroupVersionKind]bool{}
	for _, api := range apis {
		for _, kind := range api.Kinds {
			kinds[schema.FromAPIVersionAndKind(api.APIVersion, kind)] = true
		}
	}
	return &kindSet{kinds}
}

func readiness(object *v1alpha1.MemberCluster) (status string, since time.Time) {
	if ready := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return string(ready.Status), ready.LastTransitionTime.Time
	}
	return "", time.Time{}
}

// changes is a set of the ways in which a member can differ for a decision.
type changes uint8

const (
	changedStanding    changes = 1 << iota // readiness, leaving, a pause, taints, limits or served types
	changedDescription                     // what expressions read, except for free capacity
	changedRoom
	changedStuckPods
)

func changesBetween(a, b *v1alpha1.MemberCluster) (found changes) {
	if a == b {
		return 0
	}
	aStatus, aSince := readiness(a)
	bStatus, bSince := readiness(b)
	x, y := &a.Status, &b.Status
	if aStatus != bStatus || !aSince.Equal(bSince) || (a.DeletionTimestamp == nil) != (b.DeletionTimestamp == nil) ||
		!slices.EqualFunc(a.Spec.Taints, b.Spec.Taints, sameTaint) || !slices.EqualFunc(x.APIs, y.APIs, sameAPI) ||
		!slices.Equal(a.Spec.Limits.Namespaces, b.Spec.Limits.Namespaces) || a.Spec.Paused != b.Spec.Paused {
		found |= changedStanding
	}
	if !maps.Equal(a.Labels, b.Labels) || !maps.Equal(x.Properties, y.Properties) || x.KubernetesVersion != y.KubernetesVersion {
		found |= changedDescription
	}
	if !sameAmounts(x.Allocatable, y.Allocatable) {
		found |= changedDescription | changedRoom
	}
	if !sameAmounts(x.Requested, y.Requested) || !slices.EqualFunc(x.Nodes, y.Nodes, sameNodes) {
		found |= changedRoom
	}
	if !slices.Equal(x.Unschedulable, y.Unschedulable) {
		found |= changedStuckPods
	}
	return found
}

func sameTaint(a, b corev1.Taint) bool {
	return a.MatchTaint(&b) && a.Value == b.Value && a.TimeAdded.Equal(b.TimeAdded)
}

func sameAPI(a, b v1alpha1.ServedAPI) bool {
	return a.APIVersion == b.APIVersion && slices.Equal(a.Kinds, b.Kinds)
}

func sameNodes(a, b v1alpha1.NodeGroup) bool {
	return a.Count == b.Count && sameAmounts(a.Available, b.Available)
}

func sameAmounts(a, b corev1.ResourceList) bool { return maps.EqualFunc(a, b, resource.Quantity.Equal) }
