package propagation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func TestACopyIsItsSourceWithItsPatchAndShare(t *testing.T) {
	s := parallelScene(t)
	web := s.create(hub, deployment)
	s.write("Override", web, "", `overrides: [{clusters: [west], patch: [{op: add, path: /spec/selector/matchLabels/side, value: west},
		{op: add, path: /spec/template/metadata/labels/side, value: west}]}]`)
	s.place(web, `clusters: [{name: east, replicas: 3}, {name: west, replicas: 1}]`)
	s.awaitCondition(web, v1alpha1.ConditionDelivered, "Delivered")
	s.expect(east, web, "spec.replicas", "3")
	s.expect(east, web, managedBy, hubID)
	s.expect(west, web, "spec.replicas", "1")
	s.expect(west, web, "spec.selector.matchLabels.side", "west") // immutable, so it came with the first write

	s.setImage(hub, web, "web:2")
	s.await(west, web, image, "web:2")
	s.flush()
	want := []string{"patch namespaces/" + s.ns, "patch deployments/web", "patch deployments/web"}
	if diff := cmp.Diff(want, s.writes(west)); diff != "" {
		t.Errorf("want the Namespace first, and then one request for each change:\n%s", diff)
	}
}

func TestLongAndEqualNames(t *testing.T) {
	s := parallelScene(t)
	long := s.deliver(strings.Replace(settings, "settings", strings.Repeat("a", 253), 1), onEast)
	one := s.deliver(widget, onEast)
	two := s.deliver(strings.NewReplacer("one.", "two.", "blue", "red").Replace(widget), onBoth)
	s.expect(east, long, "data.colour", "blue")
	s.expect(east, one, "spec.colour", "blue")
	s.expect(east, two, "spec.colour", "red")
	s.remove(hub, one)
	s.awaitGone(east, one)
	s.expect(east, two, "spec.colour", "red")
}

func TestAGeneratedPlacementWaitsForItsHashes(t *testing.T) {
	s := parallelScene(t)
	config := s.create(hub, settings)
	const ours = `labels: {celfed.io/managed-by: ` + hubID + `}`
	decide := func(overrideHash string) {
		source, err := inForce.Current().Source(t.Context(), s.get(hub, config), &corev1.Namespace{}, time.Now())
		s.must(err)
		s.write("Placement", config, ours, fmt.Sprintf(`%s, sourceHash: %q, overrideHash: %q`, onEast, source.Hash(), overrideHash))
	}
	decide("")
	s.await(east, config, "data.colour", "blue")

	s.edit(hub, config, `data: {colour: red}`)
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "AwaitingDecision")
	const patches = `[{clusters: [east], patch: [{op: replace, path: /data/size, value: small}]}]`
	var overrides []v1alpha1.ClusterPatch
	s.must(yaml.Unmarshal([]byte(patches), &overrides))
	decide(inForce.Current().HashOverrides(policies.Key{}, overrides))
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "AwaitingDecision")
	s.expect(east, config, "data.colour", "blue")

	s.write("Override", config, ours, `overrides: `+patches)
	s.await(east, config, "data", "map[colour:red size:small]")

	s.write("Placement", config, ours, nowhere+`, unselected: true`)
	s.awaitGone(east, config)
	s.eventually(func() string {
		if entries := s.placement(config).Status.Clusters; len(entries) > 0 {
			return fmt.Sprintf("entries remain: %+v", entries)
		}
		return ""
	})
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "NoClusters")
}

func TestASecretsOverrideIsKeptInASecret(t *testing.T) {
	s := parallelScene(t)
	secret := s.create(hub, `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: first}}`)
	s.write("Override", secret, "", `secretRef: {name: patches}`)
	s.place(secret, onEast)
	s.awaitState(secret, "east", v1alpha1.CopyRefused, "the Override's Secret patches does not exist")
	s.create(hub, `{apiVersion: v1, kind: Secret, metadata: {name: patches}, stringData: {overrides:
		'[{"clusters": ["east"], "patch": [{"op": "replace", "path": "/data/password", "value": "ZWFzdA=="}]}]'}}`)
	s.await(east, secret, "data.password", "ZWFzdA==")
}

