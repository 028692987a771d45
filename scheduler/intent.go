package scheduler

import (
	"cmp"
	"context"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// intent is what the policies ask for one source. The steps only read it.
type intent struct {
	selected policies.Intent
	rule     *policies.PlacementRule       // the governing one; nil if no policy selects the source
	spec     *v1alpha1.PlacementPolicySpec // its spec, or an empty one
	hash     string
	edited   bool // the hash has changed
	afresh   bool // the previous counts play no part

	overruled    string // why a tenant's policy or hand-written Placement does not govern
	tenantsFault string // why the namespace's policies are left out

	// Whose clusters it takes, if it does not choose them by itself.
	retained         bool       // its own, from a policy that has gone
	leader           *leader    // another object's
	group            *group     // those of the objects that it keeps together with
	backends         []workload // that a Service or a PodDisruptionBudget selects
	followsWorkloads bool       // theirs, as a PodDisruptionBudget does

	division
	autoscaler *autoscaler // nil unless one scales it
	job        job
	most       int   // clusters, whatever the limit; 0 is any number
	fullCount  int64 // the replicas of a previous full copy
	hasData    bool  // and may not leave it
	failsOver  bool
	tiesAlike  bool
	staged     []*policies.PlacementRule // those whose stages each get a replica
}

// resolve works out the intent. With an error it returns what it has, or nil if it is not known which policies apply.
func resolve(ctx context.Context, cy *cycle, guard *guard) (*intent, error) {
	selected, err := cy.source.Intent(ctx)
	if err != nil {
		return nil, err
	}
	want, was := newIntent(cy, selected), cy.previous
	if want.leader, err = findLeader(cy, want.rule); err != nil {
		return want, err
	}
	if cronJob, manual := cy.source.ManualRunOf(ctx); manual {
		want.job.manualRun, want.leader = true, cmp.Or(cronJobLeader(cy, cronJob), want.leader)
	}
	want.backends = findBackends(cy, want.rule != nil)
	want.followsWorkloads = followsWorkloads(cy, want)
	if want.retained = keepsItsClusters(cy, want); want.retained {
		want.hash, _, _ = strings.Cut(was.Spec.IntentHash, ".")
	}
	if !want.choosesClusters() {
		if was.exists() && selected.Preference == nil {
			want.kept = was.Spec.Division // for when it is sent somewhere again
		}
		return want, nil
	}

	want.hasData = want.spec.Failover != v1alpha1.FailoverAlways && isStateful(ctx, cy, want, guard)
	want.division = findDivision(ctx, cy, want)
	if want.autoscaler = findAutoscaler(ctx, cy, guard.gate, want.total); want.autoscaler != nil {
		want.total = int64(want.autoscaler.MaxReplicas)
	}
	want.job, want.most = findJob(cy, want)
	if want.group = findGroup(cy, want); want.group != nil {
		want.spec, want.most = want.group.spec, cmp.Or(want.group.most, want.most)
	}
	want.failsOver = failsOver(cy, want)
	want.hash += want.hashSuffix
	// A Placement without a hash was imported, to keep the replicas where they are.
	want.edited = was.exists() && was.Spec.IntentHash != "" && was.Spec.IntentHash != want.hash
	// Without its policy, or with replicas that cannot be divided, there is no balance to restore.
	want.afresh = want.edited || want.rebalances() && want.autoscaler == nil && !want.retained && (!want.whole || !cy.source.Type.HasDistinctReplicas() && !cy.source.Type.CountsAsOne())
	want.tiesAlike, want.staged = breaksTiesAlike(cy, want), stagedBy(ctx, cy, want)
	return want, nil
}

var noPolicy = &v1alpha1.PlacementPolicySpec{}

func newIntent(cy *cycle, selected policies.Intent) *intent {
	want := &intent{
		selected: selected, spec: noPolicy, fullCount: int64(cy.replicas),
		overruled: cmp.Or(cy.previous.overruled, selected.Overruled), tenantsFault: cy.tenantsFault,
	}
	var hashes []string
	for _, rule := range selected.Placement {
		want.rule, hashes = cmp.Or(want.rule, rule), append(hashes, rule.Hash)
	}
	if want.hash = strings.Join(hashes, "+"); want.rule != nil {
		want.spec = want.rule.Spec
	}
	if cy.previous.exists() && cy.previous.Spec.Demand != nil {
		want.fullCount = int64(cy.previous.Spec.Demand.Replicas)
	}
	return want
}

// whyNotYet says why the source is not to be placed now.
func whyNotYet(cy *cycle, want *intent) (why scheduled, waits bool) {
	switch {
	case isMissedRun(cy, want):
		return scheduled{v1alpha1.ReasonMissed, "is not started, since it was over an hour old when celfed first came to it; create a new Job from " + describe(want.leader.target)}, true
	case len(want.selected.Missing) > 0:
		return scheduled{v1alpha1.ReasonWaiting, "waits until it is selected by " + strings.Join(want.selected.Missing, ", ")}, true
	}
	return scheduled{}, false
}

// isAskedFor is false if only other objects can give the source a Placement.
func (w *intent) isAskedFor() bool {
	return w.rule != nil || w.choosesClusters() || w.whyNoTenant() != ""
}

// choosesClusters is false for an object that goes nowhere, or only where others need it.
func (w *intent) choosesClusters() bool {
	if w.rule == nil {
		return w.leader != nil || w.retained
	}
	return w.rule.Propagates()
}

// whyNoTenant says why what a tenant asked for does not count, or is empty.
func (w *intent) whyNoTenant() string { return cmp.Or(w.overruled, w.tenantsFault) }

func (w *intent) application(key policies.Key) ledger.Application {
	if w.rule == nil {
		return ledger.Application{}
	}
	return ledger.Application{Namespace: key.Namespace, Policy: w.rule.Reference()}
}

func (w *intent) neighbourhood(key policies.Key) ledger.Neighbourhood {
	return w.application(key).At(w.hash)
}

// countOf returns the part of the total that a previous share stands for.
func (w *intent) countOf(share *v1alpha1.ClusterShare) int64 {
	switch {
	case w.autoscaler != nil && share.MaxReplicas != nil:
		return int64(*share.MaxReplicas)
	case share.Replicas != nil:
		return int64(*share.Replicas)
	default:
		return w.fullCount
	}
}

func (w *intent) sumOf(shares []v1alpha1.ClusterShare) (sum int64) {
	for i := range shares {
		sum += w.countOf(&shares[i])
	}
	return sum
}
