package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

// ProberOptions configures the prober. Every field has a default.
type ProberOptions struct {
	// HubID, Timeout and ForgetAPIsAfter are those of ObserverOptions.
	HubID           string
	Timeout         time.Duration
	ForgetAPIsAfter time.Duration

	// Interval is the pause between two probes of a member. The default is 10 s.
	Interval time.Duration
	// FailureThreshold is how many probes in a row must fail for a ready member to become unready. The default is 3.
	FailureThreshold int
	// SuccessThreshold is how many must succeed for it to be ready again. The default is 2.
	SuccessThreshold int
	// Clock is the real one by default.
	Clock clock.PassiveClock
}

// SetupProber has the manager, while it leads, keep the status of every push- and pull-mode MemberCluster.
func SetupProber(mgr manager.Manager, opts ProberOptions) error {
	opts.Clock = cmp.Or[clock.PassiveClock](opts.Clock, clock.RealClock{})
	opts.Interval = cmp.Or(opts.Interval, 10*time.Second)
	opts.FailureThreshold = cmp.Or(opts.FailureThreshold, 3)
	opts.SuccessThreshold = cmp.Or(opts.SuccessThreshold, 2)
	// The manager's own cache would hold every Secret on the hub.
	secrets, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient:        mgr.GetHTTPClient(),
		Scheme:            mgr.GetScheme(),
		Mapper:            mgr.GetRESTMapper(),
		DefaultNamespaces: map[string]cache.Config{v1alpha1.SystemNamespace: {}},
	})
	if err != nil {
		return err
	}
	leases, err := newWatchedLeases(mgr)
	if err != nil {
		return err
	}
	p := &prober{
		leases:   leases,
		opts:     opts,
		members:  mgr.GetCache(),
		secrets:  secrets,
		hub:      mgr.GetClient(),
		live:     mgr.GetAPIReader(),
		writer:   client.WithFieldOwner(mgr.GetClient(), "celfed-prober").Status(),
		byMember: map[types.UID]*proberHandle{},
	}
	return errors.Join(
		mgr.Add(manager.RunnableFunc(secrets.Start)),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			err := p.run(log.IntoContext(ctx, mgr.GetLogger().WithName("prober")))
			if ctx.Err() != nil {
				return nil
			}
			return err
		})))
}

// prober gives each member a goroutine of its own, so that a slow or dead one delays no other.
type prober struct {
	opts    ProberOptions
	members cache.Cache
	secrets cache.Cache
	hub     client.Writer
	live    client.Reader
	leases  watchedLeases
	writer  client.SubResourceWriter

	byMember map[types.UID]*proberHandle
	running  sync.WaitGroup
}

type proberHandle struct {
	stop   context.CancelFunc
	wake   worker.Signal
	inputs string // changes with the member's spec and with its Secret
}

func (p *prober) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer p.running.Wait()
	defer cancel()
	p.running.Go(func() { p.leases.RunWithContext(ctx) })

	if err := p.members.IndexField(ctx, &v1alpha1.MemberQuota{}, byMember, func(o client.Object) []string { return []string{o.GetName()} }); err != nil {
		return err
	}
	changed := worker.NewSignal()
	if !p.secrets.WaitForCacheSync(ctx) {
		return ctx.Err()
	}
	if err := errors.Join(
		worker.Watch(ctx, p.secrets, &corev1.Secret{}, func(worker.Event[*corev1.Secret]) { changed.Raise() }),
		worker.Watch(ctx, p.members, &v1alpha1.MemberCluster{}, func(e worker.Event[*v1alpha1.MemberCluster]) {
			if e.Old == nil || e.New == nil || e.Old.UID != e.New.UID || e.Old.Generation != e.New.Generation {
				changed.Raise()
			}
		}),
	); err != nil {
		return err
	}
	worker.Repeat(ctx, changed, func(ctx context.Context) time.Duration {
		if err := p.assignMembers(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot follow the members")
			return time.Second
		}
		return worker.UntilRaised
	})
	return nil
}

// assignMembers starts a memberProber for each new member, wakes those whose inputs changed, and stops the rest.
func (p *prober) assignMembers(ctx context.Context) error {
	var members v1alpha1.MemberClusterList
	if err := p.members.List(ctx, &members, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	unwanted := maps.Clone(p.byMember)
	for i := range members.Items {
		member := &members.Items[i]
		if member.Spec.Mode == v1alpha1.ModeExternal {
			continue
		}
		var secret corev1.Secret
		if err := p.secrets.Get(ctx, SecretName(member), &secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		inputs := fmt.Sprint(member.Generation, "/", secret.ResourceVersion)
		handle, known := unwanted[member.UID]
		switch {
		case !known:
			handle = p.startMember(ctx, member)
		case handle.inputs != inputs:
			handle.wake.Raise()
		}
		handle.inputs = inputs
		p.byMember[member.UID] = handle
		delete(unwanted, member.UID)
	}
	for uid, handle := range unwanted {
		handle.stop()
		delete(p.byMember, uid)
	}
	return p.forgetQuotas(ctx, members.Items)
}

func (p *prober) startMember(ctx context.Context, member *v1alpha1.MemberCluster) *proberHandle {
	ctx, stop := context.WithCancel(log.IntoContext(ctx, log.FromContext(ctx).WithValues("member", member.Name)))
	handle := &proberHandle{stop: stop, wake: worker.NewSignal()}
	f := &memberProber{
		opts: p.opts, members: p.members, secrets: p.secrets, hub: p.hub, writer: p.writer,
		name: member.Name, uid: member.UID, lease: leaseReader{watched: p.leases.get, live: p.live},
		readiness: hysteresis{failureThreshold: p.opts.FailureThreshold, successThreshold: p.opts.SuccessThreshold},
	}
	p.running.Go(func() { f.run(ctx, handle.wake) })
	return handle
}
