package gate

import (
	"context"
	"slices"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Footprint is what a gate's results so far have depended on. Two members for which each of the policies
// has the same [policies.Policy.Fingerprint] get the same results, unless Names is set.
type Footprint struct {
	// Policies is Guardrails and override policies. It only grows.
	Policies []*policies.Policy
	// Reads is what those may have read.
	Reads engine.Reads
	// Names says that a hand-written Placement was read, which tells members apart by name.
	Names bool
	// Users says that the source is data, and that the workloads which use it were judged.
	Users bool
}

// Footprint returns what the results so far have depended on. It must not be changed.
func (g *Gate) Footprint() Footprint { return g.footprint }

func (f *Footprint) addCopy(ctx context.Context, o *Object, rendered *policies.Copy) {
	if o.judged == rendered {
		return
	}
	if o.judged == nil {
		for _, guardrail := range o.Source.Guardrails() {
			f.add(guardrail)
		}
	}
	o.judged = rendered
	f.Reads |= rendered.GateReads(ctx)
}

func (f *Footprint) addOverrides(overrides []*policies.OverrideRules) {
	for _, rules := range overrides {
		if f.add(rules.Policy) {
			f.Reads |= rules.Reads()
		}
	}
}

func (f *Footprint) add(policy *policies.Policy) (isNew bool) {
	if isNew = !slices.Contains(f.Policies, policy); isNew {
		f.Policies = append(f.Policies, policy)
	}
	return isNew
}
