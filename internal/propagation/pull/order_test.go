package pull

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/randfill"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

func secret() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"namespace": "shop", "name": "key"},
		"data": map[string]any{"key": "aHVzaC1odXNo"},
	}}
}

// Every field is filled, so one that is added to an order or an observation and not to a Work fails these.
func filler() *randfill.Filler {
	return randfill.NewWithSeed(1).NilChance(0).NumElements(1, 1).Funcs(
		func(obj *unstructured.Unstructured, _ randfill.Continue) { *obj = *secret() },
		// An agent reports nothing while it is still listing them.
		func(backends *applier.Backends, c randfill.Continue) {
			*backends = []applier.Backends{applier.BackendsUp, applier.BackendsDown}[c.Intn(2)]
		},
		func(history *applier.History, c randfill.Continue) {
			history.Adopted, history.Tick = c.Bool(), c.String(0)
		},
	)
}

func TestAnOrderSurvivesItsWork(t *testing.T) {
	fill, key := filler(), policies.KeyOf(secret())
	for range 50 {
		var order applier.Desired
		fill.Fill(&order)
		order.Action, order.Past, order.Record.Run = applier.Apply, applier.PastDelivered, "run"
		spec, holder, err := encodeOrder(key, order)
		if err != nil {
			t.Fatal(err)
		}
		if text, _ := json.Marshal(spec); bytes.Contains(text, []byte("aHVzaC1odXNo")) {
			t.Fatalf("the Work has the Secret's data: %s", text)
		}
		got, err := decodeOrder(spec, holder)
		order.Basis = OrderID(terms(key, order))
		if diff := cmp.Diff(order, got); err != nil || diff != "" {
			t.Fatalf("%v\n%s", err, diff)
		}
		spec.Record.Revision += "-next"
		if _, err := decodeOrder(spec, holder); !errors.Is(err, errOtherRevision) {
			t.Fatalf("with the data of another revision: %v", err)
		}
	}
}

func TestAnObservationSurvivesItsWork(t *testing.T) {
	fill, key := filler(), policies.KeyOf(secret())
	for range 50 {
		var seen applier.Observation
		fill.Fill(&seen)
		seen.Contact, seen.Ordered = applier.Watching, "" // the Remote knows what it ordered
		seen.Users[0].Health = federated.Health{State: v1alpha1.CopyUnhealthy, Finished: true}
		status := encodeObservation(seen, "order")
		if diff := cmp.Diff(seen, decodeObservation(key, status)); diff != "" {
			t.Fatal(diff)
		}
		if other := decodeObservation(policies.NamespaceKey("shop"), status); other.Contact != applier.Unreachable || other.Copy != nil {
			t.Fatalf("a report on another object is believed: %+v", other)
		}
	}
}

func TestEveryCopyHasItsOwnLegalWorkName(t *testing.T) {
	long := strings.Repeat("a", 253)
	var names []string
	for _, key := range []policies.Key{
		{Kind: "ConfigMap", Namespace: "a", Name: long}, {Kind: "ConfigMap", Namespace: "b", Name: long},
		{Kind: "Secret", Namespace: "a", Name: long}, {Group: "rbac.authorization.k8s.io", Kind: "ClusterRole", Name: ":View:"},
	} {
		name := workName(key)
		if problems := validation.IsDNS1123Subdomain(name); len(problems) > 0 || slices.Contains(names, name) {
			t.Errorf("%s is taken or illegal: %v", name, problems)
		}
		names = append(names, name)
	}
}

func TestTheAgentCompilesTheTypesThatTheHubHas(t *testing.T) {
	var outlines, got []v1alpha1.FederatedTypeSpec
	for _, typ := range policies.NewSet(policies.Inputs{}).Types()[1:] {
		outlines = append(outlines, typ.AgentSpec())
	}
	outlines = append(outlines, v1alpha1.FederatedTypeSpec{
		Target: v1alpha1.TypeTarget{Group: "zoo.example.com", Version: "v1", Kind: "Sheep"}, Enabled: new(true),
		ReplicasPath: "/spec/flock", Health: &v1alpha1.Health{Healthy: "object.status.fed"},
		SharedLists: []v1alpha1.SharedList{{Path: "/spec/pens/*/bells", Keys: []string{"tone"}, When: "value.quiet"}},
	}, v1alpha1.FederatedTypeSpec{
		Target: v1alpha1.TypeTarget{Group: "zoo.example.com", Version: "v1", Kind: "Wolf"}, Enabled: new(true),
		PodSpecPath: "/spec/den", SharedLists: []v1alpha1.SharedList{},
	})
	types, err := compileTypes(outlines)
	for _, typ := range types {
		got = append(got, typ.AgentSpec())
	}
	if diff := cmp.Diff(outlines, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
