package applier

import (
	"context"
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/celfed/celfed/api/v1alpha1"
)

func (t *task) amend(ctx context.Context) result {
	want, record := t.desired.Record, t.live.record
	if record.Revision != want.Revision || t.live.terminating() {
		return done // the order was for another copy than this
	}
	record.Replicas, record.Autoscaled, record.OnRemoval = want.Replicas, want.Autoscaled, want.OnRemoval
	if reflect.DeepEqual(record, t.live.record) {
		return done
	}
	return t.rewriteRecord(ctx, record)
}

// rewriteRecord changes a copy's Record, and its count to match, and nothing else.
func (t *task) rewriteRecord(ctx context.Context, record Record) result {
	var err error
	if record.Tick, err = t.orderTick(ctx); err != nil {
		return t.failed(err)
	}
	before := t.live.record
	resized := !reflect.DeepEqual(record.Replicas, before.Replicas) || before.Autoscaled && !record.Autoscaled
	patch := t.recordPatch(record)
	if _, autoscaled := t.autoscaledCount(t.live.object, before); resized && !autoscaled && record.Replicas != nil {
		if err := unstructured.SetNestedField(patch, int64(*record.Replicas), t.typ.ReplicasPath()...); err != nil {
			return result{Refused, err.Error()}
		}
	}
	return t.concluded(t.patch(ctx, "update", patch))
}

func (t *task) recordPatch(record Record) map[string]any {
	return map[string]any{"metadata": map[string]any{
		"annotations": map[string]any{v1alpha1.CopyAnnotation: sealed(t.applier.opts.HubID, t.key, record)},
	}}
}

// patch merges fields into the copy, provided that it is still as it was seen.
func (t *task) patch(ctx context.Context, verb string, fields map[string]any) error {
	_, err := t.write(ctx, verb, func() (*unstructured.Unstructured, error) { return t.merge(ctx, t.live.object, fields, nil) })
	return err
}

func (t *task) merge(ctx context.Context, live *unstructured.Unstructured, fields map[string]any, dryRun []string) (*unstructured.Unstructured, error) {
	patch := &unstructured.Unstructured{Object: fields}
	patch.SetResourceVersion(live.GetResourceVersion())
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return t.client.Patch(ctx, t.key.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: FieldManager, DryRun: dryRun})
}
