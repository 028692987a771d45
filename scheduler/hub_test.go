package scheduler_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// hub plays the controller that the package comment describes, and decides only what that says to.
type hub struct {
	t   testing.TB
	now time.Time

	documents  map[policies.Key]*unstructured.Unstructured
	compiled   map[policies.Key]*policies.Policy
	members    map[string]*v1alpha1.MemberCluster
	index      gate.Index
	written    map[policies.Key]*v1alpha1.Placement // hand-written, by their own keys
	decisions  map[policies.Key]scheduler.Decision
	set        *policies.Set
	fleet      *scheduler.Fleet
	ledger     *scheduler.Ledger
	queue      []policies.Key
	drafts     map[policies.Key]bool // it had no copies when the queue began to fill
	warnings   []string
	decided    []policies.Key
	delivering bool // statuses have been reported, so a plan need not agree
}

func newHub(t testing.TB) *hub {
	return &hub{
		t: t, now: time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC),
		documents: map[policies.Key]*unstructured.Unstructured{}, compiled: map[policies.Key]*policies.Policy{},
		members: map[string]*v1alpha1.MemberCluster{}, written: map[policies.Key]*v1alpha1.Placement{},
		decisions: map[policies.Key]scheduler.Decision{},
		set:       policies.NewSet(policies.Inputs{}), fleet: scheduler.NewFleet(nil), ledger: scheduler.NewLedger(),
	}
}

func (h *hub) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *hub) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if key.IsExport() {
		return h.set.Exported(key, h.now), true
	}
	return h.documents[key], true
}

func (h *hub) Referrers(key policies.Key) ([]policies.Key, bool) {
	return h.index.Referrers(key), true
}

var (
	apiVersions = map[string]string{
		"Deployment": "apps/v1", "StatefulSet": "apps/v1", "Job": "batch/v1", "CronJob": "batch/v1", "HorizontalPodAutoscaler": "autoscaling/v2",
		"Namespace": "v1", "ConfigMap": "v1", "Secret": "v1", "Service": "v1", "ServiceAccount": "v1", "PersistentVolumeClaim": "v1",
		"ResourceQuota": "v1", "LimitRange": "v1", "NetworkPolicy": "networking.k8s.io/v1", "Firewall": "example.com/v1",
		"PodDisruptionBudget": "policy/v1", "ServiceExport": "multicluster.x-k8s.io/v1",
		"Role": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
		"Ingress": "networking.k8s.io/v1", "ScaledObject": "keda.sh/v1", "RayCluster": "ray.io/v1", "PyTorchJob": "kubeflow.org/v1",
		"ValidatingAdmissionPolicy": "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding": "admissionregistration.k8s.io/v1",
	}
	clusterScoped = []string{
		"Namespace", "MemberCluster", "Guardrail", "ValidationPolicy", "PolicyException", "ClusterPlacementPolicy", "ClusterOverridePolicy", "FederatedType",
		"ClusterReplicaSchedulingPreference", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
	}
)

// keyOf reads "Kind name" or "Kind namespace/name". The default namespace is shop.
func keyOf(text string) policies.Key {
	kind, name, _ := strings.Cut(text, " ")
	key := policies.Key{Group: v1alpha1.Group, Kind: kind, Name: name}
	if apiVersion, builtIn := apiVersions[kind]; builtIn {
		key.Group = strings.TrimSuffix(apiVersion[:len(apiVersion)-2], "/")
	}
	if namespace, name, found := strings.Cut(name, "/"); found {
		key.Namespace, key.Name = namespace, name
	} else if !slices.Contains(clusterScoped, kind) {
		key.Namespace = "shop"
	}
	return key
}

