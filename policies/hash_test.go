package policies_test

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func overridesOf(value string) []v1alpha1.ClusterPatch {
	op := v1alpha1.PatchOperation{Op: "add", Path: "/x", Value: &apiextensionsv1.JSON{Raw: []byte(value)}}
	return []v1alpha1.ClusterPatch{{Clusters: []string{"a"}, Patch: []v1alpha1.PatchOperation{op}}}
}

func TestHashOverridesIgnoresEncoding(t *testing.T) {
	hash := func(value string) string { return setOf(t, nil).HashOverrides(policies.Key{}, overridesOf(value)) }
	if base := hash(`{"a":1,"b":"<"}`); hash(`{"b": "\u003c", "a": 1.0}`) != base || hash(`{"a":2,"b":"<"}`) == base {
		t.Error("the hash does not follow the value")
	}
}

func TestASecretsHashesConfirmNoGuess(t *testing.T) {
	hashes := func(key []byte, namespace, value string) [2]string {
		set := policies.NewSet(policies.Inputs{HashKey: key})
		src := sourceOf(t, set, `{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: `+namespace+`}, data: {password: `+value+`}}`)
		if again := set.Keyed(src.Key(), src.Hash()); again != src.Hash() {
			t.Errorf("keying %s again gives %s", src.Hash(), again)
		}
		return [2]string{src.Hash(), set.HashOverrides(src.Key(), overridesOf(`"`+value+`"`))}
	}
	stored := hashes([]byte("hub"), "shop", "YQ==")
	for what, other := range map[string][2]string{
		"another value":                     hashes([]byte("hub"), "shop", "Yg=="),
		"the value under another key":       hashes([]byte("guess"), "shop", "YQ=="),
		"the value in a tenant's namespace": hashes([]byte("hub"), "mine", "YQ=="),
	} {
		if other[0] == stored[0] || other[1] == stored[1] {
			t.Errorf("%s gives %q, as the Secret does %q", what, other, stored)
		}
	}
	if offline := hashes(nil, "shop", "YQ=="); offline != [2]string{} {
		t.Errorf("without a key there are the hashes %q", offline)
	}
}
