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
	source := r.decidedSource(ctx, decision)
	copies := map[string]*unstructured.Unstructured{}
	for _, share := range decision.entry.shares {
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

// decidedSource returns nil unless the decision went through the gate with the source as it is now.
func (r *PlanResult) decidedSource(ctx context.Context, decision Decision) *policies.Source {
	d, object := r.reader(decision.Key), r.objects.byKey[decision.Key]
	if decision.Skip || decision.entry.interest == nil || object == nil || !d.federated(d.Key) || d.readSource(ctx, object) != nil {
		return nil
	}
	return d.source
}

// Gate returns the gate for one of the plan's sources, on the hub as the plan leaves it, or nil if that cannot be read.
func (r *PlanResult) Gate(ctx context.Context, key Key) *gate.Gate {
	d, object := r.reader(key), r.objects.byKey[key]
	if object == nil || d.readSource(ctx, object) != nil {
		return nil
	}
	return d.gate
}

// reader returns a decider that can read a source, but has no fleet to decide for.
func (r *PlanResult) reader(key Key) *decider {
	return &decider{Input: Input{Key: key, Policies: r.input.Policies, Objects: r.objects, Ledger: r.ledger, Now: r.input.Now}, slate: &slate{read: keySet{}}}
}
