package upgrade

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/celfed/celfed/api/v1alpha1"
)

var (
	hubBinary   = flag.String("hub", "", "the absolute path of a celfed to run as the hub, in place of this build")
	agentBinary = flag.String("agent", "", "the absolute path of a celfed to run as the agent, in place of this build")
)

// checks hold once this build has settled on a recording, before anything is edited. They can
// compare f.recorded with f.stored and f.placements, and read what f.run or f.try prints.
var checks = []struct {
	name  string
	check func(*testing.T, *fleet)
}{
	{"no copy is deleted, changed or started", func(t *testing.T, f *fleet) { f.expectUndisturbed(t) }},
	{"the brake is not engaged", func(t *testing.T, f *fleet) { f.run(t, "celfed brake") }},
	{"the rollouts are where they were", func(t *testing.T, f *fleet) {
		f.expectStates(t, "Deployment push-first/web", "pulled=Pending pushed=Healthy")
		f.expectStates(t, "Secret push-first/rotated", "pulled=Pending pushed=Healthy")
		f.expectStates(t, "Deployment pull-first/web", "pulled=Healthy pushed=Pending")
		f.expectStates(t, "Secret pull-first/rotated", "pulled=Healthy pushed=Pending")
		f.expectStates(t, "Deployment paused/web", "pulled=Pending pushed=Pending")
		f.expectStates(t, "Secret paused/rotated", "pulled=Pending pushed=Pending")
	}},
	{"no rollout begins for what has not changed", func(t *testing.T, f *fleet) {
		f.expectStates(t, "Secret push-first/steady", "pulled=Healthy pushed=Healthy")
		f.expectStates(t, "Secret paused/steady", "pulled=Healthy pushed=Healthy")
	}},
	{"drift, holds and finished Jobs are still reported", func(t *testing.T, f *fleet) {
		f.expectStates(t, "Secret shop/drifted", "pulled=Drifted pushed=Drifted")
		f.expectStates(t, "Deployment shop/legacy", "pulled=Held pushed=Held")
		f.expectStates(t, "Job shop/migrate", "pulled=Completed pushed=Completed")
		f.expectStates(t, "Job shop/report", "pulled=Completed pushed=Completed")
	}},
	{"a person's binding stays, and is listed", func(t *testing.T, f *fleet) {
		f.expectStates(t, "RoleBinding shop/alice", "pulled=Held pushed=Held")
		if output, _ := f.try(t, "celfed status"); !strings.Contains(output, "only a ClusterPlacementPolicy places it") {
			t.Errorf("celfed status does not list it:\n%s", output)
		}
	}},
	{"no hash on a Placement confirms a Secret", func(t *testing.T, f *fleet) {
		for target, p := range f.placements(t) {
			hashes := []string{p.Spec.SourceHash, p.Spec.OverrideHash}
			for _, entry := range p.Status.Clusters {
				hashes = append(hashes, entry.Revision, cmp.Or(entry.Awaits, &v1alpha1.AwaitedStage{}).Revision)
			}
			if p.Spec.Target.Kind == "Secret" && slices.ContainsFunc(hashes, func(hash string) bool { return hash != "" && hash[0] != 'k' }) {
				t.Errorf("%s has hashes that are not keyed: %q", target, hashes)
			}
		}
	}},
}

const (
	endSoak = `patch placementpolicy/staged --type json -p [{"op":"replace","path":"/spec/rollout/stages/0/soak","value":"1s"}]`
	resume  = `patch placementpolicy/staged --type merge -p {"spec":{"rollout":{"paused":false}}}`
)

// edits follow the checks. Each command must bring "2.0" in place of "1.0" to some copies on both
// members, and nothing else: an override that is lost or applied twice shows here.
var edits = []struct {
	command string
	copies  []string
}{
	{"kubectl -n push-first " + endSoak, []string{"secrets/push-first/rotated", "deployments/push-first/web"}},
	{"kubectl -n pull-first " + endSoak, []string{"secrets/pull-first/rotated", "deployments/pull-first/web"}},
	{"kubectl -n paused " + resume, []string{"secrets/paused/rotated", "deployments/paused/web"}},
	{"kubectl -n pinned set env deployment/ledger VERSION=2.0", []string{"deployments/pinned/ledger"}},
	{"kubectl -n pinned set env deployment/checkout VERSION=2.0", []string{"deployments/pinned/checkout"}},
	{"kubectl -n pinned set env deployment/mail VERSION=2.0", []string{"deployments/pinned/mail"}},
	{`kubectl -n pinned patch secret/licence -p {"stringData":{"value":"licence-2.0"}}`, []string{"secrets/pinned/licence"}},
	{"kubectl -n shop set image deployment/cart app=registry.example.com/cart:2.0", []string{"deployments/shop/cart"}},
	{`kubectl -n shop patch secret/plain -p {"stringData":{"value":"plain-2.0"}}`, []string{"secrets/shop/plain"}},
	{`kubectl -n shop patch secret/regional -p {"stringData":{"value":"regional-2.0"}}`, []string{"secrets/shop/regional"}},
	{`kubectl -n intranet patch configmap/settings -p {"data":{"value":"settings-2.0"}}`, []string{"configmaps/intranet/settings"}},
}

func TestUpgradeDisturbsNothing(t *testing.T) {
	releases, err := os.ReadDir(recordings)
	must(t, err)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			f := newFleet(t, cmp.Or(*hubBinary, thisBuild(t)))
			f.load(t, filepath.Join(recordings, release.Name()))
			f.startHub(t)
			f.startAgent(t, cmp.Or(*agentBinary, thisBuild(t)))
			f.settle(t)
			for _, c := range checks {
				t.Run(c.name, func(t *testing.T) { c.check(t, f) })
			}
			if !t.Failed() {
				t.Run("rollouts go on and edits arrive", f.edit)
			}
		})
	}
}

func (f *fleet) edit(t *testing.T) {
	var edited []string
	for _, e := range edits {
		f.run(t, e.command)
		f.awaitRaised(t, e.copies...)
		edited = append(edited, e.copies...)
	}
	f.settle(t)
	f.expectUndisturbed(t, edited...)
}

// expectStates checks the entries of a target's Placement.
func (f *fleet) expectStates(t *testing.T, target, want string) {
	t.Helper()
	entries := cmp.Or(f.placements(t)[target], &v1alpha1.Placement{}).Status.Clusters
	var states []string
	for _, entry := range entries {
		states = append(states, fmt.Sprint(entry.Name, "=", entry.State))
	}
	if got := strings.Join(states, " "); got != want {
		t.Errorf("%s: got %q, want %q\n%+v", target, got, want, entries)
	}
}
