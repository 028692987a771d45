package direct

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/parser"
)

// loop is a comprehension. Its accumulator and its one or two variables are
// consecutive locals, starting at slot.
type loop struct {
	collection, initial, condition, step, result node

	slot         int
	twoVariables bool
	// binds is set where the accumulator is a name that the expression can read.
	binds bool
	// cost is that of one round.
	cost int
}

func (p *planner) loop(e ast.ComprehensionExpr) term {
	collection, initial := p.plan(e.IterRange()), p.plan(e.AccuInit())
	l := &loop{
		collection:   collection.eval,
		initial:      initial.eval,
		slot:         len(p.locals),
		twoVariables: e.HasIterVar2(),
		binds:        e.AccuVar() != parser.HiddenAccumulatorName,
	}
	p.locals = append(p.locals, local{e.AccuVar(), initial.varies}, local{e.IterVar(), collection.varies}, local{e.IterVar2(), collection.varies})
	p.depth = max(p.depth, len(p.locals))

	outside := p.cost
	body := e.LoopStep()
	predicate, decisive := predicateOf(e)
	if predicate != nil {
		body = predicate
		p.cost += 2 * stepCost // the junction and its accumulator
	}
	condition, step := p.plan(e.LoopCondition()), p.plan(body)
	l.cost, p.cost = p.cost-outside, outside

	p.locals = p.locals[:l.slot+1]
	result := p.plan(e.Result())
	p.locals = p.locals[:l.slot]

	l.condition, l.step, l.result = condition.eval, step.eval, result.eval
	if predicate != nil {
		return derived(newQuantifier(*l, step, decisive).eval, collection, step)
	}
	return derived(l.eval, collection, initial, condition, step, result)
}

func (l *loop) eval(f *Frame) any {
	collection := l.collection(f)
	keys, values, ok := l.entries(f, collection)
	if failed, isFault := collection.(*fault); isFault {
		return failed
	}
	initial := l.initial(f)
	// cel-go would let + change an empty list that is bound to a name.
	if !ok || l.binds && !isScalar(initial) && size(initial) == 0 {
		return f.decline()
	}
	locals := f.locals[l.slot : l.slot+3]
	locals[0] = initial
	for i := range max(len(keys), len(values)) {
		if !f.iterate(l.cost) {
			return unsure
		}
		l.bind(f, keys, values, i)
		if more, ok := l.condition(f).(bool); ok && !more {
			break
		}
		locals[0] = l.step(f)
	}
	return l.result(f)
}

// bind sets the variables for a round.
func (l *loop) bind(f *Frame, keys, values []any, i int) {
	locals := f.locals[l.slot : l.slot+3]
	switch {
	case keys != nil:
		locals[1] = keys[i]
	case l.twoVariables:
		locals[1] = int64(i)
	default:
		locals[1] = values[i]
	}
	if l.twoVariables {
		locals[2] = values[i]
	}
}

// entries returns a list's values, or a map's keys and, if the loop needs them, values.
func (l *loop) entries(f *Frame, collection any) (keys, values []any, ok bool) {
	if list, ok := collection.([]any); ok {
		return nil, list, true
	}
	if !f.charge(size(collection)) {
		return nil, nil, false
	}
	switch c := collection.(type) {
	case map[string]any:
		names := slices.AppendSeq(make([]string, 0, len(c)), maps.Keys(c))
		slices.Sort(names)
		keys = make([]any, len(names))
		for i, name := range names {
			if keys[i] = name; l.twoVariables {
				values = append(values, c[name])
			}
		}
	case traits.Mapper:
		for it := c.Iterator(); it.HasNext() == types.True; {
			key := it.Next()
			keys, values = append(keys, FromCEL(key)), append(values, FromCEL(c.Get(key)))
		}
	case traits.Lister:
		for it := c.Iterator(); it.HasNext() == types.True; {
			values = append(values, FromCEL(it.Next()))
		}
	default:
		return nil, nil, false
	}
	return keys, values, true
}

// accumulate is the step of map and filter. Nothing else can see the
// accumulator, so it grows in place.
func accumulate(accumulator, addition node) node {
	return func(f *Frame) any {
		sofar, next := accumulator(f), addition(f)
		if failed := firstFault(sofar, next); failed != nil {
			return failed
		}
		return append(sofar.([]any), next)
	}
}
