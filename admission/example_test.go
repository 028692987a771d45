package admission_test

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func ExampleAdmit() {
	parse := func(text string) *unstructured.Unstructured {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), object); err != nil {
			panic(err)
		}
		return object
	}
	policy, err := policies.Compile(parse(`
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: no-host-network}
spec:
  resources: [{workloads: true}]
  validations: [{expression: "!podSpec.?hostNetwork.orValue(false)", message: use a Service instead}]`))
	if err != nil {
		panic(err)
	}
	set := policies.NewSet(policies.Inputs{Policies: []*policies.Policy{policy}})

	verdict, err := admission.Admit(context.Background(), admission.Request{Policies: set, Request: policies.Request{
		Operation: v1alpha1.OperationCreate,
		Object:    parse(`{apiVersion: v1, kind: Pod, metadata: {name: probe, namespace: ops}, spec: {hostNetwork: true}}`),
	}})
	if err != nil {
		panic(err)
	}
	fmt.Println(verdict.Allowed(), verdict.Denials[0].Message)
	// Output: false ValidationPolicy no-host-network: use a Service instead
}
