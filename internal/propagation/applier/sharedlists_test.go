package applier

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/policies"
)

func TestKeepAdditions(t *testing.T) {
	const (
		peers  = `sharedLists: [{path: /spec/peers}]`
		shards = `sharedLists: [{path: /spec/shards/*/peers, keys: [host], when: "value.host != object.spec.banned"}]`
	)
	for name, test := range map[string]struct {
		typ string
		// The specs: what the hub had, what the member made of it, what the hub has now, and what is to be sent.
		had, live, desired, want string
	}{
		"no addition gives the hub's order": {peers, `peers: [a, b]`, `peers: [a, b]`, `peers: [b, a]`, `peers: [b, a]`},
		"additions keep their places":       {peers, `peers: [a, b]`, `peers: [p, a, q, b]`, `peers: [a, b, c]`, `peers: [p, a, q, b, c]`},
		"the hub's dropped element goes":    {peers, `peers: [a, b]`, `peers: [a, b, p]`, `peers: [b]`, `peers: [b, p]`},
		"the member's own list is not sent": {peers, `size: 1`, `peers: [p]`, `size: 1`, `size: 1`},
		"the hub joins the member's list":   {peers, `size: 1`, `peers: [p]`, `peers: [a]`, `peers: [p, a]`},
		"a repeated addition is kept once":  {peers, `peers: [a]`, `peers: [a, p, p]`, `peers: [a]`, `peers: [a, p]`},
		"lists pair by name": {
			shards, `shards: [{name: one, peers: [{host: a}]}, {name: two, peers: [{host: b}]}]`,
			`banned: q, shards: [{name: two, peers: [{host: b, open: true}, {host: a}]}, {name: one, peers: [{host: q}, {host: p}]}]`,
			`shards: [{name: one, peers: [{host: a}]}, {name: two, peers: [{host: b}]}]`,
			`shards: [{name: one, peers: [{host: p}, {host: a}]}, {name: two, peers: [{host: b}, {host: a}]}]`,
		},
		"a pod spec brings a Pod's lists": {
			`podSpecPath: /spec/pod`, `pod: {tolerations: [{key: a}]}`, `pod: {tolerations: [{key: a}, {key: p}]}`,
			`pod: {tolerations: [{key: a}]}`, `pod: {tolerations: [{key: a}, {key: p}]}`,
		},
		"unless the type shares none": {
			`podSpecPath: /spec/pod, sharedLists: []`, `pod: {tolerations: [{key: a}]}`, `pod: {tolerations: [{key: a}, {key: p}]}`,
			`pod: {tolerations: [{key: a}]}`, `pod: {tolerations: [{key: a}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			declared, err := policies.Compile(&unstructured.Unstructured{Object: parse(t, `{apiVersion: celfed.io/v1alpha1, kind: FederatedType,
  metadata: {name: pools.example.com}, spec: {target: {group: example.com, version: v1, kind: Pool}, `+test.typ+`}}`)})
			if err != nil {
				t.Fatal(err)
			}
			typ := policies.NewSet(policies.Inputs{Policies: []*policies.Policy{declared}}).Type(schema.GroupKind{Group: "example.com", Kind: "Pool"})
			pool := func(spec string) *unstructured.Unstructured {
				return &unstructured.Unstructured{Object: parse(t, `spec: {`+spec+`}`)}
			}
			got := pool(test.desired)
			keepAdditions(t.Context(), typ, got, pool(test.live), listed(typ, pool(test.had), pool(test.had)))
			if diff := cmp.Diff(pool(test.want), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
