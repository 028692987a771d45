package rollout_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
)

// canaried has a as its first stage, and the others after it.
func canaried(t *testing.T, soak time.Duration, start shares) *model {
	m := newModel(t, start)
	m.Rollout = &v1alpha1.Rollout{Stages: []v1alpha1.Stage{
		{Name: "canary", Clusters: []string{"a"}, Soak: &v1alpha1.Duration{Duration: metav1.Duration{Duration: soak}}},
	}}
	return m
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
	m.expectEntry("b", pending, "lost its copies")
	m.decide("v3", m.shares)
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
	m := newModel(t, shares{"a": 1, "b": 1, "c": 1, "d": 1})
	m.Rollout = &v1alpha1.Rollout{RolloutPace: v1alpha1.RolloutPace{MaxUnavailable: new(int32(2))}}
	m.decide("v2", m.shares)
	m.expect("a=v2×1 b=v2×1 c=v1×1 d=v1×1")
	m.become(healthy, "b")
	m.expect("a=v2×1 b=v2×1 c=v2×1 d=v1×1")

	m.Rollout.Paused = true
	m.become(healthy, "a", "c")
	m.expectEntry("d", pending, "paused")
	m.Rollout.Paused = false
	m.settle()
	m.expect("a=v2×1 b=v2×1 c=v2×1 d=v2×1")
}

func TestANewClusterSkipsASoakThatIsOver(t *testing.T) {
	m := canaried(t, time.Hour, shares{"a": 1, "b": 2})
	m.decide("v1", shares{"a": 2, "b": 2, "c": 2})
	m.become(healthy, "a")
	m.expect("a=v1×2 b=v1×2 c=v1×2")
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
