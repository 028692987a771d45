package policies

import "github.com/celfed/celfed/api/v1alpha1"

// Outline returns as much of a type as it takes to apply copies and judge their
// health, with what came from its CRD spelled out.
func (t *Type) Outline() v1alpha1.FederatedTypeSpec {
	return v1alpha1.FederatedTypeSpec{
		Target:          v1alpha1.TypeTarget(t.Kind),
		Enabled:         new(t.Enabled),
		ReplicasPath:    t.replicas.String(),
		CompletionsPath: t.completions.String(),
		PodSpecPath:     t.podSpec.String(),
		Health:          t.rules.health,
		SharedLists:     t.sharedListsSpec(),
	}
}
