package applier

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// An apply restates all of a copy, so it also undoes what the member's admission made of it and what was
// edited there since. Where that is in a field which cannot change, the member refuses the whole update,
// although the hub may have changed only a label.

// refusedUpdate is a write that the member's validation has refused.
type refusedUpdate struct {
	change
	had string // the revision that live has
	err error
}

// of is the same change with other content.
func (c change) of(obj *unstructured.Unstructured) change {
	return change{obj: obj, record: c.record, live: c.live}
}

// reconsider delivers the hub's own change without the rest. Only if that is refused too can it be an immutable one.
func (t *task) reconsider(ctx context.Context, u refusedUpdate) result {
	if t.key.IsConfiguration() { // only the metadata has been seen
		whole, err := t.look(ctx)
		if err != nil {
			return t.failed(err)
		}
		if whole == nil || whole.GetResourceVersion() != u.live.GetResourceVersion() {
			return undecided
		}
		u.live = whole
	}
	u.obj.SetResourceVersion(u.live.GetResourceVersion())
	least, drift, err := t.leastUpdate(ctx, u)
	if err != nil {
		return t.failed(err)
	}
	if err := t.try(ctx, u.of(least)); err == nil {
		return t.sendWithRepairs(ctx, u, least, drift)
	} else if !rejectsFields(err) && !isUnexplained(err) {
		return t.failed(err)
	}
	if t.isImmutableChange(ctx, u) {
		return t.immutable(ctx, u.live, u.err)
	}
	return t.failed(u.err)
}

// leastUpdate returns the update with only what the hub has changed, and the drift that it leaves.
func (t *task) leastUpdate(ctx context.Context, u refusedUpdate) (least *unstructured.Unstructured, drift []difference, err error) {
	least = u.obj.DeepCopy()
	admitted, err := t.asAdmitted(ctx, u)
	if err != nil {
		return nil, nil, err
	}
	o := ownersOf(u.live)
	// Where celfed has written nothing, all is the hub's change. And configuration is cheap to create again.
	mayDrift := o.celfed != nil && !t.key.IsConfiguration()
	var unchanged []string
	if mayDrift {
		unchanged = t.leaveUnchanged(least, u, o)
	}
	for _, d := range differences(u.obj, u.live) {
		isOld := u.had == u.record.Revision || len(d.at) > 1 && d.at[0].field == "spec" && slices.Contains(unchanged, d.at[1].field)
		switch {
		case d.at[0].field == "metadata":
		case admitted != nil && reflect.DeepEqual(d.at.get(admitted.Object), d.have):
			d.at.set(least.Object, d.have)
		case mayDrift && d.drifted && (d.taken || isOld):
			if drift = append(drift, d); u.record.Replaced {
				d.at.set(least.Object, d.have)
			} else {
				d.at.set(least.Object, nil)
			}
		case admitted != nil && !isOld && extends(d.at.get(admitted.Object), d.have):
			d.at.set(least.Object, d.at.get(admitted.Object))
		}
	}
	return least, drift, nil
}

// leaveUnchanged gives each field of the spec that the hub has not changed the value that the copy has. It returns their names.
func (t *task) leaveUnchanged(obj *unstructured.Unstructured, u refusedUpdate, o owners) (names []string) {
	spec := fieldPath{}.field("spec")
	if u.record.Replaced && u.record.Spec == specIDs(t.desired.Object) {
		spec.set(obj.Object, spec.get(u.live.Object)) // with the fields that only the member has
	}
	fields, _ := spec.get(t.desired.Object.Object).(map[string]any)
	for name, value := range fields {
		if u.had != u.record.Revision && !slices.Contains(strings.Fields(u.record.Spec), specID(name, value)) {
			continue
		}
		have := spec.field(name).get(u.live.Object)
		if !u.record.Replaced {
			have = o.field("spec").field(name).celfedsPart(have, value)
		}
		spec.field(name).set(obj.Object, have)
		names = append(names, name)
	}
	if path := t.typ.ReplicasPath(); len(path) > 0 { // the count changes without a new revision
		if count, found, _ := unstructured.NestedInt64(u.obj.Object, path...); found {
			_ = unstructured.SetNestedField(obj.Object, count, path...) // its parents are maps
		}
	}
	return names
}

