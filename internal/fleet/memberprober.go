package fleet

import (
	"context"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

// conflictPause lets the cache catch up with the write that a status update lost to.
const conflictPause = 200 * time.Millisecond

// memberProber keeps one member's status. It belongs to one goroutine.
type memberProber struct {
	opts             ProberOptions
	members, secrets client.Reader
	hub              client.Writer
	writer           client.SubResourceWriter
	name             string
	uid              types.UID

	readiness   hysteresis
	credentials *rest.Config // what the observer was made from
	observing   ObserverOptions
	observer    *Observer
	agent       heartbeat // of a pull-mode member
	lease       leaseReader
}

func (p *memberProber) run(ctx context.Context, wake worker.Signal) {
	defer p.disconnect()
	worker.Repeat(ctx, wake, func(ctx context.Context) time.Duration {
		// The jitter spreads out the probes of members that all started with the hub.
		pause := wait.Jitter(p.opts.Interval, 0.1)
		switch err := p.update(ctx); {
		case apierrors.IsConflict(err):
			return min(pause, conflictPause)
		case client.IgnoreNotFound(err) != nil && ctx.Err() == nil:
			log.FromContext(ctx).Error(err, "Cannot write the member's status")
		}
		return pause
	})
}

// update observes the member, and writes its status if that has changed.
func (p *memberProber) update(ctx context.Context) error {
	var member v1alpha1.MemberCluster
	if err := p.members.Get(ctx, client.ObjectKey{Name: p.name}, &member, client.UnsafeDisableDeepCopy); err != nil || member.UID != p.uid {
		return err
	}
	status := p.observe(ctx, &member)
	if ctx.Err() != nil || equality.Semantic.DeepEqual(member.Status, status) {
		return nil
	}
	updated := member.DeepCopy()
	updated.Status = status
	if err := p.writer.Patch(ctx, updated, client.MergeFromWithOptions(&member, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	before := meta.FindStatusCondition(member.Status.Conditions, v1alpha1.ConditionReady)
	after := meta.FindStatusCondition(updated.Status.Conditions, v1alpha1.ConditionReady)
	if after != nil && (before == nil || before.Reason != after.Reason) {
		log.FromContext(ctx).Info("Readiness changed", "ready", after.Status, "reason", after.Reason, "message", after.Message)
	}
	return nil
}

// observe returns the member's next status. An unready member keeps its last report.
func (p *memberProber) observe(ctx context.Context, member *v1alpha1.MemberCluster) v1alpha1.MemberClusterStatus {
	status := *member.Status.DeepCopy()
	probe, report := p.probe, p.report
	if member.Spec.Mode == v1alpha1.ModePull {
		probe, report = p.listen, p.agent.report
	}
	probed := probe(ctx, member)
	if !p.readiness.accepts(status.Conditions, probed) {
		return status
	}
	meta.SetStatusCondition(&status.Conditions, probed)
	if probed.Status == metav1.ConditionTrue {
		status = report(ctx, status)
		p.keepQuotas(ctx, member) // first, or a new member would seem to have none
	} else {
		meta.SetStatusCondition(&status.Conditions, gaps{"the member is not ready"}.condition())
		p.disconnect()
	}
	meta.SetStatusCondition(&status.Conditions, joinedCondition(member, probed))
	for _, own := range []string{ConditionJoined, v1alpha1.ConditionReady, ConditionReported} {
		meta.FindStatusCondition(status.Conditions, own).ObservedGeneration = member.Generation
	}
	return status
}

func (p *memberProber) probe(ctx context.Context, member *v1alpha1.MemberCluster) metav1.Condition {
	credentials, err := Connect(ctx, p.secrets, member)
	if err != nil {
		return unready(ReasonInvalidCredentials, err.Error())
	}
	opts := ObserverOptions{
		HubID: p.opts.HubID, ClusterID: member.Spec.ClusterID, Types: member.Spec.Limits.Types,
		Timeout: p.opts.Timeout, ForgetAPIsAfter: p.opts.ForgetAPIsAfter, Clock: p.opts.Clock,
	}
	if !SameCredentials(credentials, p.credentials) || !reflect.DeepEqual(opts, p.observing) {
		p.disconnect()
		if p.observer, err = NewObserver(credentials, opts); err != nil {
			return unready(ReasonInvalidCredentials, "no client can be made from Secret "+SecretName(member).String())
		}
		p.credentials, p.observing = credentials, opts
	}
	probed := p.observer.Probe(ctx)
	if probed.Status == metav1.ConditionTrue {
		p.renew(ctx, member)
	}
	return probed
}

func (p *memberProber) report(ctx context.Context, previous v1alpha1.MemberClusterStatus) v1alpha1.MemberClusterStatus {
	return p.observer.Report(ctx, previous)
}

func (p *memberProber) renew(ctx context.Context, member *v1alpha1.MemberCluster) {
	ctx, cancel := context.WithTimeout(ctx, p.observer.timeout)
	defer cancel()
	var secret corev1.Secret
	err := p.secrets.Get(ctx, SecretName(member), &secret)
	if err == nil {
		_, err = Renew(ctx, p.hub, &secret, member.Name, p.opts.Clock.Now())
	}
	if err != nil && !apierrors.IsConflict(err) {
		log.FromContext(ctx).Error(err, "Cannot renew the member's token")
	}
}

func (p *memberProber) disconnect() {
	if p.observer != nil {
		p.observer.Rest()
	}
	p.observer, p.credentials = nil, nil
}
