package policies_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/policies"
)

func TestAFleetQuotaThatIsWrongSaysWhereAndAllowsNoPod(t *testing.T) {
	for spec, want := range map[string]string{
		`{hard: {cpu: 1, requests.example.com/gpu: 1, hugepages-2Mi: 4Mi, limits.memory: 1Gi, pods: 1}}`: "",
		`{hard: {}}`:                        "spec.hard: must bound at least one resource",
		`{hard: {pods: -1}}`:                "spec.hard[pods]: must not be negative",
		`{hard: {requests.storage: 1Gi}}`:   "spec.hard[requests.storage]: is not counted",
		`{hard: {count/jobs.batch: 1}}`:     "spec.hard[count/jobs.batch]: is not counted",
		`{hard: {limits.example.com/a: 1}}`: "spec.hard[limits.example.com/a]: is not counted",
		`{hard: {pods: 1}, clusters: {expression: "object.kind == 'Job'"}}`: "spec.clusters.expression: may read only `cluster`",
		`{hard: {pods: 1}, clusters: {expression: cluster.ready}}`:          "spec.clusters.expression: may read only `cluster`",
	} {
		t.Run(spec, func(t *testing.T) {
			text, err := yaml.YAMLToJSON([]byte(`{apiVersion: celfed.io/v1alpha1, kind: FleetQuota, metadata: {name: q, namespace: shop}, spec: ` + spec + `}`))
			object := &unstructured.Unstructured{}
			if err != nil || object.UnmarshalJSON(text) != nil {
				t.Fatalf("cannot read the case: %v", err)
			}
			policy, err := policies.Compile(object)
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Fatalf("got %v, want %q", err, want)
			}
			quota := policies.NewSet(policies.Inputs{Policies: []*policies.Policy{policy}}).Quotas("shop")[0]
			if quota.Hard.Pods().IsZero() != (want != "") {
				t.Errorf("it allows %s Pods", quota.Hard.Pods())
			}
		})
	}
}
