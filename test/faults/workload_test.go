package faults

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	tenantPrefix = "tenant-"
	// steady has a placement policy that never changes, so few of its copies ever have a reason to go.
	steady = tenantPrefix + "steady"
	// unplaced has no placement policy.
	unplaced = tenantPrefix + "unplaced"

	// sentAfter is an annotation with a revision that etcd had reached before the write was sent.
	sentAfter = "sent-after"
	// overriddenAfter is the same for the override policy that set a copy's image.
	overriddenAfter = "overridden-after"
	// foreignMark is an annotation on the members' own objects.
	foreignMark = "foreign"

	editInterval = 150 * time.Millisecond
	// editsInFlight keeps a busy machine from being buried.
	editsInFlight = 3
	editTimeout   = 5 * time.Second
)

var (
	changing = []string{tenantPrefix + "a", tenantPrefix + "b", tenantPrefix + "c"}
	tenants  = append([]string{steady}, changing...)
	// sources are in each tenant's namespace. The Deployments use the first ConfigMap and the Secret.
	sources = []ref{
		{resource: "configmaps", name: "settings"}, {resource: "configmaps", name: "notes"}, {resource: "secrets", name: "token"},
		{resource: "deployments", name: "web"}, {resource: "deployments", name: "api"},
	}
	kinds = map[string]string{
		"configmaps": "ConfigMap", "secrets": "Secret", "deployments": "Deployment", "namespaces": "Namespace",
		"guardrails": "Guardrail", "validationpolicies": "ValidationPolicy", "placementpolicies": "PlacementPolicy",
		"overridepolicies": "OverridePolicy", "replicaschedulingpreferences": "ReplicaSchedulingPreference", "memberclusters": "MemberCluster",
		"clusterplacementpolicies": "ClusterPlacementPolicy", "clusteroverridepolicies": "ClusterOverridePolicy", "placements": "Placement",
		"rolebindings": "RoleBinding", "networkpolicies": "NetworkPolicy", "resourcequotas": "ResourceQuota", "horizontalpodautoscalers": "HorizontalPodAutoscaler",
	}
	apiVersions = map[string]string{
		"configmaps": "v1", "secrets": "v1", "namespaces": "v1", "resourcequotas": "v1", "deployments": "apps/v1",
		"rolebindings": "rbac.authorization.k8s.io/v1", "networkpolicies": "networking.k8s.io/v1", "horizontalpodautoscalers": "autoscaling/v2",
	}
)

func placementPolicyOf(namespace string) ref {
	return ref{hubName, "placementpolicies", namespace, "place"}
}

func preferenceOf(namespace string) ref {
	return ref{hubName, "replicaschedulingpreferences", namespace, "divide"}
}

func namespaceRef(name string) ref { return ref{hubName, "namespaces", "", name} }

func memberRef(name string) ref { return ref{hubName, "memberclusters", "", name} }

// edit is one write. It gives the whole object, so it does not matter which earlier ones were refused.
type edit struct {
	ref
	labels string
	// content is the fields after the metadata, in which $NOW stands for the value of sentAfter.
	content string
	deletes bool
	// byTenant sends it as the hostile tenant, not as an administrator.
	byTenant bool
}

// workload draws edits from a seed and sends them.
type workload struct {
	*deployment
	random, tenantsRandom *rand.Rand
	tenant                client.WithWatch
	// Labels that Guardrails read change on only one member and one Namespace. See record.labelsOf.
	movingMember, movingNamespace string

	accepted, denied, attempts atomic.Int64
	// tampered has the UIDs of the copies that the workload itself deletes.
	tampered sync.Map
}

func newWorkload(d *deployment, seed uint64) *workload {
	random := rand.New(rand.NewPCG(seed, 1))
	return &workload{deployment: d, random: random, tenantsRandom: rand.New(rand.NewPCG(seed, 3)), movingMember: pick(random, members), movingNamespace: pick(random, changing)}
}

