package pull

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

// plainList asks a Reflector for a list, which fails where a streamed one would be retried in silence.
type plainList struct{}

func (plainList) IsWatchListSemanticsUnSupported() bool { return true }

// checkReached fails if the hub is behind a resource version that it once gave out. It would take a
// watch from there, and say nothing until it had caught up.
func (s *session) checkReached(ctx context.Context, version string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var agents v1alpha1.AgentList
	if err := s.hub.List(ctx, &agents, client.InNamespace(fleet.Namespace(s.opts.Member)), client.Limit(1)); err != nil {
		return err
	}
	if applier.Newer(version, agents.ResourceVersion) {
		return errors.New("it has gone back to an earlier state, as in a restore")
	}
	return nil
}

// watch follows one kind in the member's namespace on the hub, and returns when handle has had all
// that is stored. A watch that cannot be resumed ends the session.
func (s *session) watch(ctx context.Context, kind client.Object, empty client.ObjectList, handle func(obj client.Object, deleted bool)) error {
	namespace := fleet.Namespace(s.opts.Member)
	calls := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
			ctx, cancel := context.WithTimeout(ctx, requestTimeout)
			defer cancel()
			list, _ := empty.DeepCopyObject().(client.ObjectList)
			// With no resource version, no lagging replica of the API server can answer.
			return list, s.hub.List(ctx, list, &client.ListOptions{Namespace: namespace, Limit: opts.Limit, Continue: opts.Continue})
		},
		WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
			var events watch.Interface
			err := s.checkReached(ctx, opts.ResourceVersion)
			if err == nil {
				events, err = s.hub.Watch(ctx, empty, &client.ListOptions{Namespace: namespace, Raw: &opts})
			}
			if err != nil {
				return nil, errors.New(err.Error()) // a Reflector that recognises a refused connection retries it for ever
			}
			return events, nil
		},
	}
	informer := cache.NewSharedInformer(cache.ToListWatcherWithWatchListSemantics(calls, plainList{}), kind, 0)
	if err := informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) { s.end(fmt.Errorf("watching the hub: %w", err)) }); err != nil {
		return err
	}
	registration, err := informer.AddEventHandler(worker.Handler(ctx, func(e worker.Event[client.Object]) { handle(e.Object(), e.Deleted()) }))
	if err != nil {
		return err
	}
	s.running.Go(func() { informer.RunWithContext(ctx) })
	select {
	case <-registration.HasSyncedChecker().Done():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
