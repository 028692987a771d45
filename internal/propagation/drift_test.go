package propagation_test

import (
	"strings"
	"testing"

	"github.com/celfed/celfed/api/v1alpha1"
)

func TestDriftIsRepaired(t *testing.T) {
	for name, test := range map[string]struct{ source, edit, path, want string }{
		"an edited key":       {settings, `data: {colour: red}`, "data.colour", "blue"},
		"a removed key":       {settings, `data: {colour: null}`, "data.colour", "blue"},
		"a custom field":      {widget, `spec: {colour: red}`, "spec.colour", "blue"},
		"the count":           {deployment, `spec: {replicas: 1}`, "spec.replicas", "4"},
		"a container":         {deployment, `spec: {template: {spec: {containers: [{name: web, image: other}]}}}`, image, "web:1"},
		"the label":           {settings, `metadata: {labels: null}`, managedBy, hubID},
		"label and record":    {settings, `metadata: {labels: null, annotations: null}`, managedBy, hubID},
		"the record and data": {settings, `{metadata: {annotations: null}, data: {colour: red}}`, "data.colour", "blue"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			source := s.deliver(test.source, onEast)
			s.edit(east, source, test.edit)
			s.await(east, source, test.path, test.want)
			s.remove(east, source)
			s.await(east, source, test.path, test.want)
		})
	}
}

func TestAddedKeysStayAndDroppedKeysGo(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onEast)
	s.edit(east, config, `data: {local: theirs}`)
	s.edit(hub, config, `data: {size: null}`)
	s.await(east, config, "data", "map[colour:blue local:theirs]")
}

func TestDriftIsOnlyReported(t *testing.T) {
	s := parallelScene(t)
	const report = ", onDrift: Report"
	web := s.deliver(deployment, onEast+report)
	s.setImage(east, web, "web:hotfix")
	s.awaitState(web, "east", v1alpha1.CopyDrifted, "differs in spec.template.spec.containers[name=web].image")
	s.awaitEvent(web, "Drifted east")
	s.edit(hub, web, `spec: {replicas: 6}`)
	s.await(east, web, "spec.replicas", "6")
	s.expect(east, web, image, "web:hotfix")
	s.setImage(hub, web, "web:2")
	s.await(east, web, image, "web:2")

	secret := s.deliver(`{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}`, onEast+report)
	s.edit(east, secret, `stringData: {password: swordfish}`)
	if entry := s.awaitState(secret, "east", v1alpha1.CopyDrifted, ""); entry.Message != "differs in data.password" {
		t.Errorf("message = %q, want the key and no value", entry.Message)
	}
	s.edit(east, secret, `stringData: {password: hunter2}`)
	s.awaitState(secret, "east", v1alpha1.CopyHealthy, "")
	s.remove(east, secret)
	s.awaitState(secret, "east", v1alpha1.CopyDrifted, "deleted")
	s.expect(east, secret, "kind", absent)
	s.place(secret, onEast)
	s.await(east, secret, "kind", "Secret")
}

func TestRepairsSlowDownInAFight(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onEast)
	s.eventually(func() string {
		s.edit(east, config, `data: {colour: red}`)
		if entry := s.placement(config).Status.Clusters[0]; !strings.Contains(entry.Message, "repairs are slowed") {
			return "the copy is still repaired at once"
		}
		return ""
	})
}

func TestAnAutoscaledCountIsLeftAlone(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, `autoscaled: true, clusters: [{name: east, replicas: 2, maxReplicas: 9}]`)
	s.setImage(hub, web, "web:2")
	s.await(east, web, image, "web:2")
	s.expect(east, web, "spec.replicas", "2")

	s.edit(east, web, `spec: {replicas: 7}`)
	s.place(web, `autoscaled: true, clusters: [{name: east, replicas: 3, maxReplicas: 9}]`)
	s.setImage(hub, web, "web:3")
	s.await(east, web, image, "web:3")
	s.awaitCondition(web, v1alpha1.ConditionDelivered, "Delivered")
	s.expect(east, web, "spec.replicas", "7")
	s.eventually(func() string {
		if count := s.placement(web).Status.Clusters[0].Replicas; count == nil || *count != 7 {
			return "the status does not have the autoscaler's count"
		}
		return ""
	})

	s.place(web, `clusters: [{name: east, replicas: 3}]`)
	s.await(east, web, "spec.replicas", "3")
}

