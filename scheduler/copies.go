package scheduler

import (
	"context"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// Copies returns, by member name, what is written for one of the plan's decisions. The value is nil
// for a copy that stays as it is: a held one, or any of a decision that was not made in full.
func (r *PlanResult) Copies(ctx context.Context, decision Decision) (map[string]*unstructured.Unstructured, error) {
	var source *policies.Source
	if cy := r.read(ctx, decision.Key); decision.entry.Members != nil && cy.federated(cy.Key) { // it went through the gate
		source = cy.source
	}
	copies := map[string]*unstructured.Unstructured{}
	for _, share := range decision.entry.Shares {
		if copies[share.Name] = nil; source == nil || share.Hold != "" {
			continue
		}
		rendered, err := source.Patched(policies.PatchFor(decision.Patches(), share.Name))
		if err != nil {
			return nil, fmt.Errorf("%s on %s: %w", decision.Key, share.Name, err)
		}
		object := rendered.For(share)
		labels := map[string]string{v1alpha1.ManagedByLabel: r.input.HubID}
		maps.Copy(labels, object.GetLabels())
		object.SetLabels(labels)
		copies[share.Name] = object
	}
	return copies, nil
}

// Gate returns the gate for one of the plan's sources, on the hub as the plan leaves it, or nil if that cannot be read.
func (r *PlanResult) Gate(ctx context.Context, key policies.Key) *gate.Gate {
	return newGuard(r.read(ctx, key), nil).gate
}

// read returns a cycle that has only read its source, if it could.
func (r *PlanResult) read(ctx context.Context, key policies.Key) *cycle {
	cy := newCycle(Input{Key: key, Policies: r.input.Policies, Objects: r.objects, Ledger: r.ledger, Now: r.input.Now})
	if cy.object, _ = r.objects.Get(key); cy.object != nil {
		_ = cy.prepareSource(ctx) // the decision has reported it
	}
	return cy
}
