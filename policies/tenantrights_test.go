package policies_test

import (
	"strings"
	"testing"
)

func TestAnOverrideIsAnyUsersUpdate(t *testing.T) {
	const (
		relabel = `OverridePolicy shop/o {rules: [{merge: {metadata: {labels: {app: other}}}}]}`
		isAdmin = `'admins' in request.userInfo.groups`
	)
	validation := func(fields, expression string) []string {
		return []string{`ValidationPolicy v {` + fields + ` validations: [{message: denied, expression: "` + expression + `"}]}`}
	}
	for name, tc := range map[string]struct {
		policies []string
		leftOut  bool
	}{
		"only some may":                     {validation("", isAdmin), true},
		"some may not":                      {validation("", "request.userInfo.username != 'alice'"), true},
		"by a permission":                   {validation("", "!authorizer.requestResource.check('use').allowed()"), true},
		"through a variable":                {validation(`variables: [{name: a, expression: "`+isAdmin+`"}],`, "variables.a"), true},
		"whatever the failurePolicy":        {validation("failurePolicy: Ignore,", isAdmin), true},
		"all but those who are excluded":    {validation(`exclude: [{expression: "`+isAdmin+`"}],`, "false"), true},
		"those who are selected":            {validation(`resources: [{expression: "!(`+isAdmin+`)"}],`, "false"), true},
		"an immutable field":                {validation("", "oldObject == null || object.metadata.labels.app == oldObject.metadata.labels.app"), true},
		"selected by a label of the hub's":  {validation(`resources: [{selector: {matchLabels: {kustomize.toolkit.fluxcd.io/name: base}}}],`, isAdmin), true},
		"a change that anybody may make":    {validation("", "object.spec == oldObject.spec || "+isAdmin), false},
		"the rest of the request":           {validation("", "request.operation == 'UPDATE' && request.name == 'web'"), false},
		"a policy that only warns":          {validation("action: Warn,", isAdmin), false},
		"content is for the gate to refuse": {validation("", "object.metadata.labels.app == 'web'"), false},
		"Kubernetes' own policy":            {[]string{denyingP, nativeP(`validations: [{message: denied, expression: "` + isAdmin + `"}]`)}, true},
		"its match conditions":              {[]string{denyingP, nativeP(`matchConditions: [{name: a, expression: "!(` + isAdmin + `)"}], validations: [{message: denied, expression: "false"}]`)}, true},
		"which alone deny nothing":          {[]string{denyingP, nativeP(`matchConditions: [{name: a, expression: "!(` + isAdmin + `)"}], validations: [{expression: "true"}]`)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			source := strings.Replace(webDeployment, "app: web", "app: web, kustomize.toolkit.fluxcd.io/name: base", 1)
			rendered, err := renderFor(t, sourceOf(t, setOf(t, append(tc.policies, relabel)), source), clusterIn("eu-1", "eu"))
			if err != nil {
				t.Fatal(err)
			}
			told := len(rendered.Ignored) == 1 && strings.HasSuffix(rendered.Ignored[0], ": denied)")
			if unchanged := rendered.Patch == nil; unchanged != tc.leftOut || told != tc.leftOut {
				t.Errorf("patch %v, ignored %q", rendered.Patch, rendered.Ignored)
			}
		})
	}
}
