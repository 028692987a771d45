package rollout_test

import (
	"testing"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/propagation/status"
)

const (
	healthy     = v1alpha1.CopyHealthy
	unhealthy   = v1alpha1.CopyUnhealthy
	progressing = v1alpha1.CopyProgressing
	pending     = v1alpha1.CopyPending
)

func TestAMoveWaitsForTheReplacement(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.decide("v1", shares{"b": 4})
	m.expect("a=v1×4 b=v1×4")
	m.expectEntry("a", v1alpha1.CopyWithdrawing, "replacement on b")
	m.become(healthy, "b")
	m.expect("b=v1×4")
	if len(m.status) != 1 || m.status[0].HandoverSince != nil {
		t.Errorf("status = %+v, want only b, with its handover over", m.status)
	}
}

func TestShiftedReplicasGrowFirst(t *testing.T) {
	m := newModel(t, shares{"a": 6, "b": 2})
	m.decide("v2", shares{"a": 2, "b": 6})
	m.expect("a=v2×6 b=v2×6")
	if delivered, _ := status.Conditions(&m.Plan, m.status); delivered.Holds {
		t.Error("Delivered holds while a has its old count")
	}
	m.become(healthy, "b")
	m.expect("a=v2×2 b=v2×6")
}

func TestAHandoverTimesOut(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.decide("v1", shares{"b": 4})
	wake := m.wake
	m.pass(m.HandoverTimeout - time.Second)
	m.expect("a=v1×4 b=v1×4")
	m.pass(wake.Sub(m.Now))
	m.expect("b=v1×4")
}

func TestWithoutATimeoutTheOldCopyStaysUntilTheNewIsHealthy(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.HandoverTimeout = rollout.NoTimeout
	m.decide("v1", shares{"b": 4})
	m.pass(1000 * time.Hour)
	m.expect("a=v1×4 b=v1×4")
	if !m.wake.IsZero() {
		t.Errorf("it wakes at %v, though time changes nothing", m.wake)
	}
	m.become(healthy, "b")
	m.expect("b=v1×4")
}

func TestATimeoutNeverGivesUpWhatHasNowhereToGo(t *testing.T) {
	obstacles := map[string]func(*model){
		"refuses":   func(m *model) { m.refuses["d"] = true },
		"is down":   func(m *model) { m.down["d"] = true },
		"is paused": func(m *model) { m.adjust = func(at *rollout.Cluster) { at.Paused = at.Name == "d" } },
		"fails the gate": func(m *model) {
			m.adjust = func(at *rollout.Cluster) {
				if at.Name == "d" {
					at.Hold = "Guardrail g: no"
				}
			}
		},
	}
	for name, test := range map[string]struct {
		full        bool
		start, next shares
		want        string
	}{
		"a move":                 {false, shares{"a": 4}, shares{"d": 4}, "a=v1×4"},
		"a shift":                {false, shares{"a": 6, "d": 2}, shares{"a": 2, "d": 6}, "a=v1×6 d=v1×2"},
		"a shift and scale-down": {false, shares{"a": 50, "b": 50}, shares{"a": 3, "b": 3, "d": 3}, "a=v1×6 b=v1×3"},
		"one of two may leave":   {false, shares{"a": 2, "b": 2}, shares{"c": 2, "d": 2}, "a=v1×2 c=v1×2"},
		"the last full copy":     {true, shares{"a": 2}, shares{"d": 2}, "a=v1×2"},
		"another full copy":      {true, shares{"a": 2, "b": 2}, shares{"b": 2, "d": 2}, "b=v1×2"},
	} {
		for obstacle, arise := range obstacles {
			t.Run(name+" to a member that "+obstacle, func(t *testing.T) {
				m := newModel(t, test.start)
				m.Divided = !test.full
				arise(m)
				m.decide("v1", test.next)
				m.pass(time.Hour)
				m.expect(test.want)
			})
		}
	}
}

func TestALateReplacementGetsTheWholeTimeout(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.refuses["b"] = true
	m.decide("v1", shares{"b": 4})
	m.pass(time.Hour)
	m.expectEntry("a", v1alpha1.CopyWithdrawing, "stands in for b")

	m.refuses["b"] = false
	m.settle()
	m.pass(m.HandoverTimeout - time.Second)
	m.expect("a=v1×4 b=v1×4")
	m.pass(time.Minute)
	m.expect("b=v1×4")
}

func TestARefusalDoesNotDelayScalingFullCopiesDown(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.Divided, m.refuses["b"] = false, true
	m.decide("v1", shares{"a": 2, "b": 2})
	m.expect("a=v1×2")
}

