package applier

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	// FieldManager owns the fields that celfed sets on a copy.
	FieldManager = "celfed"

	// neverStored is a resource version that no object has. An API server ignores the version when
	// an apply creates, and insists on it otherwise, so with it an apply can only create.
	neverStored = "1"
)

var lingering = result{Waiting, "waits for the old object to finish terminating"}

func (t *task) apply(ctx context.Context) result {
	if t.live != nil {
		return t.maintain(ctx, t.live.object, t.live.record)
	}
	if r := t.enter(ctx); r != done {
		return r
	}
	// The watch sees only celfed's objects, so the name is free or a foreign object has it.
	if t.probablyFree() {
		if err := t.create(ctx); !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return t.concluded(err)
		}
	}
	found, err := t.look(ctx)
	switch {
	case err != nil:
		return t.failed(err)
	case found != nil:
		return t.claim(ctx, found)
	default:
		return t.restore(ctx)
	}
}

func (t *task) probablyFree() bool {
	return t.desired.Past == PastNone && t.last == nil && t.result.outcome == Untried && !t.key.IsNamespace()
}

func (t *task) concluded(err error) result {
	if err != nil {
		return t.failed(err)
	}
	return done
}

// wasDelivered reports whether the member has had what is desired, and somebody else removed it.
func (t *task) wasDelivered() bool {
	want := t.desired.Record
	switch {
	case t.last == nil:
		return t.desired.Past == PastDelivered && t.discarded == ""
	case want.Run != "":
		return t.last.record.Run == want.Run
	default:
		return t.last.record.Revision == want.Revision
	}
}

// restore deals with a copy that is known to be absent.
func (t *task) restore(ctx context.Context) result {
	if t.wasDelivered() {
		interrupted := t.last != nil && t.witnessed && !t.last.health(ctx, t.typ).Finished
		switch {
		case t.typ.Finishes() && !interrupted:
			return result{outcome: Gone}
		case t.desired.ReportDrift:
			return result{Drifted, "deleted on the member"}
		case !t.mayRepair():
			return result{Drifted, "deleted on the member again and again; repairs are slowed"}
		}
	}
	return t.concluded(t.create(ctx))
}

func (t *task) create(ctx context.Context) error {
	obj := t.desired.Object.DeepCopy()
	obj.SetResourceVersion(neverStored)
	return t.send(ctx, change{obj: obj, record: t.desired.Record})
}

// claim deals with an object that has the copy's name and that the watch has not shown.
func (t *task) claim(ctx context.Context, found *unstructured.Unstructured) result {
	hubID, hub := t.applier.opts.HubID, hubOf(found)
	record, ours := recordOn(hubID, found)
	unclaimed := hub == "" || hub == hubID
	if !ours && unclaimed && t.last != nil && t.last.object.GetUID() == found.GetUID() {
		record, ours = t.last.record, true // only its marks were removed
	}
	switch {
	case t.applier.asCopy(found) != nil:
		t.applier.learn(t.kind, found)
		return t.maintain(ctx, found, record)
	case found.GetDeletionTimestamp() != nil:
		return lingering
	case ours && t.desired.ReportDrift && t.wasDelivered():
		return result{Drifted, "the label " + v1alpha1.ManagedByLabel + " or the annotation " + v1alpha1.CopyAnnotation + " was changed on the member"}
	case t.key.IsNamespace():
		return t.claimNamespace(ctx, found, record, ours)
	case ours:
		return t.overwrite(ctx, found, record, true)
	case t.desired.Adopt && unclaimed:
		return t.overwrite(ctx, found, Record{History: History{Adopted: true}, Replicas: t.desired.Record.Replicas, Run: t.desired.Record.Run}, true)
	case unclaimed:
		return result{Conflict, "the member has a " + t.key.Kind + " of this name that celfed did not create; onConflict: Adopt takes it over"}
	default:
		return result{Conflict, fmt.Sprintf("the member's %s of this name belongs to another hub, %s", t.key.Kind, hub)}
	}
}

// maintain deals with a managed copy.
func (t *task) maintain(ctx context.Context, live *unstructured.Unstructured, record Record) result {
	want := t.desired.Record
	want.History, record.PinnedFor = record.History, want.PinnedFor
	switch {
	case live.GetDeletionTimestamp() != nil:
		return lingering
	case t.keepsItsLabels(live, record):
		return t.lacksLabels(live)
	case reflect.DeepEqual(record, want):
		return t.mend(ctx, live, record)
	case t.desired.ReportDrift && t.live != nil && record.Revision == want.Revision && record.Run == want.Run:
		return t.rewriteRecord(ctx, want) // an apply would undo the drift that is only to be reported
	default:
		return t.overwrite(ctx, live, record, false)
	}
}

// overwrite applies the desired object to an existing one. It cannot hit a successor of the same
// name, nor, if exact, a later version.
func (t *task) overwrite(ctx context.Context, live *unstructured.Unstructured, record Record, exact bool) result {
	want := t.desired.Record
	want.History = record.History
	if record.Run != want.Run && record.Run != "" && want.Run != "" {
		return t.recreate(ctx, live)
	}
	obj, dependsOnLive := t.over(ctx, live, record)
	if obj.SetUID(live.GetUID()); exact || dependsOnLive {
		obj.SetResourceVersion(live.GetResourceVersion())
	}
	t.lasting = nil
	update := change{obj: obj, record: want, live: live}
	err := t.send(ctx, update)
	if rejectsFields(err) {
		return t.reconsider(ctx, refusedUpdate{change: update, had: record.Revision, err: err})
	}
	return t.concluded(err)
}

// over returns the desired object with what the member has a say in: the elements that it added to
// shared lists, and its autoscaler's count. It is the caller's to change.
func (t *task) over(ctx context.Context, live *unstructured.Unstructured, record Record) (obj *unstructured.Unstructured, dependsOnLive bool) {
	obj = t.desired.Object.DeepCopy()
	dependsOnLive = keepAdditions(ctx, t.typ, obj, live, record.Listed)
	// Leaving the count out would reset it while no autoscaler has written it yet.
	if count, ok := t.autoscaledCount(live, record); ok && unstructured.SetNestedField(obj.Object, count, t.typ.ReplicasPath()...) == nil {
		dependsOnLive = true
	}
	return obj, dependsOnLive
}

// autoscaledCount returns the count that the member's autoscaler chose, where that is to be kept.
// A share that falls to zero or rises from it is celfed's to write, since most autoscalers do neither.
func (t *task) autoscaledCount(live *unstructured.Unstructured, record Record) (int64, bool) {
	want := t.desired.Record
	if !want.Autoscaled || want.Replicas == nil {
		return 0, false
	}
	wasIdle, isIdle := record.Replicas != nil && *record.Replicas == 0, *want.Replicas == 0
	if wasIdle != isIdle || isIdle && !record.Autoscaled {
		return 0, false
	}
	count, found, _ := unstructured.NestedInt64(live.Object, t.typ.ReplicasPath()...)
	return count, found
}
