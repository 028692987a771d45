package pull

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// largestObject is the most of a copy that a status repeats, since the Work may hold it once already.
const largestObject = 256 << 10

func encodeObservation(seen applier.Observation, order string) v1alpha1.WorkStatus {
	status := v1alpha1.WorkStatus{
		Contact: string(seen.Contact), Order: order, Outcome: string(seen.Outcome), Checked: seen.Checked, Message: seen.Message,
		Copy: encodeCopy(seen.Copy), Last: encodeCopy(seen.Last),
	}
	byKey := func(a, b applier.User) int { return policies.Key.Compare(a.Key, b.Key) }
	for _, user := range slices.SortedFunc(slices.Values(seen.Users), byKey) {
		status.Users = append(status.Users, v1alpha1.CopyUser{
			CopyReference: v1alpha1.CopyReference(user.Key),
			CopyHealth:    v1alpha1.CopyHealth{State: user.Health.State, Finished: user.Health.Finished},
		})
	}
	return status
}

func encodeCopy(has *applier.Copy) *v1alpha1.ObservedCopy {
	if has == nil {
		return nil
	}
	health := has.Health
	observed := &v1alpha1.ObservedCopy{
		CopyHealth: v1alpha1.CopyHealth{State: health.State, Finished: health.Finished},
		Record:     encodeRecord(has.Record), Terminating: has.Terminating, BackendsDown: has.Backends == applier.BackendsDown,
		Message: health.Message, Replicas: health.Replicas, ReadyReplicas: health.ReadyReplicas, Uncreated: health.Uncreated,
	}
	obj := has.Object.DeepCopy()
	obj.SetManagedFields(nil)
	obj.SetResourceVersion("")
	// Whoever runs kubectl apply on a Secret's copy leaves its values there.
	unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	observed.Object.Raw, _ = json.Marshal(obj.Object) // it was decoded from JSON
	if len(observed.Object.Raw) > largestObject {
		brief := map[string]any{}
		for _, field := range []string{"apiVersion", "kind", "metadata", "status"} {
			if value, found := obj.Object[field]; found {
				brief[field] = value
			}
		}
		observed.Object.Raw, _ = json.Marshal(brief)
	}
	return observed
}

func decodeObservation(key policies.Key, status v1alpha1.WorkStatus) applier.Observation {
	seen := applier.Observation{Contact: applier.Contact(status.Contact), Message: status.Message}
	if seen.Contact != applier.Watching {
		return seen
	}
	seen.Outcome, seen.Checked = applier.Outcome(status.Outcome), status.Checked
	seen.Copy, seen.Last = decodeCopy(key, status.Copy), decodeCopy(key, status.Last)
	for _, reported := range []*applier.Copy{seen.Copy, seen.Last} {
		if reported != nil && reported.Object == nil {
			return applier.Observation{Contact: applier.Unreachable, Message: "the agent reports an object that is not " + key.Short()}
		}
	}
	for _, user := range status.Users {
		seen.Users = append(seen.Users, applier.User{
			Key: policies.Key(user.CopyReference), Health: federated.Health{State: user.State, Finished: user.Finished},
		})
	}
	return seen
}

// decodeCopy leaves Object nil if it is not the copy that the Work is for.
func decodeCopy(key policies.Key, observed *v1alpha1.ObservedCopy) *applier.Copy {
	if observed == nil {
		return nil
	}
	has := &applier.Copy{
		Record: decodeRecord(observed.Record), Terminating: observed.Terminating,
		Health: federated.Health{
			State: observed.State, Finished: observed.Finished, Message: observed.Message,
			Replicas: observed.Replicas, ReadyReplicas: observed.ReadyReplicas, Uncreated: observed.Uncreated,
		},
	}
	if observed.BackendsDown {
		has.Backends = applier.BackendsDown
	}
	if obj := (&unstructured.Unstructured{}); obj.UnmarshalJSON(observed.Object.Raw) == nil && policies.KeyOf(obj) == key {
		has.Object = obj
	}
	return has
}
