package direct

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
)

// quantifier is the loop of all or exists, whose step is the predicate alone.
type quantifier struct {
	loop
	// decisive is the predicate's value that ends the loop: true for exists.
	decisive bool
	// seeks says that the predicate is decisive just where the element equals sought, as in all(k, k != object.kind).
	seeks  bool
	sought place
}

// predicateOf returns nil for any other loop. Only a macro can name the hidden accumulator.
func predicateOf(e ast.ComprehensionExpr) (predicate ast.Expr, decisive bool) {
	step := e.LoopStep().AsCall()
	decisive = step.FunctionName() == operators.LogicalOr
	if !decisive && step.FunctionName() != operators.LogicalAnd || step.Args()[0].AsIdent() != parser.HiddenAccumulatorName {
		return nil, false
	}
	return step.Args()[1], decisive
}

func newQuantifier(l loop, predicate term, decisive bool) *quantifier {
	q := &quantifier{loop: l, decisive: decisive}
	if c := predicate.compares; c != nil && c.equal == decisive && !l.twoVariables {
		for i, side := range c.sides {
			other := c.sides[1-i]
			if side.local && int(side.index) == l.slot+1 && side.fields == (fields{}) && (!other.local || int(other.index) < l.slot) {
				q.seeks, q.sought = true, *other
			}
		}
	}
	return q
}

func (q *quantifier) eval(f *Frame) any {
	collection := q.collection(f)
	keys, values, ok := q.entries(f, collection)
	if failed, isFault := collection.(*fault); isFault {
		return failed
	} else if !ok {
		return f.decline()
	}
	if q.seeks && keys == nil {
		values = q.skipOthers(f, values)
	}
	var failure any
	for i, n := 0, max(len(keys), len(values)); i < n; i++ {
		if !f.iterate(q.cost) {
			return unsure
		}
		q.bind(f, keys, values, i)
		value := q.step(f)
		if holds, ok := value.(bool); ok && holds == q.decisive {
			if i+1 < n {
				f.cost += q.cost // cel-go begins another round
			}
			return value
		} else if !ok {
			if value = f.notBool(value); failure == nil {
				failure = value
			}
		}
	}
	if failure != nil {
		return failure
	}
	return !q.decisive
}

// skipOthers charges for the leading strings that are not the sought one, and returns the rest.
func (q *quantifier) skipOthers(f *Frame, values []any) []any {
	value, _ := q.sought.get(f)
	sought, ok := value.(string)
	for ok && len(values) > 0 && !f.declined() {
		if text, isText := values[0].(string); !isText || text == sought {
			break
		}
		f.cost += q.cost + equalityCost(sought)
		values = values[1:]
	}
	return values
}
