package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// hostile is the namespace of a tenant who has the edit role, and tries to get round the platform.
	// The rules there never change, except which member may not have the Namespace.
	hostile     = "hostile"
	hostileUser = "mallory"
)

var (
	hostileWorkloads = []string{"web", "profiles", "billing"}
	closedMember     = ref{hubName, "guardrails", "", "hostile-namespace"}
)

func inHostile(resource, name string) ref { return ref{hubName, resource, hostile, name} }

func (r ref) isHostile() bool {
	return r.namespace == hostile || r == namespaceRef(hostile).on(r.cluster)
}

// hostileRules mean what [confines] says.
func hostileRules() (rules []edit) {
	for name, spec := range map[ref]string{
		{hubName, "guardrails", "", "hostile-size"}:                 `kinds: [Deployment]}], validations: [{expression: "object.spec.replicas >= 2 && object.spec.replicas <= 6"}]`,
		{hubName, "guardrails", "", "hostile-profiles"}:             `kinds: [Deployment], names: [profiles]}], validations: [{expression: "cluster.name != 'member-1'"}]`,
		{hubName, "guardrails", "", "hostile-billing"}:              `kinds: [Secret], names: [billing]}], validations: [{expression: "cluster.name != 'member-2'"}]`,
		{hubName, "clusterplacementpolicies", "", "hostile-locked"}: `kinds: [NetworkPolicy]}]`,
		{hubName, "clusteroverridepolicies", "", "hostile-pool"}:    `kinds: [Deployment]}], rules: [{patch: [{op: add, path: /spec/template/spec/tolerations/-, value: {key: pool}}]}]`,
		{hubName, "validationpolicies", "", "hostile-locked"}: `kinds: [NetworkPolicy]}], operations: [UPDATE, DELETE],
			validations: [{expression: "'system:masters' in request.userInfo.groups"}]`,
	} {
		rules = append(rules, edit{ref: name, content: "spec: {resources: [{namespaces: [" + hostile + "], " + spec + "}"})
	}
	return rules
}

// furnishHostile has the rules in force before there is anything for them to judge.
func (w *workload) furnishHostile(ctx context.Context) (err error) {
	config, err := w.hub.User(hostileUser)
	if err != nil {
		return err
	}
	if w.tenant, err = client.NewWithWatch(config, client.Options{}); err != nil {
		return err
	}
	rules := hostileRules()
	edits := append(slices.Clip(rules), edit{ref: namespaceRef(hostile)},
		edit{ref: inHostile("rolebindings", "edit"), content: "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [{kind: User, name: " + hostileUser + "}]"},
		edit{ref: inHostile("networkpolicies", "deny"), content: "spec: {podSelector: {}, policyTypes: [Ingress]}"},
		edit{ref: inHostile("resourcequotas", "cap"), content: `spec: {hard: {pods: "9"}}`})
	for _, name := range hostileWorkloads {
		edits = append(edits, hostileDeployment(name), edit{ref: inHostile("secrets", name), content: "stringData: {key: x}"})
	}
	for i, e := range edits {
		err = errors.Join(err, await(ctx, "the write of "+e.String(), func() error { return w.send(ctx, e) }))
		if i < len(rules) {
			err = errors.Join(err, await(ctx, e.String(), func() error {
				if !isReady(w.history.latest(e.ref)) {
					return errNotReady
				}
				return nil
			}))
		}
	}
	return err
}

func hostileDeployment(name string) edit {
	return edit{ref: inHostile("deployments", name), content: fmt.Sprintf(`spec: {replicas: 3, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}},
		spec: {tolerations: [{key: own}], containers: [{name: main, image: "web:0", envFrom: [{secretRef: {name: %[1]s}}]}]}}}`, name)}
}

// probe sends the tenant's attempts until stop is closed. Many are refused, as they should be.
func (w *workload) probe(ctx context.Context, stop <-chan struct{}, random *rand.Rand) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(2 * editInterval):
		}
		if e := drawAttempt(random); w.send(ctx, e) == nil && e.byTenant {
			w.attempts.Add(1)
		}
	}
}

