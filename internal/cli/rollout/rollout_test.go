package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

func objectOf(t *testing.T, kind, name, status string) *object {
	t.Helper()
	p := &v1alpha1.Placement{}
	text := fmt.Sprintf("{metadata: {namespace: shop, generation: 2}, spec: {target: {apiVersion: batch/v1, kind: %s, name: %s}}, status: {%s}}", kind, name, status)
	if err := yaml.UnmarshalStrict([]byte(text), p); err != nil {
		t.Fatal(err)
	}
	return &object{Key: scheduler.TargetKey(p), placement: p, rollout: p.Status.Rollout}
}

func TestAStatusFromBeforeTheLatestWriteIsStale(t *testing.T) {
	for name, c := range map[string]struct {
		delivered, source string
		want              bool
	}{
		"it has seen the source":            {"observedGeneration: 2", "9", false},
		"it has seen a later one":           {"observedGeneration: 2", "8", false},
		"the source cannot be read":         {"observedGeneration: 2", "", false},
		"the source is newer":               {"observedGeneration: 2", "10", true},
		"the spec is newer":                 {"observedGeneration: 1", "9", true},
		"the scheduler has not decided yet": {"observedGeneration: 2, reason: AwaitingDecision", "", true},
	} {
		o := objectOf(t, "CronJob", "web", `rollout: {state: Complete, sourceVersion: "9"}, conditions: [{type: Delivered, `+c.delivered+`}]`)
		if got := isStale(o.placement, c.source); got != c.want {
			t.Errorf("%s: stale is %t", name, got)
		}
	}
}

func TestWhereAnUndoGoes(t *testing.T) {
	const first = "{id: a, number: 1, proven: true}"
	for name, c := range map[string]struct{ kind, earlier, to, want string }{
		"to the last proven":         {"CronJob", "{id: b, number: 2}, " + first, "", "a"},
		"by number":                  {"CronJob", "{id: b, number: 2}, " + first, "2", "b"},
		"by ID":                      {"CronJob", "{id: b, number: 2}, " + first, "b", "b"},
		"past an undo, the hub says": {"CronJob", "{id: b, number: 2, undone: failed}, " + first, "", "<nil>"},
		"nothing earlier":            {"CronJob", "", "", "has no earlier revision"},
		"nothing proven":             {"CronJob", "{id: b, number: 2}", "", "no earlier revision was proven"},
		"an unknown one":             {"CronJob", first, "7", "has no revision 7"},
		"the source's own":           {"CronJob", first, "3", "--cancel ends an undo"},
		"a Job":                      {"Job", first, "", "would do its work again"},
	} {
		target, err := objectOf(t, c.kind, "web", "rollout: {revision: c, history: [{id: c, number: 3}, "+c.earlier+"]}").undoTarget(c.to)
		if target != nil && target.ID != c.want || target == nil && (len(c.want) == 1 || !strings.Contains(fmt.Sprint(err), c.want)) {
			t.Errorf("%s: got %v and %v, want %s", name, target, err, c.want)
		}
	}
}

func TestTheLatestChangeIsWhatChangedTogether(t *testing.T) {
	at := func(name, clock, with string) *object {
		return objectOf(t, "CronJob", name, `rollout: {with: [`+with+`], history: [{since: "2030-01-01T`+clock+`Z"}]}`)
	}
	var got []string
	for _, o := range latestChange([]*object{
		at("earlier", "11:59:30", ""), at("first", "11:59:45", ""), at("last", "12:00:00", "{apiVersion: batch/v1, kind: CronJob, name: waiting}"),
		at("second", "11:59:52", ""), at("waiting", "09:00:00", ""), objectOf(t, "CronJob", "deleted", "rollout: {state: Paused}"),
	}) {
		got = append(got, o.Name)
	}
	if diff := cmp.Diff([]string{"first", "last", "second", "waiting"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestStatusAndHistory(t *testing.T) {
	o := objectOf(t, "CronJob", "web", `clusters: [{name: lab, revisionID: c}, {name: eu-1, revisionID: a}, {name: eu-2}],
  rollout: {revision: c, state: Waiting, message: "europe: waits for an approval", with: [{kind: ConfigMap, name: flags}], stages: [
    {name: canary, clusters: [lab], state: Waiting, message: soaks for 1h0m0s, until: "2030-01-01T13:00:00Z"},
    {name: europe, clusterPolicy: release, clusters: [eu-1, eu-2], state: Waiting, message: waits for an approval, asks: Approve}],
  history: [{id: c, number: 3, since: "2030-01-01T12:00:00Z", change: "web:3"},
    {id: b, number: 2, since: "2030-01-01T06:00:00Z", undone: "by ann: slow"},
    {id: a, number: 1, since: "2029-12-01T12:00:00Z", proven: true, approvals: [{action: Approve, stage: europe, by: bo}]}]}`)
	var got strings.Builder
	if err := (&subject{}).writeStatus(&got, view{objects: []*object{o}}); err != nil {
		t.Fatal(err)
	}
	if err := writeHistory(&got, []*object{o}, time.Date(2030, 1, 1, 12, 5, 0, 0, time.UTC)); err != nil {
		t.Fatal(err)
	}
	const want = `CronJob shop/web, revision 3 (c), is Waiting: europe: waits for an approval

STAGE    POLICY    CLUSTERS    REVISION   STATE     MESSAGE
canary   -         lab         3          Waiting   soaks for 1h0m0s, until 2030-01-01T13:00:00Z
europe   release   eu-1,eu-2   1,-        Waiting   waits for an approval

It changed together with ConfigMap/flags.

To let it go on: celfed rollout approve cronjob/web -n shop --revision c
CronJob shop/web
REVISION   ID   AGE    STATE              CHANGE   APPROVALS
3          c    5m     Current,Unproven   web:3    -
2          b    6h5m   Undone             -        -
1          a    31d    Proven             -        europe approved by bo
Revision 2 was undone: by ann: slow
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
