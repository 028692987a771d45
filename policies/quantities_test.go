package policies_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoMemberIsSentAQuantityOutOfRange(t *testing.T) {
	const want = "containers[0].resources.requests[cpu]: a quantity may have"
	const containers = `containers: [{name: web, resources: {requests: {cpu: "1e-99999999"}}}]`
	set := setOf(t, []string{
		`FederatedType pools.example.com {target: {group: example.com, version: v1, kind: Pool}, podSpecPath: /spec/pod}`,
		`OverridePolicy shop/tiny {rules: [{merge: {spec: {template: {spec: {` + containers + `}}}}}]}`,
	})
	pool := parseObject(t, `{apiVersion: example.com/v1, kind: Pool, metadata: {name: a, namespace: shop}, spec: {pod: {`+containers+`}}}`)
	if _, err := set.Source(t.Context(), pool, nil, today); !strings.Contains(fmt.Sprint(err), "spec.pod."+want) {
		t.Errorf("a source: got %v", err)
	}
	if _, err := renderFor(t, sourceOf(t, set, webDeployment), clusterIn("a", "eu")); !strings.Contains(fmt.Sprint(err), "spec.template.spec."+want) {
		t.Errorf("an override: got %v", err)
	}
}
