package scheduler

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	resources "k8s.io/apiserver/pkg/quota/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/quota"
)

// Used returns what the recorded decisions take of one of a set's quotas. It is nil until all that was
// placed before the quota has been decided under it.
func (l *Ledger) Used(ctx context.Context, set *policies.Set, fleet *Fleet, q *policies.Quota) *v1alpha1.QuotaUsage {
	if !l.entries.IsCounted(set, q.Namespace, policies.Key{}) {
		return nil
	}
	asWritten := func(list corev1.ResourceList) corev1.ResourceList {
		shown := corev1.ResourceList{}
		for written := range q.Written {
			name, _ := policies.QuotaResource(written)
			shown[written] = list[name].DeepCopy()
		}
		return shown
	}
	bound, taken := boundsOf(ctx, []*policies.Quota{q}, fleet)[0], l.entries.Taken(q.Namespace)
	used := &v1alpha1.QuotaUsage{
		Total: asWritten(bound.Sum(taken.Due)), Releasing: resources.RemoveZeros(asWritten(bound.Sum(taken.Releasing))),
		Clusters: map[string]corev1.ResourceList{},
	}
	for member, list := range taken.Due {
		if bound.Counts(member) {
			used.Clusters[member] = asWritten(list)
		}
	}
	return used
}

// IsWithinCharges reports whether a Placement's charges on a member cover a copy that the scheduler has not measured, such as an earlier revision.
func IsWithinCharges(ctx context.Context, set *policies.Set, p *v1alpha1.Placement, member *engine.Cluster, object *unstructured.Unstructured, replicas int32) bool {
	key, charges := TargetKey(p), p.Charges()
	templates, err := set.Type(key.GroupKind()).PodTemplates(object)
	if charges == nil || err != nil {
		return err == nil // it is from before the quota
	}
	pods := int64(max(replicas, charges.DueOn(member.Name()).Replicas))
	if key.GroupKind() == daemonSet {
		pods = nodesOf(member)
	}
	beyond := quota.Beyond(quota.Times(quota.OfReplica(templates, nil, nil), pods), quota.TakenBy(charges).On(member.Name()))
	return !slices.ContainsFunc(set.Quotas(key.Namespace), func(q *policies.Quota) bool {
		return q.Counts(ctx, member) && len(resources.Mask(beyond, resources.ResourceNames(q.Hard))) > 0
	})
}

// QuotaUse is a FleetQuota, and what a plan takes of it.
type QuotaUse struct {
	Quota *policies.Quota
	Used  *v1alpha1.QuotaUsage
}

func (p *planner) quotaUse(ctx context.Context) (all []QuotaUse) {
	set := p.input.Policies
	for q := range set.AllQuotas {
		if used := p.ledger.Used(ctx, set, p.input.Fleet, q); used != nil {
			all = append(all, QuotaUse{q, used})
		}
	}
	return all
}

// UsageSummary is a quota's use in one line, such as "pods: 6/200, requests.cpu: 3/40".
func UsageSummary(q *policies.Quota, used *v1alpha1.QuotaUsage) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(q.Written)) {
		total, hard := used.Total[name], q.Written[name]
		parts = append(parts, fmt.Sprintf("%s: %s/%s", name, &total, &hard))
	}
	return strings.Join(parts, ", ")
}
