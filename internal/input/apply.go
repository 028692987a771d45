package input

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Change is what someone is about to apply and delete.
type Change struct {
	// Apply is as written, and Delete is documents of the input that is changed.
	Apply, Delete []*manifest.Document
	// Prune also deletes all that Apply does not have, except what a hub wrote.
	Prune   bool
	Options Options
	User    authenticationv1.UserInfo
	Now     time.Time
}

// Edit is one write that a change makes, and admission's verdict on it.
type Edit struct {
	// Old is nil for an object that is added, and New for one that is deleted.
	Old, New *manifest.Document
	Verdict  admission.Verdict
}

// Document returns what is written, or else what is deleted.
func (e Edit) Document() *manifest.Document {
	if e.New != nil {
		return e.New
	}
	return e.Old
}

// Apply returns the input as it is after a change, and the edits that differ from what is there.
// The change's own policies judge its objects. What admission denies stays as it was.
func (in *Input) Apply(ctx context.Context, change Change) (*Input, []Edit, manifest.Problems) {
	written := make([]*manifest.Document, len(change.Apply))
	for i, d := range change.Apply {
		written[i] = in.merged(d, change.Options)
	}
	applied, problems := in.With(written, change.Options)
	if problems.Err() != nil {
		return nil, nil, problems
	}
	proposed := applied.Without(in.deletedBy(applied, change))

	var edits []Edit
	for _, e := range proposed.entries {
		key := e.document.Key()
		if old := in.Find(key); proposed.byKey[key] == e && in.byKey[key] != e && !in.same(ctx, old, e.document) {
			edits = append(edits, Edit{Old: old, New: e.document})
		}
	}
	for _, e := range in.entries {
		if key := e.document.Key(); in.byKey[key] == e && proposed.byKey[key] == nil {
			edits = append(edits, Edit{Old: e.document})
		}
	}
	edits = slices.DeleteFunc(edits, func(e Edit) bool {
		// A generated object goes with its Namespace, whoever deletes that.
		namespace := policies.NamespaceKey(e.Document().Key().Namespace)
		return IsWrittenByHub(e.Document()) || e.New == nil && policies.IsGenerated(e.Old.Object) && in.Find(namespace) != nil && proposed.Find(namespace) == nil
	})

	denied := map[policies.Key]bool{}
	for i := range edits {
		edits[i].Verdict = proposed.Admit(ctx, proposed.requestFor(edits[i], change))
		denied[edits[i].Document().Key()] = !edits[i].Verdict.Allowed()
	}
	isDenied := func(e *entry) bool { return denied[e.document.Key()] }
	restored := slices.DeleteFunc(slices.Clone(in.entries), func(e *entry) bool { return !isDenied(e) })
	stored, edits := proposed.having(append(slices.DeleteFunc(slices.Clone(proposed.entries), isDenied), restored...)).storing(ctx, edits)
	stored, edits = stored.regenerate(ctx, in, edits, change.Now)
	return stored, edits, problems
}

// JudgesAlike reports whether edits that led from another input to this one leave the verdict on every other document as it was.
func (in *Input) JudgesAlike(before *Input, edits []Edit) bool {
	isRead, wasRead := in.readByPolicies(), before.readByPolicies()
	return (in.generated == nil) == (before.generated == nil) && !slices.ContainsFunc(edits, func(edit Edit) bool {
		d := edit.Document()
		// A trigger's findings also depend on the objects that it copies, or finds in its way.
		return policies.IsPolicy(d.Key().GroupKind()) || isRead(d) || wasRead(d) || in.generated != nil
	})
}

// deletedBy says which documents a change deletes. A Namespace takes its contents with it.
func (in *Input) deletedBy(applied *Input, change Change) func(*manifest.Document) bool {
	keys, namespaces := map[policies.Key]bool{}, map[string]bool{}
	for _, d := range change.Delete {
		if keys[d.Key()] = true; isNamespace(d) {
			namespaces[d.Object.GetName()] = true
		}
	}
	return func(d *manifest.Document) bool {
		key := d.Key()
		return keys[key] || namespaces[key.Namespace] || change.Prune && applied.byKey[key] == in.byKey[key] && !IsWrittenByHub(d) && !policies.IsGenerated(d.Object)
	}
}

