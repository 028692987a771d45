package propagation_test

import (
	"testing"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	theirSecret = `{apiVersion: v1, kind: Secret, metadata: {name: theirs}}`
	enforced    = "metadata|labels|pod-security.kubernetes.io/enforce"
)

// allow writes the administrator's permission for one member.
func (s *scene) allow(on *server, value string) {
	s.Helper()
	s.edit(hub, s.namespace, `metadata: {annotations: {celfed.io/take-over.`+on.Name+`: "`+value+`"}}`)
}

// ownScene makes a namespace that east already has, with some metadata and contents. It is not placed.
func ownScene(t *testing.T, metadata string, contents ...string) *scene {
	s := emptyScene(t)
	s.edit(hub, s.namespace, `metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}`)
	s.create(east, `{apiVersion: v1, kind: Namespace, metadata: {name: `+s.ns+`, `+metadata+`}}`)
	for _, text := range contents {
		s.create(east, text)
	}
	return s
}

func (s *scene) awaitClosed(source *object, why string) {
	s.Helper()
	s.awaitState(source, "east", v1alpha1.CopyConflict, why+"; an administrator allows it on the hub with: kubectl annotate --overwrite namespace "+s.ns+" celfed.io/take-over.east=true")
}

func (s *scene) expectNoWrites(on *server) {
	s.Helper()
	s.flush()
	if writes := s.writes(on); len(writes) > 0 {
		s.Errorf("celfed wrote to %s: %v", on.Name, writes)
	}
}

// outlastSecondOf waits until what happens next is later than an object's creation, which is kept in seconds.
func (s *scene) outlastSecondOf(obj *object) {
	s.eventually(func() string {
		if time.Since(obj.GetCreationTimestamp().Time) < time.Second {
			return "the clock stands still"
		}
		return ""
	})
}

func TestAnEmptyNamespaceIsTakenOverAndNeverDeleted(t *testing.T) {
	for name, withdrawal := range map[string]string{"unplaced": nowhere, "told to delete": nowhere + ", onRemoval: Delete", "evicted": nowhere + ", evicted: [east]"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := ownScene(t, "labels: {rack: one}", `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`, `{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}}`)
			s.place(s.namespace, onEast)
			s.await(east, s.namespace, enforced, "baseline")
			s.expect(east, s.namespace, "metadata.labels.rack", "one")
			s.place(s.namespace, withdrawal)
			s.awaitReleased(east, s.namespace)
		})
	}
}

func TestDefaultIsTakenOverUnlessItIsInUse(t *testing.T) {
	t.Parallel()
	s := &scene{TB: t, ns: "default"}
	s.namespace = s.parse(`{apiVersion: v1, kind: Namespace, metadata: {name: default}}`)
	s.await(west, s.parse(`{apiVersion: v1, kind: Service, metadata: {name: kubernetes}}`), "kind", "Service")
	s.create(east, theirSecret)
	s.place(s.namespace, onBoth)
	s.awaitClosed(s.namespace, "did not create")
	s.await(west, s.namespace, managedBy, hubID)
}

func TestOnlyThePermissionForThatMemberOpensANamespace(t *testing.T) {
	t.Parallel()
	s := ownScene(t, "", `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}`)
	s.allow(west, "true")
	s.allow(east, "false")
	s.place(s.namespace, onBoth+", onConflict: Adopt")
	config := s.create(hub, settings)
	s.place(config, onBoth+", onConflict: Adopt")
	s.awaitClosed(s.namespace, "did not create")
	s.awaitClosed(config, "did not create")
	s.awaitState(config, "west", v1alpha1.CopyHealthy, "")
	s.expectNoWrites(east)

	s.allow(east, "true")
	s.awaitCondition(config, v1alpha1.ConditionHealthy, "Healthy")
	if writes := s.writes(east); writes[0] != "patch namespaces/"+s.ns {
		t.Errorf("the labels did not arrive first: %v", writes)
	}

	// Once it has been released, it takes the permission again.
	s.outlastSecondOf(s.create(east, theirSecret))
	s.allow(east, "false")
	s.place(config, nowhere)
	s.place(s.namespace, nowhere)
	s.awaitReleased(east, config)
	s.awaitReleased(east, s.namespace)
	s.place(s.namespace, onEast)
	s.awaitClosed(s.namespace, "did not create")
}

func TestAnotherHubsNamespaceIsSharedOnlyByPermission(t *testing.T) {
	t.Parallel()
	s := ownScene(t, "labels: {celfed.io/managed-by: other-hub}")
	before := s.get(east, s.namespace).GetResourceVersion()
	s.place(s.namespace, onEast)
	config := s.create(hub, settings)
	s.place(config, onEast)
	s.awaitClosed(config, "belongs to another hub, other-hub")
	s.expectNoWrites(east)

	s.allow(east, "true")
	s.awaitState(config, "east", v1alpha1.CopyHealthy, "")
	s.awaitState(s.namespace, "east", v1alpha1.CopyHealthy, "shared with another hub")
	s.expect(east, s.namespace, "metadata.resourceVersion", before)
}

// It is not parallel, since it disables a type that all tests use.
func TestANamespaceThatIsNotPlacedNeedsThePermission(t *testing.T) {
	enable := func(on string) error {
		return inForce.put(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: namespaces}, spec: {target: {version: v1, kind: Namespace}, enabled: ` + on + `}}`)
	}
	for name, prepare := range map[string]func(*scene){
		"placed elsewhere": func(s *scene) { s.place(s.namespace, onWest) },
		"not placeable": func(s *scene) {
			s.edit(hub, s.namespace, `metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Team, name: a, uid: a, controller: true}]}`)
		},
		"of a disabled type": func(s *scene) {
			s.must(enable("false"))
			s.Cleanup(func() { s.must(enable("true")) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := ownScene(t, "", theirSecret)
			prepare(s)
			s.outlastSecondOf(s.get(east, s.namespace))
			thing := s.create(hub, widget)
			s.place(thing, onEast+", onImmutableChange: Recreate")
			s.awaitClosed(thing, "is not managed by celfed")
			if writes := s.writes(east); len(writes) > 0 {
				t.Errorf("celfed wrote %v", writes)
			}
			s.allow(east, "true")
			s.await(east, thing, "spec.size", "large")

			// What is there goes on without it, even through a moment with no copy.
			s.allow(east, "false")
			s.write("Override", thing, "", `overrides: [{clusters: [east], patch: [{op: replace, path: /spec/size, value: small}]}]`)
			s.await(east, thing, "spec.size", "small")
		})
	}
}

func TestAReleasedNamespaceIsTakenBackUntilTheMemberUsesIt(t *testing.T) {
	s := parallelScene(t)
	data := s.deliver(claim, onEast)
	s.outlastSecondOf(s.create(east, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: left-by-a-pod}}`))
	move := func(to string) {
		s.place(data, to)
		s.place(s.namespace, to)
	}
	move(nowhere)
	s.awaitReleased(east, s.namespace)
	move(onEast)
	s.await(east, data, managedBy, hubID)
	s.expect(east, s.namespace, managedBy, hubID)

	move(nowhere)
	s.awaitReleased(east, s.namespace)
	s.create(east, theirSecret)
	move(onEast)
	s.awaitClosed(data, "did not create")
	s.expect(east, data, managedBy, unset)
}
