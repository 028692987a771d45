package pull

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/worker"
)

const (
	shortestLease = 5 * time.Second
	// catchUpPatience bounds the wait for a backlog that may never be empty.
	catchUpPatience = 30 * time.Second
)

// keepReporting starts the heartbeat only after the first report, and that only once the Works'
// statuses are current: the hub believes them all as soon as it hears a beat.
func (s *session) keepReporting(ctx context.Context) {
	defer s.observer.Rest()
	caughtUp := func(ctx context.Context) (bool, error) { return s.syncer.isCaughtUp(ctx, s.agent.Spec), nil }
	_ = wait.PollUntilContextTimeout(ctx, firstRetry, catchUpPatience, false, caughtUp) // late is better than never

	stored, err := s.report(ctx, s.agent.Status)
	if err != nil {
		s.end(err)
		return
	}
	log := logr.FromContextOrDiscard(ctx)
	log.Info("In touch with the hub", "member", s.opts.Member, "hubID", s.agent.Spec.HubID)
	s.opts.Connected.Store(true)
	s.running.Go(func() { s.keepBeating(ctx) })
	worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
		stored, err = s.report(ctx, stored)
		if err := errors.Join(err, s.keepCredentials(ctx)); err != nil && ctx.Err() == nil {
			log.Error(err, "Will try again")
		}
		return s.opts.Interval
	})
}

// report observes the member, writes the Agent's status if that has changed, and returns what is stored.
func (s *session) report(ctx context.Context, stored v1alpha1.AgentStatus) (v1alpha1.AgentStatus, error) {
	status := v1alpha1.AgentStatus{Version: s.opts.Version, Report: *stored.Report.DeepCopy(), Quotas: stored.Quotas}
	ready := s.observer.Probe(ctx)
	if ready.Reason == fleet.ReasonBusy {
		return stored, nil
	}
	meta.SetStatusCondition(&status.Report.Conditions, ready)
	switch {
	case ready.Status == metav1.ConditionTrue:
		status.Report = s.observer.Report(ctx, status.Report)
		if quotas, known := s.observer.Quotas(); known {
			status.Quotas = quotas
		}
	case ready.Reason == fleet.ReasonWrongCluster:
		s.end(errors.New(ready.Message))
	default:
		s.observer.Rest()
	}
	status.Strays = s.syncer.listStrays()
	if equality.Semantic.DeepEqual(status, stored) {
		return stored, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := s.hub.Status().Patch(ctx, &v1alpha1.Agent{ObjectMeta: nameOf(&s.agent)}, replacing("status", status)); err != nil {
		return stored, fmt.Errorf("writing the report: %w", err)
	}
	return status, nil
}

// keepCredentials renews the token when it is due, and ends the session when the Secret has a new one.
func (s *session) keepCredentials(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var secret corev1.Secret
	if err := s.local.Get(ctx, s.secretKey(), &secret); err != nil {
		return fmt.Errorf("reading Secret %s: %w", s.secretKey(), err)
	}
	if _, err := fleet.Renew(ctx, s.local, &secret, s.opts.Member, s.opts.Clock.Now()); err != nil {
		return fmt.Errorf("renewing the token for the hub: %w", err)
	}
	if !reflect.DeepEqual(secret.Data, s.credentials.Data) {
		s.end(errNewTerms)
	}
	return nil
}

// keepBeating ends the session when the Lease has run out, which is when the hub stops believing it.
func (s *session) keepBeating(ctx context.Context) {
	lasts := max(2*s.opts.Interval, shortestLease)
	renewedAt := s.opts.Clock.Now()
	worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
		ctx, cancel := context.WithTimeout(ctx, lasts)
		defer cancel()
		err := s.hub.Patch(ctx, &coordinationv1.Lease{ObjectMeta: nameOf(&s.agent)}, replacing("spec", coordinationv1.LeaseSpec{
			HolderIdentity:       &s.opts.Member,
			LeaseDurationSeconds: new(int32(math.Ceil(lasts.Seconds()))),
			RenewTime:            new(metav1.NewMicroTime(s.opts.Clock.Now())),
		}))
		if err == nil {
			renewedAt = s.opts.Clock.Now()
		} else if s.opts.Clock.Since(renewedAt) > lasts {
			s.end(fmt.Errorf("renewing the Lease: %w", err))
		}
		return s.opts.Interval
	})
}