func (in *Input) requestFor(edit Edit, change Change) *policies.Request {
	var request *policies.Request
	switch {
	case edit.Old == nil:
		request = in.Request(edit.New, change.Now)
	case edit.New == nil:
		request = in.DeleteRequest(edit.Old, change.Now)
	default:
		request = in.UpdateRequest(edit.New, edit.Old, change.Now)
	}
	request.User = change.User
	return request
}

// merged returns a document as kubectl apply would leave the object. Without a record of what was
// last applied, the document replaces the object, but a member keeps what joining and probing gave it.
func (in *Input) merged(d *manifest.Document, options Options) *manifest.Document {
	prepared, _ := in.Stored(d, options) // With reports the problems
	old := in.Find(prepared.Key())
	if old == nil || policies.IsPolicy(d.Key().GroupKind()) && admission.NullsInMerges(d.Object.Object) != nil {
		return d
	}
	next := *d
	next.Object = d.Object.DeepCopy()
	if last := old.Object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; last != "" && old.File == "" {
		next.Object.SetNamespace(old.Object.GetNamespace())
		if object, err := mergeThreeWays([]byte(last), next.Object.DeepCopy(), old.Object); err == nil {
			next.Object = object
		}
	} else if old.File == "" && old.Object.GroupVersionKind() == v1alpha1.GroupVersion.WithKind("MemberCluster") {
		for _, part := range []string{"spec", "status"} {
			if next.Object.Object[part] == nil && old.Object.Object[part] != nil {
				next.Object.Object[part] = old.Object.Object[part]
			}
		}
	}
	return &next
}

// mergeThreeWays is a client-side apply: a strategic merge for built-in kinds, and a JSON merge for others.
func mergeThreeWays(last []byte, wanted, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	unstructured.RemoveNestedField(wanted.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	record, err := wanted.MarshalJSON()
	if err != nil {
		return nil, err
	}
	annotations := map[string]string{corev1.LastAppliedConfigAnnotation: string(record)}
	maps.Copy(annotations, wanted.GetAnnotations())
	wanted.SetAnnotations(annotations)
	modified, err := wanted.MarshalJSON()
	if err != nil {
		return nil, err
	}
	current, err := live.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if typed, unknown := scheme.Scheme.New(wanted.GroupVersionKind()); unknown == nil {
		current, err = mergeByKeys(last, modified, current, typed)
	} else {
		current, err = mergeJSON(last, modified, current)
	}
	if err != nil {
		return nil, err
	}
	merged := &unstructured.Unstructured{}
	err = merged.UnmarshalJSON(current)
	merged.SetManagedFields(nil) // they tell of the old manifest
	return merged, err
}

func mergeByKeys(last, modified, current []byte, typed runtime.Object) ([]byte, error) {
	keys, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, modified, current, keys, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, keys)
}

func mergeJSON(last, modified, current []byte) ([]byte, error) {
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, modified, current)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(current, patch)
}

// same reports whether two versions differ only in what a server fills in.
func (in *Input) same(ctx context.Context, old, next *manifest.Document) bool {
	if old == nil {
		return false
	}
	if a, b := in.Source(ctx, old, time.Time{}), in.Source(ctx, next, time.Time{}); a != nil && b != nil {
		return reflect.DeepEqual(a.Stripped(), b.Stripped())
	}
	return reflect.DeepEqual(authored(old), authored(next))
}

func authored(d *manifest.Document) map[string]any {
	annotations := map[string]string{}
	maps.Copy(annotations, d.Object.GetAnnotations())
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	content := maps.Clone(d.Object.Object)
	content["metadata"] = []any{d.Object.GetLabels(), annotations}
	if d.Object.GetKind() != "MemberCluster" { // whose status, in a file, is its capacity
		delete(content, "status")
	}
	return content
}
