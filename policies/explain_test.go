package policies_test

import (
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/corpus"
	"github.com/celfed/celfed/policies"
)

// TestCorpusFailuresNameAField also looks each named field up in the object, by other means.
func TestCorpusFailuresNameAField(t *testing.T) {
	set := policies.NewSet(inputsOf(t, corpus.Documents(t)))
	failures, byKindAlone := 0, map[string]bool{}
	for _, c := range corpus.Cases(t) {
		for _, v := range set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: c.Stored, Native: true}) {
			failures++
			var facts []engine.Fact
			for _, cause := range v.Explain(t.Context()) {
				facts = append(facts, cause.Facts...)
			}
			facts = slices.DeleteFunc(facts, func(f engine.Fact) bool { return f.Root != "object" || f.Field == "" })
			if len(facts) == 0 {
				t.Errorf("%s: %s names no field", c.ID, v)
			} else if !slices.ContainsFunc(facts, func(f engine.Fact) bool { return f.Field != "kind" }) {
				byKindAlone[v.Policy.Name] = true
			}
			for _, fact := range facts {
				value, found := lookUp(c.Stored.Object, fact.Field)
				if text, isText := value.(string); found != (fact.Value != "") || isText && len(text) < 100 && fact.Value != strconv.Quote(text) {
					t.Errorf("%s: %s: the explanation has %s, and the object %v", c.ID, v.Policy, fact, value)
				}
			}
		}
	}
	t.Logf("%d failures", failures)
	// One policy forbids a kind outright.
	if len(byKindAlone) > 1 {
		t.Errorf("these are explained by the kind alone: %v", byKindAlone)
	}
}

var pathStep = regexp.MustCompile(`\["([^"]*)"\]|\[(\d+)\]|(\w+)`)

func lookUp(value any, path string) (_ any, found bool) {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		if index, err := strconv.Atoi(step[2]); err == nil {
			list, _ := value.([]any)
			if index >= len(list) {
				return nil, false
			}
			value = list[index]
			continue
		}
		fields, _ := value.(map[string]any)
		if value, found = fields[step[1]+step[3]]; !found {
			return nil, false
		}
	}
	return value, true
}

func TestContenders(t *testing.T) {
	set := setOf(t, []string{
		`PlacementPolicy shop/chosen {priority: 1, resources: [{names: [web]}]}`,
		`PlacementPolicy shop/tied {priority: 1, resources: [{names: [web]}]}`,
		`PlacementPolicy shop/broad {priority: 1, resources: [{kinds: [ConfigMap]}]}`,
		`PlacementPolicy shop/low {}`,
		`PlacementPolicy shop/others {resources: [{kinds: [Secret]}, {selector: {matchLabels: {app: db}}}]}`,
		`PlacementPolicy shop/sparing {exclude: [{names: [web]}]}`,
		`PlacementPolicy bank/elsewhere {}`,
		`ClusterPlacementPolicy wide {priority: 9}`,
		`ReplicaSchedulingPreference shop/even {}`,
	})
	var got []string
	for _, c := range sourceOf(t, set, `{apiVersion: v1, kind: ConfigMap, metadata: {name: web, namespace: shop}}`).Contenders(t.Context()) {
		got = append(got, c.Policy.Name+": "+c.Reason)
	}
	want := []string{
		"chosen: ",
		"broad: it selects by kind, and chosen by name",
		"tied: it ties with chosen, whose name comes first",
		"low: its priority is 0, and chosen has 1",
		"wide: it is cluster-wide, and chosen is the namespace's own",
		"others: it selects only where the labels have app=db, or the kind is in [Secret]",
		"sparing: spec.exclude[0] leaves the object out",
		"even: a ConfigMap has no replicas to divide",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
