// Package restore tests hubs that have lost their past. The sandbox's hub shares an etcd with the
// members, so it plays the hub that is lost, and its successor has an etcd of its own.
package restore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/cli"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

const hubID = "lasting"

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: []string{"pulled", "pushed"}, Pull: []string{"pulled"}}
	opts.Hub.HubID, opts.Hub.Probe.Interval.Duration = hubID, time.Second
	os.Exit(fleet.Run(m, opts))
}

// successor is the hub that takes over the members.
type successor struct {
	*harness.Scenario
	t          *testing.T
	plane      *controlplane.Plane
	server     *controlplane.Server
	kubeconfig string
	stop       func()
}

func newSuccessor(t *testing.T, s *harness.Scenario) *successor {
	plane, err := controlplane.Start(t.Context(), controlplane.Options{}, sandbox.HubName)
	s.Must(err)
	h := &successor{Scenario: s, t: t, plane: plane, server: plane.Server(sandbox.HubName), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), stop: func() {}}
	t.Cleanup(func() {
		h.stop()
		s.Must(plane.Stop())
	})
	contexts := map[string]*rest.Config{sandbox.HubName: h.server.Config()}
	for _, member := range fleet.Members {
		contexts[member.Name] = member.Config()
	}
	s.Must(controlplane.WriteKubeconfig(h.kubeconfig, sandbox.HubName, contexts))
	return h
}

func (h *successor) start() {
	config, err := h.server.User(sandbox.CelfedUser, "system:masters")
	h.Must(err)
	ready, ended := make(chan struct{}), make(chan error, 1)
	opts := hub.Options{HubID: hubID, Dedicated: true, SingleReplica: true, Logger: logr.Discard(), Ready: func() { close(ready) }}
	opts.Probe.Interval.Duration, opts.HandoverTimeout.Duration = time.Second, time.Second
	opts.QuietPeriod.Duration = 50 * time.Millisecond
	ctx, cancel := context.WithCancel(context.WithoutCancel(h.t.Context()))
	go func() { ended <- hub.Run(ctx, config, opts) }()
	select {
	case <-ready:
	case err := <-ended:
		cancel()
		h.t.Fatalf("starting the controllers: %v", err)
	}
	h.stop = func() {
		h.stop = func() {}
		cancel()
		h.Must(<-ended)
	}
}

func (h *successor) kubectl(args ...string) harness.View {
	return func() (string, error) {
		return h.TryKubectl(append([]string{"--kubeconfig", h.kubeconfig, "--namespace", h.Namespace}, args...)...)
	}
}

func (h *successor) apply(documents ...string) {
	h.t.Helper()
	file := filepath.Join(h.t.TempDir(), "objects.yaml")
	h.Must(os.WriteFile(file, []byte("---\n"+strings.Join(documents, "\n---\n")), 0o600))
	h.Now(h.kubectl("apply", "-f", file))
}

// celfed runs a command, and returns what it printed with single spaces.
func (h *successor) celfed(wantStatus int, args ...string) string {
	h.t.Helper()
	output, status := h.try(args...)
	if status != wantStatus {
		h.t.Fatalf("celfed %s: exit status %d, want %d\n%s", strings.Join(args, " "), status, wantStatus, output)
	}
	return output
}

func (h *successor) try(args ...string) (string, int) {
	var output strings.Builder
	status := cli.Run(h.t.Context(), slices.Concat([]string{"celfed"}, args, []string{"--kubeconfig", h.kubeconfig}), cli.Streams{Out: &output, Err: &output})
	return strings.NewReplacer(h.Namespace, "NS").Replace(strings.Join(strings.Fields(output.String()), " ")), status
}

// held shows the list of `celfed brake`.
func (h *successor) held() (string, error) {
	output, _ := h.try("brake")
	if _, list, found := strings.Cut(output, "OBJECT ON "); found {
		output, _, _ = strings.Cut(list, " Apply to the hub")
	}
	return output, nil
}

// on shows a member's ConfigMaps.
func (h *successor) on(member string) harness.View {
	return h.kubectl("--context", member, "get", "configmaps", "-o", "jsonpath={range .items[*]}{.metadata.name}={.data.value} {end}")
}

func (h *successor) expectUntouched(since map[string]int, verbs ...string) {
	h.t.Helper()
	for member, count := range since {
		for _, write := range h.Writes(member)[count:] {
			if verb, _, _ := strings.Cut(write, " "); slices.Contains(verbs, verb) {
				h.t.Errorf("%s: %s", member, write)
			}
		}
	}
}

func writeCounts(s *harness.Scenario) map[string]int {
	return map[string]int{"pulled": len(s.Writes("pulled")), "pushed": len(s.Writes("pushed"))}
}

// byLabel sends each ConfigMap to the members that its label names.
const byLabel = `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: by-label},
  spec: {resources: [{kinds: [ConfigMap]}], clusters: {expression: "object.metadata.labels.to in [cluster.name, 'both']"}}}`

func configMap(name, value, to string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {to: %s}}, data: {value: %s}}", name, to, value)
}

