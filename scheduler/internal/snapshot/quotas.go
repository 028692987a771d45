package snapshot

import (
	"maps"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/capacity"
)

// WithQuotas takes a snapshot in which the members have these quotas and no others, or returns f if they do already.
// The quotas must not be modified afterwards.
func (f *Fleet) WithQuotas(all []v1alpha1.MemberQuota) *Fleet {
	quotas := make([]map[string]*capacity.Quota, len(f.Members))
	for i := range all {
		stored := &all[i]
		at, found := f.index[stored.Name]
		if !found {
			continue
		}
		if quotas[at] == nil {
			quotas[at] = map[string]*capacity.Quota{}
		}
		quotas[at][stored.Namespace] = f.Members[at].Quotas[stored.Namespace].Updated(stored)
	}
	members := slices.Clone(f.Members)
	for i, m := range members {
		if !maps.Equal(m.Quotas, quotas[i]) {
			members[i] = new(*m)
			members[i].Quotas = quotas[i]
		}
	}
	if slices.Equal(members, f.Members) {
		return f
	}
	return &Fleet{Members: members, index: f.index, outages: f.outages}
}
