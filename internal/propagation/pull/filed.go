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
)

// filed is one version of a Work, which is never modified. It is safe for concurrent use.
type filed struct {
	*v1alpha1.Work

	mu sync.Mutex
	// decoded is weak, since it is several times the size of the Work, and read only in bursts.
	decoded weak.Pointer[applier.Observation]
}

// seen returns what the agent says in the Work's status.
func (f *filed) seen() applier.Observation {
	f.mu.Lock()
	defer f.mu.Unlock()
	seen := f.decoded.Value()
	if seen == nil {
		seen = new(decodeObservation(applier.Key(f.Spec.Target), f.Status))
		f.decoded = weak.Make(seen)
	}
	return *seen
}

func (f *filed) showsNoCopy() bool {
	seen := f.seen()
	return seen.Copy == nil && seen.Contact != applier.Connecting && seen.Contact != applier.Unreachable
}

// orders reports whether the Work has this spec, ticks aside.
func (f *filed) orders(spec v1alpha1.WorkSpec) bool {
	spec.Record.Tick, spec.Follows = f.Spec.Record.Tick, f.Spec.Follows
	stored := f.Spec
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
func (f *filed) isOutrun() bool {
	order := applier.Desired{Record: decodeRecord(f.Spec.Record), Follows: f.Spec.Follows}
	return f.seen().Copy != nil && !order.Covers(f.seen().Copy.Tick)
}

// ticks returns those that the copy may have by now: the reported one, and that of the Work's order.
func (f *filed) ticks() (ticks []string) {
	if f == nil {
		return nil
	}
	if has := f.seen().Copy; has != nil && has.Tick != "" {
		ticks = append(ticks, has.Tick)
	}
	if ordered := f.Spec.Record.Tick; ordered != "" {
		ticks = append(ticks, ordered)
	}
	return slices.Compact(ticks)
}

// inherited is the order that an earlier leader left in a Work, once the agent has answered. A new leader that
// took it for none would withdraw it while it has yet to look at the copy's Namespace.
func (f *filed) inherited() *order {
	if f == nil || f.Status.Contact == "" {
		return &order{}
	}
	return &order{Desired: applier.Desired{Action: applier.Action(f.Spec.Action), Record: decodeRecord(f.Spec.Record)}, id: OrderID(f.Spec)}
}
