// Package policies turns policy objects into one immutable, indexed [Set].
//
// A program that embeds celfed needs [Compile], [NewSet], [Request] and [Key] from here. It hands the set to
// admission.Admit, scheduler.Decide or scheduler.Plan. The other names serve celfed's own packages, and may change.
//
// The set answers which validations a request fails ([Set.Validate]), which policies govern an object
// ([Source.Intent]) and what a member would receive ([Source.Render]). It has no client and no clock, so the
// webhook, the controllers and the offline commands get the same answers from it.
//
// kinds.go lists the kinds of policy, and each has a file that compiles it. The folders hold what they share:
//
//	federated         FederatedTypes: what celfed knows about each kind of object
//	gate              whether a copy may reach a member
//	internal/compile  specs and expressions, with every problem at its field
//	internal/match    selectors and their index
//	internal/native   Kubernetes' own ValidatingAdmissionPolicies
//	internal/render   patches, merges and the defaults that follow from them
//
// A [Policy] and a [Set] are safe to share. A [Source] and its copies remember
// what they computed, and belong to one goroutine.
package policies