func TestAForeignObjectIsLeftAloneUntilAdopted(t *testing.T) {
	s := parallelScene(t)
	s.await(east, s.namespace, "kind", "Namespace")
	s.create(east, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red, local: theirs}}`)
	config := s.create(hub, settings)
	s.place(config, onBoth)
	s.awaitState(config, "east", v1alpha1.CopyConflict, "celfed did not create")
	s.awaitState(config, "west", v1alpha1.CopyHealthy, "")
	s.place(config, nowhere)
	s.awaitGone(west, config)
	s.expect(east, config, "data", "map[colour:red local:theirs]")

	s.place(config, onBoth+", onConflict: Adopt")
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "Delivered")
	s.expect(east, config, "data", "map[colour:blue local:theirs size:large]")
	s.remove(hub, config)
	s.awaitGone(west, config)
	s.awaitReleased(east, config)
}

func TestAnotherHubsCopyIsForeign(t *testing.T) {
	s := parallelScene(t)
	s.await(east, s.namespace, "kind", "Namespace")
	theirs := s.create(east, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {celfed.io/managed-by: other-hub}}}`)
	config := s.create(hub, settings)
	s.place(config, onEast+", onConflict: Adopt")
	s.awaitState(config, "east", v1alpha1.CopyConflict, "another hub, other-hub")
	s.expect(east, config, "metadata.resourceVersion", theirs.GetResourceVersion())
	s.remove(east, theirs)
	s.await(east, config, managedBy, hubID)
}

func TestAnImmutableChange(t *testing.T) {
	for name, test := range map[string]struct{ source, path, want, refusal string }{
		"custom":   {widget, "spec.size", "small", "size is fixed"},
		"built-in": {`{apiVersion: v1, kind: Secret, metadata: {name: login}}`, "type", "example.com/other", "type: FieldValueInvalid"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			source := s.deliver(test.source, onEast)
			first := string(s.get(east, source).GetUID())
			path := "/" + strings.ReplaceAll(test.path, ".", "/")
			s.write("Override", source, "", `overrides: [{clusters: [east], patch: [{op: replace, path: `+path+`, value: `+test.want+`}]}]`)
			s.awaitState(source, "east", v1alpha1.CopyRefused, "an immutable field changed")
			s.awaitState(source, "east", v1alpha1.CopyRefused, test.refusal)
			s.expect(east, source, "metadata.uid", first)
			s.place(source, onEast+", onImmutableChange: Recreate")
			s.await(east, source, test.path, test.want)
		})
	}
}

func TestAnInvalidChangeNeverRecreates(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, onEast+", onImmutableChange: Recreate")
	first := string(s.get(east, web).GetUID())
	s.write("Override", web, "", `overrides: [{clusters: [east], patch: [{op: replace, path: /spec/selector/matchLabels/app, value: other}]}]`)
	s.awaitState(web, "east", v1alpha1.CopyRefused, "does not match template")
	s.expect(east, web, "metadata.uid", first)
}

const repeatedKeys = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: chart, labels: {dropped: soon}}, spec: {selector: {matchLabels: {app: chart}},
	template: {metadata: {labels: {app: chart}}, spec: {containers: [{name: web, image: "web:1",
		env: [{name: MODE, value: first}, {name: MODE, value: second}], ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}]}]}}}}`

func TestAnObjectThatCannotBeAppliedIsReplaced(t *testing.T) {
	s := parallelScene(t)
	const env = "spec.template.spec.containers.0.env"
	chart := s.deliver(repeatedKeys, onEast)
	s.expect(east, chart, env, "[map[name:MODE value:first] map[name:MODE value:second]]")
	s.edit(east, chart, `{metadata: {labels: {theirs: stays}}, spec: {template: {spec: {containers: [{name: web, image: other}]}}}}`)
	s.await(east, chart, env+".1.value", "second")
	s.edit(hub, chart, `{metadata: {labels: {dropped: null}}, spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}`)
	s.await(east, chart, image, "web:2")
	s.expect(east, chart, env, unset)
	s.expect(east, chart, "metadata.labels", "map[celfed.io/managed-by:"+hubID+" theirs:stays]")
}

// A member's capacity changes too often to plan everything again, so only the applier's last
// question stands between this Guardrail and the repair.
func TestTheGateRunsBeforeARepair(t *testing.T) {
	s := newScene(t) // not parallel, since other tests' policies would have it planned again
	s.guard("!('example.com/"+s.ns+"' in cluster.allocatable)", false)
	thing := s.deliver(widget, onEast)
	member := s.parse(`{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: east}}`)
	s.setStatus(hub, member, `allocatable: {example.com/`+s.ns+`: "1"}`)
	s.flush()
	s.edit(east, thing, `spec: {colour: red}`)
	s.awaitState(thing, "east", v1alpha1.CopyHeld, "not there")
	s.expect(east, thing, "spec.colour", "red")
}