// The second half restores the hub that the first half fills.
func TestAHubThatHasLostItsPastWipesNothing(t *testing.T) {
	s := fleet.Scenario(t)
	s.Apply(byLabel, configMap("kept", "a", "both"), configMap("obsolete", "a", "both"))
	s.Eventually(s.Copies("configmap/kept", ""), "pulled pushed")
	s.Eventually(s.Copies("configmap/obsolete", ""), "pulled pushed")
	s.StopControllers()

	h := newSuccessor(t, s)
	startEmpty(h)
	if err := controlplane.Require("etcdctl"); err != nil && os.Getenv("CELFED_REQUIRE_PODS") == "" {
		t.Skip("the empty hub passed, and a snapshot needs etcdctl: ", err)
	}
	restoreSnapshot(h)
}

func startEmpty(h *successor) {
	writes := writeCounts(h.Scenario)
	h.start()
	h.celfed(0, "join", "pushed")
	h.celfed(0, "join", "pulled", "--mode", "pull", "--hub-server", h.server.Config().Host)
	h.Eventually(h.held, "Delete - Namespace NS pulled,pushed Delete NS ConfigMap kept pulled,pushed Delete NS ConfigMap obsolete pulled,pushed")
	if output := h.celfed(1, "status"); !strings.Contains(output, "The brake is engaged") || strings.Count(output, ",Braked") != 2 {
		h.t.Errorf("celfed status: %s", output)
	}

	h.stop()
	h.start()
	h.Now(h.kubectl("create", "namespace", h.Namespace))
	h.apply(byLabel, configMap("kept", "a", "both"))
	h.Eventually(h.held, "Delete NS ConfigMap obsolete pulled,pushed")
	h.expectUntouched(writes, "delete", "patch")

	h.celfed(2, "brake", "release")
	h.celfed(2, "brake", "release", "pushed", "misspelt")
	h.celfed(0, "brake", "release", "pushed")
	h.Eventually(h.on("pushed"), "kept=a")
	h.Eventually(h.held, "Delete NS ConfigMap obsolete pulled")
	h.Eventually(h.on("pulled"), "kept=a obsolete=a")
	h.celfed(0, "brake", "release", "--all")
	h.Eventually(h.on("pulled"), "kept=a")
	h.celfed(0, "brake")
}

func restoreSnapshot(h *successor) {
	h.apply(configMap("edited", "old", "both"), configMap("inward", "a", "pushed"), configMap("outward", "a", "pulled"))
	h.Eventually(h.on("pushed"), "edited=old inward=a kept=a")
	h.Eventually(h.on("pulled"), "edited=old kept=a outward=a")
	snapshot := filepath.Join(h.t.TempDir(), "snapshot.db")
	h.Must(h.plane.Snapshot(h.t.Context(), snapshot))

	h.stop() // so that what follows cannot share a tick with the snapshot
	h.start()
	h.apply(configMap("edited", "new", "both"), configMap("inward", "a", "pulled"), configMap("outward", "a", "pushed"), configMap("later", "a", "both"))
	h.Eventually(h.on("pushed"), "edited=new kept=a later=a outward=a")
	h.Eventually(h.on("pulled"), "edited=new inward=a kept=a later=a")
	h.stop()

	// The agent finds its old Works before any controller runs.
	writes := writeCounts(h.Scenario)
	h.Must(h.plane.Restore(h.t.Context(), snapshot))
	h.Eventually(h.kubectl("get", "works", "--namespace", "celfed-member-pulled", "-o", `jsonpath={.items[?(@.spec.target.name=="edited")].status.message}`),
		"the copy has changed since the hub gave this order")

	h.start()
	const all = "Delete NS ConfigMap inward pulled Delete NS ConfigMap later pulled,pushed Delete NS ConfigMap outward pushed Overwrite NS ConfigMap edited pulled,pushed"
	h.Eventually(h.held, all)
	h.Eventually(func() (string, error) {
		messages, err := h.kubectl("get", "placements", "-o", "jsonpath={.items[*].status.clusters[*].message}")()
		return fmt.Sprint(strings.Count(messages, "held by the brake")), err
	}, "4")

	// Additions go on. A deletion waits, even of a copy that the hub remembers.
	h.apply(configMap("added", "a", "both"), configMap("later", "a", "both"))
	h.Now(h.kubectl("delete", "configmap", "kept"))
	h.Eventually(h.held, strings.Replace(all, "later", "kept", 1))
	for _, member := range []string{"pulled", "pushed"} {
		h.Eventually(h.on(member), "added=a edited=new inward=a kept=a later=a outward=a")
	}
	h.expectUntouched(writes, "delete")

	h.celfed(0, "brake", "release", "--all")
	h.Eventually(h.on("pushed"), "added=a edited=old inward=a later=a")
	h.Eventually(h.on("pulled"), "added=a edited=old later=a outward=a")

	// The release lasts, also for a copy that still has a forgotten tick.
	h.stop()
	h.start()
	h.Now(h.kubectl("delete", "configmap", "later"))
	h.Eventually(h.Copies("configmap/later", ""), "")
	h.celfed(0, "brake")
}
