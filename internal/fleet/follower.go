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

// follower keeps one member's status. It belongs to one goroutine.
type follower struct {
	opts             ProberOptions
	members, secrets client.Reader
	live             client.Reader
	hub              client.Writer
	writer           client.SubResourceWriter
	name             string
	uid              types.UID

	readiness   hysteresis
	credentials *rest.Config // what the observer was made from
	observing   ObserverOptions
	observer    *Observer
	agent       heartbeat // of a pull-mode member
}

func (f *follower) run(ctx context.Context, wake worker.Signal) {
	defer f.disconnect()
	worker.Repeat(ctx, wake, func(ctx context.Context) time.Duration {
		// The jitter spreads out the probes of members that all started with the hub.
		pause := wait.Jitter(f.opts.Interval, 0.1)
		switch err := f.update(ctx); {
		case apierrors.IsConflict(err):
			return min(pause, conflictPause)
		case client.IgnoreNotFound(err) != nil && ctx.Err() == nil:
			log.FromContext(ctx).Error(err, "Cannot write the member's status")
		}
		return pause
	})
}

// update observes the member, and writes its status if that has changed.
func (f *follower) update(ctx context.Context) error {
	var member v1alpha1.MemberCluster
	if err := f.members.Get(ctx, client.ObjectKey{Name: f.name}, &member, client.UnsafeDisableDeepCopy); err != nil || member.UID != f.uid {
		return err
	}
	status := f.observe(ctx, &member)
	if ctx.Err() != nil || equality.Semantic.DeepEqual(member.Status, status) {
		return nil
	}
	updated := member.DeepCopy()
	updated.Status = status
	if err := f.writer.Patch(ctx, updated, client.MergeFromWithOptions(&member, client.MergeFromWithOptimisticLock{})); err != nil {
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
func (f *follower) observe(ctx context.Context, member *v1alpha1.MemberCluster) v1alpha1.MemberClusterStatus {
	status := *member.Status.DeepCopy()
	probe, report := f.probe, f.report
	if member.Spec.Mode == v1alpha1.ModePull {
		probe, report = f.listen, f.agent.report
	}
	verdict := probe(ctx, member)
	if !f.readiness.accepts(status.Conditions, verdict) {
		return status
	}
	meta.SetStatusCondition(&status.Conditions, verdict)
	if verdict.Status == metav1.ConditionTrue {
		status = report(ctx, status)
	} else {
		meta.SetStatusCondition(&status.Conditions, gaps{"the member is not ready"}.condition())
		f.disconnect()
	}
	meta.SetStatusCondition(&status.Conditions, joinedCondition(member, verdict))
	for _, own := range []string{ConditionJoined, v1alpha1.ConditionReady, ConditionReported} {
		meta.FindStatusCondition(status.Conditions, own).ObservedGeneration = member.Generation
	}
	return status
}

func (f *follower) probe(ctx context.Context, member *v1alpha1.MemberCluster) metav1.Condition {
	credentials, err := Connect(ctx, f.secrets, member)
	if err != nil {
		return unready(ReasonInvalidCredentials, err.Error())
	}
	opts := ObserverOptions{
		HubID: f.opts.HubID, ClusterID: member.Spec.ClusterID, Types: member.Spec.Limits.Types,
		Timeout: f.opts.Timeout, ForgetAPIsAfter: f.opts.ForgetAPIsAfter, Clock: f.opts.Clock,
	}
	if !reflect.DeepEqual(credentials, f.credentials) || !reflect.DeepEqual(opts, f.observing) {
		f.disconnect()
		if f.observer, err = NewObserver(credentials, opts); err != nil {
			return unready(ReasonInvalidCredentials, "no client can be made from Secret "+SecretName(member).String())
		}
		f.credentials, f.observing = credentials, opts
	}
	verdict := f.observer.Probe(ctx)
	if verdict.Status == metav1.ConditionTrue {
		f.renew(ctx, member)
	}
	return verdict
}

func (f *follower) report(ctx context.Context, previous v1alpha1.MemberClusterStatus) v1alpha1.MemberClusterStatus {
	return f.observer.Report(ctx, previous)
}

func (f *follower) renew(ctx context.Context, member *v1alpha1.MemberCluster) {
	ctx, cancel := context.WithTimeout(ctx, f.observer.timeout)
	defer cancel()
	var secret corev1.Secret
	err := f.secrets.Get(ctx, SecretName(member), &secret)
	if err == nil {
		_, err = Renew(ctx, f.hub, &secret, member.Name, f.opts.Clock.Now())
	}
	if err != nil && !apierrors.IsConflict(err) {
		log.FromContext(ctx).Error(err, "Cannot renew the member's token")
	}
}

func (f *follower) disconnect() {
	if f.observer != nil {
		f.observer.Rest()
	}
	f.observer, f.credentials = nil, nil
}
