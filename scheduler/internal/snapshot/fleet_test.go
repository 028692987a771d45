package snapshot

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
)

func TestAFleetFollowsAListAndHoldsNoneOfIt(t *testing.T) {
	serving := func(name, version, kind string) v1alpha1.MemberCluster {
		return v1alpha1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: version},
			Status:     v1alpha1.MemberClusterStatus{APIs: []v1alpha1.ServedAPI{{APIVersion: "v1", Kinds: []string{kind}}}},
		}
	}
	list := &v1alpha1.MemberClusterList{Items: []v1alpha1.MemberCluster{serving("a", "1", "Secret"), serving("b", "2", "Secret")}}
	first := New(nil).WithList(list)
	if first.Cluster("a").Member() == &list.Items[0] {
		t.Error("the snapshot points into the list")
	}
	if first.WithList(list.DeepCopy()) != first {
		t.Error("the same list gives another snapshot")
	}
	list.Items[1] = serving("b", "3", "Service")
	second, secret := first.WithList(list), schema.GroupVersionKind{Version: "v1", Kind: "Secret"}
	if !first.Member("b").Serves.Has(secret) || !second.Member("a").Serves.Has(secret) || second.Member("b").Serves.Has(secret) {
		t.Errorf("b served %v; now a serves %v and b %v", first.Member("b").Serves, second.Member("a").Serves, second.Member("b").Serves)
	}
}
