package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/dns"
	"github.com/celfed/celfed/internal/fleet/mcs"
	"github.com/celfed/celfed/internal/fleet/mirror"
	"github.com/celfed/celfed/internal/memberaudit"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

// The defaults of AgentOptions.
const (
	DefaultInterval = 10 * time.Second
	DefaultQPS      = 500
)

// AgentOptions configure RunAgent.
type AgentOptions struct {
	// Member is the name that the cluster joined under.
	Member string
	// Interval is the pause between two heartbeats, and between two reports.
	Interval time.Duration
	// QPS is the most requests a second to the member's API server.
	QPS float32
	// Version is celfed's, for the report.
	Version string
	// Connected, if set, is true while the agent is in touch with the hub.
	Connected *atomic.Bool
	// Metrics, if set, gets the agent's.
	Metrics prometheus.Registerer
	// Clock is the real one by default.
	Clock clock.PassiveClock
}

// RunAgent carries out a member's Works until ctx ends. It finds the hub through the Secret that
// `celfed join` left in the member, and logs to the context's logger.
//
// All that it knows belongs to a session, which ends when touch with the hub is lost. Between
// sessions there is no applier, so nothing is written, and each begins with a fresh list of the Works.
func RunAgent(ctx context.Context, member *rest.Config, opts AgentOptions) error {
	opts.Interval, opts.QPS = cmp.Or(opts.Interval, DefaultInterval), cmp.Or(opts.QPS, DefaultQPS)
	opts.Clock = cmp.Or[clock.PassiveClock](opts.Clock, clock.RealClock{})
	opts.Connected = cmp.Or(opts.Connected, &atomic.Bool{})
	member = rest.CopyConfig(member)
	member.QPS, member.UserAgent = -1, "celfed-agent"
	local, err := fleet.NewClient(member)
	if err != nil {
		return err
	}
	log := logr.FromContextOrDiscard(ctx)
	metrics := newAgentMetrics(opts.Metrics, opts.Connected)
	var said string
	worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
		err := (&session{opts: opts, config: member, local: local, metrics: metrics}).run(ctx)
		wasConnected := opts.Connected.Swap(false)
		pause := wait.Jitter(opts.Interval, 0.2)
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, errNewTerms):
			pause = firstRetry
		case wasConnected || err.Error() != said:
			log.Error(err, "Not in touch with the hub; what runs is left as it is")
		}
		said = err.Error()
		return pause
	})
	return nil
}

var errNewTerms = errors.New("the credentials or the member's limits have changed")

// session is one stretch of being in touch with the hub.
type session struct {
	opts    AgentOptions
	config  *rest.Config // the member's
	local   client.Client
	metrics agentMetrics

	credentials corev1.Secret
	hub         client.WithWatch
	agent       v1alpha1.Agent // as it was at the start
	observer    *fleet.Observer
	syncer      *syncer

	end     context.CancelCauseFunc
	running sync.WaitGroup
}

// run returns why the session ended, once all that it started has stopped.
func (s *session) run(ctx context.Context) error {
	ctx, s.end = context.WithCancelCause(ctx)
	defer s.running.Wait()
	defer s.end(nil)
	if err := s.connect(ctx); err != nil {
		return err
	}
	if err := s.start(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

func (s *session) secretKey() client.ObjectKey {
	return client.ObjectKey{Namespace: fleet.Namespace(s.opts.Member), Name: fleet.HubSecretName}
}

// connect finds the hub, and makes sure that this is the cluster that joined it.
func (s *session) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := s.local.Get(ctx, s.secretKey(), &s.credentials); err != nil {
		return fmt.Errorf("reading Secret %s, which `celfed join --mode pull` creates: %w", s.secretKey(), err)
	}
	config, err := fleet.Credentials(&s.credentials)
	if err != nil {
		return err
	}
	config.UserAgent, config.WarningHandler = "celfed-agent", rest.NoWarnings{}
	if s.hub, err = fleet.NewClient(config); err != nil {
		return err
	}
	if err := s.hub.Get(ctx, fleet.AgentKey(s.opts.Member), &s.agent); err != nil {
		return fmt.Errorf("reading Agent %s on the hub: %w", fleet.AgentKey(s.opts.Member), err)
	}
	spec := s.agent.Spec
	s.observer, err = fleet.NewObserver(s.config, fleet.ObserverOptions{HubID: spec.HubID, ClusterID: spec.ClusterID, Types: spec.Limits.Types, Clock: s.opts.Clock})
	if err != nil {
		return err
	}
	if ready := s.observer.Probe(ctx); ready.Status != metav1.ConditionTrue {
		return fmt.Errorf("probing the member: %s", ready.Message)
	}
	return nil
}

func (s *session) start(ctx context.Context) (err error) {
	spec := s.agent.Spec
	s.syncer = newSyncer(s.hub, fleet.Namespace(s.opts.Member), spec.HubID)
	s.syncer.applier, err = applier.StartWithin(ctx, s.config, spec.Limits.Namespaces, applier.Options{
		HubID: spec.HubID, Member: s.opts.Member, QPS: s.opts.QPS, Permit: s.syncer.permit, Changed: s.syncer.queue.Add,
		Wrote: s.metrics.wrote, Delivered: s.metrics.delivered, Clock: s.opts.Clock,
	})
	if err != nil {
		return err
	}
	s.running.Go(s.syncer.applier.Wait)
	if err := s.watch(ctx, &v1alpha1.Agent{}, &v1alpha1.AgentList{}, func(obj client.Object, deleted bool) { s.agentChanged(ctx, obj, deleted) }); err != nil {
		return err
	}
	if err := s.watch(ctx, &v1alpha1.Work{}, &v1alpha1.WorkList{}, s.syncer.workChanged); err != nil {
		return err
	}
	s.running.Go(func() { workOn(ctx, s.syncer.queue, make(chan struct{}, workers), s.syncer.settle) })
	s.running.Go(func() {
		s.end(mirror.Agent{
			Name: s.opts.Member, Member: s.config, Hub: s.hub, Clock: s.opts.Clock,
			Reports: map[string]func(mirror.Member) []client.Object{dns.MirrorName: dns.Report, mcs.MirrorName: mcs.Report},
		}.Run(ctx))
	})
	s.running.Go(func() { worker.Persist(ctx, func() { s.keepReporting(ctx) }) })
	s.running.Go(func() {
		memberaudit.Serve(ctx, s.hub, fleet.Namespace(s.opts.Member), memberaudit.Member{Config: s.config, Limits: spec.Limits})
	})
	return nil
}

// agentChanged follows the types that the hub lists. Any other change takes a new applier.
func (s *session) agentChanged(ctx context.Context, obj client.Object, deleted bool) {
	agent, ok := obj.(*v1alpha1.Agent)
	if !ok || agent.Name != v1alpha1.AgentName {
		return
	}
	was, now := s.agent.Spec, agent.Spec
	was.Types, now.Types = nil, nil
	if deleted || agent.UID != s.agent.UID || !reflect.DeepEqual(was, now) {
		s.end(errNewTerms)
		return
	}
	s.syncer.follow(ctx, agent)
}
