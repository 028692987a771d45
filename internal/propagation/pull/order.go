// Package pull carries orders and observations between propagation and the applier of a member that
// the hub cannot reach.
//
// On the hub, a Remote takes the applier's place. It writes each order, behind the gate, to a Work
// in the member's namespace, and reads observations from the Works' statuses. In the member, RunAgent
// gives those orders to the same applier that push mode uses, and writes back what that sees.
package pull

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
)

// revisionAnnotation ties the Secret that holds a Work's data to the revision that the Work orders.
const revisionAnnotation = v1alpha1.KeyPrefix + "revision"

// secretFields are the parts of a Secret that never go into a Work.
var secretFields = []string{"data", "stringData"}

// workName starts as the name of the copy's Placement does, and ends in a hash that covers its namespace too.
func workName(key policies.Key) string {
	const longestPrefix = 200
	placement := key.PlacementName().Name
	prefix := placement[:min(strings.LastIndexByte(placement, '-'), longestPrefix)]
	return prefix + "-" + applier.Digest(key.Group, key.Kind, key.Namespace, key.Name)
}

// targetOf returns the copy that a Work is for, unless the Work is not one that this hub wrote.
func targetOf(work *v1alpha1.Work, hubID string) (policies.Key, bool) {
	key := policies.Key(work.Spec.Target)
	return key, work.Labels[v1alpha1.ManagedByLabel] == hubID && work.Name == workName(key)
}

// terms is an order without its object, which the record identifies, and without its past.
func terms(key policies.Key, order applier.Desired) v1alpha1.WorkSpec {
	return v1alpha1.WorkSpec{
		Target: v1alpha1.CopyReference(key), Action: string(order.Action), Record: encodeRecord(order.Record),
		ReportDrift: order.ReportDrift, Adopt: order.Adopt, TakeOver: order.TakeOver, Recreate: order.Recreate, Follows: order.Follows,
	}
}

// OrderID is equal for two orders if the outcome of one answers the other.
func OrderID(spec v1alpha1.WorkSpec) string {
	spec.Object, spec.SecretRef, spec.Delivered = nil, nil, false
	spec.Record.Tick, spec.Follows = "", nil
	spec.TakeOver = false         // the hub and an agent of another version must arrive at the same ID
	text, _ := json.Marshal(spec) // API types always encode
	return applier.Digest(string(text))
}

// remembersDelivery reports whether an agent that has restarted must be told that it once had the
// copy. Where it would create the copy again anyway, telling it would only cost a write.
func remembersDelivery(order applier.Desired) bool {
	return order.Past == applier.PastDelivered && (order.Record.Run != "" || order.ReportDrift)
}

// encodeOrder returns a Work's spec, and the Secret that it refers to, if any.
func encodeOrder(key policies.Key, order applier.Desired) (spec v1alpha1.WorkSpec, holder *unstructured.Unstructured, err error) {
	spec = terms(key, order)
	if order.Action != applier.Apply {
		return spec, nil, nil
	}
	spec.Delivered = remembersDelivery(order)
	public := order.Object.Object
	if key.IsSecret() {
		public, holder = maps.Clone(public), newSecret()
		for _, field := range secretFields {
			if values, found := public[field]; found {
				holder.Object[field] = runtime.DeepCopyJSONValue(values)
				delete(public, field)
			}
		}
		holder.SetName(workName(key))
		holder.SetAnnotations(map[string]string{revisionAnnotation: order.Record.Revision})
		spec.SecretRef = &v1alpha1.SecretReference{Name: holder.GetName()}
	}
	spec.Object = &runtime.RawExtension{}
	spec.Object.Raw, err = json.Marshal(public)
	return spec, holder, err
}

func newSecret() *unstructured.Unstructured {
	secret := &unstructured.Unstructured{}
	secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	return secret
}

var errOtherRevision = errors.New("the Secret holds another revision than its Work")

// decodeOrder is the inverse of encodeOrder.
func decodeOrder(spec v1alpha1.WorkSpec, holder *unstructured.Unstructured) (applier.Desired, error) {
	order := applier.Desired{
		Action: applier.Action(spec.Action), Record: decodeRecord(spec.Record), Basis: OrderID(spec),
		ReportDrift: spec.ReportDrift, Adopt: spec.Adopt, TakeOver: spec.TakeOver, Recreate: spec.Recreate, Follows: spec.Follows,
	}
	if order.Action != applier.Apply {
		return order, nil
	}
	if spec.Delivered {
		order.Past = applier.PastDelivered
	}
	order.Object = &unstructured.Unstructured{}
	if key := policies.Key(spec.Target); spec.Object == nil || order.Object.UnmarshalJSON(spec.Object.Raw) != nil || policies.KeyOf(order.Object) != key {
		return applier.Desired{}, fmt.Errorf("spec.object is not %s", key.Short())
	}
	if holder != nil {
		if holder.GetAnnotations()[revisionAnnotation] != spec.Record.Revision {
			return applier.Desired{}, errOtherRevision
		}
		if data, found := holder.Object["data"]; found {
			order.Object.Object["data"] = data
		}
	}
	return order, nil
}

func encodeRecord(r applier.Record) v1alpha1.CopyRecord {
	record := v1alpha1.CopyRecord{
		Revision: r.Revision, Run: r.Run, Replicas: r.Replicas, Autoscaled: r.Autoscaled, OnRemoval: r.OnRemoval, Adopted: r.Adopted,
		PinnedFor: r.PinnedFor, Tick: r.Tick,
	}
	for _, need := range r.Needs {
		record.Needs = append(record.Needs, v1alpha1.CopyReference(need))
	}
	return record
}

func decodeRecord(r v1alpha1.CopyRecord) applier.Record {
	record := applier.Record{
		Revision: r.Revision, Run: r.Run, Replicas: r.Replicas, Autoscaled: r.Autoscaled, OnRemoval: r.OnRemoval, PinnedFor: r.PinnedFor,
		History: applier.History{Adopted: r.Adopted, Tick: r.Tick}, // the rest of it matters only to the applier
	}
	for _, need := range r.Needs {
		record.Needs = append(record.Needs, policies.Key(need))
	}
	return record
}

// replacing patches one top-level field as a whole. The hub and the agent each own one, so neither
// needs a resource version, and neither can make the other's write fail.
func replacing(field string, value any) client.Patch {
	body, _ := json.Marshal([]map[string]any{{"op": "add", "path": "/" + field, "value": value}}) // API types always encode
	return client.RawPatch(types.JSONPatchType, body)
}

func memberOf(namespace string) (string, bool) {
	return strings.CutPrefix(namespace, v1alpha1.MemberNamespacePrefix)
}
