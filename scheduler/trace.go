package scheduler

import (
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

// ClusterTrace is what one decision made of one member.
type ClusterTrace struct {
	Name string `json:"name"`
	// Share is nil for a member that gets no copy.
	Share *v1alpha1.ClusterShare `json:"share,omitempty"`
	// Stage, Rule and Message say why the member was rejected or held. They are empty for one that
	// was chosen, or that the decision did not get to.
	Stage   v1alpha1.RejectionStage `json:"stage,omitempty"`
	Rule    string                  `json:"rule,omitempty"`
	Message string                  `json:"message,omitempty"`
	// Rank is nil for a member that was out before it was ranked.
	Rank *RankTrace `json:"rank,omitempty"`
	// Claim is nil unless the member took part in a division.
	Claim *ClaimTrace `json:"claim,omitempty"`
	// Fit is nil if the decision did not use it, and for a member that reports neither capacity nor a quota or was out before the object was rendered.
	Fit *int64 `json:"fit,omitempty"`
}

// RankTrace is a member's rank, and its parts in the order that they are compared.
type RankTrace struct {
	// Position is 1 for the best.
	Position int   `json:"position"`
	Tier     int64 `json:"tier"`
	// LastResort says that the member keeps only what no other can take, whatever its tier.
	LastResort bool `json:"lastResort,omitempty"`
	HasObject  bool `json:"hasObject,omitempty"`
	// Avoided says that it has a PreferNoSchedule taint, and no copy yet.
	Avoided       bool    `json:"avoided,omitempty"`
	HasNeighbours bool    `json:"hasNeighbours,omitempty"`
	Score         float64 `json:"score"`
}

// ClaimTrace is a member's weight and bounds, as the division used them.
type ClaimTrace struct {
	Weight int64 `json:"weight"`
	Min    int64 `json:"min"`
	// Max is nil for no limit.
	Max *int64 `json:"max,omitempty"`
	// Previous is the count that a sticky division started from.
	Previous int64 `json:"previous"`
}

// trace returns nil unless it was asked for. want is nil if no member was ranked.
func trace(cy *cycle, want *intent, pool *pool) []ClusterTrace {
	if !cy.Trace {
		return nil
	}
	if cy.reasonsFor != nil {
		return reasonsOf(cy, pool)
	}
	traces := make([]ClusterTrace, len(pool.all))
	var ranked []*candidate
	for i := range pool.all {
		c, t := &pool.all[i], &traces[i]
		*t = c.outcome()
		if cy.reads.Fit && (c.Room != nil || quotaOn(cy, c) != nil) && c.copy != nil && c.copy.hasPods() {
			t.Fit = new(fit(cy, c))
		}
		if c.ranked {
			ranked = append(ranked, c)
		}
		if c.weighed {
			t.Claim = &ClaimTrace{Weight: c.weight, Min: c.min, Previous: c.had}
			if c.max < unlimited {
				t.Claim.Max = new(c.max)
			}
		}
	}
	order := &ranking{cy: cy, want: want, pool: pool, complete: true}
	if len(ranked) > 1 && !cy.readOrder { // the neighbours played no part, and would take a plan of them all to find
		order.drawLots()
	}
	for i, c := range order.best(ranked, len(ranked)) {
		traces[c.index].Rank = &RankTrace{
			Position: i + 1, Tier: c.homeTier, LastResort: c.eligibility >= failed,
			HasObject: c.sticks, Avoided: c.isShunned(), HasNeighbours: c.neighbour, Score: c.score,
		}
	}
	return traces
}

func (cy *cycle) traces(c *candidate) bool {
	return cy.reasonsFor == nil || slices.Contains(cy.reasonsFor, c.Name)
}

// reasonsOf leaves out rank and fit, which take a sort of all the members and a copy for each.
func reasonsOf(cy *cycle, pool *pool) (traces []ClusterTrace) {
	for i := range pool.all {
		if c := &pool.all[i]; cy.traces(c) {
			traces = append(traces, c.outcome())
		}
	}
	return traces
}

func (c *candidate) outcome() ClusterTrace {
	t := ClusterTrace{Name: c.Name}
	if c.state == chosen || c.state == held {
		t.Share = c.share
	}
	if c.reason != nil {
		t.Stage, t.Rule, t.Message = c.reason.stage, c.reason.rule, c.reason.message
	}
	return t
}
