package informers

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestIsCurrent(t *testing.T) {
	stored := &metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{ResourceVersion: "20"}, Items: []metav1.PartialObjectMetadata{
		{ObjectMeta: metav1.ObjectMeta{UID: "a", ResourceVersion: "9"}},
		{ObjectMeta: metav1.ObjectMeta{UID: "b", ResourceVersion: "12"}},
	}}
	for cache, want := range map[string]bool{
		"a@9 b@12":      true,
		"a@21 b@12":     true,  // edited since
		"a@9 b@12 c@21": true,  // created since
		"a@9":           false, // missed a creation
		"a@9 b@8":       false, // missed an edit
		"a@9 b@12 c@20": false, // missed a deletion
	} {
		var cached []metav1.Object
		for entry := range strings.FieldsSeq(cache) {
			uid, version, _ := strings.Cut(entry, "@")
			cached = append(cached, &metav1.ObjectMeta{UID: types.UID(uid), ResourceVersion: version})
		}
		if got := isCurrent(cached, stored); got != want {
			t.Errorf("a cache with %s: got %t, want %t", cache, got, want)
		}
	}
}
