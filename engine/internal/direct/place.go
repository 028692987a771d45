package direct

import (
	"hash/crc32"
	"slices"
	"unique"
)

// place is a root or a local, and fields of it that are named outright. Most of what a policy reads is one.
// Reading it costs nothing that was not charged beforehand, so it may be read again, or once for a whole loop.
type place struct {
	fields fields
	index  int32
	local  bool
	// recalled is set for a place in [Names.Constant], and slot is then where a frame remembers it.
	recalled bool
	slot     uint8
}

// fields is a list of names. All policies that spell it alike share it, so it stays in the processor's cache.
type (
	fields    = unique.Handle[fieldLink]
	fieldLink struct {
		name string
		rest fields
	}
)

func (p *planner) within(base place, steps []step) place {
	var hash uint32
	for _, s := range slices.Backward(steps) {
		base.fields, hash = unique.Make(fieldLink{s.field, base.fields}), crc32.Update(hash, crc32.IEEETable, []byte(s.field))
	}
	base.recalled, base.slot = !base.local && p.Roots[base.index] == p.Constant, uint8(hash%readingSlots)
	return base
}

// reach is how far a place could be followed.
type reach uint8

const (
	reached    reach = iota
	lacksLast        // only the last field is absent
	outOfReach       // an earlier one is, or something other than a plain map was met
)

const (
	readingSlots = 32
	// readsBeforeRecalling spares an input that few expressions read the memory for readings.
	readsBeforeRecalling = 16
)

// reading is what was found at a place.
type reading struct {
	fields fields
	value  any
	reach  reach
}

func (p place) get(f *Frame) (any, reach) {
	switch {
	case p.local:
		return follow(f.locals[p.index], p.fields)
	case !p.recalled:
		return follow(f.Roots[p.index], p.fields)
	case f.readings == nil:
		if f.reads++; f.reads == readsBeforeRecalling {
			f.readings = new([readingSlots]reading)
		}
		return follow(f.Roots[p.index], p.fields)
	}
	known := &f.readings[p.slot%readingSlots]
	if known.fields != p.fields {
		known.fields = p.fields
		known.value, known.reach = follow(f.Roots[p.index], p.fields)
	}
	return known.value, known.reach
}

func follow(value any, rest fields) (any, reach) {
	for rest != (fields{}) {
		link := rest.Value()
		members, ok := value.(map[string]any)
		if !ok {
			return nil, outOfReach
		}
		rest = link.rest
		if value, ok = members[link.name]; !ok && rest == (fields{}) {
			return nil, lacksLast
		}
	}
	return value, reached
}

// read answers for a path, or its has(), wherever that is no error.
func (p place) read(test bool, otherwise node) node {
	return func(f *Frame) any {
		switch value, reach := p.get(f); {
		case test && reach != outOfReach:
			return reach == reached
		case reach == reached:
			return value
		default:
			return otherwise(f)
		}
	}
}

// compare answers for == or != with a constant, wherever the value is a string.
func (p place) compare(constant string, want bool, otherwise node) node {
	shared := unique.Make(constant)
	return func(f *Frame) any {
		value, _ := p.get(f)
		text, ok := value.(string)
		if !ok {
			return otherwise(f)
		}
		f.cost += equalityCost(shared.Value())
		return (text == shared.Value()) == want
	}
}
