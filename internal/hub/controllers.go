package hub

import (
	"context"
	"fmt"
	"net"

	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	inventory "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/dns"
	"github.com/celfed/celfed/internal/fleet/mcs"
	"github.com/celfed/celfed/internal/fleet/multicluster"
	"github.com/celfed/celfed/internal/fleet/view"
	"github.com/celfed/celfed/internal/hub/audit"
	"github.com/celfed/celfed/internal/hub/imagestore"
	"github.com/celfed/celfed/internal/hub/membersonly"
	"github.com/celfed/celfed/internal/hub/policystatus"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/hub/replica"
	"github.com/celfed/celfed/internal/hub/sources"
	"github.com/celfed/celfed/internal/propagation/brake"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies/federated"
)

func (h *hub) setupPolicyStore(ctx context.Context) (err error) {
	opts := policystore.Options{Informers: h.informers, AllTypes: h.options.discovery(), Clock: h.clock}
	opts.Images = imagestore.NewVerifier(ctx, h.live, h.options.HubID)
	if h.options.delivers() {
		if opts.HashKey, err = h.hashKey(ctx); err != nil {
			return err
		}
	}
	h.awaited = append(h.awaited, func(context.Context) bool { return h.policies.Current() != nil })
	h.policies, err = policystore.Setup(ctx, h.manager, opts)
	return err
}

func (h *hub) setupPolicyStatus() error {
	opts := policystatus.Options{
		Policies: h.policies, Informers: h.informers, Live: h.live, Clock: h.clock,
		UnjudgedNamespaces: h.options.Webhook.unjudgedNamespaces(), Scheduling: h.options.runs(Scheduler), Generating: h.options.runs(Generation),
	}
	if h.admission != nil {
		opts.WebhookRules = h.admission.configuration.Rules
	}
	return policystatus.Setup(h.manager, opts)
}

func (h *hub) setupReplica() (*replica.Replica, error) {
	r := replica.New(h.policies, h.live, h.clock)
	// After the manager has stopped, when the last review is answered.
	h.cleanups = append(h.cleanups, r.Resign)
	return r, h.manager.Add(worker.EveryReplica(r.Run))
}

func (h *hub) holdsAddOns() bool { return h.options.Dedicated && h.options.delivers() }

func (h *hub) setupMembersOnly() error {
	if !h.holdsAddOns() {
		return nil
	}
	return h.manager.Add(worker.EveryReplica(func(ctx context.Context) error {
		return membersonly.Marker{Live: h.live}.Follow(ctx, h.policies, h.informers)
	}))
}

func (h *hub) setupAudit(ctx context.Context) error {
	if err := h.installSharedCRDs(ctx, audit.Definitions); err != nil {
		return err
	}
	options := audit.Options{
		Policies:         h.policies,
		Objects:          h.informers,
		HubID:            h.options.HubID,
		ObjectsPerSecond: h.options.Audit.ObjectsPerSecond,
		WritesPerSecond:  h.options.Audit.WritesPerSecond,
		MemberInterval:   h.options.Audit.MemberInterval.Duration,
		Clock:            h.clock,
	}
	if h.options.delivers() {
		autoscalers := sources.New(h.policies, h.informers, (*federated.Type).IsAutoscaler)
		if err := h.manager.Add(autoscalers); err != nil {
			return err
		}
		options.Autoscalers = autoscalers
	}
	if h.generation != nil {
		options.Generation = h.generation
	}
	return audit.Setup(h.manager, h.live, options)
}

func (h *hub) setupMembership(context.Context) error {
	h.metrics.MustRegister(prometheus.CollectorFunc(h.collectMembers))
	probe := h.options.Probe
	return fleet.SetupProber(h.manager, fleet.ProberOptions{
		HubID:            h.options.HubID,
		Interval:         probe.Interval.Duration,
		Timeout:          probe.Timeout.Duration,
		ForgetAPIsAfter:  probe.ForgetAPIsAfter.Duration,
		FailureThreshold: probe.FailureThreshold,
		SuccessThreshold: probe.SuccessThreshold,
		Clock:            h.clock,
	})
}

func (h *hub) setupDNS(context.Context) error {
	if h.options.DNS.Domain == "" {
		return nil
	}
	return dns.Setup(h.manager, dns.Options{
		HubID: h.options.HubID, Domain: h.options.DNS.Domain, TTL: h.options.DNS.TTL.Duration, Clock: h.clock, NewBrake: h.newBrake,
	})
}

func (h *hub) setupServiceImports(context.Context) error {
	return mcs.Setup(h.manager, mcs.Options{HubID: h.options.HubID, Policies: h.policies, Clock: h.clock, NewBrake: h.newBrake})
}

func (h *hub) newBrake(changed func(member string)) fleet.Brake {
	return fleet.OnDemand(brake.New(h.live, h.live, h.clock, changed))
}

func (h *hub) setupMulticluster(ctx context.Context) error {
	if err := h.installSharedCRDs(ctx, multicluster.Definitions); apierrors.IsInvalid(err) {
		h.options.Logger.Error(err, "Not running the multicluster controller: the hub refuses its CRDs, which need Kubernetes 1.32")
		return nil
	} else if err != nil {
		return err
	}
	for _, kind := range []string{inventory.ClusterProfileKind, inventory.PlacementDecisionKind} {
		_, err := h.live.RESTMapper().RESTMapping(inventory.GroupVersion.WithKind(kind).GroupKind(), inventory.Version)
		if meta.IsNoMatchError(err) {
			h.options.Logger.Error(err, "Not running the multicluster controller: another tool has installed an older CRD")
			return nil
		} else if err != nil {
			return err
		}
	}
	return multicluster.Setup(h.manager, multicluster.Options{HubID: h.options.HubID, Imports: h.options.Multicluster.Import})
}

func (h *hub) serveFleetAPI(ctx context.Context) error {
	o := h.options.FleetAPI
	if o.Address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Address)
	if err == nil {
		h.cleanups = append(h.cleanups, func() { listener.Close() })
		err = view.Setup(ctx, h.manager, view.Serving{
			Listener: listener, CertFile: o.CertFile, KeyFile: o.KeyFile, HubID: h.options.HubID, Secrets: o.Secrets, Timeout: o.Timeout.Duration, Clock: h.clock,
		})
	}
	if err != nil {
		return fmt.Errorf("setting up the fleet API: %w", err)
	}
	return nil
}
