package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	identity "github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// deployment is celfed on an empty fleet, for the length of one test: two replicas and an agent.
type deployment struct {
	*fleet
	history  *history
	replicas []*replica
	agent    *pod

	lastLeader atomic.Pointer[replica]
	// keepLeases counts the reasons to let the Leases of dead processes run out by themselves.
	keepLeases atomic.Int32
	routing    sync.Mutex
}

type replica struct {
	*pod
	link                          *link
	webhookAddress, healthAddress string
}

// deploy returns when the members have joined and both replicas are ready. flags are for `celfed hub`.
func (f *fleet) deploy(t *testing.T, program string, flags ...string) *deployment {
	t.Helper()
	f.deployments++
	prefix := fmt.Sprintf("%d-%s-", f.deployments, filepath.Base(t.Name()))
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	d := &deployment{fleet: f}
	var running sync.WaitGroup
	var pods []*pod
	t.Cleanup(func() {
		cancel()
		running.Wait()
		for _, p := range pods {
			if err := errors.Join(p.crashes(f.plane.Dir())...); err != nil {
				t.Error(err)
			}
		}
	})

	must(t, f.wipe(ctx))
	var err error
	d.history, err = newHistory(ctx, f.etcd)
	must(t, err)
	running.Go(func() { d.history.follow(ctx) })
	for _, name := range replicaNames {
		r := &replica{link: f.links[name], webhookAddress: reserveAddress(t), healthAddress: reserveAddress(t)}
		r.pod = &pod{name: prefix + name, changed: d.route, launch: func(life string) (*controlplane.Process, error) {
			return d.launchReplica(r, life, program, flags)
		}}
		d.replicas, pods = append(d.replicas, r), append(pods, r.pod)
	}
	d.lastLeader.Store(d.replicas[0])
	for _, r := range d.replicas {
		running.Go(func() { r.keep(ctx) })
	}
	running.Go(func() { wait.UntilWithContext(ctx, d.tend, 250*time.Millisecond) })
	must(t, d.awaitReplicas(ctx))
	for _, member := range members {
		must(t, f.join(ctx, member))
	}

	account, err := f.plane.Server(pullMember).ServiceAccount(ctx, identity.Namespace(pullMember), identity.AccountName)
	must(t, err)
	d.agent = &pod{name: prefix + "agent", changed: func() {}, launch: func(life string) (*controlplane.Process, error) {
		return f.launch(life, account, program, "agent", "--member", pullMember, "--interval=1s")
	}}
	pods = append(pods, d.agent)
	running.Go(func() { d.agent.keep(ctx) })
	return d
}

func reserveAddress(t *testing.T) string {
	address, release, err := controlplane.ReserveAddress()
	must(t, err)
	t.Cleanup(release)
	return address
}

func (d *deployment) launchReplica(r *replica, life, program string, flags []string) (*controlplane.Process, error) {
	config, err := d.hub.User(sandbox.CelfedUser, lifeGroup+life)
	if err != nil {
		return nil, err
	}
	return d.launch(life, r.link.through(config), program, slices.Concat([]string{
		"hub", "--dedicated", "--hub-id", hubID, "--probe-interval=500ms",
		"--handover-timeout=1s", // no Pods run, so no Deployment becomes healthy
		"--quiet-period=200ms",
		"--webhook-url", strings.Replace(d.webhook.url(), "127.0.0.1", "localhost", 1),
		"--webhook-address", r.webhookAddress, "--health-address", r.healthAddress,
	}, flags)...)
}

func (f *fleet) launch(life string, config *rest.Config, program string, args ...string) (*controlplane.Process, error) {
	kubeconfig := filepath.Join(f.plane.Dir(), life+".kubeconfig")
	if err := controlplane.WriteKubeconfig(kubeconfig, "only", map[string]*rest.Config{"only": config}); err != nil {
		return nil, err
	}
	return f.plane.Exec(life, program, append(args, "--kubeconfig", kubeconfig)...)
}

// route sends reviews to the youngest replica. A Service would wait until that is ready, and spare
// it the requests that show what it does while it starts.
func (d *deployment) route() {
	d.routing.Lock()
	defer d.routing.Unlock()
	var youngest *replica
	var started time.Time
	for _, r := range d.replicas {
		if life, since := r.running(); life != "" && since.After(started) {
			youngest, started = r, since
		}
	}
	if youngest != nil {
		_ = d.webhook.leadTo(youngest.webhookAddress) // the address is reserved
	}
}

func (d *deployment) awaitReplicas(ctx context.Context) error {
	return await(ctx, "the replicas to be ready", func() error { return errors.Join(d.replicas[0].ready(), d.replicas[1].ready()) })
}

// leaderAndStandby goes by the last leader that was seen.
func (d *deployment) leaderAndStandby() (leader, standby *replica) {
	i := slices.Index(d.replicas, d.lastLeader.Load())
	return d.replicas[i], d.replicas[1-i]
}

var errNotReady = errors.New("not ready")

func (r *replica) ready() error {
	answer, err := (&http.Client{Timeout: 10 * time.Second}).Get("http://" + r.healthAddress + "/readyz")
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s is %w: %s", r.name, errNotReady, body)
	}
	return err
}
