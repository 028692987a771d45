package policies_test

import (
	"os"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func TestKindsAgreeWithTheAPI(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, kind := range policies.Kinds() {
		if kind.Has(policies.Native) {
			continue
		}
		var crd apiextensionsv1.CustomResourceDefinition
		data, err := os.ReadFile("../api/v1alpha1/crds/" + kind.Group + "_" + kind.Resource + ".yaml")
		switch {
		case err != nil || yaml.Unmarshal(data, &crd) != nil || crd.Spec.Names.Kind != kind.Kind:
			t.Errorf("%s has no CRD with the plural %s; run make generate", kind.Kind, kind.Resource)
		case kind.Has(policies.Namespaced) != (crd.Spec.Scope == apiextensionsv1.NamespaceScoped):
			t.Errorf("the traits of %s do not fit the scope %s", kind.Kind, crd.Spec.Scope)
		case !scheme.Recognizes(v1alpha1.GroupVersion.WithKind(kind.Kind)):
			t.Errorf("AddToScheme lacks %s", kind.Kind)
		}
	}
}
