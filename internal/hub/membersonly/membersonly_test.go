package membersonly

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/policies"
)

func TestMembersOnly(t *testing.T) {
	const (
		byService = `clientConfig: {service: {namespace: a, name: hook}}`
		marked    = `, matchConditions: [{name: celfed.io/members-only, expression: "false"}]`
		forPods   = `spec: {selector: {app: hook}}`
	)
	parse := func(text string) *unstructured.Unstructured {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
			t.Fatal(err)
		}
		return object
	}
	for name, c := range map[string]struct {
		webhook, service string
		unknown, placed  bool
		added, removed   bool
	}{
		"Service for Pods":         {webhook: byService, service: forPods, added: true},
		"marked already":           {webhook: byService + marked, service: forPods},
		"URL":                      {webhook: `clientConfig: {url: "https://example.com"}`, placed: true},
		"changed to a URL":         {webhook: `clientConfig: {url: "https://example.com"}` + marked, removed: true},
		"ExternalName":             {webhook: byService + marked, service: `spec: {type: ExternalName, selector: {app: hook}}`, removed: true},
		"hand-written endpoints":   {webhook: byService, service: `spec: {}`, placed: true},
		"the hub's lost Service":   {webhook: byService},
		"a Service of the members": {webhook: byService, placed: true, added: true},
		"Services not listed yet":  {webhook: byService, placed: true, unknown: true},
		"while it is uninstalled":  {webhook: byService + marked},
	} {
		_, added, removed := withCondition(parse("webhooks: [{"+c.webhook+"}]"), func(policies.Key) (*unstructured.Unstructured, bool) {
			if c.service == "" {
				return nil, !c.unknown
			}
			return parse(c.service), true
		}, c.placed)
		if added != c.added || removed != c.removed {
			t.Errorf("%s: added %t and removed %t, want %t and %t", name, added, removed, c.added, c.removed)
		}
	}
}