// asAdmitted returns what the member would make of the desired object if it were new, or nil if it would refuse it.
func (t *task) asAdmitted(ctx context.Context, u refusedUpdate) (*unstructured.Unstructured, error) {
	const changed = 6 // characters at the end of the name, which has to be free and may not grow
	obj := stamp(t.applier.opts.HubID, t.desired.Object, u.record)
	obj.SetName(t.key.Name[:max(len(t.key.Name)-changed, 0)] + "x" + Digest(string(u.live.GetUID()))[:changed-1])
	admitted, err := t.client.Create(ctx, obj, metav1.CreateOptions{DryRun: onlyTry, FieldManager: FieldManager})
	if err != nil && isRefusal(err) {
		return nil, nil
	}
	return admitted, err
}

// extends reports whether one value is a list with all the elements of another.
func extends(longer, shorter any) bool {
	all, _ := longer.([]any)
	items, _ := shorter.([]any)
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool {
		return !slices.ContainsFunc(all, func(other any) bool { return reflect.DeepEqual(item, other) })
	})
}

// sendWithRepairs sends an update that the member accepts, with each repair that it accepts too.
func (t *task) sendWithRepairs(ctx context.Context, u refusedUpdate, obj *unstructured.Unstructured, drift []difference) result {
	var lasting []string
	for _, d := range drift {
		repaired := obj.DeepCopy()
		d.at.set(repaired.Object, d.want)
		switch err := t.try(ctx, u.of(repaired)); {
		case err == nil:
			obj = repaired
		case rejectsFields(err):
			lasting = append(lasting, d.at.String())
		default:
			return t.failed(err)
		}
	}
	t.lasting = lasting
	if err := t.send(ctx, u.of(obj)); err != nil {
		t.lasting = nil
		return t.failed(err)
	}
	if len(lasting) > 0 {
		return irreparable(lasting)
	}
	return done
}

// specIDs returns the Spec of a Record.
func specIDs(obj *unstructured.Unstructured) string {
	fields, _ := obj.Object["spec"].(map[string]any)
	var ids []string
	for name, value := range fields {
		ids = append(ids, specID(name, value))
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func specID(name string, value any) string {
	const length = 8               // every copy carries one for each field
	text, _ := json.Marshal(value) // it was decoded from JSON
	return Digest(name, string(text))[:length]
}

// isImmutableChange reports whether nothing but the copy's present state is in the way of an update, in
// whatever words the member says so.
func (t *task) isImmutableChange(ctx context.Context, u refusedUpdate) bool {
	_, err := t.client.Create(ctx, stamp(t.applier.opts.HubID, t.desired.Object, u.record), metav1.CreateOptions{DryRun: onlyTry, FieldManager: FieldManager})
	if !apierrors.IsAlreadyExists(err) {
		return false // it is no more welcome as a new object
	}
	if _, err = t.merge(ctx, u.live, t.recordPatch(u.record), onlyTry); err != nil {
		return false // the member takes no update at all
	}
	// A plain write drops what others have set, so it passes if the change only conflicts with that.
	u.record.Replaced = true
	return rejectsFields(t.try(ctx, u.change))
}

// immutable deals with a copy that cannot be updated.
func (t *task) immutable(ctx context.Context, live *unstructured.Unstructured, refusal error) result {
	switch {
	case t.typ.Health(ctx, live).Finished:
		return result{Refused, "an immutable field changed, and the copy has finished, so it is not run again: " + Describe(t.key, refusal)}
	case !t.desired.Recreate || t.key.IsNamespace() || t.key.IsCRD() || t.applier.asCopy(live) == nil:
		return result{Refused, "an immutable field changed: " + Describe(t.key, refusal)}
	default:
		return t.recreate(ctx, live)
	}
}

// recreate deletes a copy, so that the order creates it anew.
func (t *task) recreate(ctx context.Context, live *unstructured.Unstructured) result {
	if err := t.delete(ctx, live); err != nil {
		return t.failed(err)
	}
	return lingering
}
