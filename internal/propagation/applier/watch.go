package applier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

const slowestRelist = 30 * time.Second

// kind is the watch on one type, and its entries. Applier.mu guards it.
type kind struct {
	gvk     schema.GroupVersionKind
	stop    context.CancelFunc
	hurried worker.Signal

	typ      *federated.Type
	resource schema.GroupVersionResource
	entries  map[policies.Key]*entry
	waiting  sets.Set[policies.Key] // the entries whose outcome is Waiting
	cursor   string                 // the resource version that the watch has reached

	contact Contact
	problem string
	silent  bool // the problem is with the member, and not with this kind
}

func (a *Applier) watch(ctx context.Context, typ *federated.Type) *kind {
	ctx, stop := context.WithCancel(ctx)
	k := &kind{
		gvk: typ.Kind, typ: typ, stop: stop, hurried: worker.NewSignal(),
		entries: map[policies.Key]*entry{}, waiting: sets.New[policies.Key](),
	}
	a.running.Go(func() {
		for pause := firstRetry; ctx.Err() == nil; pause = min(2*pause, slowestRelist) {
			started := a.opts.Clock.Now()
			if worker.Panicked(ctx, func() { a.listAndWatch(ctx, k) }) {
				a.lose(ctx, k, worker.ErrPanic)
			}
			if a.opts.Clock.Since(started) > slowestRelist {
				pause = firstRetry
			}
			k.rest(ctx, pause)
		}
	})
	return k
}

// rest waits between two attempts to watch. However much it is hurried, it waits a little.
func (k *kind) rest(ctx context.Context, pause time.Duration) {
	worker.Sleep(ctx, firstRetry)
	select {
	case <-ctx.Done():
	case <-k.hurried:
	case <-time.After(wait.Jitter(pause, 0.2) - firstRetry):
	}
}

func (k *kind) hurry() {
	if k.contact != Watching {
		k.hurried.Raise()
	}
}

func (a *Applier) hurry(which func(*kind) bool) {
	for _, k := range a.kinds {
		if which(k) {
			k.hurry()
		}
	}
}

func (a *Applier) follows(k *kind) bool { return a.kinds[k.gvk.GroupKind()] == k }

// listAndWatch returns when the watch breaks. That alone is not a loss of contact: only the
// failure to list again is.
func (a *Applier) listAndWatch(ctx context.Context, k *kind) {
	resource, err := a.resolve(ctx, k.gvk)
	if err != nil {
		a.lose(ctx, k, err)
		return
	}
	source := &copySource{applier: a, kind: k, resource: resource}
	calls := &cache.ListWatch{ListWithContextFunc: source.list, WatchFuncWithContext: source.watch}
	reflector := cache.NewReflectorWithOptions(cache.ToListWatcherWithWatchListSemantics(calls, source), nil, source,
		cache.ReflectorOptions{Name: resource.String()})
	if err := reflector.ListAndWatchWithContext(ctx); err != nil && !source.listed {
		a.lose(ctx, k, cmp.Or(errors.Unwrap(err), err))
	}
}

var errUnserved = errors.New("the member does not serve this kind")

func (a *Applier) resolve(ctx context.Context, gvk schema.GroupVersionKind) (schema.GroupVersionResource, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	served, err := a.discovery.ServerResourcesForGroupVersionWithContext(ctx, gvk.GroupVersion().String())
	if err != nil {
		return schema.GroupVersionResource{}, err
	}
	for _, resource := range served.APIResources {
		if resource.Kind == gvk.Kind && !strings.Contains(resource.Name, "/") {
			return gvk.GroupVersion().WithResource(resource.Name), nil
		}
	}
	return schema.GroupVersionResource{}, errUnserved
}

// lose records why a kind cannot be watched.
func (a *Applier) lose(ctx context.Context, k *kind, err error) {
	if ctx.Err() != nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	k.silent = false
	switch {
	case errors.Is(err, errUnserved) || apierrors.IsNotFound(err):
		a.setContact(k, Unserved, fmt.Sprintf("the member does not serve %s at %s", k.gvk.Kind, k.gvk.GroupVersion()))
	case apierrors.IsForbidden(err):
		a.setContact(k, Forbidden, err.Error())
	default:
		k.silent = !answered(err) || apierrors.IsUnauthorized(err)
		a.setContact(k, Unreachable, err.Error())
	}
}

func (a *Applier) setContact(k *kind, contact Contact, problem string) {
	if k.contact != contact {
		k.contact, k.problem = contact, problem
		a.revisit(k)
	}
	a.reviewContact()
}

// reviewContact judges the member as a whole. Nothing is believed before every kind has had its
// answer, because whether a copy is in use depends on the copies of other kinds.
func (a *Applier) reviewContact() {
	contact, problem := Watching, ""
	for _, k := range a.kinds {
		if k.silent {
			contact, problem = Unreachable, k.problem
			break
		}
		if k.contact == Connecting && a.contact != Watching {
			contact = Connecting
		}
	}
	if contact != a.contact {
		a.contact, a.problem = contact, problem
		for _, k := range a.kinds {
			a.revisit(k)
		}
	}
}

func (a *Applier) contactWith(k *kind) (Contact, string) {
	if a.contact != Watching {
		return a.contact, a.problem
	}
	return k.contact, k.problem
}

func (a *Applier) revisit(k *kind) {
	for key, e := range k.entries {
		a.opts.Changed(key)
		if e.desired.Action != Leave {
			a.queue.Add(key)
		}
	}
}
