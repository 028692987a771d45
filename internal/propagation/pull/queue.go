package pull

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"

	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	workers        = 4
	requestTimeout = 30 * time.Second
	firstRetry     = 100 * time.Millisecond
	slowestRetry   = 30 * time.Second
)

// isRace reports whether a write failed only because the cache has yet to catch up.
func isRace(err error) bool {
	var status apierrors.APIStatus
	workIsGone := apierrors.IsNotFound(err) && errors.As(err, &status) && status.Status().Details != nil && status.Status().Details.Kind == "works"
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || workIsGone
}

func newQueue() *fairqueue.Queue[policies.Key] {
	return fairqueue.New(policies.Key.Tenant, workqueue.NewTypedItemExponentialFailureRateLimiter[policies.Key](firstRetry, slowestRetry))
}

// workOn runs until ctx ends. It works on a copy only while it has a place in slots, which queues can share.
func workOn(ctx context.Context, queue *fairqueue.Queue[policies.Key], slots chan struct{}, do func(context.Context, policies.Key) error) {
	worker.Pool[policies.Key]{Queue: queue, Workers: workers, Do: func(ctx context.Context, key policies.Key) error {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return ctx.Err()
		}
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		switch err := do(ctx, key); {
		case isRace(err):
			return worker.ErrNotYet
		case key.IsSecret() && apierrors.ReasonForError(err) != "": // the server's words may quote the Secret
			return errors.New(string(apierrors.ReasonForError(err)))
		default:
			return err
		}
	}}.Run(ctx)
}
