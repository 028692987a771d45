package policies_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

var customTypes = []string{
	`FederatedType pools.example.com {target: {group: example.com, version: v1, kind: Pool}, replicasPath: /spec/size, status: "{}"}`,
	`FederatedType sites.example.com {target: {group: example.com, version: v1, kind: Site},
      health: {healthy: "object.status.phase == 'Up'", failed: "object.status.phase == 'Down'"}}`,
}

func objectOfKind(t *testing.T, kind, fields string) *unstructured.Unstructured {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(kind, " ")
	object := parseObject(t, "{metadata: {name: x, generation: 2, creationTimestamp: '2030-01-01T00:00:00Z'}, "+fields+"}")
	object.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind))
	return object
}

func TestHealth(t *testing.T) {
	const pool, site, job = "example.com/v1 Pool", "example.com/v1 Site", "batch/v1 Job"
	set := setOf(t, customTypes)
	for name, test := range map[string]struct {
		kind, fields string
		want         v1alpha1.CopyState
		message      string
	}{
		"a workload without a status": {pool, `spec: {size: 2}`, v1alpha1.CopyProgressing, "no status"},
		"too few ready":               {pool, `spec: {size: 2}, status: {readyReplicas: 1}`, v1alpha1.CopyProgressing, "1 of 2"},
		"all ready":                   {pool, `spec: {size: 2}, status: {readyReplicas: 2}`, v1alpha1.CopyHealthy, ""},
		"a stale condition":           {pool, `status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`, v1alpha1.CopyProgressing, "not yet seen"},
		"stalled":                     {pool, `status: {conditions: [{type: Stalled, status: "True", message: stuck}]}`, v1alpha1.CopyUnhealthy, "stuck"},
		"by expression":               {site, `status: {phase: Up, observedGeneration: 2}`, v1alpha1.CopyHealthy, ""},
		"a missing field":             {site, ``, v1alpha1.CopyProgressing, ""},
		"stale good news":             {site, `status: {phase: Up, observedGeneration: 1}`, v1alpha1.CopyProgressing, "not yet seen"},
		"stale bad news":              {site, `status: {phase: Down, observedGeneration: 1}`, v1alpha1.CopyProgressing, "not yet seen"},
		"no Pod ready under OnDelete": {"apps/v1 StatefulSet", `spec: {replicas: 2, updateStrategy: {type: OnDelete}}, status: {replicas: 2}`, v1alpha1.CopyProgressing, "0 of 2"},
		"a Job that has not started":  {job, `spec: {suspend: false}`, v1alpha1.CopyProgressing, ""},
		"a Job that succeeded":        {job, `status: {conditions: [{type: Complete, status: "True"}]}`, v1alpha1.CopyCompleted, ""},
		"a Job that failed":           {job, `status: {conditions: [{type: Failed, status: "True", message: too slow}]}`, v1alpha1.CopyUnhealthy, "too slow"},
	} {
		object := objectOfKind(t, test.kind, test.fields)
		got := set.Type(object.GroupVersionKind().GroupKind()).Health(t.Context(), object)
		if got.State != test.want || !strings.Contains(got.Message, test.message) {
			t.Errorf("%s: %s with %q, want %s with %q", name, got.State, got.Message, test.want, test.message)
		}
	}
}

func TestUncreatedReplicas(t *testing.T) {
	const refused = `conditions: [{type: ReplicaFailure, status: "True"}]`
	set := setOf(t, customTypes)
	for name, test := range map[string]struct {
		kind, status string
		want         int32
	}{
		"refused":                    {"apps/v1 Deployment", `observedGeneration: 2, replicas: 1, ` + refused, 4},
		"only the surge is refused":  {"apps/v1 Deployment", `observedGeneration: 2, replicas: 6, ` + refused, 0},
		"an earlier generation's":    {"apps/v1 Deployment", `observedGeneration: 1, replicas: 1, ` + refused, 0},
		"not yet created":            {"apps/v1 Deployment", `observedGeneration: 2, replicas: 1, availableReplicas: 1`, 0},
		"nothing to wait for":        {"apps/v1 StatefulSet", `observedGeneration: 2, replicas: 2, availableReplicas: 2`, 3},
		"waiting for an earlier Pod": {"apps/v1 StatefulSet", `observedGeneration: 2, replicas: 2, availableReplicas: 1`, 0},
		"no controller has seen it":  {"apps/v1 StatefulSet", `replicas: 0`, 0},
	} {
		object := objectOfKind(t, test.kind, `spec: {replicas: 5}, status: {`+test.status+`}`)
		if got := set.Type(object.GroupVersionKind().GroupKind()).Health(t.Context(), object).Uncreated; got != test.want {
			t.Errorf("%s: %d, want %d", name, got, test.want)
		}
	}
}

