package pull

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
)

func TestANewLeaderSeesTheAnswerToAnEarlierOrder(t *testing.T) {
	key := policies.Key{Kind: "ConfigMap", Namespace: "shop", Name: "notes"}
	work := &v1alpha1.Work{
		ObjectMeta: metav1.ObjectMeta{Namespace: fleet.Namespace("a"), Name: workName(key), Labels: map[string]string{v1alpha1.ManagedByLabel: "hub"}},
		Spec:       terms(key, applier.Desired{Action: applier.Apply, Record: applier.Record{Revision: "v1"}}),
	}
	work.Status = encodeObservation(applier.Observation{Contact: applier.Watching, Outcome: applier.Conflict}, OrderID(work.Spec))
	dispatcher := NewDispatcher(DispatcherOptions{HubID: "hub", Changed: func(string, policies.Key) {}, Unattended: func(string) {}})
	dispatcher.WorkChanged(work, false)

	remote := dispatcher.Open(t.Context(), &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
	if seen := remote.Observe(t.Context(), key); seen.Ordered != "v1" || seen.Outcome != applier.Conflict {
		t.Errorf("it sees the outcome %q of the revision %q, want the Conflict of v1", seen.Outcome, seen.Ordered)
	}
}