func TestAHandoverSurvivesARestartBeforeTheStatusIsWritten(t *testing.T) {
	for _, next := range []shares{{"a": 2, "b": 6}, {"b": 2, "c": 6}} {
		m := newModel(t, shares{"a": 6, "b": 2})
		stored := m.status
		m.decide("v1", next)
		during := m.fleet()
		m.status = stored
		m.settle()
		m.expect(during)
	}
}

func TestWhatDoesNotWaitForAHandover(t *testing.T) {
	for name, test := range map[string]struct {
		prepare func(*model)
		next    shares
		want    string
	}{
		"a plain scale-down": {func(m *model) { m.become(progressing, "b") }, shares{"a": 1, "b": 2}, "a=v1×1 b=v1×2"},
		"a share of none":    {func(m *model) { m.become(progressing, "b") }, shares{"b": 1}, "b=v1×1"},
		"no replacement":     {func(*model) {}, shares{}, ""},
		"a Job":              {func(m *model) { m.RunsToEnd = true }, shares{"b": 2, "c": 4}, "b=v1×2 c=v1×4"},
		"an eviction": {
			func(m *model) { m.adjust = func(at *rollout.Cluster) { at.Evicted = at.Name == "a" } }, shares{"b": 6}, "b=v1×6",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModel(t, shares{"a": 4, "b": 2})
			test.prepare(m)
			m.decide("v1", test.next)
			m.expect(test.want)
		})
	}
}

func TestTheOnlyHealthyFullCopyWaitsForAnother(t *testing.T) {
	m := newModel(t, shares{"a": 2})
	m.Divided = false
	m.decide("v1", shares{"a": 2, "b": 2})
	m.decide("v1", shares{"b": 2})
	m.expect("a=v1×2 b=v1×2")
	m.become(healthy, "b")
	m.expect("b=v1×2")
}

func TestAStaleCopyGoesWhenItsMemberReturns(t *testing.T) {
	m := newModel(t, shares{"a": 4})
	m.down["a"] = true
	m.decide("v1", shares{"b": 4})
	m.become(healthy, "b")
	m.expectEntry("a", v1alpha1.CopyWithdrawing, "waits for the member")
	m.down["a"] = false
	m.settle()
	m.expect("b=v1×4")
}

func TestHeldAndPausedClustersGetNoStep(t *testing.T) {
	m := newModel(t, shares{"a": 4, "b": 4, "c": 4})
	m.adjust = func(at *rollout.Cluster) {
		at.Paused = at.Name != "a"
		if at.Name == "a" {
			at.Hold = "Guardrail g: no"
		}
	}
	m.decide("v2", shares{"a": 1, "b": 1})
	m.expect("a=v1×4 b=v1×4 c=v1×4")
	m.expectEntry("a", v1alpha1.CopyHeld, "Guardrail g")
	m.expectEntry("b", pending, "paused")
	m.expectEntry("c", v1alpha1.CopyWithdrawing, "paused")
}

func TestRemoval(t *testing.T) {
	const keep, remove = v1alpha1.RemovalKeep, v1alpha1.RemovalDelete
	adopted := applier.History{Adopted: true}
	for name, test := range map[string]struct {
		plan   rollout.Plan
		record applier.Record
		want   applier.Action
	}{
		"deleted source":               {rollout.Plan{Retired: true}, applier.Record{}, applier.Delete},
		"deleted source, Keep":         {rollout.Plan{Retired: true}, applier.Record{OnRemoval: keep}, applier.Release},
		"Keep not yet recorded":        {rollout.Plan{Retired: true, OnRemoval: keep}, applier.Record{OnRemoval: remove}, applier.Release},
		"Delete not yet recorded":      {rollout.Plan{Retired: true, OnRemoval: remove}, applier.Record{OnRemoval: keep}, applier.Delete},
		"deleted source, adopted":      {rollout.Plan{Retired: true}, applier.Record{History: adopted}, applier.Release},
		"adopted, told to delete":      {rollout.Plan{Retired: true}, applier.Record{History: adopted, OnRemoval: remove}, applier.Delete},
		"move":                         {rollout.Plan{}, applier.Record{}, applier.Delete},
		"move, Keep":                   {rollout.Plan{OnRemoval: keep}, applier.Record{OnRemoval: keep}, applier.Delete},
		"move, adopted":                {rollout.Plan{}, applier.Record{History: adopted}, applier.Release},
		"move of data":                 {rollout.Plan{HoldsData: true, OnRemoval: keep}, applier.Record{OnRemoval: keep}, applier.Release},
		"data, nothing recorded":       {rollout.Plan{HoldsData: true, Retired: true}, applier.Record{}, applier.Release},
		"move of data, told to delete": {rollout.Plan{HoldsData: true, OnRemoval: remove}, applier.Record{OnRemoval: remove}, applier.Delete},
	} {
		if got := test.plan.Removal(test.record); got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}
