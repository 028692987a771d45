package scheduler

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// warnOfMissing reports what a copy names and the hub lacks, unless each cluster makes its own.
func warnOfMissing(ctx context.Context, cy *cycle, missing []v1alpha1.Target) {
	for _, target := range missing {
		key := policies.KeyIn(cy.Key.Namespace, target)
		stub := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": target.APIVersion, "kind": target.Kind, "metadata": map[string]any{"name": key.Name, "namespace": key.Namespace},
		}}
		if !cy.partial && cy.Policies.Placeable(ctx, stub) {
			cy.warnf("needs %s, which the hub does not have", describe(target))
		}
	}
}

// dependenciesOf lists what the chosen members need, and what earlier revisions may still need.
// named is all that today's revision names.
func dependenciesOf(ctx context.Context, cy *cycle, want *intent, placed []*candidate, shares ledger.Shares, named ledger.Keys) (all []v1alpha1.Dependency) {
	byObject := map[*gate.Object][]string{}
	for _, c := range placed {
		if c.state == chosen {
			for _, need := range c.copy.needs {
				byObject[need] = append(byObject[need], c.Name)
			}
		}
	}
	needs := map[policies.Key]*v1alpha1.Dependency{}
	for need, clusters := range byObject {
		if want.retained && fixesDependencies(cy, want) && !hadDependency(cy, need.Key) {
			continue
		}
		if reached := reachedBy(ctx, cy, need, clusters); len(reached) > 0 {
			needs[need.Key] = &v1alpha1.Dependency{Target: targetOf(need.Source.Object), Clusters: reached}
		}
	}
	keepEarlierNeeds(cy, shares, named, needs)
	if !fixesDependencies(cy, want) {
		addRolloutNeeds(cy, shares, needs)
	}

	for _, key := range slices.SortedFunc(maps.Keys(needs), policies.Key.Compare) {
		need := *needs[key]
		slices.Sort(need.Clusters)
		if need.Clusters = slices.Compact(need.Clusters); len(need.Clusters) == len(shares) {
			need.Clusters = nil
		}
		all = append(all, need)
	}
	return all
}

// keepEarlierNeeds keeps a dependency wherever a revision that names it may still run: on held
// members, and on the others until the current revision is healthy.
func keepEarlierNeeds(cy *cycle, shares ledger.Shares, named ledger.Keys, needs map[policies.Key]*v1alpha1.Dependency) {
	was := cy.previous.Placement
	if was == nil {
		return
	}
	replaced := cy.settled || len(was.Status.Clusters) == 0 ||
		was.Spec.SourceHash == cy.source.Hash() && ledger.Holds(was, v1alpha1.ConditionDelivered) && ledger.Holds(was, v1alpha1.ConditionHealthy)
	for _, dependency := range was.Spec.Dependencies {
		key := policies.KeyIn(cy.Key.Namespace, dependency.Target)
		_, current := named[key]
		if !cy.federated(key) || cy.lookUp(key) == nil {
			continue
		}
		for _, name := range neededOn(dependency, was.Spec.Clusters) {
			if share := shares.On(name); share != nil && (share.Hold != "" || !replaced && !current) {
				if needs[key] == nil {
					needs[key] = &v1alpha1.Dependency{Target: dependency.Target, Retiring: true}
				}
				needs[key].Clusters = append(needs[key].Clusters, name)
			}
		}
	}
}

// addRolloutNeeds brings along what the revisions need that clusters get while they wait, or go back to.
func addRolloutNeeds(cy *cycle, shares ledger.Shares, needs map[policies.Key]*v1alpha1.Dependency) {
	if !cy.previous.exists() || cy.previous.Status.Rollout == nil || len(shares) == 0 {
		return
	}
	for _, target := range cy.previous.Status.Rollout.Needs {
		if key := policies.KeyIn(cy.Key.Namespace, target); cy.federated(key) && cy.lookUp(key) != nil && (needs[key] == nil || needs[key].Retiring) {
			needs[key] = &v1alpha1.Dependency{Target: target, Retiring: true, Clusters: neededOn(v1alpha1.Dependency{}, shares)}
		}
	}
}

func neededOn(dependency v1alpha1.Dependency, shares []v1alpha1.ClusterShare) []string {
	if len(dependency.Clusters) > 0 {
		return dependency.Clusters
	}
	names := make([]string, len(shares))
	for i := range shares {
		names[i] = shares[i].Name
	}
	return names
}

// reachedBy returns the members that a dependency can be brought to, and warns of the others.
func reachedBy(ctx context.Context, cy *cycle, need *gate.Object, clusters []string) []string {
	var reached, lacking []string
	why := "`propagate` is false for it"
	if cy.ledger.Entry(need.Key).IsHandWritten() && !need.Protected {
		why = "its Placement is hand-written"
		written := cy.placementOf(need.Key).Shares
		for _, name := range clusters {
			if written.Has(name) {
				reached = append(reached, name)
			} else {
				lacking = append(lacking, name)
			}
		}
	} else if intent, _ := need.Source.Intent(ctx); !intent.FollowsDependants() {
		lacking = clusters
	} else {
		return clusters
	}
	if len(lacking) > 0 {
		cy.warnf("lacks %s on %s, because %s", describe(targetOf(need.Source.Object)), listed(lacking), why)
	}
	return reached
}

// fixesDependencies reports whether a policy left the dependencies behind, or a person listed them.
func fixesDependencies(cy *cycle, want *intent) bool {
	if want.retained {
		// Offline a Secret has no hash, and would seem to have been placed by hand.
		return cy.previous.Spec.FixedDependencies || cy.previous.wasHandWritten() && !cy.Key.IsSecret()
	}
	return want.job.manualRun || want.rule != nil && !want.rule.BringsDependencies() && cy.source.Type.HasDependencies()
}

func hadDependency(cy *cycle, key policies.Key) bool {
	return slices.ContainsFunc(cy.previous.Spec.Dependencies, func(had v1alpha1.Dependency) bool {
		return policies.KeyIn(cy.Key.Namespace, had.Target) == key
	})
}

// servesPlatform reports whether one of the platform's objects needs the source.
func servesPlatform(cy *cycle) bool {
	if cy.Key.IsNamespace() {
		return false
	}
	for key := range cy.ledger.Dependants(cy.Key) {
		if cy.ledger.Entry(key).Placement.Spec.Protected {
			return true
		}
	}
	return false
}