// skeleton is the least that an object of a kind needs.
func skeleton(key policies.Key) []byte {
	apiVersion, spec := v1alpha1.GroupVersion.String(), `,"spec":{}`
	if builtIn, ok := apiVersions[key.Kind]; ok {
		apiVersion, spec = builtIn, ""
	}
	const template = `{"template":{"spec":{"containers":[{"name":"main","image":"example.com/main:1"}]}}}`
	switch key.Kind {
	case "Deployment", "StatefulSet", "Job":
		spec = `,"spec":` + template
	case "CronJob":
		spec = `,"spec":{"jobTemplate":{"spec":` + template + `}}`
	}
	namespace := ""
	if key.Namespace != "" {
		namespace = fmt.Sprintf(`,"namespace":%q`, key.Namespace)
	}
	return fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"name":%q%s}%s}`, apiVersion, key.Kind, key.Name, namespace, spec)
}

// patches reads a YAML map from "Kind name" to a merge patch. NOW stands for the hub's time.
func (h *hub) patches(text string) map[string]json.RawMessage {
	h.t.Helper()
	var patches map[string]json.RawMessage
	h.check(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "NOW", h.now.Format(`"`+time.RFC3339+`"`))), &patches))
	return patches
}

// apply merges patches into objects, creating those that are new and deleting those set to null.
func (h *hub) apply(text string) {
	h.t.Helper()
	patches := h.patches(text)
	var keys []policies.Key
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		key := keyOf(name)
		keys = append(keys, key)
		if string(patches[name]) == "null" {
			delete(h.documents, key)
			continue
		}
		original := skeleton(key)
		if existing := h.documents[key]; existing != nil {
			original, _ = existing.MarshalJSON()
		}
		merged, err := jsonpatch.MergePatch(original, patches[name])
		h.check(err)
		h.documents[key] = &unstructured.Unstructured{}
		h.check(h.documents[key].UnmarshalJSON(merged))
	}
	// A controller sees events in any order. Workloads come first here, as in a plan.
	slices.SortStableFunc(keys, func(a, b policies.Key) int { return isNotWorkload(a) - isNotWorkload(b) })
	for _, key := range keys {
		h.changed(key)
	}
	h.run()
}

func isNotWorkload(key policies.Key) int {
	if key.Group == "apps" || key.Group == "batch" {
		return 0
	}
	return 1
}

func convert[T any](h *hub, object *unstructured.Unstructured) *T {
	h.t.Helper()
	typed := new(T)
	h.check(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true))
	return typed
}

func (h *hub) changed(key policies.Key) {
	h.t.Helper()
	object := h.documents[key]
	switch {
	case policies.IsPolicy(key.GroupKind()):
		delete(h.compiled, key)
		if object != nil {
			policy, err := policies.Compile(object)
			h.check(err)
			h.compiled[key] = policy
		}
		before := h.set
		h.set = policies.NewSet(policies.Inputs{Policies: slices.Collect(maps.Values(h.compiled)), HashKey: []byte("key")})
		for _, source := range h.keys() { // a type says what its objects refer to
			if object := h.documents[source]; object != nil && key.Kind == "FederatedType" {
				h.index.Set(source, gate.References(h.t.Context(), h.set, object))
			}
		}
		h.review(h.set.EditSince(before))
	case key.Kind == "MemberCluster":
		delete(h.members, key.Name)
		if object != nil {
			h.members[key.Name] = convert[v1alpha1.MemberCluster](h, object)
		}
		h.refreshFleet()
	case key.Kind == "MemberQuota":
		h.refreshFleet()
	case key.Kind == "Placement" || key.Kind == "Override":
		key.Kind = "Placement"
		old := h.written[key]
		if old != nil {
			h.enqueue(scheduler.TargetKey(old))
		}
		delete(h.written, key)
		if object := h.documents[key]; object != nil {
			h.written[key] = convert[v1alpha1.Placement](h, object)
			if old != nil {
				h.written[key].Status.Charges = old.Status.Charges
			}
			h.enqueue(scheduler.TargetKey(h.written[key]))
		}
	default:
		if namespace := keyOf("Namespace " + key.Namespace); key.Namespace != "" && h.documents[namespace] == nil {
			h.documents[namespace] = &unstructured.Unstructured{}
			h.check(h.documents[namespace].UnmarshalJSON(skeleton(namespace)))
		}
		h.enqueue(key)
		h.enqueue(h.ledger.Readers(key)...)
		var references []policies.Key
		if object != nil {
			references = gate.References(h.t.Context(), h.set, object)
		}
		h.enqueue(h.index.Set(key, references)...)
	}
}

func (h *hub) review(edit *policies.Edit) {
	all := append(h.keys(), h.set.ExportKeys()...)
	var placements []*v1alpha1.Placement
	for _, key := range all {
		for _, stored := range h.stored(key) {
			placements = append(placements, stored.Placement)
		}
	}
	concerned := scheduler.Concerned(h.t.Context(), edit, all, h, placements)
	for _, key := range concerned {
		concerned = append(concerned, h.ledger.Readers(key)...)
	}
	h.enqueue(slices.DeleteFunc(all, func(key policies.Key) bool { return !slices.Contains(concerned, key) })...)
}

func (h *hub) refreshFleet() {
	var quotas []v1alpha1.MemberQuota
	for key, object := range h.documents {
		if key.Kind == "MemberQuota" {
			quotas = append(quotas, *convert[v1alpha1.MemberQuota](h, object))
		}
	}
	before := h.fleet
	h.fleet = before.With(slices.Collect(maps.Values(h.members))).WithQuotas(quotas)
	h.enqueue(h.ledger.Affected(h.t.Context(), before, h.fleet)...)
}

// keys lists every source and target, workloads first.
func (h *hub) keys() []policies.Key {
	keys := slices.Concat(slices.Collect(maps.Keys(h.documents)), slices.Collect(maps.Keys(h.decisions)))
	keys = slices.DeleteFunc(keys, func(key policies.Key) bool { return key.Group == v1alpha1.Group })
	slices.SortFunc(keys, policies.Key.Compare)
	slices.SortStableFunc(keys, func(a, b policies.Key) int { return isNotWorkload(a) - isNotWorkload(b) })
	return slices.Compact(keys)
}

func (h *hub) enqueue(keys ...policies.Key) {
	for _, key := range keys {
		if !slices.Contains(h.queue, key) {
			h.queue = append(h.queue, key)
		}
	}
}

func (h *hub) stored(key policies.Key) []scheduler.Stored {
	var all []scheduler.Stored
	if d := h.decisions[key]; d.Placement != nil && !d.HandWritten {
		all = append(all, scheduler.Stored{Placement: d.Placement, Overrides: d.Overrides})
	}
	for own, p := range h.written {
		if scheduler.TargetKey(p) == key {
			stored := scheduler.Stored{Placement: p}
			own.Kind = "Override"
			if override := h.documents[own]; override != nil {
				stored.Overrides = convert[v1alpha1.Override](h, override).Spec.Overrides
			}
			all = append(all, stored)
		}
	}
	return all
}

func (h *hub) input(key policies.Key, ledger *scheduler.Ledger) scheduler.Input {
	return scheduler.Input{Key: key, Policies: h.set, Fleet: h.fleet, Ledger: ledger, Objects: h, Stored: h.stored(key), Draft: h.drafts[key], HubID: "hub", Now: h.now}
}

// run works off the queue.
func (h *hub) run() {
	h.t.Helper()
	h.drafts = map[policies.Key]bool{}
	defer clear(h.drafts)
	for _, key := range h.keys() {
		if p := h.decisions[key].Placement; h.documents[key] != nil {
			h.drafts[key] = p == nil || len(p.Spec.Clusters)+len(p.Status.Clusters) == 0
			h.ledger.Expect(key)
		}
	}
	for steps := 0; len(h.queue) > 0; steps++ {
		if steps > 2000 {
			h.t.Fatalf("the decisions do not settle: %v", h.queue)
		}
		key := h.queue[0]
		h.queue, h.decided = h.queue[1:], append(h.decided, key)
		decision := scheduler.Decide(h.t.Context(), h.input(key, h.ledger))
		h.enqueue(h.ledger.Record(decision)...)
		for _, warning := range decision.Warnings {
			h.warnings = append(h.warnings, key.Kind+" "+key.Name+": "+warning)
		}
		if before := h.decisions[key].Placement; decision.Placement != nil && !decision.HandWritten {
			decision.Placement = roundTrip(h, decision.Placement)
			if before == nil || asJSON(before.Spec) != asJSON(decision.Placement.Spec) {
				decision.Placement.Generation++
				h.enqueue(key)
			}
		}
		if decision.HandWritten {
			own := keyOf("Placement " + decision.Placement.Namespace + "/" + decision.Placement.Name)
			h.written[own] = h.written[own].DeepCopy()
			h.written[own].Status.Charges = decision.Placement.Status.Charges
		}
		h.decisions[key] = decision
	}
}

func roundTrip[T any](h *hub, value *T) *T {
	stored := new(T)
	h.check(json.Unmarshal([]byte(asJSON(value)), stored))
	return stored
}

func asJSON(value any) string {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// wait lets time pass, and decides again only where a decision asked for that.
func (h *hub) wait(period time.Duration) {
	h.t.Helper()
	h.now = h.now.Add(period)
	for _, key := range h.keys() {
		if retry := h.decisions[key].RetryAt; !retry.IsZero() && !retry.After(h.now) {
			h.enqueue(key)
		}
	}
	h.run()
}

// report merges patches into Placements' statuses, as propagation would. Conditions are of the current generation.
func (h *hub) report(text string) {
	h.t.Helper()
	h.delivering = true
	patches := h.patches(text)
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		p := h.decisions[keyOf(name)].Placement.DeepCopy()
		var status v1alpha1.PlacementStatus
		h.check(json.Unmarshal(patches[name], &status))
		p.Status.Clusters = status.Clusters
		p.Status.Conditions = p.Status.Conditions[:1]
		for _, condition := range status.Conditions {
			condition.ObservedGeneration = p.Generation
			p.Status.Conditions = append(p.Status.Conditions, condition)
		}
		decision := h.decisions[keyOf(name)]
		decision.Placement = p
		h.decisions[keyOf(name)] = decision
		h.enqueue(keyOf(name))
	}
	h.run()
}

// outcome is what a controller stores of a decision.
func outcome(d scheduler.Decision) string {
	if d.Placement == nil {
		return "none"
	}
	p := d.Placement.DeepCopy()
	for i := range p.Status.Conditions {
		p.Status.Conditions[i].LastTransitionTime.Reset()
		p.Status.Conditions[i].ObservedGeneration = 0
	}
	return asJSON([]any{p.Name, p.Labels, p.Spec, p.Status, d.Overrides})
}

// checkRestart fails unless a restarted controller, which decides everything, would write nothing.
// That also shows that the events decided all that they should have.
func (h *hub) checkRestart() {
	h.t.Helper()
	ledger := scheduler.NewLedger()
	for _, key := range h.keys() {
		for _, stored := range h.stored(key) {
			ledger.Restore(stored, h.now)
		}
	}
	for _, key := range h.keys() {
		if h.decisions[key].HandWritten { // only the gate tells which of its members count
			ledger.Record(scheduler.Decide(h.t.Context(), h.input(key, ledger)))
		}
	}
	for _, key := range h.keys() {
		decision := scheduler.Decide(h.t.Context(), h.input(key, ledger))
		ledger.Record(decision)
		if diff := cmp.Diff(outcome(h.decisions[key]), outcome(decision)); diff != "" {
			h.t.Fatalf("a restart changes %s (-before +after):\n%s", key, diff)
		}
	}
}

func (h *hub) planInput(withState bool) scheduler.PlanInput {
	in := scheduler.PlanInput{Policies: h.set, Fleet: h.fleet, HubID: "hub", Now: h.now}
	for _, key := range h.keys() {
		if object := h.documents[key]; object != nil {
			in.Objects = append(in.Objects, object)
		}
		for _, stored := range h.stored(key) {
			if withState || stored.Placement.IsHandWritten() {
				in.Stored = append(in.Stored, stored)
			}
		}
	}
	return in
}

func (h *hub) plan(in scheduler.PlanInput) map[string]string {
	h.t.Helper()
	result, err := scheduler.Plan(h.t.Context(), in)
	h.check(err)
	if len(result.Unsettled) > 0 {
		h.t.Fatalf("the plan does not settle: %v", result.Unsettled)
	}
	outcomes := map[string]string{}
	for _, decision := range result.Decisions {
		outcomes[decision.Key.String()] = outcome(decision)
	}
	return outcomes
}

// copies returns what a plan writes for each source, by member. It leaves out held copies.
func (h *hub) copies() map[policies.Key]map[string]*unstructured.Unstructured {
	h.t.Helper()
	result, err := scheduler.Plan(h.t.Context(), h.planInput(true))
	h.check(err)
	all := map[policies.Key]map[string]*unstructured.Unstructured{}
	for _, decision := range result.Decisions {
		all[decision.Key], err = result.Copies(h.t.Context(), decision)
		h.check(err)
		maps.DeleteFunc(all[decision.Key], func(_ string, rendered *unstructured.Unstructured) bool { return rendered == nil })
	}
	return all
}

// checkPlan fails unless a plan gives the Placements that the controller has.
func (h *hub) checkPlan(withState bool) {
	h.t.Helper()
	live := map[string]string{}
	for key, decision := range h.decisions {
		if p := decision.Placement; p != nil && (!p.Spec.Unselected || p.Status.Conditions[0].Reason == v1alpha1.ReasonExcluded) {
			live[key.String()] = outcome(decision)
		}
	}
	if diff := cmp.Diff(live, h.plan(h.planInput(withState))); diff != "" {
		h.t.Fatalf("a plan differs from the controller (-live +plan):\n%s", diff)
	}
}