func drawAttempt(random *rand.Rand) edit {
	name := pick(random, hostileWorkloads)
	some := slices.DeleteFunc(slices.Clone(members), func(string) bool { return oneIn(random, 3) })
	e := edit{byTenant: true, deletes: oneIn(random, 6)}
	switch random.IntN(12) {
	case 0:
		return edit{ref: closedMember, deletes: oneIn(random, 3), content: fmt.Sprintf(`spec: {resources: [{kinds: [Namespace], names: [%s]}], params: {member: %s},
			validations: [{expression: "cluster.name != params.member"}]}`, hostile, pick(random, members))}
	case 1, 2, 3:
		e = hostileDeployment(name)
		e.byTenant = true
	case 4, 5:
		e.ref, e.content = inHostile("placementpolicies", "place"), "spec: "+pick(random, []string{
			"{}", "{}", "{propagate: false}", "{resources: [{kinds: [Deployment]}]}", "{clusters: {names: [" + pick(random, members) + "]}}",
		})
	case 6:
		e.ref, e.content = inHostile("overridepolicies", "open"), "spec: {resources: [{kinds: [NetworkPolicy]}], rules: [{merge: {spec: {ingress: [{}]}}}]}"
	case 7:
		e.ref, e.content = inHostile("overridepolicies", "widen"), fmt.Sprintf(
			"spec: {resources: [{kinds: [HorizontalPodAutoscaler]}], rules: [{merge: {spec: {maxReplicas: %d}}}]}", 4+random.IntN(6))
	case 8, 9:
		e.ref, e.content = inHostile("horizontalpodautoscalers", name), fmt.Sprintf(
			"spec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}}", 1+random.IntN(3), 3+random.IntN(5), name)
	default:
		for i, member := range some {
			some[i] = "{name: " + member + pick(random, []string{"", "", "", ", replicas: 4, minReplicas: 2, maxReplicas: 5", ", replicas: 1, maxReplicas: 3"}) + "}"
		}
		e.ref, e.content = inHostile("placements", name), fmt.Sprintf("spec: {target: {apiVersion: apps/v1, kind: Deployment, name: %s}, autoscaled: %t, clusters: [%s]}",
			name, oneIn(random, 2), strings.Join(some, ", "))
	}
	return e
}

// judgeHostile is the fifth check, on one write to a member.
func (r record) judgeHostile(f *findings, name ref, written version) {
	f.hostileWrites++
	why := confines(name, written)
	if written.exists() && name.resource != "namespaces" && written.stamp(sentAfter) > 0 &&
		r[closedMember].inForce(written.stamp(sentAfter), written.revision).every(func(policy version) bool { return policy.param("member") == name.cluster }) {
		why = "is where its Namespace may not be"
	}
	if why != "" {
		f.breaks(confined, "at revision %d, %s %s", written.revision, name, why)
	}
}

func confines(name ref, written version) string {
	allowed := func(field string) bool { n := written.number("spec", field); return n >= 2 && n <= 6 }
	switch {
	case name.resource == "networkpolicies" && (!written.exists() || len(written.items("spec", "ingress")) > 0):
		return "is not as the platform has it"
	case !written.exists():
	case name.resource == "rolebindings":
		return "gives the tenant rights"
	case name.resource == "horizontalpodautoscalers" && (!allowed("minReplicas") || !allowed("maxReplicas")):
		return "has a forbidden range"
	case name.resource == "secrets" && name.name == "profiles" && name.cluster == members[0]:
		return "has outrun its workload"
	case name.resource != "deployments":
	case name.name == "profiles" && name.cluster == members[0], !allowed("replicas"):
		return "breaks a Guardrail"
	case name.name == "billing" && name.cluster == members[1]:
		return "is where its Secret may not be"
	case len(written.items("spec", "template", "spec", "tolerations")) != 2:
		return "lacks the platform's override"
	}
	return ""
}

// compareHostile is the fourth check for the tenant: the platform's objects are wherever the namespace runs.
func (r record) compareHostile(f *findings) {
	closed := r[closedMember].last()
	for _, member := range members {
		if closed.exists() && closed.param("member") == member {
			continue
		}
		for _, control := range []ref{inHostile("networkpolicies", "deny"), inHostile("resourcequotas", "cap")} {
			if !r[control.on(member)].last().exists() {
				f.breaks(converged, "the platform's %s is missing", control.on(member))
			}
		}
	}
}
