package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// handlerAttempts is small because all later events wait behind the one that panics.
const handlerAttempts = 3

// Event is one change to an object. Old is nil for a new object, and New for a deleted one. For an
// object that was there at the start, they are the same.
type Event[T comparable] struct{ Old, New T }

// Object is the last known version.
func (e Event[T]) Object() T { return cmp.Or(e.New, e.Old) }

// Deleted reports whether the object is gone.
func (e Event[T]) Deleted() bool { return isNil(e.New) }

// Versions returns those of Old and New that exist, each once.
func (e Event[T]) Versions() []T { return slices.DeleteFunc(slices.Compact([]T{e.Old, e.New}), isNil) }

func isNil[T comparable](object T) bool {
	var none T
	return object == none
}

// Handler passes an informer's events to handle, a deletion that its watch missed included.
func Handler[T comparable](ctx context.Context, handle func(Event[T])) toolscache.ResourceEventHandler {
	pass := func(old, current any) {
		var e Event[T]
		e.Old, _ = old.(T)
		e.New, _ = current.(T)
		if isNil(e.Object()) {
			return
		}
		for attempt := 1; Panicked(ctx, func() { handle(e) }) && attempt < handlerAttempts; attempt++ {
			Sleep(ctx, firstBackoff<<(attempt-1))
		}
	}
	return toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(object any, atStart bool) {
			if atStart {
				pass(object, object)
			} else {
				pass(nil, object)
			}
		},
		UpdateFunc: pass,
		DeleteFunc: func(object any) {
			if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = tombstone.Obj
			}
			pass(object, nil)
		},
	}
}

// Watch has handle follow one kind in a running cache, and returns when it has seen all that is stored.
func Watch[T interface {
	comparable
	client.Object
}](ctx context.Context, from cache.Informers, kind T, handle func(Event[T])) error {
	informer, err := from.GetInformer(ctx, kind)
	if err != nil {
		return fmt.Errorf("watching %T: %w", kind, err)
	}
	registration, err := informer.AddEventHandler(Handler(ctx, handle))
	if err != nil {
		return fmt.Errorf("watching %T: %w", kind, err)
	}
	select {
	case <-registration.HasSyncedChecker().Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Transform contains the panics of one that only makes objects smaller. The object is then kept whole.
func Transform(ctx context.Context, shrink toolscache.TransformFunc) toolscache.TransformFunc {
	return func(object any) (shrunk any, err error) {
		if Panicked(ctx, func() { shrunk, err = shrink(object) }) {
			return object, nil
		}
		return shrunk, err
	}
}
