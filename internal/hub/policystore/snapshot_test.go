package policystore

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies/federated"
)

func storedPolicyObject(t *testing.T, kind string, generation, version int, spec string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	manifest := fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: a, uid: %[1]s, generation: %d, resourceVersion: "%d"}, spec: {%s}}`, kind, generation, version, spec)
	if err := yaml.Unmarshal([]byte(manifest), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestSnapshotChangesOnlyWhatItMust(t *testing.T) {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	exception := storedPolicyObject(t, "PolicyException", 1, 5, `policies: [a], expires: "2030-01-01T01:00:00Z"`)
	after := func(s *Snapshot, elapsed time.Duration, generation, version int) *Snapshot {
		placing := storedPolicyObject(t, "ClusterPlacementPolicy", generation, version, "")
		return s.advance(storedObjects{policies: []*unstructured.Unstructured{exception, placing}}, start.Add(elapsed))
	}
	first := after(nil, 0, 1, 9)

	statusWritten := after(first, time.Minute, 1, 10)
	if statusWritten.Set != first.Set || !statusWritten.Progress.Includes("ClusterPlacementPolicy", "10") || first.Progress.Includes("ClusterPlacementPolicy", "10") {
		t.Errorf("a status write must keep the set and advance the progress: %v", statusWritten.Progress)
	}

	edited := after(statusWritten, time.Minute, 2, 11)
	if edited.Set == first.Set || edited.Policies["ClusterPlacementPolicy"].Policy == first.Policies["ClusterPlacementPolicy"].Policy {
		t.Error("an edit was not compiled")
	}
	if edited.Policies["PolicyException"].Policy != first.Policies["PolicyException"].Policy {
		t.Error("another policy was compiled again")
	}
	if edited.ValidationRevision() != first.ValidationRevision() {
		t.Error("a placement policy starts an audit of everything")
	}

	lapsed := after(edited, time.Hour, 2, 11)
	if lapsed.Set == edited.Set || lapsed.ValidationRevision() == edited.ValidationRevision() || after(lapsed, 2*time.Hour, 2, 11).Set != lapsed.Set {
		t.Error("a lapse must make one new set, and one audit")
	}
}

func TestAllTypes(t *testing.T) {
	kinds := served.Kinds{}
	for _, name := range []string{
		"configmaps", "nodes", "events", "endpoints", "a.example.com", "b.example.com", "reviews.example.com", "placements.celfed.io",
		"leases.coordination.k8s.io", "endpointslices.discovery.k8s.io", "flowschemas.flowcontrol.apiserver.k8s.io",
		"apiservices.apiregistration.k8s.io", "validatingadmissionpolicies.admissionregistration.k8s.io",
	} {
		resource := schema.ParseGroupResource(name)
		kind := schema.GroupKind{Group: resource.Group, Kind: resource.Resource}
		kinds[kind] = served.Kind{GroupKind: kind, Plural: resource.Resource, Versions: []string{"v1"}, Stored: resource.Resource != "reviews"}
	}
	narrowed := v1alpha1.AllTypes{Include: []string{"*.example.com", "nodes"}, Exclude: []string{"b.*"}}
	for name, c := range map[string]struct {
		discovery *federated.Discovery
		want      []string
	}{
		"off":                 {nil, nil},
		"existing":            {&federated.Discovery{}, []string{"configmaps", "a", "b"}},
		"dedicated":           {&federated.Discovery{Dedicated: true}, []string{"configmaps", "apiservices", "a", "b"}},
		"dedicated, narrowed": {&federated.Discovery{Dedicated: true, AllTypes: narrowed}, []string{"a"}},
	} {
		var got []string
		d, now := discoverer{Discovery: c.discovery}, time.Now()
		for _, kind := range d.choose(kinds, now) {
			got = append(got, kind.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: chooses %v, want %v", name, got, c.want)
		}
		if soon, later := d.choose(nil, now.Add(rediscoveryPeriod)), d.choose(nil, now.Add(time.Hour)); len(soon) != len(c.want) || len(later) > 0 {
			t.Errorf("%s: of kinds that have gone it keeps %v, and later %v", name, soon, later)
		}
	}
}
