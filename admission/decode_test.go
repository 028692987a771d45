package admission

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// ownReview is the creation of one of celfed's kinds in the namespace shop.
func ownReview(kind, spec string) string {
	object := fmt.Sprintf(`{"apiVersion": "celfed.io/v1alpha1", "kind": %q, "metadata": {"name": "web", "namespace": "shop"}, "spec": %s}`, kind, spec)
	return strings.Replace(reviewOf("CREATE", object, "null"), `"apps", "version": "v1", "kind": "Deployment"`, `"celfed.io", "version": "v1alpha1", "kind": "`+kind+`"`, 1)
}

func TestWhatCannotBeDecodedIsDeniedByItsField(t *testing.T) {
	const target = `"target": {"apiVersion": "v1", "kind": "Secret", "name": "a"}`
	h := handlerFor(t, policy("FederatedType", "pools.example.com", `target: {group: example.com, version: v1, kind: Pool}, podSpecPath: /spec`))
	pool := `{"apiVersion": "example.com/v1", "kind": "Pool", "spec": {"overhead": {"cpu": "1e99999999"}}}`
	for _, c := range []struct {
		check         Check
		review, field string
	}{
		{CheckIntent, ownReview("ReplicaSchedulingPreference", `{"weight": 3000000000}`), "spec.weight"},
		{CheckIntent, ownReview("ReplicaSchedulingPreference", `{"perCluster": {"a": {"max": 3000000000}}}`), "spec.perCluster[a].max"},
		{CheckIntent, ownReview("PlacementPolicy", `{"handoverTimeout": "9999999h"}`), "spec.handoverTimeout"},
		{CheckIntent, ownReview("ClusterPlacementPolicy", `{"priority": 3000000000}`), "spec.priority"},
		{CheckIntent, ownReview("OverridePolicy", `{"rules": [1]}`), "spec.rules[0]"},
		{CheckIntent, ownReview("ClusterOverridePolicy", `[]`), "spec"},
		{CheckIntent, ownReview("Placement", `{`+target+`, "clusters": [{"name": "a", "replicas": 3000000000}]}`), "spec.clusters[0].replicas"},
		{CheckIntent, ownReview("Override", `{`+target+`, "overrides": {}}`), "spec.overrides"},
		{CheckPolicy, ownReview("MemberCluster", `{"taints": [{"timeAdded": "2027-03-01t00:00:00z"}]}`), "spec.taints[0].timeAdded"},
		{CheckPolicy, ownReview("FederatedType", `{`+target+`, "strip": [{"path": "/a"}, {"keepAuthored": 1}]}`), "spec.strip[1].keepAuthored"},
		{CheckObject, reviewOf("CREATE", strings.Replace(web, "100m", "1e-99999999", 1), "null"), "spec.template.spec.containers[0].resources.requests[cpu]"},
		{CheckObject, reviewOf("CREATE", pool, "null"), "spec.overhead[cpu]"},
	} {
		got := verdict(t, post(h, c.check, strings.NewReader(c.review)))
		if got.Allowed || got.Result.Code != http.StatusUnprocessableEntity || got.Result.Details == nil || got.Result.Details.Causes[0].Field != c.field {
			t.Errorf("%s: got %+v", c.field, got.Result)
		}
	}
}

// FuzzSpec wants a verdict, and never an error, for any spec of any of celfed's kinds.
func FuzzSpec(f *testing.F) {
	const (
		selection = `"resources": [{"kinds": ["Deployment"], "selector": {"matchLabels": {"a": "b"}}}], "params": {"n": 1}, "variables": [{"name": "v", "expression": "params.n + 1"}]`
		clusters  = `"clusters": {"names": ["a"], "expression": "cluster.labels.region == 'eu'"}`
		target    = `"target": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}`
		patch     = `"patch": [{"op": "add", "path": "/spec/paused", "value": true}, {"op": "move", "from": "/spec/a", "path": "/spec/b"}]`
	)
	kinds := []struct {
		name  string
		check Check
		spec  string
	}{
		{"ValidationPolicy", CheckPolicy, selection + `, "validations": [{"expression": "containers.all(c, quantity(c.resources.limits.cpu).isInteger())", "messageExpression": "object.metadata.name"}]`},
		{"Guardrail", CheckPolicy, selection + `, "evict": true, "validations": [{"expression": "cluster.name.matches('^e')"}]`},
		{"PolicyException", CheckPolicy, selection + `, "policies": [{"kind": "Guardrail", "name": "a"}], "expires": "2027-03-01T00:00:00Z"`},
		{"FederatedType", CheckPolicy, `"target": {"group": "a.b", "version": "v1", "kind": "C"}, "podSpecPath": "/spec", "strip": [{"path": "/spec/*/a", "when": "value == 1"}], "status": "{'n': size(copies)}"`},
		{"MemberCluster", CheckPolicy, `"taints": [{"key": "a", "effect": "NoExecute", "timeAdded": "2027-03-01T00:00:00Z"}]`},
		{"PlacementPolicy", CheckIntent, selection + `, ` + clusters + `, "score": "fit", "limit": 2, "handoverTimeout": "1m", "rollout": {"stages": [{"name": "a", "soak": "1h", ` + clusters + `}]}`},
		{"ReplicaSchedulingPreference", CheckIntent, selection + `, "weight": 300000000, "totalReplicas": 9, "perCluster": {"a": {"min": "fit / 2"}}`},
		{"OverridePolicy", CheckIntent, selection + `, "rules": [{` + clusters + `, ` + patch + `}, {"merge": {"spec": {"a": null}}}, {"imageRegistry": "example.com"}]`},
		{"Placement", CheckIntent, target + `, "clusters": [{"name": "a", "replicas": 2}], "dependencies": [{"apiVersion": "v1", "kind": "Secret", "name": "a"}]`},
		{"Override", CheckIntent, target + `, "overrides": [{"clusters": ["a"], ` + patch + `}]`},
	}
	for i, kind := range kinds {
		f.Add(uint8(i), "{"+kind.spec+"}")
	}
	h := handlerFor(f, policy("ClusterPlacementPolicy", "all", ``))
	f.Fuzz(func(t *testing.T, i uint8, spec string) {
		if json.Unmarshal([]byte(spec), new(map[string]any)) != nil {
			t.Skip()
		}
		kind := kinds[int(i)%len(kinds)]
		got := verdict(t, post(h, kind.check, bytes.NewBufferString(ownReview(kind.name, spec))))
		if got.Allowed != (got.Result == nil) || !got.Allowed && got.Result.Message == "" {
			t.Errorf("the verdict is incomplete: %+v", got)
		}
	})
}
