package rollout_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
)

// released has a rule for each text.
func released(t *testing.T, start shares, rules ...string) *model {
	m := newModel(t, start)
	m.Release = &rollout.Release{Rules: make([]v1alpha1.Rollout, len(rules)), Companion: func(string) string { return "" }}
	for i, text := range rules {
		if err := yaml.UnmarshalStrict([]byte(text), &m.Release.Rules[i]); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

// canaried has a as its first stage, and the others after it.
func canaried(t *testing.T, soak time.Duration, start shares) *model {
	return released(t, start, "stages: [{name: canary, clusters: [a], soak: "+soak.String()+"}]")
}

const platforms = "policy: {kind: ClusterPlacementPolicy, name: rings}\n"

func (m *model) allow(action v1alpha1.RolloutVerb, stage, clusterPolicy string) {
	m.Release.Approvals = append(m.Release.Approvals, v1alpha1.Approval{Action: action, Stage: stage, ClusterPolicy: clusterPolicy})
	m.settle()
}

func (m *model) expectStages(want string) {
	m.t.Helper()
	var got []string
	for _, st := range m.Outcome.Stages {
		got = append(got, strings.TrimSpace(st.Name+" "+string(st.State)+" "+string(st.Asks)))
	}
	if strings.Join(got, ", ") != want {
		m.t.Fatalf("the stages are %q, want %q\n%+v", got, want, m.Outcome.Stages)
	}
}

func TestAStageWaitsForHealthAndSoak(t *testing.T) {
	m := canaried(t, time.Hour, shares{"a": 1, "b": 2})
	m.decide("v2", m.shares)
	m.expect("a=v2×1 b=v1×2")
	m.expectEntry("b", pending, "canary to become healthy")

	m.become(healthy, "a")
	m.expectEntry("b", pending, "soak for 1h")
	m.pass(59 * time.Minute)
	m.become(progressing, "a")
	m.become(healthy, "a")
	m.pass(59 * time.Minute)
	m.expect("a=v2×1 b=v1×2")
	m.pass(m.wake.Sub(m.Now))
	m.expect("a=v2×1 b=v2×2")
}

func TestRevertingRollsBack(t *testing.T) {
	m := canaried(t, time.Hour, shares{"a": 1, "b": 2})
	m.decide("v2", m.shares)
	m.become(unhealthy, "a")
	m.decide("v1", m.shares)
	m.expect("a=v1×1 b=v1×2")
	m.expectEntry("b", healthy, "")
}

func TestAWaitingClusterStillScales(t *testing.T) {
	m := canaried(t, 0, shares{"a": 1, "b": 2})
	m.decide("v2", m.shares)
	m.decide("v2", shares{"a": 2, "b": 5})
	m.expect("a=v2×2 b=v1×5")
}

func TestLosingTheCanaryDoesNotOpenTheNextStage(t *testing.T) {
	m := canaried(t, 0, shares{"a": 1, "b": 2})
	m.decide("v2", m.shares)
	m.become(unhealthy, "a")
	m.decide("v2", shares{"b": 1})
	m.expect("b=v1×1")
	m.expectEntry("b", pending, "waits for an approval, since stage canary cannot prove the change: it has no copy")
	m.decide("v3", m.shares)
	m.expect("b=v1×1")
	m.expectStages("canary Waiting Skip, Waiting")
	m.allow(v1alpha1.ActionApprove, "canary", "")
	m.expect("b=v1×1")
	m.allow(v1alpha1.ActionSkip, "canary", "")
	m.expect("b=v3×1")
}

func TestACanaryWithoutReplicasProvesNothing(t *testing.T) {
	m := canaried(t, 0, shares{"a": 1, "b": 2})
	m.decide("v2", shares{"a": 0, "b": 0})
	m.become(healthy, "a", "b")
	m.decide("v2", shares{"a": 1, "b": 2})
	m.expect("a=v2×1 b=v1×2")
}

func TestMaxUnavailableAndPause(t *testing.T) {
	m := released(t, shares{"a": 1, "b": 1, "c": 1, "d": 1}, "maxUnavailable: 2")
	m.decide("v2", m.shares)
	m.expect("a=v2×1 b=v2×1 c=v1×1 d=v1×1")
	m.become(healthy, "b")
	m.expect("a=v2×1 b=v2×1 c=v2×1 d=v1×1")

	m.Release.Pause = "paused"
	m.become(healthy, "a", "c")
	m.expectEntry("d", pending, "paused")
	m.Release.Pause = ""
	m.settle()
	m.expect("a=v2×1 b=v2×1 c=v2×1 d=v2×1")
}

func TestAHandoverDoesNotTimeOutBeforeItsStage(t *testing.T) {
	m := canaried(t, 0, shares{"a": 1, "b": 2})
	m.decide("v2", shares{"a": 1, "c": 2})
	m.pass(time.Hour)
	m.expect("a=v2×1 b=v1×2")
	m.become(healthy, "a")
	m.expect("a=v2×1 b=v1×2 c=v2×2")
}

// Whatever else happens, a revision that is never healthy stays in the first stage.
func TestABadRevisionNeverLeavesTheCanary(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		m := canaried(t, time.Duration(random.IntN(2))*time.Minute, shares{"a": 1, "b": 2, "c": 2})
		m.decide("bad", m.shares)
		for range 30 {
			name := modelled[random.IntN(len(modelled))]
			switch has := m.copies[name]; random.IntN(7) {
			case 0:
				m.shares[name] = random.Int32N(4)
			case 1:
				delete(m.shares, name)
			case 2:
				delete(m.copies, name)
			case 3:
				m.down[name] = !m.down[name]
			case 4:
				m.Now = m.Now.Add(10 * time.Minute)
			case 5:
				clear(m.ordered) // a restart
			case 6:
				if has != nil && (has.Revision != "bad" || *has.Replicas == 0) {
					has.Health.State = healthy
				}
			}
			m.settle()
			for name, has := range m.copies {
				if name != "a" && has.Revision == "bad" {
					t.Fatalf("seed %d: the bad revision reached %s: %s", seed, name, m.fleet())
				}
			}
			if len(m.shares) == 0 {
				break
			}
		}
	}
}

func TestARestartDoesNotRewordAWait(t *testing.T) {
	m := canaried(t, time.Hour, shares{"a": 1, "b": 2})
	m.decide("v2", m.shares)
	m.become(healthy, "a")
	stored := m.status
	clear(m.ordered)
	for _, contact := range []applier.Contact{applier.Connecting, applier.Watching} {
		m.adjust = func(at *rollout.Cluster) {
			if at.Name == "a" && contact == applier.Connecting {
				at.Seen = applier.Observation{}
			}
		}
		m.round()
		if diff := cmp.Diff(stored, m.status); diff != "" {
			t.Errorf("with the canary %q:\n%s", contact, diff)
		}
	}
}

func TestOnlyATenantsEmptyStageLetsAFirstDeliveryBy(t *testing.T) {
	for owner, want := range map[string]string{"": "b=v1×1", platforms: ""} {
		m := released(t, shares{}, owner+"stages: [{name: canary, clusters: [a]}]")
		m.Release.First = true
		m.decide("v1", shares{"b": 1})
		m.expect(want)
	}
}

func TestThePlatformsStageTakesThePlatformsApproval(t *testing.T) {
	m := released(t, shares{"a": 1, "b": 1}, platforms+"stages: [{name: canary, clusters: [a]}, {name: production, clusters: [b], approval: true}]")
	m.decide("v2", m.shares)
	m.expectStages("canary Progressing, production Waiting")
	m.become(healthy, "a")
	m.allow(v1alpha1.ActionApprove, "production", "")
	m.expect("a=v2×1 b=v1×1")
	m.expectStages("canary Complete, production Waiting Approve")
	m.allow(v1alpha1.ActionApprove, "production", "rings")
	if m.expect("a=v2×1 b=v2×1"); m.Outcome.Proven {
		t.Error("it is proven before production is healthy")
	}
	if m.become(healthy, "b"); !m.Outcome.Proven {
		t.Error("it is not proven")
	}
}

func TestATenantAddsStagesAndCannotReorderThePlatforms(t *testing.T) {
	rings := platforms + "stages: [{name: canary, clusters: [a]}]"
	m := released(t, shares{"a": 1, "b": 1, "c": 1}, rings, "stages: [{name: first, clusters: [a, b]}]")
	m.decide("v2", m.shares)
	m.expect("a=v2×1 b=v1×1 c=v1×1")
	m.become(healthy, "a")
	m.expect("a=v2×1 b=v2×1 c=v1×1")

	m = released(t, shares{"a": 1, "b": 1}, rings, "stages: [{name: first, clusters: [b]}]")
	m.decide("v2", m.shares)
	m.expect("a=v1×1 b=v1×1")
	m.allow(v1alpha1.ActionSkip, "first", "")
	m.expect("a=v2×1 b=v1×1")
}

func TestAWindowHoldsItsClustersUntilItOpens(t *testing.T) {
	m := released(t, shares{"a": 1, "b": 1}, `windows: [{type: Allow, schedule: "0 9 * * *", duration: 1h, clusters: [b]}]`)
	m.decide("v2", shares{"a": 1, "b": 3})
	m.expect("a=v2×1 b=v1×3")
	m.expectEntry("b", pending, "until 2030-01-01T09:00:00Z")
	m.pass(m.wake.Sub(m.Now))
	m.expect("a=v2×1 b=v2×3")
}

func TestAPauseHoldsADeletionAndNoMove(t *testing.T) {
	m := released(t, shares{"a": 1}, "{}")
	m.Release.Pause, m.Release.Proven = "paused", true
	m.decide("v1", shares{"b": 1})
	m.become(healthy, "b")
	m.expect("b=v1×1")
	m.decide("v1", shares{})
	m.expect("b=v1×1")
	m.adjust = func(at *rollout.Cluster) { at.Evicted = true }
	m.settle()
	m.expect("")
}

func TestAStageFailsOrPassesItsDeadline(t *testing.T) {
	m := released(t, shares{"a": 1, "b": 1}, "stages: [{name: canary, clusters: [a], deadline: 10m}]")
	m.decide("v2", m.shares)
	m.pass(10 * time.Minute)
	m.expectStages("canary Progressing, Waiting")
	m.down["a"] = true
	m.pass(time.Hour)
	m.expectStages("canary Waiting Skip, Waiting")
	m.down["a"] = false
	m.settle()
	m.pass(m.wake.Sub(m.Now))
	if want := "stage canary failed: a has not become healthy within 10m0s"; m.Outcome.Failure != want {
		t.Errorf("the failure is %q, want %q", m.Outcome.Failure, want)
	}
	m.decide("v3", m.shares)
	m.expectStages("canary Progressing, Waiting")
	m.become(unhealthy, "a")
	m.expectStages("canary Failed, Waiting")
}

func TestARevisionThatWasOnlyOnACanaryHasNotReachedProduction(t *testing.T) {
	m := released(t, shares{"a": 1}, platforms+"stages: [{name: canary, clusters: [a]}]")
	m.settle()
	if reached := m.Outcome.Reached; !m.Release.HasReached(reached, "a") || m.Release.HasReached(reached, "b") {
		t.Errorf("it has reached %v", reached)
	}
}

func TestNothingIsProvenOrReachedByClustersThatNeverHadIt(t *testing.T) {
	m := released(t, shares{"a": 1, "b": 1}, platforms+"stages: [{name: canary, clusters: [a]}, {name: production, approval: true, clusters: [b, c]}]")
	m.down["b"] = true
	m.adjust = func(at *rollout.Cluster) {
		if at.Name == "c" {
			at.Want, at.Hold = &applier.Record{}, "the copy cannot be rendered"
		}
	}
	m.decide("v2", m.shares)
	if m.become(healthy, "a"); m.Outcome.Proven || m.Release.HasReached(m.Outcome.Reached, "c") {
		t.Errorf("without production, the outcome is %+v", m.Outcome)
	}
}

func TestARevertIsCompleteOnlyOnceItIsHealthy(t *testing.T) {
	m := released(t, shares{"a": 1}, "{}")
	m.Release.Proven = true
	m.decide("v0", m.shares)
	m.expectStages("Progressing")
	m.become(healthy, "a")
	m.expectStages("Complete")
}

func TestAClockThatStepsBackHoldsNoStageWithoutASoak(t *testing.T) {
	m := released(t, shares{"a": 1}, "{}")
	m.pass(-time.Minute)
	m.expectStages("Complete")
}
