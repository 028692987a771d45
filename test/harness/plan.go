package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli"
)

// DiffFromPlan shows how the live Placements and Overrides of the namespace, and the Namespace's
// own, differ from what `celfed plan` makes of the manifests. It is empty when they agree.
func (s *Scenario) DiffFromPlan(documents ...string) View {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	manifest := strings.ReplaceAll(strings.Join(documents, "\n---\n"), "$NS", s.Namespace)
	streams := cli.Streams{In: strings.NewReader(manifest), Out: &stdout, Err: &stderr}
	if status := cli.Run(s.ctx, []string{"celfed", "plan", "-n", s.Namespace, "-o", "json", "-f", "-"}, streams); status > 1 {
		s.t.Fatalf("celfed plan exited with %d:\n%s", status, &stderr)
	}
	var planned unstructured.UnstructuredList
	s.Must(json.Unmarshal(stdout.Bytes(), &planned))
	want, err := s.decisions(planned.Items)
	s.Must(err)
	if len(want) == 0 {
		s.t.Fatalf("celfed plan placed nothing:\n%s", &stderr)
	}

	return func() (string, error) {
		var live []unstructured.Unstructured
		for _, kind := range []string{"PlacementList", "OverrideList"} {
			list := &unstructured.UnstructuredList{}
			list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
			if err := s.fleet.Hub.Client.List(s.ctx, list); err != nil {
				return "", err
			}
			live = append(live, list.Items...)
		}
		got, err := s.decisions(live)
		return cmp.Diff(want, got, cmpopts.EquateEmpty()), err
	}
}

// decided is the part of a Placement or an Override that the scheduler decides.
type decided struct {
	Spec      any
	Summary   string
	Unplaced  int32
	Rejected  []v1alpha1.Rejection
	Scheduled string
}

func (s *Scenario) decisions(objects []unstructured.Unstructured) (map[string]decided, error) {
	all := map[string]decided{}
	for _, object := range objects {
		var placement v1alpha1.Placement // an Override has its target and no status
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &placement); err != nil {
			return nil, err
		}
		if object.GetNamespace() != s.Namespace && placement.Spec.Target != (v1alpha1.Target{APIVersion: "v1", Kind: "Namespace", Name: s.Namespace}) {
			continue
		}
		if placement.Spec.Target.Kind == "Secret" { // a plan has no key for these
			unstructured.RemoveNestedField(object.Object, "spec", "sourceHash")
			unstructured.RemoveNestedField(object.Object, "spec", "overrideHash")
		}
		status := placement.Status
		d := decided{Spec: object.Object["spec"], Summary: status.Summary, Unplaced: status.Unplaced, Rejected: status.Rejected}
		if scheduled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionScheduled); scheduled != nil {
			d.Scheduled = fmt.Sprint(scheduled.Status, " ", scheduled.Reason, " ", scheduled.Message)
		}
		all[object.GetKind()+" "+object.GetName()] = d
	}
	return all, nil
}
