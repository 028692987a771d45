package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/go-logr/logr"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

const (
	hubName    = "hub"
	pullMember = "member-3"
	hubID      = "faults"
)

var (
	members      = []string{"member-1", "member-2", pullMember}
	replicaNames = []string{"replica-1", "replica-2"}
)

// fleet is the servers and the links, which outlast each deployment of celfed.
type fleet struct {
	plane  *controlplane.Plane
	hub    *controlplane.Server
	etcd   *clientv3.Client
	claims *claims
	// links has each replica's way to the hub, the way to each push member, and the pull member's to the hub.
	links   map[string]*link
	webhook *link

	deployments int
	endTasks    context.CancelFunc
	tasks       sync.WaitGroup
}

func startFleet(dir string) (_ *fleet, err error) {
	policy := filepath.Join(dir, "audit-policy.yaml")
	if err := os.WriteFile(policy, []byte(hubAuditPolicy), 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	f := &fleet{links: map[string]*link{}, endTasks: cancel}
	f.plane, err = controlplane.Start(ctx, controlplane.Options{
		Dir: filepath.Join(dir, "servers"),
		Flags: []string{
			"--enable-garbage-collector=false",
			"--etcd-compaction-interval=0", // only a fault compacts, and never ahead of the history
			// Watches of these go to etcd, so a compaction expires them. The others expire when a server restarts.
			"--watch-cache-sizes=configmaps#0,secrets#0,deployments.apps#0",
		},
		ServerFlags: map[string][]string{hubName: {"--audit-policy-file=" + policy}},
	}, append([]string{hubName}, members...)...)
	if err != nil {
		return nil, err
	}
	f.hub = f.plane.Server(hubName)
	f.claims = &claims{auditLog: f.hub.Path("audit.log"), lives: map[claim]string{}}
	if err := f.connect(ctx); err != nil {
		return nil, errors.Join(err, f.stop())
	}
	for _, name := range members {
		f.tasks.Go(func() {
			if err := sandbox.FinishNamespaces(ctx, f.plane.Server(name), logr.Discard()); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
		})
	}
	return f, nil
}

func (f *fleet) connect(ctx context.Context) (err error) {
	if f.etcd, err = clientv3.New(clientv3.Config{Endpoints: []string{"unix://" + f.plane.EtcdSocket()}, Logger: zap.NewNop()}); err != nil {
		return err
	}
	for name, to := range map[string]string{
		replicaNames[0]: hubName, replicaNames[1]: hubName, pullMember: hubName, members[0]: members[0], members[1]: members[1],
	} {
		l, err := newLink(name, f.plane.Server(to).Config().Host)
		if err != nil {
			return err
		}
		f.links[name] = l
	}
	if f.webhook, err = newLink("webhook", ""); err != nil {
		return err
	}
	return errors.Join(f.authorize(ctx), sandbox.GiveTenantRoles(ctx, f.hub, logr.Discard()))
}

func (f *fleet) stop() error {
	f.endTasks()
	f.tasks.Wait()
	for _, l := range f.links {
		l.Stop()
		l.release()
	}
	if f.webhook != nil {
		f.webhook.Stop()
		f.webhook.release()
	}
	if f.etcd != nil {
		f.etcd.Close()
	}
	return f.plane.Stop()
}

func celfedBinding() *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: sandbox.CelfedUser},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: sandbox.CelfedUser}},
	}
}

func (f *fleet) authorize(ctx context.Context) error {
	return client.IgnoreAlreadyExists(f.hub.Client.Create(ctx, celfedBinding()))
}

// join joins a member through its link, or repairs its membership.
func (f *fleet) join(ctx context.Context, member string) error {
	opts := membership.JoinOptions{Name: member, Server: f.links[member].url()}
	if member == pullMember {
		opts.Mode = v1alpha1.ModePull
	}
	return await(ctx, member+" to join", func() error {
		_, err := membership.Join(ctx, f.hub.Config(), f.plane.Server(member).Config(), opts)
		return err
	})
}

// leftover matches the keys of all that a run stores.
var leftover = regexp.MustCompile(`/` + tenantPrefix + `|/` + hostile + `|/` + released + `|/controllerrevisions/|^/hub/registry/(` +
	`celfed\.io/(hubs|guardrails|validationpolicies|placements|overrides|works)|openreports\.io|(leases|configmaps)/celfed-system|secrets/celfed-member-[^/]+)/`)

// wipe empties the fleet behind the API servers' backs, so that no run depends on the one before.
func (f *fleet) wipe(ctx context.Context) error {
	stored, err := f.etcd.Get(ctx, "/", clientv3.WithPrefix(), clientv3.WithKeysOnly())
	if err != nil {
		return err
	}
	for _, kv := range stored.Kvs {
		if leftover.Match(kv.Key) {
			if _, err := f.etcd.Delete(ctx, string(kv.Key)); err != nil {
				return err
			}
		}
	}
	return nil
}
