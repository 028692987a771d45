package policies_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/policies"
)

// Each policy is compiled once. A set is made anew whenever one of them changes.
func Example() {
	var compiled []*policies.Policy
	for _, text := range []string{
		`{apiVersion: celfed.io/v1alpha1, kind: Guardrail, metadata: {name: eu-only},
		  spec: {validations: [{expression: "cluster.labels.region == 'eu'"}]}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: ReplicaSchedulingPreference, metadata: {name: by-size, namespace: shop},
		  spec: {weight: cluster.lables.size}}`,
	} {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), object); err != nil {
			panic(err)
		}
		policy, err := policies.Compile(object)
		if err != nil {
			fmt.Printf("%s: %v\n", policy, err)
		}
		compiled = append(compiled, policy) // a broken one too, or what it forbids would be open
	}

	set := policies.NewSet(policies.Inputs{Policies: compiled})
	fmt.Println(set.Policies())
	// Output:
	// ReplicaSchedulingPreference shop/by-size: spec.weight:1:9: cluster has no field "lables" (did you mean "labels"?)
	// [Guardrail eu-only ReplicaSchedulingPreference shop/by-size]
}
