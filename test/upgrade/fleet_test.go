package upgrade

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/client-go/rest"

	celfedfleet "github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

// The clusters, which are also the contexts of the administrator's kubeconfig.
const (
	hub    = sandbox.HubName
	pushed = "pushed"
	pulled = "pulled"
)

var (
	clusters = []string{hub, pushed, pulled}
	members  = clusters[1:]
)

// fleet is a hub and two members, all real API servers, and the celfed processes that serve them.
type fleet struct {
	plane *controlplane.Plane
	etcd  *clientv3.Client
	// celfed is the binary that the hub runs, and that run calls.
	celfed string
	// Where the hub listens.
	webhookURL, healthAddress, metricsAddress string

	// recorded is what load stored on each cluster, and loadedAt etcd's revision by then.
	recorded map[string]objects
	loadedAt int64
}

// newFleet starts empty API servers. A test that fails keeps their logs and celfed's.
func newFleet(t *testing.T, celfed string) *fleet {
	dir, err := os.MkdirTemp("", "celfed-upgrade-") //nolint:usetesting // It outlasts a failure.
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("The logs are in", dir)
		} else {
			must(t, os.RemoveAll(dir))
		}
	})
	_, port, err := net.SplitHostPort(reserveAddress(t))
	must(t, err)
	f := &fleet{celfed: celfed, webhookURL: "https://localhost:" + port, healthAddress: reserveAddress(t), metricsAddress: reserveAddress(t)}

	// No garbage collector runs, and the checks read etcd's history.
	flags := []string{"--enable-garbage-collector=false", "--etcd-compaction-interval=0"}
	f.plane, err = controlplane.Start(t.Context(), controlplane.Options{Dir: dir, Flags: flags}, clusters...)
	must(t, err)
	t.Cleanup(func() { must(t, f.plane.Stop()) })
	f.etcd, err = clientv3.New(clientv3.Config{Endpoints: []string{"unix://" + f.plane.EtcdSocket()}, Logger: zap.NewNop()})
	must(t, err)
	t.Cleanup(func() { must(t, f.etcd.Close()) })

	contexts := map[string]*rest.Config{}
	for _, server := range f.plane.Servers() {
		contexts[server.Name] = server.Config()
	}
	must(t, controlplane.WriteKubeconfig(f.path("kubeconfig"), hub, contexts))
	return f
}

func reserveAddress(t *testing.T) string {
	address, release, err := controlplane.ReserveAddress()
	must(t, err)
	t.Cleanup(release)
	return address
}

func (f *fleet) path(file string) string { return filepath.Join(f.plane.Dir(), file) }

// startHub returns when the hub is ready. This build has the chart's roles, which may not suit another.
func (f *fleet) startHub(t *testing.T) {
	server, groups := f.plane.Server(hub), []string{"system:masters"}
	if f.celfed == thisBuild(t) {
		groups = nil
		must(t, harness.GrantChartRoles(t.Context(), server))
		f.eventually(t, func() error {
			_, err := f.try(t, "kubectl auth can-i get namespaces --as "+sandbox.CelfedUser)
			return err
		})
	}
	config, err := server.User(sandbox.CelfedUser, groups...)
	must(t, err)
	// The handover timeout also bounds how long an unwanted copy is spared, so a short one shows a mistake early.
	f.start(t, f.celfed, config, "hub", "--dedicated", "--single-replica", "--handover-timeout=1s",
		"--webhook-url="+f.webhookURL, "--health-address="+f.healthAddress, "--metrics-address="+f.metricsAddress)
	f.eventually(t, func() error {
		_, err := get("http://" + f.healthAddress + "/readyz")
		return err
	})
}

// startAgent returns when the agent is in touch with the hub. It has the roles that its member joined with.
func (f *fleet) startAgent(t *testing.T, celfed string) {
	config, err := f.plane.Server(pulled).ServiceAccount(t.Context(), celfedfleet.Namespace(pulled), celfedfleet.AccountName)
	must(t, err)
	address := reserveAddress(t)
	f.start(t, celfed, config, "agent", "--member="+pulled, "--health-address="+address)
	f.eventually(t, func() error {
		_, err := get("http://" + address + "/readyz")
		return err
	})
}

var refusal = regexp.MustCompile(`.*is forbidden: User .*`)

func (f *fleet) start(t *testing.T, celfed string, config *rest.Config, command string, flags ...string) {
	name := "celfed-" + command
	kubeconfig := f.path(name + ".kubeconfig")
	must(t, controlplane.WriteKubeconfig(kubeconfig, name, map[string]*rest.Config{name: config}))
	process, err := f.plane.Exec(name, celfed, append([]string{command, "--kubeconfig=" + kubeconfig}, flags...)...)
	must(t, err)
	t.Cleanup(func() {
		process.Stop()
		log, err := os.ReadFile(f.path(name + ".log"))
		must(t, err)
		if line := refusal.Find(log); line != nil {
			t.Errorf("the %s lacks a permission: %s", command, line)
		}
	})
}

// run runs a kubectl or celfed command line, split at spaces, as an administrator, and returns what it printed.
func (f *fleet) run(t *testing.T, line string) string {
	t.Helper()
	output, err := f.try(t, line)
	must(t, err)
	return output
}

// try is run for what may fail, as `celfed status` does when a copy is held.
func (f *fleet) try(t *testing.T, line string) (string, error) {
	args := strings.Fields(line)
	program := f.celfed
	if args[0] != "celfed" {
		var err error
		program, err = controlplane.Find(args[0])
		must(t, err)
	}
	cmd := exec.CommandContext(t.Context(), program, args[1:]...)
	cmd.Env = []string{"KUBECONFIG=" + f.path("kubeconfig"), "HOME=" + f.plane.Dir()}
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", line, err, output)
	}
	return string(output), err
}

// eventually waits until check passes. It gives up at once if a process ends.
func (f *fleet) eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.After(patience)
	for err := check(); err != nil; err = check() {
		select {
		case ended := <-f.plane.Failed():
			t.Fatal(ended)
		case <-deadline:
			t.Fatalf("after %v: %v", patience, err)
		case <-time.After(pollInterval):
		}
	}
}
