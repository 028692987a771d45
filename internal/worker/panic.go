// Package worker is how controllers run: workers on a queue (pool.go), rounds on a signal or a timer
// (repeat.go), and handlers of an informer's events (events.go).
//
// Each contains a panic and tries again (panic.go), because the controllers share a process with a
// webhook that fails closed. What they call must therefore release its locks with defer.
package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// The back-off after a panic, where no queue has its own.
const (
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = 30 * time.Second
)

// Panics counts the panics that this process has contained.
var Panics = prometheus.NewCounter(prometheus.CounterOpts{
	Name: "celfed_panics_total",
	Help: "Panics in controllers that were contained. Each is a bug, and is in the log.",
})

// ErrPanic stands for a panic that has been logged and counted.
var ErrPanic = errors.New("a panic was contained")

// Contain returns do's error, or ErrPanic.
func Contain(ctx context.Context, do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			Panics.Inc()
			logr.FromContextOrDiscard(ctx).Error(ErrPanic, "Please report this bug", "panic", describe(value), "stack", string(debug.Stack()))
			err = ErrPanic
		}
	}()
	return do()
}

// describe quotes only the runtime's own errors, since any other value may hold a part of a Secret.
func describe(value any) string {
	if err, ok := value.(runtime.Error); ok {
		return err.Error()
	}
	return fmt.Sprintf("a value of type %T", value)
}

// Panicked calls do, and reports whether it had to contain a panic.
func Panicked(ctx context.Context, do func()) bool {
	return Contain(ctx, func() error { do(); return nil }) != nil
}

// Persist calls do again after each panic, with back-off, until it returns or ctx ends.
func Persist(ctx context.Context, do func()) {
	for backoff := firstBackoff; Panicked(ctx, do) && Sleep(ctx, backoff); {
		backoff = min(2*backoff, longestBackoff)
	}
}

// Reconciler contains the panics of one that controller-runtime runs, which would log their values.
func Reconciler(inner reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
		err = Contain(ctx, func() (err error) {
			result, err = inner.Reconcile(ctx, request)
			return err
		})
		return result, err
	})
}
