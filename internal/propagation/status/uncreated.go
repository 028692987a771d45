package status

import (
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// uncreated keeps its time for as long as the same revision lacks the same number of Pods.
func (at cluster) uncreated() *v1alpha1.UncreatedPods {
	switch has, before := at.Seen.Copy, at.Before.Uncreated; {
	case has == nil && at.Seen.Contact == applier.Connecting:
		return before
	case has == nil || has.Health.Uncreated <= 0:
		return nil
	case before != nil && before.Count == has.Health.Uncreated && at.Before.Revision == has.Revision:
		return before
	default:
		return &v1alpha1.UncreatedPods{Count: has.Health.Uncreated, Since: *at.plan.Stamp()}
	}
}
