package propagation

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/policies"
)

// render returns a member's copy with its share, which is read-only, and the Record that identifies it.
func (d *decision) render(ctx context.Context, patched *policies.Copy, share v1alpha1.ClusterShare) (*unstructured.Unstructured, applier.Record, error) {
	obj := patched.View(share)
	record, err := d.recordOf(ctx, patched, obj)
	record.Needs = union(record.Needs, d.dependenciesOn(share.Name))
	return obj, record, err
}

// recordOf identifies a copy, given also as it is sent.
func (d *decision) recordOf(ctx context.Context, patched *policies.Copy, obj *unstructured.Unstructured) (record applier.Record, err error) {
	needs, err := patched.Dependencies(ctx)
	if err != nil {
		return record, err
	}
	if record.Revision, err = revisionOf(obj, d.typ.ReplicasPath()); err != nil {
		return record, err
	}
	record.Revision = d.keyed(record.Revision)
	if count, divisible := d.typ.Replicas(obj); divisible {
		record.Replicas, record.Autoscaled = &count, d.placement.Spec.Autoscaled
	}
	if d.typ.Finishes() {
		record.Run = d.sourceID()
	}
	if isHandWritten(d.placement) {
		record.PinnedFor = d.sourceID()
	}
	record.OnRemoval = d.onRemoval()
	for _, need := range needs {
		record.Needs = append(record.Needs, d.beside(need))
	}
	return record, nil
}

// revisionOf leaves out the replica count, so that scaling is not a change to roll out.
func revisionOf(obj *unstructured.Unstructured, replicasPath []string) (string, error) {
	text, err := json.Marshal(without(obj.Object, replicasPath))
	return applier.Digest(string(text)), err
}

// keyed gives a revision the form in which it may be shown. Copies and statuses may have one from before
// Secrets' were keyed.
func (d *decision) keyed(revision string) string { return d.set.Keyed(d.key, revision) }

// keyedEntries returns a stored status's entries with their revisions keyed.
func (d *decision) keyedEntries(stored []v1alpha1.CopyStatus) []v1alpha1.CopyStatus {
	entries := status.Restore(stored)
	for i := range entries {
		entry := &entries[i]
		if entry.Revision = d.keyed(entry.Revision); entry.Awaits != nil {
			entry.Awaits = &v1alpha1.AwaitedStage{Stage: entry.Awaits.Stage, Revision: d.keyed(entry.Awaits.Revision)}
		}
	}
	return entries
}

// without returns fields without one of them, sharing all that it can.
func without(fields map[string]any, path []string) map[string]any {
	if len(path) == 0 {
		return fields
	}
	rest := make(map[string]any, len(fields))
	for name, value := range fields {
		if name != path[0] {
			rest[name] = value
		} else if below, ok := value.(map[string]any); ok && len(path) > 1 {
			rest[name] = without(below, path[1:])
		}
	}
	return rest
}

func (d *decision) sourceID() string { return policies.RunOf(d.object) }

func (d *decision) holdsData() bool { return d.typ.OnRemoval == v1alpha1.RemovalKeep }

// onRemoval is empty unless the Placement has a value or the type keeps its copies.
func (d *decision) onRemoval() v1alpha1.RemovalAction {
	if d.placement.Spec.OnRemoval == "" && d.holdsData() {
		return v1alpha1.RemovalKeep
	}
	return d.placement.Spec.OnRemoval
}

// beside returns the key of an object in the source's namespace.
func (d *decision) beside(target v1alpha1.Target) policies.Key {
	return keyIn(d.key.Namespace, target)
}

func keyIn(namespace string, target v1alpha1.Target) policies.Key {
	kind := schema.FromAPIVersionAndKind(target.APIVersion, target.Kind)
	return policies.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: target.Name}
}

func (d *decision) dependenciesOn(member string) []policies.Key {
	return dependenciesOf(d.placement, member)
}

// dependenciesOf returns what a Placement lists as needed on a member.
func dependenciesOf(placement *v1alpha1.Placement, member string) []policies.Key {
	var keys []policies.Key
	target := targetOf(placement)
	for _, need := range placement.Spec.Dependencies {
		key := keyIn(target.Namespace, need.Target)
		if key != target && need.IsNeededOn(member) {
			keys = append(keys, key)
		}
	}
	return keys
}
