package pull

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"weak"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
)

// cachedWork is one version of a Work, which is never modified. It is safe for concurrent use.
type cachedWork struct {
	*v1alpha1.Work

	mu sync.Mutex
	// decoded is weak, since it is several times the size of the Work, and read only in bursts.
	decoded weak.Pointer[applier.Observation]
}

// seen returns what the agent says in the Work's status.
func (w *cachedWork) seen() applier.Observation {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.decoded.Value()
	if seen == nil {
		seen = new(decodeObservation(policies.Key(w.Spec.Target), w.Status))
		w.decoded = weak.Make(seen)
	}
	return *seen
}

func (w *cachedWork) showsNoCopy() bool {
	seen := w.seen()
	return seen.Copy == nil && seen.Contact != applier.Connecting && seen.Contact != applier.Unreachable
}

// orders reports whether the Work has this spec, ticks aside.
func (w *cachedWork) orders(spec v1alpha1.WorkSpec) bool {
	spec.Record.Tick, spec.Follows = w.Spec.Record.Tick, w.Spec.Follows
	stored := w.Spec
	stored.Object, spec.Object = digestOf(stored.Object), digestOf(spec.Object)
	return equality.Semantic.DeepEqual(stored, spec)
}

// Slim replaces the object in a Work's spec by a digest, since the hub only ever compares it.
func Slim(work *v1alpha1.Work) { work.Spec.Object = digestOf(work.Spec.Object) }

// digestOf gives a JSON string, which no object is, and so leaves a digest as it is.
func digestOf(object *runtime.RawExtension) *runtime.RawExtension {
	if object == nil || bytes.HasPrefix(object.Raw, []byte(`"`)) {
		return object
	}
	return &runtime.RawExtension{Raw: fmt.Appendf(nil, `"%x"`, sha256.Sum256(object.Raw))}
}

// isOutrun reports whether the agent leaves the copy alone until the Work follows the copy's tick.
func (w *cachedWork) isOutrun() bool {
	order := applier.Desired{Record: decodeRecord(w.Spec.Record), Follows: w.Spec.Follows}
	return w.seen().Copy != nil && !order.Covers(w.seen().Copy.Tick)
}

// ticks returns those that the copy may have by now: the reported one, and that of the Work's order.
func (w *cachedWork) ticks() (ticks []string) {
	if w == nil {
		return nil
	}
	if has := w.seen().Copy; has != nil && has.Tick != "" {
		ticks = append(ticks, has.Tick)
	}
	if ordered := w.Spec.Record.Tick; ordered != "" {
		ticks = append(ticks, ordered)
	}
	return slices.Compact(ticks)
}

// inherited is the order that an earlier leader left in a Work, once the agent has answered. A new leader that
// took it for none would withdraw it while it has yet to look at the copy's Namespace.
func (w *cachedWork) inherited() *order {
	if w == nil || w.Status.Contact == "" {
		return &order{}
	}
	return &order{Desired: applier.Desired{Action: applier.Action(w.Spec.Action), Record: decodeRecord(w.Spec.Record)}, id: OrderID(w.Spec)}
}
