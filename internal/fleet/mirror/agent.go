package mirror

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/worker"
)

const (
	// gathering lets a burst of changes go into one report.
	gathering = 500 * time.Millisecond
	// retry is the pause before what failed, or what the hub still asks for, is done again.
	retry = 10 * time.Second
)

// Agent answers a pull-mode member's Mirrors.
type Agent struct {
	Name   string // the member's
	Member *rest.Config
	Hub    client.WithWatch
	Clock  clock.PassiveClock
	// Reports has, for the name of each Mirror, what picks the part of the watched objects that the hub needs.
	Reports map[string]func(Member) []client.Object
}

// Run returns when ctx has ended and all that it started has stopped.
func (a Agent) Run(ctx context.Context) error {
	namespace := fleet.Namespace(a.Name)
	informer := fleet.NewAgentInformer(a.Hub, namespace, &v1alpha1.Mirror{}, &v1alpha1.MirrorList{},
		"The member has no part in DNS records or ServiceImports until `celfed join` has given the agent its role for that")
	var running sync.WaitGroup
	defer running.Wait()
	for name, report := range a.Reports {
		r := &reporter{Agent: a, report: report, wake: worker.NewSignal(), running: &running}
		if _, err := informer.AddEventHandler(worker.Handler(ctx, func(e worker.Event[*v1alpha1.Mirror]) {
			if e.Object().Name == name {
				r.wake.Raise()
			}
		})); err != nil {
			return err
		}
		running.Go(func() {
			worker.Repeat(ctx, r.wake, func(ctx context.Context) time.Duration {
				item, _, _ := informer.GetStore().GetByKey(namespace + "/" + name)
				asked, _ := item.(*v1alpha1.Mirror)
				if err := r.answer(ctx, asked); err != nil && ctx.Err() == nil && !apierrors.IsConflict(err) {
					logr.FromContextOrDiscard(ctx).Error(err, "Will try again", "mirror", name)
				}
				worker.Sleep(ctx, gathering)
				return retry
			})
		})
	}
	informer.RunWithContext(ctx)
	return nil
}

// reporter answers one Mirror. It belongs to one goroutine, apart from memberChanged.
type reporter struct {
	Agent
	report  func(Member) []client.Object
	wake    worker.Signal
	running *sync.WaitGroup

	changed atomic.Bool            // the member's objects, since the last round
	packed  *v1alpha1.MirrorStatus // the report of those objects, or nil

	session *session
	made    map[string][]v1alpha1.MirrorWrite // since madeAt
	madeAt  time.Time
}

func (r *reporter) memberChanged(client.Object) {
	r.changed.Store(true)
	r.wake.Raise()
}

func (r *reporter) answer(ctx context.Context, asked *v1alpha1.Mirror) (err error) {
	if r.session != nil && (asked == nil || !slices.Equal(r.session.watches, asked.Spec.Watches)) {
		r.session.stop()
		r.session, r.packed = nil, nil
	}
	if asked == nil {
		return nil
	}
	if r.session == nil {
		if r.session, err = newSession(ctx, r.Member, asked.Spec.Watches, r.Clock, r.memberChanged); err != nil {
			return err
		}
		r.session.start(ctx, r.running, r.wake.Raise)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	status := v1alpha1.MirrorStatus{Watches: asked.Spec.Watches}
	switch r.session.state() {
	case Listing:
		return nil
	case Away:
		status.Problem = "has an agent that cannot list its Services"
	case Known:
		status = r.currentReport()
	}
	return errors.Join(r.tell(ctx, asked, status), r.write(ctx, asked.Spec.Writes))
}

// currentReport packs the member's objects again only if they have changed.
func (r *reporter) currentReport() v1alpha1.MirrorStatus {
	if r.changed.Swap(false) {
		r.packed = nil
	}
	if r.packed == nil {
		objects, err := pack(r.report(Member{State: Known, stores: r.session.stores}))
		if r.packed = (&v1alpha1.MirrorStatus{Watches: r.session.watches, Objects: objects}); err != nil {
			r.packed.Problem = err.Error()
		}
	}
	return *r.packed
}

func (r *reporter) tell(ctx context.Context, asked *v1alpha1.Mirror, status v1alpha1.MirrorStatus) error {
	if reflect.DeepEqual(status, asked.Status) {
		return nil
	}
	patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": status}})
	if err != nil {
		return err
	}
	named := &v1alpha1.Mirror{ObjectMeta: metav1.ObjectMeta{Namespace: asked.Namespace, Name: asked.Name}}
	return r.Hub.Status().Patch(ctx, named, client.RawPatch(types.JSONPatchType, patch))
}

func (r *reporter) write(ctx context.Context, batches map[string][]v1alpha1.MirrorWrite) error {
	if r.Clock.Since(r.madeAt) >= retry {
		r.made, r.madeAt = nil, r.Clock.Now()
	}
	var errs []error
	for name, writes := range batches {
		if !reflect.DeepEqual(r.made[name], writes) {
			errs = append(errs, r.session.write(ctx, writes))
		}
	}
	r.made = batches
	return errors.Join(errs...)
}
