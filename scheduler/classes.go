package scheduler

import (
	"context"

	"github.com/celfed/celfed/policies"
)

// classes groups the members that some Guardrails and override policies cannot tell apart. A fleet
// of a thousand is usually a handful of classes, and the source is rendered and judged once for each.
type classes struct {
	of    []int32 // by member; nil if count is 1
	count int
}

func (k *classes) at(c *candidate) int32 {
	if k.of == nil {
		return 0
	}
	return k.of[c.index]
}

// classify gives each distinct key a class.
func classify[K comparable](members int, key func(member int) K) *classes {
	of, seen := make([]int32, members), map[K]int32{}
	for i := range of {
		k := key(i)
		class, ok := seen[k]
		if !ok {
			class = int32(len(seen))
			seen[k] = class
		}
		of[i] = class
	}
	if len(seen) <= 1 {
		return alike
	}
	return &classes{of, len(seen)}
}

// alike is the classes before any policy has told members apart.
var alike = &classes{count: 1}

// refineClasses splits the classes by what the gate has read since the last time.
func (d *decider) refineClasses(ctx context.Context) {
	footprint, refined := d.gate.Footprint(), d.classes
	if footprint.Names {
		refined = remember(ctx, d, alike, func() *classes { return classify(len(d.candidates), func(i int) int { return i }) })
	} else {
		for _, policy := range footprint.Policies[d.refinedBy:] {
			refined = d.refine(ctx, refined, d.classesOf(ctx, policy))
		}
	}
	if d.refinedBy = len(footprint.Policies); refined.count > d.classes.count {
		d.classes, d.verdicts = refined, make([]verdict, refined.count)
	}
}

func (d *decider) classesOf(ctx context.Context, policy *policies.Policy) *classes {
	type outlook struct {
		text   string
		member int // set when the member must be judged on its own
	}
	return remember(ctx, d, policy, func() *classes {
		return classify(len(d.candidates), func(i int) outlook {
			if text, ok := policy.Fingerprint(ctx, d.candidates[i].cluster); ok {
				return outlook{text: text}
			}
			return outlook{member: i + 1}
		})
	})
}

func (d *decider) refine(ctx context.Context, a, b *classes) *classes {
	switch {
	case a.count == 1:
		return b
	case b.count == 1:
		return a
	}
	return remember(ctx, d, [2]*classes{a, b}, func() *classes {
		return classify(len(a.of), func(i int) [2]int32 { return [2]int32{a.of[i], b.of[i]} })
	})
}
