package status

import (
	"testing"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
)

func entryOf(t *testing.T, at rollout.Cluster) v1alpha1.CopyStatus {
	t.Helper()
	plan := &rollout.Plan{Key: policies.Key{Group: "batch", Kind: "Job", Name: "report"}, Clusters: []*rollout.Cluster{&at}}
	plan.Compute()
	entries := Entries(plan)
	if len(entries) != 1 {
		t.Fatalf("the entries are %+v, want one", entries)
	}
	return entries[0]
}

func TestAReasonIsWordedAndSurvivesARestartOrAnUpgrade(t *testing.T) {
	for reason, c := range map[v1alpha1.CopyReason]struct {
		cluster rollout.Cluster
		state   v1alpha1.CopyState
		message string // as released versions stored it
	}{
		v1alpha1.CopyAwaitingScheduler: {
			rollout.Cluster{JustJoined: true, Seen: applier.Observation{Contact: applier.Watching, Copy: &applier.Copy{}}},
			v1alpha1.CopyWithdrawing, "found on a member that has just joined; it stays while it may be placed there again",
		},
		v1alpha1.CopyOutcomeUnseen: {
			rollout.Cluster{Want: &applier.Record{Revision: "v1", Run: "first"}, Seen: applier.Observation{Contact: applier.Watching, Outcome: applier.Gone}},
			v1alpha1.CopyCompleted, "removed from the member before its outcome was seen; it is not run again",
		},
	} {
		expect := func(when string, got v1alpha1.CopyStatus) {
			t.Helper()
			if got.State != c.state || got.Reason != reason || got.Message != c.message {
				t.Errorf("%s, %s: %+v", reason, when, got)
			}
		}
		stored := entryOf(t, c.cluster)
		expect("at first", stored)
		expect("after a restart", entryOf(t, rollout.Cluster{Want: c.cluster.Want, Before: stored}))
		stored.Reason = ""
		expect("after an upgrade", entryOf(t, rollout.Cluster{Want: c.cluster.Want, Before: Restore([]v1alpha1.CopyStatus{stored})[0]}))
	}
}

func TestAReasonGoesWithItsState(t *testing.T) {
	got := entryOf(t, rollout.Cluster{
		Before: v1alpha1.CopyStatus{State: v1alpha1.CopyWithdrawing, Reason: v1alpha1.CopyAwaitingScheduler},
		Seen:   applier.Observation{Contact: applier.Watching, Copy: &applier.Copy{}},
	})
	if got.Reason != "" || got.Message != "" {
		t.Errorf("a copy that is being deleted has %+v", got)
	}
}

func TestAHoldKeepsItsStateUntilTheMemberAnswers(t *testing.T) {
	for _, before := range []v1alpha1.CopyStatus{{State: v1alpha1.CopyRefused, Revision: "v1"}, {State: v1alpha1.CopyHeld}} {
		if got := entryOf(t, rollout.Cluster{Want: &applier.Record{}, Hold: "forbidden", Before: before}); got.State != before.State || got.Message != "forbidden" {
			t.Errorf("%+v became %+v", before, got)
		}
	}
}
