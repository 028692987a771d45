package scheduling

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// usageInterval is the least time between two writes of a FleetQuota's usage.
const usageInterval = 500 * time.Millisecond

// reportUsage writes status.used of the shard's FleetQuotas. Decisions go by the ledger, and never read it.
func (c *controller) reportUsage(ctx context.Context) time.Duration {
	var list v1alpha1.FleetQuotaList
	err := c.cache.List(ctx, &list, client.UnsafeDisableDeepCopy)
	for i := range list.Items {
		err = errors.Join(err, c.writeUsage(ctx, &list.Items[i]))
	}
	if err != nil && ctx.Err() == nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot report the use of FleetQuotas")
		return time.Second
	}
	if len(list.Items) > 0 {
		worker.Sleep(ctx, usageInterval)
	}
	return worker.UntilRaised
}

func (c *controller) writeUsage(ctx context.Context, stored *v1alpha1.FleetQuota) error {
	set := c.Policies.Current()
	quotas := set.Quotas(stored.Namespace)
	i := slices.IndexFunc(quotas, func(q *policies.Quota) bool { return q.Name == stored.Name })
	if i < 0 || !c.Shard.Owns(policies.NamespaceKey(stored.Namespace)) {
		return nil
	}
	var used *v1alpha1.QuotaUsage
	if c.locked(func() { used = c.ledger.Used(ctx, set, c.fleet, quotas[i]) }); used == nil {
		return nil
	}
	summary := scheduler.UsageSummary(quotas[i], used)
	if summary == stored.Status.Summary && equality.Semantic.DeepEqual(used, stored.Status.Used) {
		return nil
	}
	patch, err := json.Marshal([]operation{{v1alpha1.PatchAdd, "/status/used", used}, {v1alpha1.PatchAdd, "/status/summary", summary}})
	if err == nil {
		err = c.hub.Status().Patch(ctx, stored.DeepCopy(), client.RawPatch(types.JSONPatchType, patch), fieldOwner)
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing the status of %s: %w", quotas[i], err)
	}
	return nil
}
