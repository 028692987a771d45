package decoding_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/decoding"
)

func parse(t *testing.T, text string) (fields map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func lines(problems []decoding.Problem) (all []string) {
	for _, problem := range problems {
		all = append(all, problem.Error())
	}
	return all
}

func TestIntoNamesEveryField(t *testing.T) {
	const int32Only, intOrString = ": must be an integer that fits in 32 bits", ": must be a string, or an integer that fits in 32 bits"
	for _, test := range []struct {
		into   any
		fields string
		want   []string
	}{
		{&v1alpha1.ReplicaSchedulingPreferenceSpec{}, `{weight: fit, min: 1, priority: 2.0, max: null, unknown: 1}`, nil},
		{&v1alpha1.ReplicaSchedulingPreferenceSpec{}, `{weight: 3000000000, perCluster: {a: {min: 1.5}}}`, []string{"spec.perCluster[a].min" + intOrString, "spec.weight" + intOrString}},
		{&v1alpha1.ReplicaSchedulingPreferenceSpec{}, `{priority: 4294967297, rebalance: "yes"}`, []string{"spec.priority" + int32Only, "spec.rebalance: must be true or false"}},
		{&v1alpha1.PlacementSpec{}, `{clusters: [{name: a}, {name: 1, replicas: "2"}]}`, []string{"spec.clusters[1].name: must be a string", "spec.clusters[1].replicas" + int32Only}},
		{&v1alpha1.PlacementSpec{}, `{clusters: {}, target: []}`, []string{"spec.clusters: must be a list", "spec.target: must be an object"}},
		{&v1alpha1.PlacementSpec{}, `{handoverTimeout: 9999999h}`, []string{"spec.handoverTimeout: must be a duration, such as 90s or 1h30m"}},
		{&v1alpha1.PolicyExceptionSpec{}, `{expires: 2027-03-01t00:00:00z}`, []string{"spec.expires: must be a time, such as 2027-03-01T00:00:00Z"}},
		{&corev1.Secret{}, `{data: {a: aGk=, b: hunter2}}`, []string{"spec.data[b]: must be base64"}},
		{&corev1.PodSpec{}, `{overhead: {cpu: "1e-99999999", memory: lots}}`, []string{
			"spec.overhead[cpu]: " + decoding.ErrOutOfRange.Error(), "spec.overhead[memory]: must be a quantity, such as 500m, 2 or 256Mi",
		}},
	} {
		if diff := cmp.Diff(test.want, lines(decoding.Into(test.into, "spec", parse(t, test.fields)))); diff != "" {
			t.Errorf("%s: -want +got:\n%s", test.fields, diff)
		}
	}
}

func TestIntoKeepsTheSoundFields(t *testing.T) {
	var spec v1alpha1.ReplicaSchedulingPreferenceSpec
	decoding.Into(&spec, "spec", parse(t, `{priority: 7, totalReplicas: 4294967297}`))
	if spec.Priority != 7 || spec.TotalReplicas != nil {
		t.Errorf("got %+v", spec)
	}
}

func TestQuantitiesOutOfRange(t *testing.T) {
	for text, want := range map[string]bool{
		"500m": false, "1Ei": false, "1E": false, "1e3": false, "-1.5E-999": false, "1e+0000009": false, "e": false, "": false, "1e12345f": false,
		"1e-99999999": true, "1e99999999": true, "+.1E+1000": true, "\t1e-1000\t": true, "e1000": true, "1e4294967296": true,
		strings.Repeat("9", 100): false, "0." + strings.Repeat("9", 100) + "Ki": true,
	} {
		if _, err := decoding.ParseQuantity(text); errors.Is(err, decoding.ErrOutOfRange) != want {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestOnlyQuantitiesAreOutOfRange(t *testing.T) {
	spec := parse(t, `{hostname: 7, containers: [{env: [{name: COMMIT, value: "1e23456"}], resources: {limits: {cpu: "1e23456"}}}]}`)
	want := []string{"spec.containers[0].resources.limits[cpu]: " + decoding.ErrOutOfRange.Error()}
	if diff := cmp.Diff(want, lines(decoding.OutOfRange("spec", spec, reflect.TypeFor[corev1.PodSpec]()))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
