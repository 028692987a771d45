package worker

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func logged(t *testing.T) (context.Context, *strings.Builder) {
	var log strings.Builder
	return logr.NewContext(t.Context(), funcr.New(func(_, line string) { log.WriteString(line + "\n") }, funcr.Options{})), &log
}

func panicsCounted(t *testing.T) float64 {
	t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(Panics)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	return families[0].GetMetric()[0].GetCounter().GetValue()
}

func TestAPanicIsCountedAndLoggedWithoutItsValue(t *testing.T) {
	ctx, log := logged(t)
	before := panicsCounted(t)
	_, err := Reconciler(reconcile.Func(func(context.Context, reconcile.Request) (reconcile.Result, error) {
		panic(errors.New("password: hunter2"))
	})).Reconcile(ctx, reconcile.Request{})
	if !errors.Is(err, ErrPanic) || panicsCounted(t) != before+1 {
		t.Errorf("the error is %v, and the count rose by %v", err, panicsCounted(t)-before)
	}
	if text := log.String(); strings.Contains(text, "hunter2") || !strings.Contains(text, "worker_test.go") {
		t.Errorf("the log must have the stack and not the value: %s", text)
	}

	var none *corev1.Secret
	if !Panicked(ctx, func() { t.Log(none.Name) }) || !strings.Contains(log.String(), "nil pointer dereference") {
		t.Errorf("the log lacks the runtime's error: %s", log)
	}
}

func TestAPoolRetriesWhatFailsAndGoesOnWithTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, log := logged(t)
		ctx, stop := context.WithTimeout(ctx, time.Minute)
		defer stop()
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](time.Second, time.Hour))
		for _, item := range []string{"panics", "fails", "waits", "races", "works"} {
			queue.Add(item)
		}
		race := errors.New("lost a race")
		start, tried := time.Now(), map[string][]time.Duration{}
		Pool[string]{
			Queue: queue, Workers: 1,
			Expected: func(err error) bool { return errors.Is(err, race) },
			Do: func(_ context.Context, item string) error {
				if tried[item] = append(tried[item], time.Since(start)/time.Second); len(tried[item]) == 3 {
					return nil
				}
				if item == "panics" {
					panic(item)
				}
				return map[string]error{"fails": errors.New("broken"), "waits": ErrNotYet, "races": race}[item]
			},
		}.Run(ctx)

		for item, want := range map[string][]time.Duration{"panics": {0, 1, 3}, "fails": {0, 1, 3}, "waits": {0, 1, 3}, "races": {0, 1, 3}, "works": {0}} {
			if !slices.Equal(tried[item], want) || queue.NumRequeues(item) != 0 {
				t.Errorf("%q was tried at seconds %d, want %d, and has %d retries left over", item, tried[item], want, queue.NumRequeues(item))
			}
			if said, want := strings.Contains(log.String(), `"item"="`+item), item == "panics" || item == "fails"; said != want {
				t.Errorf("%q is in the log: %t", item, said)
			}
		}
	})
}

func TestRoundsFollowTheirPauseTheirSignalAndABackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		wake, start := NewSignal(), time.Now()
		time.AfterFunc(time.Minute, wake.Raise)
		var rounds []time.Duration
		Repeat(ctx, wake, func(context.Context) time.Duration {
			switch rounds = append(rounds, time.Since(start)); len(rounds) {
			case 1, 2:
				panic("a bug")
			case 3:
				return time.Second
			default:
				return UntilRaised
			}
		})
		if want := []time.Duration{0, firstBackoff, 3 * firstBackoff, 3*firstBackoff + time.Second, time.Minute}; !slices.Equal(rounds, want) {
			t.Errorf("rounds ran at %v, want %v", rounds, want)
		}
	})
}

func TestAHandlerGetsEachKindOfEvent(t *testing.T) {
	type event = Event[*corev1.Secret]
	var got []event
	handler := Handler(t.Context(), func(e event) { got = append(got, e) })
	a, b := &corev1.Secret{}, &corev1.Secret{}
	handler.OnAdd(a, true)
	handler.OnAdd(a, false)
	handler.OnUpdate(a, b)
	handler.OnDelete(b)
	handler.OnDelete(cache.DeletedFinalStateUnknown{Obj: b})
	handler.OnDelete(cache.DeletedFinalStateUnknown{})
	if want := []event{{a, a}, {nil, a}, {a, b}, {b, nil}, {b, nil}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHandlerThatPanicsIsRetriedAndThenGetsTheNextEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		handler := Handler(t.Context(), func(e Event[string]) {
			if got = append(got, e.New); e.New == "bad" {
				panic(e)
			}
		})
		handler.OnAdd("bad", false)
		handler.OnAdd("good", false)
		if want := []string{"bad", "bad", "bad", "good"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestATransformThatPanicsKeepsTheObject(t *testing.T) {
	if kept, err := Transform(t.Context(), func(any) (any, error) { panic("a bug") })("whole"); kept != "whole" || err != nil {
		t.Errorf("got %v, %v", kept, err)
	}
}
