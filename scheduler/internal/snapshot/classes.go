package snapshot

import (
	"context"

	"github.com/celfed/celfed/policies"
)

// Classes groups the members that some Guardrails and override policies cannot tell apart. A fleet
// of a thousand is usually a handful of classes, and a source is rendered and judged once for each.
type Classes struct {
	Count int
	of    []int32 // by member; nil if Count is 1
}

// Alike is the classes before any policy has told members apart.
var Alike = &Classes{Count: 1}

// Of returns the class of the member at an index.
func (k *Classes) Of(member int) int32 {
	if k.of == nil {
		return 0
	}
	return k.of[member]
}

// Apart gives each member a class of its own.
func (f *Fleet) Apart(ctx context.Context, set *policies.Set) *Classes {
	return Remember(ctx, f, set, Alike, func() *Classes { return classify(len(f.Members), func(i int) int { return i }) })
}

// Refine splits classes by what one more policy sees of the members.
func (f *Fleet) Refine(ctx context.Context, set *policies.Set, known *Classes, policy *policies.Policy) *Classes {
	type view struct {
		text   string
		member int // set when the member must be judged on its own
	}
	own := Remember(ctx, f, set, policy, func() *Classes {
		return classify(len(f.Members), func(i int) view {
			if text, ok := policy.Fingerprint(ctx, f.Members[i].Cluster); ok {
				return view{text: text}
			}
			return view{member: i + 1}
		})
	})
	switch {
	case known.Count == 1:
		return own
	case own.Count == 1:
		return known
	}
	return Remember(ctx, f, set, [2]*Classes{known, own}, func() *Classes {
		return classify(len(f.Members), func(i int) [2]int32 { return [2]int32{known.of[i], own.of[i]} })
	})
}

// classify gives each distinct key a class.
func classify[K comparable](members int, key func(member int) K) *Classes {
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
		return Alike
	}
	return &Classes{len(seen), of}
}
