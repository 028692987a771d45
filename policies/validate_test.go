package policies_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func TestScaleIsDeniedOnlyForWhatTheCountBreaks(t *testing.T) {
	const (
		count    = "object.spec.replicas"
		badImage = "containers.all(c, c.image == 'good')"
		isAdmin  = "request.userInfo.username == 'admin'"
	)
	rule := func(expression string) string { return `validations: [{expression: "` + expression + `"}]` }
	// Each case scales from 10.
	for name, tc := range map[string]struct {
		spec           string
		passes, denied []int64
	}{
		"another reason":           {rule(badImage), []int64{0, 10, 99}, nil},
		"an error":                 {rule("object.metadata.labels.team != ''"), []int64{0, 99}, nil},
		"a limit that is kept":     {rule(count + " <= 12"), nil, []int64{13}},
		"a limit that is just met": {rule(count + " < 11"), nil, []int64{11}},
		"a ceiling":                {rule(count + " < 5"), []int64{5, 9, 10}, []int64{11}},
		"a floor":                  {rule("20 <= " + count), []int64{11}, []int64{0, 9}},
		"a range":                  {rule(count + " >= 3 && " + count + " <= 5"), []int64{6}, []int64{2, 11}},
		"a product":                {rule("double(" + count + ") * 0.5 <= 2.0"), []int64{9}, []int64{11}},
		"a list":                   {rule(count + " in [1, 3]"), []int64{10}, []int64{4, 11}},
		"text":                     {rule("string(" + count + ") > '5'"), nil, []int64{11}},
		"both in one":              {rule(badImage + " && " + count + " <= 12"), []int64{0, 12}, []int64{13}},
		"both, negated":            {rule("!(" + count + " > 12 || !" + badImage + ")"), []int64{12}, []int64{13}},
		"both in a loop":           {rule("containers.all(c, c.image == 'good' && " + count + " <= 12)"), []int64{12}, []int64{13}},
		"an error and a ceiling":   {rule("object.nope && " + count + " <= 5"), []int64{4, 9}, []int64{11}},
		"a limit that is missing":  {rule(count + " <= object.nope"), nil, []int64{11}},
		"a way out":                {rule(count + " <= 5 || " + badImage), []int64{9}, []int64{11}},
		"a limit as a condition":   {rule(count + " > 5 ? " + badImage + " : true"), []int64{9}, []int64{11}},
		"another branch":           {rule(count + " > 5 ? " + badImage + " : object.kind == ''"), []int64{6}, []int64{5}},
		"a list of findings":       {rule("size([5].filter(most, " + count + " > most)) < 1"), nil, []int64{11}},
		"a loop over the count":    {rule("[" + count + "].all(n, n <= 5)"), nil, []int64{11}},
		"variables": {
			`variables: [{name: any, expression: "request.operation == 'DELETE' ? oldObject : object"},
				{name: fine, expression: "variables.any.spec.replicas <= 12 && variables.any.kind == ''"}], ` + rule("variables.fine"),
			[]int64{12}, []int64{13},
		},
		"a limit in resources":     {`resources: [{expression: "` + count + ` > 5"}], ` + rule("false"), []int64{9}, []int64{11}},
		"a limit in exclude":       {`exclude: [{expression: "` + count + ` <= 10"}], ` + rule("false"), nil, []int64{11}},
		"a selector that fails":    {`resources: [{expression: object.nope}], ` + rule(count+" <= 12"), []int64{12}, []int64{13}},
		"a freeze of updates":      {`operations: [UPDATE], ` + rule("false"), nil, []int64{9}},
		"a freeze by oldObject":    {rule(badImage + " && oldObject == null"), nil, []int64{9}},
		"a freeze of scale":        {rule(badImage + " && request.subResource != 'scale'"), nil, []int64{9}},
		"a limit on each step":     {rule(count + " <= (oldObject == null ? 0 : oldObject.spec.replicas) + 2"), nil, []int64{13}},
		"a lock":                   {rule(isAdmin), nil, []int64{9}},
		"a lock by authorizer":     {rule("authorizer.requestResource.check('approve').allowed()"), nil, []int64{9}},
		"a lock in exclude":        {`exclude: [{expression: "` + isAdmin + `"}], ` + rule("false"), nil, []int64{9}},
		"a lock on something else": {`exclude: [{kinds: [Secret], expression: "` + isAdmin + `"}], ` + rule(badImage), []int64{11}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			set := setOf(t, []string{"ValidationPolicy p {" + tc.spec + "}"})
			at := func(n int64) *unstructured.Unstructured {
				return parseObject(t, strings.Replace(webDeployment, "replicas: 4", fmt.Sprint("replicas: ", n), 1))
			}
			for _, n := range slices.Concat(tc.passes, tc.denied) {
				request := &policies.Request{Operation: v1alpha1.OperationUpdate, SubResource: "scale", Object: at(n), OldObject: at(10)}
				violations := set.Validate(t.Context(), request)
				if len(violations) == 0 || slices.ContainsFunc(violations, policies.Violation.Denies) == slices.Contains(tc.passes, n) {
					t.Errorf("to %d: %q", n, summarise(violations))
				}
				if request.SubResource = ""; !slices.ContainsFunc(set.Validate(t.Context(), request), policies.Violation.Denies) {
					t.Errorf("to %d: an ordinary update passes", n)
				}
			}
		})
	}
}
