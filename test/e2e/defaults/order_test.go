package defaults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestOneApplyGivesTheSameFirstCopiesInAnyOrder(t *testing.T) {
	documents := []string{
		placement("together: true"),
		workload("Deployment", "front", 6, ""), workload("Deployment", "cart", 2, ""), service("front"), service("cart"),
		workload("Deployment", "pinned", 1, ""),
		policy("Placement", "pinned", "target: {apiVersion: apps/v1, kind: Deployment, name: pinned}, clusters: [{name: member-1}]"),
		policy("Override", "pinned", `target: {apiVersion: apps/v1, kind: Deployment, name: pinned},
		  overrides: [{clusters: [member-1], patch: [{op: add, path: /spec/minReadySeconds, value: 9}]}]`),
		preference(""),
		policy("OverridePolicy", "default", "resources: [{kinds: [Deployment]}], rules: [{merge: {spec: {minReadySeconds: 7}}}]"),
		policy("Guardrail", "$NS", `resources: [{namespaces: [$NS], names: [cart]}], validations: [{expression: "cluster.name != 'member-2'"}]`),
	}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, shuffled := fleet.Scenario(t), slices.Clone(documents)
			if seed > 0 { // the order as written is the worst
				rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			}
			s.Apply(shuffled...)

			const first = "{.spec.replicas},{.spec.minReadySeconds}@{.metadata.generation}"
			s.Eventually(s.Copies("deployment/front", first), "member-1=3,7@1 member-3=3,7@1")
			s.Eventually(s.Copies("deployment/cart", first), "member-1=1,7@1 member-3=1,7@1")
			s.Eventually(s.Copies("deployment/pinned", first), "member-1=1,9@1")
			s.Eventually(s.Copies("service/cart", ""), "member-1 member-3")
			if writes := s.Writes("member-2"); len(writes) > 0 {
				t.Errorf("member-2 is due nothing, and got:\n%s", strings.Join(writes, "\n"))
			}
		})
	}
}
