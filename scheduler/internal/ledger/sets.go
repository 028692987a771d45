package ledger

import (
	"iter"
	"maps"
	"slices"

	"github.com/celfed/celfed/policies"
)

// Keys is a set of sources.
type Keys map[policies.Key]struct{}

// AddIf adds a key if add is true.
func (s Keys) AddIf(key policies.Key, add bool) {
	if add {
		s[key] = struct{}{}
	}
}

func (s Keys) addAll(other Keys) { maps.Copy(s, other) }

// Sorted lists the keys.
func (s Keys) Sorted() []policies.Key { return slices.SortedFunc(maps.Keys(s), policies.Key.Compare) }

// index finds sources by something that they have in common. It holds no empty set.
type index[K comparable] map[K]Keys

func (x index[K]) set(by K, key policies.Key, present bool) {
	switch {
	case !present:
		if delete(x[by], key); len(x[by]) == 0 {
			delete(x, by)
		}
	case x[by] == nil:
		x[by] = Keys{key: {}}
	default:
		x[by][key] = struct{}{}
	}
}

// tallies counts objects by something that they have in common, and by member. It holds no zero.
type tallies[K comparable] map[K]map[string]int32

// add reports whether a member got its first object or lost its last.
func (t tallies[K]) add(by K, members iter.Seq[string], sign int32) (crossed bool) {
	tally := t[by]
	for name := range members {
		if tally == nil {
			tally = map[string]int32{}
			t[by] = tally
		}
		before := len(tally)
		if tally[name] += sign; sign < 0 && tally[name] == 0 {
			delete(tally, name)
		}
		crossed = crossed || len(tally) != before
	}
	if len(tally) == 0 {
		delete(t, by)
	}
	return crossed
}
