package match

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	operator "k8s.io/apimachinery/pkg/selection"
)

// CandidateBuffer is how many candidates a caller makes room for on its stack.
const CandidateBuffer = 64

// trait is a part of an object that can be looked up.
type trait uint8

const (
	traitName trait = iota
	traitHome
	traitLabel
	traitHomeLabel
)

// fact is a trait's value. For a label, anyValue says only that the key is there.
type fact struct {
	trait      trait
	key, value string
	anyValue   bool
}

// Prerequisites is what a selector needs of an object: one fact of each group.
type Prerequisites [][]fact

// Require returns what it takes to have one of some names, and matching labels on the object and on its Namespace.
func Require(names []string, objects, namespaces labels.Selector) (needs Prerequisites) {
	needs.matching(traitLabel, objects)
	needs.matching(traitHomeLabel, namespaces)
	needs.oneOf(traitName, "", names)
	return needs
}

func (p *Prerequisites) oneOf(t trait, key string, values []string) {
	var group []fact
	for _, value := range values {
		group = append(group, fact{trait: t, key: key, value: value})
	}
	if group != nil {
		*p = append(*p, group)
	}
}

func (p *Prerequisites) matching(t trait, selector labels.Selector) {
	if selector == nil {
		return
	}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		switch r.Operator() { //nolint:exhaustive // The others can match an object that lacks the label.
		case operator.Equals, operator.In:
			p.oneOf(t, r.Key(), r.ValuesUnsorted())
		case operator.Exists:
			*p = append(*p, []fact{{trait: t, key: r.Key(), anyValue: true}})
		}
	}
}

// Index finds the items that may select an object, in time that does not grow
// with those that need another name, namespace or label.
type Index[T any] struct {
	Items  []T
	always []int32
	byFact map[fact][]int32
	// traits has a bit for each trait in byFact.
	traits uint8
}

// NewIndex files each way in which an item can match under its rarest prerequisite.
func NewIndex[T any](items []T, waysOf func(T) []Prerequisites) *Index[T] {
	ways, frequency := make([][]Prerequisites, len(items)), map[fact]int{}
	for i, item := range items {
		ways[i] = waysOf(item)
		for _, group := range slices.Concat(ways[i]...) {
			for _, f := range group {
				frequency[f]++
			}
		}
	}
	commonness := func(group []fact) (n int) {
		for _, f := range group {
			n = max(n, frequency[f])
		}
		return n
	}

	x := &Index[T]{Items: items, byFact: map[fact][]int32{}}
	for i := range items {
		if slices.ContainsFunc(ways[i], func(needs Prerequisites) bool { return len(needs) == 0 }) {
			x.always = append(x.always, int32(i))
			continue
		}
		for _, needs := range ways[i] {
			for _, f := range slices.MinFunc(needs, func(a, b []fact) int { return commonness(a) - commonness(b) }) {
				x.byFact[f] = append(x.byFact[f], int32(i))
				x.traits |= 1 << f.trait
			}
		}
	}
	return x
}

// Candidates returns, in order, the places of the items that may select the
// subject. The result may reuse found, an empty buffer, and must not be changed.
func (x *Index[T]) Candidates(subj *Subject, found []int32) []int32 {
	if len(x.byFact) == 0 {
		return x.always
	}
	found = append(found, x.byFact[fact{trait: traitName, value: subj.Name}]...)
	found = append(found, x.byFact[fact{trait: traitHome, value: subj.Home}]...)
	if x.traits&(1<<traitLabel) != 0 {
		found = x.byLabels(found, traitLabel, subj.Labels)
		if subj.OldLabels != nil {
			found = x.byLabels(found, traitLabel, *subj.OldLabels)
		}
	}
	if x.traits&(1<<traitHomeLabel) != 0 {
		found = x.byLabels(found, traitHomeLabel, subj.HomeLabels)
	}
	if len(found) == 0 {
		return x.always
	}
	found = append(found, x.always...)
	slices.Sort(found)
	return slices.Compact(found)
}

func (x *Index[T]) byLabels(found []int32, t trait, all labels.Labels) []int32 {
	add := func(key, value string) {
		found = append(found, x.byFact[fact{trait: t, key: key, value: value}]...)
		found = append(found, x.byFact[fact{trait: t, key: key, anyValue: true}]...)
	}
	switch all := all.(type) {
	case ObjectLabels:
		for key := range all {
			add(key, all.Get(key))
		}
	case labels.Set:
		for key, value := range all {
			add(key, value)
		}
	}
	return found
}
