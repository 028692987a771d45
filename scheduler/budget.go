package scheduler

import "fmt"

// What the CEL expressions of one decision may cost together.
const (
	baseBudget   = 5_000_000
	memberBudget = 20_000
	// A decision that spends more than one part in this many is costly.
	costlyParts = 20
)

// Budget returns what the CEL expressions of one decision may cost in a fleet of so many members.
func Budget(members int) int64 { return baseBudget + memberBudget*int64(members) }

func (f *Fleet) budget() int64 { return Budget(len(f.members)) }

// afterBudget starts a decision again whose budget ran out, since nothing that it found can be
// believed. The second attempt keeps the previous decision and looks for a Guardrail's evictions.
// It runs no tenant's expression, and so needs no budget.
func (d *decider) afterBudget() *decider {
	again := d.again()
	again.overBudget = true
	return again
}

func (d *decider) overBudgetMessage() string {
	return fmt.Sprintf("the CEL expressions of this decision cost more than its budget of %d: make them cheaper, "+
		"above all those that run for each cluster, or narrow the clusters by names or labels", d.Fleet.budget())
}