func (e edit) object(now int64) (*unstructured.Unstructured, error) {
	apiVersion := cmp.Or(apiVersions[e.resource], v1alpha1.GroupVersion.String())
	text := fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %q, labels: {%s}, annotations: {%s: "$NOW"}}, %s}`,
		apiVersion, kinds[e.resource], e.name, e.namespace, e.labels, sentAfter, e.content)
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "$NOW", strconv.FormatInt(now, 10))), obj); err != nil {
		return nil, fmt.Errorf("%s: %w", text, err)
	}
	if e.cluster != hubName {
		obj.SetAnnotations(map[string]string{foreignMark: "true"})
	} else if e.ref == namespaceRef(steady) {
		for _, member := range members {
			obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{v1alpha1.TakeOverAnnotation(member): "true"}))
		}
	}
	return obj, nil
}

func (w *workload) send(ctx context.Context, e edit) error {
	ctx, cancel := context.WithTimeout(ctx, editTimeout)
	defer cancel()
	obj, err := e.object(w.history.revision.Load())
	if err != nil {
		return err
	}
	server := w.plane.Server(e.cluster).Client
	if e.byTenant {
		server = w.tenant
	}
	switch {
	case !e.deletes:
		err = server.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("workload"), client.ForceOwnership)
	case e.cluster == hubName:
		err = server.Delete(ctx, obj)
	default:
		found := w.history.latest(e.ref)
		if !found.exists() || isForeign(found) {
			return nil
		}
		w.tampered.Store(found.GetUID(), true)
		err = server.Delete(ctx, obj, client.Preconditions{UID: new(found.GetUID())})
	}
	if err != nil && strings.Contains(err.Error(), bannedColour) {
		w.denied.Add(1)
	}
	return err
}

func (w *workload) isTampered(uid types.UID) bool {
	_, found := w.tampered.Load(uid)
	return found
}

// furnish stores the first state, in an order that a user would, and attends to releases until the context ends.
func (w *workload) furnish(ctx context.Context) error {
	edits := []edit{
		// A member's own Namespace, with an object of a source's name, another hub's copy, and one that only has celfed's label.
		{ref: ref{members[1], "namespaces", "", steady}},
		{ref: ref{members[1], "configmaps", steady, "notes"}, content: "data: {own: x}"},
		{ref: ref{members[1], "secrets", steady, "theirs"}, labels: v1alpha1.ManagedByLabel + ": another-hub"},
		{ref: ref{members[1], "configmaps", steady, "lookalike"}, labels: v1alpha1.ManagedByLabel + ": " + hubID},
		{ref: ref{pullMember, "namespaces", "", steady}},
		{ref: ref{pullMember, "configmaps", steady, "notes"}, content: "data: {own: x}"},
		{ref: ref{pullMember, "configmaps", steady, "lookalike"}, labels: v1alpha1.ManagedByLabel + ": " + hubID},
		{ref: namespaceRef(steady)},
		{ref: namespaceRef(unplaced)},
		{ref: placementPolicyOf(steady), content: "spec: {" + shippedOnly + "}"},
		{ref: validationPolicies[0], content: validationSpec("ConfigMap", "black")},
	}
	for _, member := range members {
		edits = append(edits, w.labelMember(member))
	}
	for _, g := range guardrails {
		edits = append(edits, edit{ref: g.ref(), content: g.spec(w.random)})
	}
	for _, namespace := range changing {
		edits = append(edits, w.labelNamespace(namespace), edit{ref: placementPolicyOf(namespace), content: placementSpec(w.random)})
	}
	for _, namespace := range tenants {
		for _, source := range sources {
			edits = append(edits, w.source(namespace, source))
		}
	}
	for _, e := range append(edits, firstRelease()...) {
		if err := await(ctx, "the write of "+e.String(), func() error { return w.send(ctx, e) }); err != nil {
			return err
		}
	}
	go w.attend(ctx)
	return w.furnishHostile(ctx)
}

// run edits until stop is closed, whether or not the hub accepts them.
func (w *workload) run(ctx context.Context, stop <-chan struct{}) {
	var sending errgroup.Group
	sending.SetLimit(3 + editsInFlight)
	defer sending.Wait() //nolint:errcheck // no task fails
	sending.Go(func() error {
		w.intrude(ctx, stop)
		return nil
	})
	sending.Go(func() error {
		w.probe(ctx, stop, w.tenantsRandom)
		return nil
	})
	sending.Go(func() error {
		w.ship(ctx, stop)
		return nil
	})
	for ticks := time.Tick(editInterval); ; {
		select {
		case <-stop:
			return
		case <-ticks:
		}
		e := w.draw()
		sending.Go(func() error {
			if w.send(ctx, e) == nil && e.cluster == hubName {
				w.accepted.Add(1)
			}
			return nil
		})
	}
}

// intrude keeps trying to store what each ValidationPolicy denies.
func (w *workload) intrude(ctx context.Context, stop <-chan struct{}) {
	for turn := 0; ; turn++ {
		select {
		case <-stop:
			return
		case <-time.After(40 * time.Millisecond):
		}
		policy := w.history.latest(validationPolicies[turn%len(validationPolicies)])
		for _, source := range sources[1:4] {
			if policy.exists() && kinds[source.resource] == policy.param("kind") {
				e := edit{ref: ref{hubName, source.resource, unplaced, source.name}, labels: "colour: " + policy.param("colour")}
				e.content = contentOf(source, turn, images[0], 1)
				_ = w.send(ctx, e) // the history tells what became of it
			}
		}
	}
}

func (w *workload) draw() edit {
	random := w.random
	sometimesDeleted := func(name ref, content string) edit {
		return edit{ref: name, content: content, deletes: oneIn(random, 4)}
	}
	switch n := random.IntN(100); {
	case n < 48:
		e := w.source(pick(random, tenants), pick(random, sources))
		e.deletes = oneIn(random, 8)
		return e
	case n < 58:
		return sometimesDeleted(placementPolicyOf(pick(random, changing)), placementSpec(random))
	case n < 64:
		return sometimesDeleted(preferenceOf(pick(random, changing[1:])), fmt.Sprintf(
			"spec: {perCluster: {%s: {weight: %d}}, rebalance: %t}", pick(random, members), random.IntN(4), oneIn(random, 3)))
	case n < 68:
		return sometimesDeleted(ref{hubName, "overridepolicies", pick(random, tenants), "mark"}, fmt.Sprintf(
			`spec: {rules: [{patch: [{op: add, path: /metadata/annotations/mark, expression: "cluster.name + '-%d'"}]}]}`, random.IntN(100)))
	case n < 74:
		return sometimesDeleted(ref{hubName, "overridepolicies", pick(random, tenants), "image"}, fmt.Sprintf(
			`spec: {resources: [{kinds: [Deployment]}], rules: [{patch: [{op: replace, path: /spec/template/spec/containers/0/image, value: %q},
				{op: add, path: /metadata/annotations/%s, value: "$NOW"}]}]}`, pick(random, images), overriddenAfter))
	case n < 81:
		g := pick(random, guardrails)
		return sometimesDeleted(g.ref(), g.spec(random))
	case n < 87:
		return sometimesDeleted(pick(random, validationPolicies[1:]), validationSpec(kinds[pick(random, sources).resource], pick(random, colours[:3])))
	case n < 93:
		return w.labelMember(pick(random, members))
	case n < 96:
		return w.labelNamespace(w.movingNamespace)
	default:
		source := pick(random, sources)
		return edit{ref: ref{pick(random, members), source.resource, pick(random, tenants), source.name}, deletes: true}
	}
}

func (w *workload) source(namespace string, source ref) edit {
	random := w.random
	labels := "colour: " + pick(random, colours)
	if namespace == steady || !oneIn(random, 8) {
		labels += ", ship: always"
	}
	if oneIn(random, 6) {
		labels += ", data: personal"
	}
	return edit{
		ref: ref{hubName, source.resource, namespace, source.name}, labels: labels,
		content: contentOf(source, random.IntN(1000), pick(random, images), random.IntN(10)),
	}
}

func contentOf(source ref, value int, image string, replicas int) string {
	switch source.resource {
	case "configmaps":
		return fmt.Sprintf(`data: {key-%d: "%d"}`, value%3, value)
	case "secrets":
		return fmt.Sprintf(`data: {key-%d: %q}`, value%3, base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(value))))
	}
	uses := map[string]string{"web": "configMapRef: {name: settings}", "api": "secretRef: {name: token}"}[source.name]
	return fmt.Sprintf(`spec: {replicas: %d, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[2]s}},
		spec: {containers: [{name: main, image: %q, envFrom: [{%s}]}]}}}`, replicas, source.name, image, uses)
}

func (w *workload) labelMember(name string) edit {
	region := map[string]string{members[0]: "eu", members[1]: "us", members[2]: "eu"}[name]
	if name == w.movingMember {
		region = pick(w.random, regions)
	}
	return edit{ref: memberRef(name), labels: "region: " + region + ", tier: " + pick(w.random, tiers)}
}

func (w *workload) labelNamespace(name string) edit {
	return edit{ref: namespaceRef(name), labels: "access: " + pick(w.random, []string{"private", "public", "public"})}
}
