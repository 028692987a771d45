package sandbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	batchclient "k8s.io/client-go/kubernetes/typed/batch/v1"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// jobSweeper stands in for Kubernetes' TTL-after-finished controller, which a dedicated hub runs.
type jobSweeper struct {
	jobs   batchclient.JobsGetter
	logger logr.Logger
}

func newJobSweeper(server *controlplane.Server, logger logr.Logger) (*jobSweeper, error) {
	config, err := server.User("system:serviceaccount:kube-system:ttl-after-finished-controller")
	if err != nil {
		return nil, err
	}
	jobs, err := batchclient.NewForConfig(config)
	return &jobSweeper{jobs, logger}, err
}

func (s *jobSweeper) run(ctx context.Context) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := s.sweep(ctx); err != nil && ctx.Err() == nil && !utilnet.IsConnectionRefused(err) {
			s.logger.Error(err, "Cannot remove a finished Job")
		}
	}, time.Second)
}

func (s *jobSweeper) sweep(ctx context.Context) error {
	list, err := s.jobs.Jobs(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for i := range list.Items {
		if job := &list.Items[i]; hasExpired(job, time.Now()) {
			err := s.jobs.Jobs(job.Namespace).Delete(ctx, job.Name, metav1.DeleteOptions{
				Preconditions: &metav1.Preconditions{ResourceVersion: &job.ResourceVersion}, PropagationPolicy: new(metav1.DeletePropagationBackground),
			})
			if !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

func hasExpired(job *batchv1.Job, now time.Time) bool {
	ttl := job.Spec.TTLSecondsAfterFinished
	return ttl != nil && job.DeletionTimestamp == nil && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		ended := (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
		return ended && now.Sub(c.LastTransitionTime.Time) >= time.Duration(*ttl)*time.Second
	})
}