func (s *scene) guard(expression string, evict bool) {
	s.Helper()
	s.must(inForce.put(fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: Guardrail, metadata: {name: %s}, spec: {
		resources: [{namespaces: [%[1]s], kinds: [Widget]}], evict: %t, validations: [{expression: %q, message: not there}]}}`, s.ns, evict, expression)))
}

func TestTheGateHoldsRefusesAndEvicts(t *testing.T) {
	s := parallelScene(t)
	thing := s.deliver(widget, onEast)
	s.guard("false", false)
	s.place(thing, onBoth)
	s.awaitState(thing, "east", v1alpha1.CopyHeld, "not there")
	s.awaitState(thing, "west", v1alpha1.CopyRefused, "not there")
	s.awaitEvent(thing, "Held east: Guardrail "+s.ns)

	s.edit(east, thing, `spec: {colour: green}`)
	s.edit(hub, thing, `spec: {workers: 9}`)
	s.flush()
	s.expect(east, thing, "spec", "map[colour:green size:large workers:4]")
	s.expect(west, thing, "kind", absent)
	if events := s.events(thing); len(events) != 2 {
		t.Errorf("Events = %q, want one for each cluster", events)
	}

	s.guard("object.spec.missing == 1", true) // an error only holds
	s.awaitState(thing, "east", v1alpha1.CopyHeld, "missing")
	s.guard("cluster.name == 'west'", true)
	s.awaitGone(east, thing)
	s.await(west, thing, "spec.workers", "9")
}

func TestAHandWrittenCountIsValidated(t *testing.T) {
	s := parallelScene(t)
	s.must(inForce.put(`{apiVersion: celfed.io/v1alpha1, kind: ValidationPolicy, metadata: {name: ` + s.ns + `}, spec: {
		resources: [{namespaces: [` + s.ns + `], kinds: [Deployment]}], validations: [{expression: "object.spec.replicas >= 2", message: too few}]}}`))
	web := s.create(hub, deployment)
	s.place(web, `clusters: [{name: east, replicas: 3}, {name: west, replicas: 1}]`)
	s.awaitState(web, "west", v1alpha1.CopyRefused, "too few")
	s.await(east, web, "spec.replicas", "3")
	s.expect(west, web, "kind", absent)
}

func TestAHeldCopyGetsNoWrites(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onBoth)
	s.place(config, `clusters: [{name: east, hold: not now}, {name: west}]`)
	s.awaitState(config, "east", v1alpha1.CopyHeld, "not now")
	s.edit(hub, config, `data: {colour: red}`)
	s.await(west, config, "data.colour", "red")
	s.remove(east, config)
	s.flush()
	s.expect(east, config, "kind", absent)
}

func TestDependenciesArriveFirstAndLeaveLast(t *testing.T) {
	s := parallelScene(t)
	config, web := s.create(hub, settings), s.create(hub, deployment)
	s.flush()
	s.place(web, onEast+", "+needsSettings)
	s.awaitState(web, "east", v1alpha1.CopyPending, "waits for ConfigMap settings")
	s.place(config, onEast)
	s.awaitCondition(web, v1alpha1.ConditionDelivered, "Delivered")

	s.place(web, onWest+", "+needsSettings)
	s.place(config, onWest+", handoverTimeout: 0s")
	s.awaitState(config, "east", v1alpha1.CopyWithdrawing, "still used by Deployment web")
	s.await(west, web, "kind", "Deployment")
	s.rollOut(west, web)
	s.awaitGone(east, config)
	want := []string{"patch namespaces/" + s.ns, "patch configmaps/settings", "patch deployments/web", "delete deployments/web", "delete configmaps/settings"}
	if diff := cmp.Diff(want, s.writes(east)); diff != "" {
		t.Error(diff)
	}
}

func TestACRDArrivesBeforeItsObjectsAndIsKept(t *testing.T) {
	s := parallelScene(t)
	group := s.ns + ".example.com"
	definition := customKind(group, "Gadget", "gadgets")
	s.must(hub.Define(t.Context(), definition))
	s.must(inForce.put(federatedType(group, "Gadget", "gadgets", "")))
	crd := s.parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.` + group + `}}`)
	gadget := s.create(hub, `{apiVersion: `+group+`/v1, kind: Gadget, metadata: {name: first}, spec: {workers: 1}}`)
	s.place(gadget, onBoth)
	s.awaitState(gadget, "west", v1alpha1.CopyRefused, "does not serve Gadget at "+group+"/v1")

	s.place(crd, onBoth)
	s.awaitCondition(gadget, v1alpha1.ConditionDelivered, "Delivered")
	s.place(crd, onEast)
	s.awaitReleased(west, crd)

	// Even when told to, it is not deleted from under an object that is not celfed's.
	s.create(east, `{apiVersion: `+group+`/v1, kind: Gadget, metadata: {name: theirs}}`)
	s.place(crd, onEast+", onRemoval: Delete")
	s.eventually(func() string {
		if record := field(s.get(east, crd), "metadata|annotations|celfed.io/copy"); !strings.Contains(record, `"onRemoval":"Delete"`) {
			return "the record is " + record
		}
		return ""
	})
	s.place(crd, nowhere+", onRemoval: Delete")
	s.awaitReleased(east, crd)
}

