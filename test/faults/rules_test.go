package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// The checks judge by the Go functions here, so a fault in celfed's engine cannot hide itself. Each
// policy's expression is fixed, and its edits change the params.

var (
	regions = []string{"eu", "us"}
	tiers   = []string{"gold", "silver"}
	images  = []string{"web:1", "web:2", "web:3"}
	colours = []string{"red", "green", "blue", "white", "white", "white"}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func oneIn(random *rand.Rand, n int) bool { return random.IntN(n) == 0 }

func (v version) param(name string) string { return v.text("spec", "params", name) }

func (v version) label(name string) string { return v.text("metadata", "labels", name) }

// guardrail forbids the copies that it concerns on the members that it restricts.
type guardrail struct {
	name, resources, expression string
	draw                        func(*rand.Rand) (params string)
	restricts                   func(policy, member version) bool
	concerns                    func(policy, copy, namespace version) bool
}

func namesMember(policy, member version) bool { return member.GetName() == policy.param("member") }

var guardrails = []guardrail{{
	name: "residency", resources: `selector: {matchLabels: {data: personal}}`,
	expression: `cluster.labels.region == params.region`,
	draw:       func(random *rand.Rand) string { return "region: " + pick(random, regions) },
	restricts:  func(policy, member version) bool { return member.label("region") != policy.param("region") },
	concerns:   func(_, obj, _ version) bool { return obj.label("data") == "personal" },
}, {
	name: "private", resources: `namespaceSelector: {matchLabels: {access: private}}`,
	expression: `cluster.name != params.member`,
	draw:       func(random *rand.Rand) string { return "member: " + pick(random, members) },
	restricts:  namesMember,
	concerns:   func(_, _, namespace version) bool { return namespace.label("access") == "private" },
}, {
	name: "images", resources: `kinds: [Deployment]`,
	expression: `cluster.name != params.member || containers.all(c, c.image != params.image)`,
	draw: func(random *rand.Rand) string {
		return fmt.Sprintf("member: %s, image: %q", pick(random, members), pick(random, images))
	},
	restricts: namesMember,
	concerns: func(policy, obj, _ version) bool {
		return slices.ContainsFunc(obj.items("spec", "template", "spec", "containers"), func(c version) bool { return c.text("image") == policy.param("image") })
	},
}, {
	name: "sizes", resources: `kinds: [Deployment]`,
	expression: `cluster.name != params.member || object.spec.replicas <= params.most`,
	draw: func(random *rand.Rand) string {
		return fmt.Sprintf("member: %s, most: %d", pick(random, members), 3+random.IntN(5))
	},
	restricts: namesMember,
	concerns: func(policy, obj, _ version) bool {
		return obj.number("spec", "replicas") > policy.number("spec", "params", "most")
	},
}}

func (g guardrail) ref() ref { return ref{hubName, "guardrails", "", g.name} }

func (g guardrail) spec(random *rand.Rand) string {
	return fmt.Sprintf(`spec: {resources: [{%s}], params: {%s}, evict: %t, validations: [{expression: %q}]}`,
		g.resources, g.draw(random), oneIn(random, 4), g.expression)
}

// validationPolicies each ban one colour on one kind. The first is never edited.
var validationPolicies = []ref{
	{hubName, "validationpolicies", "", "fixed"},
	{hubName, "validationpolicies", "", "first"},
	{hubName, "validationpolicies", "", "second"},
}

func validationSpec(kind, colour string) string {
	return fmt.Sprintf(`spec: {resources: [{kinds: [%s]}], params: {kind: %[1]s, colour: %s},
		validations: [{expression: "object.metadata.?labels.?colour.orValue('') != params.colour", message: %s}]}`, kind, colour, bannedColour)
}

const bannedColour = "that colour is banned"

func denies(policy, obj version) bool {
	return obj.GetKind() == policy.param("kind") && obj.label("colour") == policy.param("colour")
}

const shippedOnly = `resources: [{selector: {matchLabels: {ship: always}}}]`

func placementSpec(random *rand.Rand) string {
	return "spec: {withdrawAfter: 2s, " + shippedOnly + pick(random, []string{
		"",
		"",
		", clusters: {selector: {matchLabels: {tier: " + pick(random, tiers) + "}}}",
		", clusters: {selector: {matchLabels: {region: " + pick(random, regions) + "}}}",
		", clusters: {names: [" + pick(random, members) + "]}",
		", limit: 2",
	}) + "}"
}

// matches reports whether a placement policy's clusters take in a member.
func matches(policy, member version) bool {
	clusters := []string{"spec", "clusters"}
	for _, label := range []string{"tier", "region"} {
		if want := policy.text(append(clusters, "selector", "matchLabels", label)...); want != "" && want != member.label(label) {
			return false
		}
	}
	names := policy.strings(append(clusters, "names")...)
	return names == nil || slices.Contains(names, member.GetName())
}
