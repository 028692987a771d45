// Package snapshot holds the members as decisions read them, and what all decisions can share about them.
package snapshot

import (
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// Fleet is an immutable snapshot of the members. It is safe to share.
type Fleet struct {
	Members []*Member // sorted by name
	index   map[string]int
	outages map[string]Outage // of the members that are not ready
	memo    memo
}

// New takes a snapshot. The members must not be modified afterwards.
func New(members []*v1alpha1.MemberCluster) *Fleet { return new(Fleet).With(members) }

// With takes a new snapshot that reuses the work done for unchanged members. It returns f itself
// when nothing that a decision reads has changed, as after a heartbeat.
func (f *Fleet) With(members []*v1alpha1.MemberCluster) *Fleet {
	next := &Fleet{index: make(map[string]int, len(members))}
	var last *Member
	for _, object := range members {
		m := f.Member(object.Name)
		if old := m; old == nil {
			m = newMember(object, last)
		} else if changesBetween(old.Cluster.Member(), object) != 0 {
			m = newMember(object, old, last)
			m.Quotas = old.Quotas
		}
		next.Members, last = append(next.Members, m), m
	}
	slices.SortFunc(next.Members, func(a, b *Member) int { return strings.Compare(a.Name, b.Name) })
	if slices.Equal(next.Members, f.Members) {
		return f
	}
	for i, m := range next.Members {
		next.index[m.Name] = i
	}
	next.outages = findOutages(next.Members)
	return next
}

// WithList is With for an API server's list. It takes a member whose resource version it knows to be
// unchanged, and keeps no pointer into the list, or each changed member would hold a whole one in memory.
func (f *Fleet) WithList(list *v1alpha1.MemberClusterList) *Fleet {
	members := make([]*v1alpha1.MemberCluster, len(list.Items))
	for i := range list.Items {
		item := &list.Items[i]
		if m := f.Member(item.Name); m != nil && item.ResourceVersion != "" && m.Cluster.Member().ResourceVersion == item.ResourceVersion {
			members[i] = m.Cluster.Member()
		} else {
			members[i] = new(*item)
		}
	}
	return f.With(members)
}

// Cluster returns the named member as expressions see it, or nil.
func (f *Fleet) Cluster(name string) *engine.Cluster {
	if m := f.Member(name); m != nil {
		return m.Cluster
	}
	return nil
}

func (f *Fleet) Member(name string) *Member {
	if i, ok := f.index[name]; ok {
		return f.Members[i]
	}
	return nil
}

// Index returns a member's position in Members.
func (f *Fleet) Index(name string) (at int, found bool) {
	at, found = f.index[name]
	return at, found
}

// Outage is that of a member which is not ready.
func (f *Fleet) Outage(name string) Outage { return f.outages[name] }
