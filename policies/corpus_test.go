package policies_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/corpus"
	"github.com/celfed/celfed/policies"
)

// inputsOf compiles the policies among the objects, and takes the others as parameters.
func inputsOf(t *testing.T, objects []*unstructured.Unstructured) policies.Inputs {
	t.Helper()
	var inputs policies.Inputs
	for _, object := range objects {
		if !policies.IsPolicy(object.GroupVersionKind().GroupKind()) {
			inputs.Params = append(inputs.Params, object)
			continue
		}
		policy, err := policies.Compile(object)
		if err != nil {
			t.Fatalf("%s: %v", policy, err)
		}
		inputs.Policies = append(inputs.Policies, policy)
	}
	return inputs
}

func TestCorpusVerdicts(t *testing.T) {
	set := policies.NewSet(inputsOf(t, corpus.Documents(t)))
	for _, c := range corpus.Cases(t) {
		got := map[string][]string{}
		for _, v := range set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: c.Stored, Native: true}) {
			if !slices.Contains(got[v.Policy.Name], v.Message) {
				got[v.Policy.Name] = append(got[v.Policy.Name], v.Message)
			}
		}
		if diff := cmp.Diff(c.Violations, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-server +celfed):\n%s", c.ID, diff)
		}
	}
}