func TestDisablingATypeDeletesNothing(t *testing.T) {
	s := parallelScene(t)
	for _, on := range []*server{hub, east} {
		s.must(on.Define(t.Context(), customKind("switched.example.com", "Lamp", "lamps")))
	}
	enable := func(on bool) {
		s.must(inForce.put(federatedType("switched.example.com", "Lamp", "lamps", fmt.Sprint("enabled: ", on))))
	}
	enable(true)
	kept := s.deliver(`{apiVersion: switched.example.com/v1, kind: Lamp, metadata: {name: kept}, spec: {colour: blue}}`, onEast)
	doomed := s.deliver(`{apiVersion: switched.example.com/v1, kind: Lamp, metadata: {name: doomed}}`, onEast)

	enable(false)
	s.awaitCondition(kept, v1alpha1.ConditionDelivered, "NotPlaceable")
	s.edit(hub, kept, `spec: {colour: red}`)
	s.remove(hub, doomed)
	s.flush()
	s.expect(east, kept, "spec.colour", "blue")
	s.expect(east, doomed, managedBy, hubID)

	enable(true)
	s.await(east, kept, "spec.colour", "red")
	s.awaitGone(east, doomed)
}

func TestARefusalIsShownAndRetried(t *testing.T) {
	s := parallelScene(t)
	s.await(east, s.namespace, "kind", "Namespace")
	quota := s.create(east, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {configmaps: "0"}}}`)
	s.setStatus(east, quota, `hard: {configmaps: "0"}, used: {configmaps: "0"}`)
	s.awaitRefusal(east, strings.Replace(settings, "name: settings", "generateName: probe-", 1))

	config := s.create(hub, settings)
	s.place(config, onBoth)
	s.awaitState(config, "east", v1alpha1.CopyRefused, "exceeded quota: none")
	s.awaitState(config, "west", v1alpha1.CopyHealthy, "")
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "Refused")
	s.awaitEvent(config, "Refused east: ")
	s.remove(east, quota)
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "Delivered")
	if events := s.events(config); len(events) != 1 {
		t.Errorf("Events = %q, want one for all the attempts", events)
	}
	if attempts := slices.DeleteFunc(s.writes(east), func(w string) bool { return w != "patch configmaps/settings" }); len(attempts) > 12 {
		t.Errorf("%d attempts, which is no backoff", len(attempts))
	}
}

// awaitRefusal waits until a member's admission has caught up with what the test has set up.
func (s *scene) awaitRefusal(on *server, text string) {
	s.Helper()
	s.eventually(func() string {
		if on.Client.Create(s.Context(), s.parse(text), client.DryRunAll) == nil {
			return "the member still accepts " + text
		}
		return ""
	})
}

func TestAnAdmissionRefusalDoesNotQuoteASecret(t *testing.T) {
	s := parallelScene(t)
	s.await(east, s.namespace, "kind", "Namespace")
	s.create(east, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: `+s.ns+`}, spec: {
		matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]},
		validations: [{expression: "false", messageExpression: "'too weak: ' + string(object.data.password)"}]}}`)
	s.create(east, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: `+s.ns+`}, spec: {
		policyName: `+s.ns+`, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+s.ns+`}}}}}`)
	const login = `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}`
	s.awaitRefusal(east, login)
	secret := s.create(hub, login)
	s.place(secret, onEast)
	s.awaitState(secret, "east", v1alpha1.CopyRefused, "Invalid; the server's words are left out")
}

func TestASchemaRefusalIsShown(t *testing.T) {
	s := parallelScene(t)
	thing := s.create(hub, widget)
	s.write("Override", thing, "", `overrides: [{clusters: [west], patch: [{op: add, path: /spec/shape, value: round}]}]`)
	s.place(thing, onBoth)
	s.awaitState(thing, "west", v1alpha1.CopyRefused, ".spec.shape: field not declared in schema")
	s.await(east, thing, "spec.colour", "blue")
}

func TestTheSchedulersRejectionsBecomeEvents(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onEast)
	placement := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: s.ns, Name: placementKey(config).Name}}
	s.must(hub.Client.Status().Patch(t.Context(), placement, s.mergePatch(`status: {rejected: [
		{stage: Filter, message: not selected, count: 1, clusters: [lab]},
		{stage: Guardrail, rule: eu-only, message: stays in the EU, count: 3, clusters: [west]}]}`)))
	s.awaitEvent(config, "Rejected west and 2 more: Guardrail eu-only: stays in the EU")
	if events := s.events(config); len(events) != 1 {
		t.Errorf("Events = %q, want none for the selector", events)
	}
}

func TestMetrics(t *testing.T) {
	s := parallelScene(t)
	s.deliver(settings, onEast)
	families, err := running.metrics.Gather()
	s.must(err)
	var found []string
	for _, family := range families {
		if first := family.GetMetric()[0]; first.GetCounter().GetValue() > 0 || first.GetHistogram().GetSampleCount() > 0 || first.GetGauge() != nil {
			found = append(found, strings.TrimPrefix(family.GetName(), "celfed_propagation_"))
		}
	}
	if diff := cmp.Diff([]string{"celfed_brake_engaged_members", "celfed_brake_held_copies", "delivery_lag_seconds", "member_writes_total", "queue_depth"}, found); diff != "" {
		t.Error(diff)
	}
}
