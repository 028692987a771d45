package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/explain"
)

// fate returns what would newly happen to a member's copy, if it is more than a change of its count.
func (a *Assessment) fate(name string, was, is *side) Effect {
	share, stays := is.shares[name]
	switch {
	case slices.Contains(is.spec.Evicted, name):
		return Evicted
	case is.departed[name] != "":
		return Stranded
	case !stays:
		return Withdrawn
	case a.fleet.down[name] && is.amounts[name] > 0 && is.source != nil && is.source.Type.IsWorkload() && (share.Replicas != nil || a.onlyOnDown(is)):
		return Stranded
	case share.Hold != "" && was.shares[name].Hold == "":
		return Held
	case share.Stays != "" && was.shares[name].Stays == "":
		return Staying
	default:
		return ""
	}
}

func (a *Assessment) onlyOnDown(s *side) bool {
	return !slices.ContainsFunc(s.decision.Shares(), func(share v1alpha1.ClusterShare) bool { return !a.fleet.down[share.Name] })
}

func (a *Assessment) findReasons(ctx context.Context, o *Object, was, is *side) {
	var whyNot func(string) (explain.Cluster, bool)
	for _, share := range o.Before {
		effect := a.fate(share.Name, was, is)
		if effect == "" || is.decision.Placement == nil {
			continue
		}
		reason := Reason{Clusters: []string{share.Name}, Effect: effect, Message: "no longer in the fleet"}
		switch {
		case effect == Stranded:
			reason.Message = cmp.Or(is.departed[share.Name], "down, and its share does not fail over")
		case effect == Staying:
			reason.Message = is.shares[share.Name].Stays
		case is.leaving[share.Name] != "":
			reason.Message = "it stays " + is.leaving[share.Name]
		case !a.fleet.gone[share.Name]:
			if whyNot == nil {
				whyNot = a.After.WhyNot(ctx, is.document)
			}
			if c, traced := whyNot(share.Name); traced {
				reason.Message, reason.example = c.Reason(), c
			}
		}
		if effect != Withdrawn {
			o.add(effect)
		}
		if at := slices.IndexFunc(o.Reasons, func(r Reason) bool { return r.Effect == effect && r.Message == reason.Message }); at >= 0 {
			o.Reasons[at].Clusters = append(o.Reasons[at].Clusters, share.Name)
		} else {
			o.Reasons = append(o.Reasons, reason)
		}
	}
}