func TestStatus(t *testing.T) {
	const ready, unready = `status: {conditions: [{type: Ready, status: "True"}]}`, `status: {conditions: [{type: Ready, status: "False"}]}`
	const partitioned = `spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {replicas: 2, currentRevision: a, updateRevision: b, `
	set := setOf(t, customTypes)
	for name, test := range map[string]struct {
		kind, source string
		copies       []string
		ended        []string
		demand       federated.Demand
		want         string // the fields to compare
	}{
		"counts": {
			kind: "apps/v1 Deployment", source: `spec: {replicas: 6}`, demand: federated.Demand{Replicas: 6},
			copies: []string{`status: {replicas: 2, readyReplicas: 1}`, `status: {replicas: 3}`, ``}, want: `{replicas: 5, readyReplicas: 1}`,
		},
		"one short, or one too many, of a larger total": {
			kind: "apps/v1 Deployment", source: `spec: {replicas: 2}`, demand: federated.Demand{Replicas: 100},
			copies: []string{`status: {replicas: 101, updatedReplicas: 100, readyReplicas: 99, unavailableReplicas: 1}`},
			want:   `{replicas: 3, updatedReplicas: 2, readyReplicas: 1, unavailableReplicas: 1}`,
		},
		"all of none": {
			kind: "apps/v1 Deployment", source: `spec: {replicas: 2}`, demand: federated.Demand{Met: true},
			want: `{readyReplicas: 2, unavailableReplicas: 0, conditions: [{type: Available, status: "True", reason: MinimumReplicasAvailable},
              {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}`,
		},
		"sent nowhere": {kind: "apps/v1 Deployment", source: `spec: {replicas: 2}`, demand: federated.Demand{Replicas: 2, Met: true}, want: `{readyReplicas: 0, conditions: null}`},
		"shares that have each reached the partition": {
			kind: "apps/v1 StatefulSet", source: `spec: {replicas: 4}`, demand: federated.Demand{Replicas: 4, Met: true},
			copies: []string{partitioned + `updatedReplicas: 1}`, partitioned + `updatedReplicas: 1}`}, want: `{updatedReplicas: 4, currentRevision: b, updateRevision: b}`,
		},
		"a share that has not": {
			kind: "apps/v1 StatefulSet", source: `spec: {replicas: 4}`, demand: federated.Demand{Replicas: 4},
			copies: []string{partitioned + `updatedReplicas: 1}`, partitioned + `}`}, want: `{updatedReplicas: 2, currentRevision: a}`,
		},
		"no copies": {kind: "apps/v1 DaemonSet", want: `{numberReady: 0}`},
		"one StatefulSet still rolling": {
			kind: "apps/v1 StatefulSet", source: `spec: {replicas: 2}`, demand: federated.Demand{Replicas: 2},
			copies: []string{`spec: {}, status: {replicas: 1, currentRevision: b, updateRevision: b}`, `spec: {}, status: {replicas: 1, currentRevision: a, updateRevision: b}`},
			want:   `{replicas: 2, currentRevision: a, updateRevision: b}`,
		},
		"addresses": {
			kind: "v1 Service", copies: []string{`status: {loadBalancer: {ingress: [{ip: a}]}}`, ``, `status: {loadBalancer: {ingress: [{ip: b}]}}`},
			want: `{loadBalancer: {ingress: [{ip: a}, {ip: b}]}}`,
		},
		"claims":        {kind: "v1 PersistentVolumeClaim", copies: []string{`status: {phase: Bound}`, ``}, want: `{phase: Pending}`},
		"pods":          {kind: "v1 Pod", copies: []string{`status: {phase: Succeeded}`, `status: {phase: Running}`}, want: `{phase: Running}`},
		"schedules":     {kind: "batch/v1 CronJob", copies: []string{`status: {lastScheduleTime: "2"}`, `status: {lastScheduleTime: "3"}`}, want: `{lastScheduleTime: "3", lastSuccessfulTime: null}`},
		"all are ready": {kind: "example.com/v1 Pool", copies: []string{ready, ready}, want: `{conditions: [{type: Ready, status: "True"}]}`},
		"one is not":    {kind: "example.com/v1 Pool", copies: []string{ready, unready}, want: `{conditions: [{type: Ready, status: "False"}]}`},
		"one is silent": {
			kind: "example.com/v1 Pool", copies: []string{ready, ``},
			want: `{conditions: [{type: Ready, status: Unknown, reason: NotReported, message: 1 of 2 copies do not report this condition}]}`,
		},
		"one is stalled": {kind: "example.com/v1 Pool", copies: []string{``, `status: {conditions: [{type: Stalled, status: "True"}]}`}, want: `{conditions: [{type: Stalled, status: "True"}]}`},
		"a Job under way": {
			kind: "batch/v1 Job", source: `spec: {}, status: {failed: 4}`, ended: []string{"Completed", ""},
			copies: []string{`spec: {completions: 3}`, `spec: {}, status: {active: 2, succeeded: 1, startTime: "5"}`},
			want:   `{active: 2, succeeded: 4, failed: 4, startTime: "5", completionTime: null, conditions: []}`,
		},
		"a Job with work unplaced": {
			kind: "batch/v1 Job", source: `spec: {completions: 5}`, ended: []string{"Completed"}, copies: []string{`spec: {completions: 3}`}, want: `{conditions: []}`,
		},
		"a Job ends when it fails, not when it starts": {
			kind: "batch/v1 Job", source: `spec: {}`, ended: []string{"Unhealthy"},
			copies: []string{`spec: {}, status: {startTime: "4", conditions: [{type: Failed, status: "True", lastTransitionTime: "9"}]}`},
			want: `{conditions: [{type: FailureTarget, status: "True", reason: AllCopiesEnded, lastTransitionTime: "9"},
              {type: Failed, status: "True", reason: AllCopiesEnded, lastTransitionTime: "9"}]}`,
		},
		"a Job that an override made a work queue": {
			kind: "batch/v1 Job", source: `spec: {completions: 1}`, ended: []string{"Completed"},
			copies: []string{`spec: {parallelism: 3}, status: {startTime: "5", completionTime: "6"}`}, want: `{completionTime: "6"}`,
		},
		"a Job that failed in part": {
			kind: "batch/v1 Job", source: `spec: {}`, ended: []string{"Completed", "Unhealthy"},
			copies: []string{`spec: {}, status: {startTime: "5", completionTime: "6"}`, `spec: {}, status: {startTime: "4"}`},
			want: `{startTime: "4", completionTime: null, conditions: [{type: FailureTarget, status: "True", reason: AllCopiesEnded, lastTransitionTime: "6"},
              {type: Failed, status: "True", reason: AllCopiesEnded, lastTransitionTime: "6"}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := objectOfKind(t, test.kind, test.source)
			var copies []*unstructured.Unstructured
			for i, fields := range test.copies {
				copies = append(copies, objectOfKind(t, test.kind, fields))
				if i < len(test.ended) {
					copies[i].SetAnnotations(map[string]string{v1alpha1.EndedAnnotation: test.ended[i]})
				}
			}
			got, ok, err := set.Type(source.GroupVersionKind().GroupKind()).Status(t.Context(), source, copies, test.demand)
			if !ok || err != nil {
				t.Fatalf("ok = %v, error = %v", ok, err)
			}
			for field, want := range parseObject(t, test.want).Object {
				if diff := cmp.Diff(want, got[field]); diff != "" {
					t.Errorf("%s: %s", field, diff)
				}
			}
		})
	}
}

func TestReplacingABuiltInTypeStillKeepsItsData(t *testing.T) {
	set := setOf(t, []string{`FederatedType persistentvolumeclaims {target: {version: v1, kind: PersistentVolumeClaim}}`})
	if got := set.Type(schema.GroupKind{Kind: "PersistentVolumeClaim"}).OnRemoval; got != v1alpha1.RemovalKeep {
		t.Errorf("onRemoval = %q, want Keep", got)
	}
}

func TestATypesVariables(t *testing.T) {
	const variables = `target: {group: example.com, version: v1, kind: Pool}, variables: [
      {name: size, expression: object.spec.size}, {name: full, expression: object.status.ready == variables.size},
      {name: ready, expression: "copies.map(c, int(c.status.ready)).sum()"}, {name: spare, expression: value > variables.size}]`
	pool := objectOfKind(t, "example.com/v1 Pool", `spec: {size: 2, slots: [1, 3, 2, 4]}, status: {ready: 2}`)
	set := setOf(t, []string{`FederatedType pools.example.com {` + variables + `, health: {healthy: variables.full},
      status: "{'ready': variables.ready}", strip: [{path: /spec/slots/*, when: variables.spare}]}`})
	typ := set.Type(pool.GroupVersionKind().GroupKind())

	if health := typ.Health(t.Context(), pool); health.State != v1alpha1.CopyHealthy {
		t.Errorf("health = %+v", health)
	}
	if status, _, err := typ.Status(t.Context(), pool, []*unstructured.Unstructured{pool, pool}, federated.Demand{}); status["ready"] != int64(4) {
		t.Errorf("status = %v, error = %v", status, err)
	}
	if stripped, err := typ.Strip(t.Context(), pool); err != nil || fmt.Sprint(stripped.Object["spec"]) != "map[size:2 slots:[1 2]]" {
		t.Errorf("stripped = %v, error = %v", stripped, err)
	}
	if len(typ.AgentSpec().Variables) != 4 {
		t.Error("an agent lacks the variables that health reads")
	}
	for _, builtin := range setOf(t, nil).Types() {
		if builtin.AgentSpec().Variables != nil {
			t.Errorf("an agent of an earlier release could not compile %s", builtin.Kind)
		}
	}

	for fields, want := range map[string]string{
		`exclude: variables.ready > 0`: `spec.exclude:1:1: variables.ready reads copies, which is not available here`,
		`stateful: variables.ful`:      `spec.stateful:1:11: variables has no field "ful" (did you mean "full"?)`,
	} {
		if _, err := policies.Compile(parsePolicy(t, `FederatedType pools.example.com {`+variables+`, `+fields+`}`)); fmt.Sprint(err) != want {
			t.Errorf("%s:\n got %v\nwant %s", fields, err, want)
		}
	}
}
