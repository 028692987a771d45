package direct

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"unique"

	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Frame is the memory of evaluations on one input. It belongs to one goroutine.
type Frame struct {
	// Roots holds the values of the declared names, in the order of [Names.Roots].
	Roots []any

	ctx         context.Context //nolint:containedctx // Set for the length of one Eval.
	cost, limit int
	iterations  int
	locals      []any
	variables   []slot
	shared      []sharedResult
	readings    *[readingSlots]reading
	reads       int
}

type slot struct {
	value any
	known bool
}

// sharedResult is the value of a variable that policies define in the same words.
type sharedResult struct {
	source unique.Handle[string]
	value  any
	cost   int
}

// Forget drops the values of variables, before another scope is run.
func (f *Frame) Forget() { f.variables = f.variables[:0] }

// Reset drops every value and keeps the memory, before the frame is used for another input.
func (f *Frame) Reset() {
	clear(f.Roots)
	clear(f.locals)
	clear(f.variables[:cap(f.variables)])
	clear(f.shared)
	if f.readings != nil {
		clear(f.readings[:])
	}
	f.ctx, f.variables, f.shared = nil, f.variables[:0], f.shared[:0]
}

// Result is an expression's value or error.
type Result struct {
	Value any
	Err   error
	// Cost is no less than what cel-go would count, newly computed variables included.
	Cost int64
}

// Eval declines if it is unsure of the answer, or that the cost is within the limit.
func (p *Program) Eval(ctx context.Context, f *Frame, limit int64) (result Result, sure bool) {
	return p.run(ctx, p.eval, f, limit)
}

// Price is Eval for a caller that wants only the cost.
func (p *Program) Price(ctx context.Context, f *Frame, limit int64) (result Result, sure bool) {
	return p.run(ctx, p.price, f, limit)
}

func (p *Program) run(ctx context.Context, root node, f *Frame, limit int64) (result Result, sure bool) {
	defer func() {
		if !sure {
			_ = recover() // Library functions can panic, and cel-go has words for that.
			f.Forget()    // nothing has paid for these
		}
	}()
	f.ctx, f.cost, f.limit, f.iterations = ctx, p.cost, int(limit), 0
	if len(f.locals) < p.locals {
		f.locals = make([]any, 2*p.locals)
	}
	value := root(f)
	if failed, ok := value.(*fault); ok {
		return Result{Err: failed.err, Cost: int64(f.cost)}, !f.declined()
	}
	return Result{Value: value, Cost: int64(f.cost)}, !f.declined()
}

// unsure is passed up like an error. It may be absorbed, but the cost stays.
var unsure = &fault{errors.New("direct evaluation declined")}

// decline ends the evaluation by making it too costly.
func (f *Frame) decline() any {
	f.cost = math.MaxInt32 / 2
	return unsure
}

func (f *Frame) declined() bool { return f.cost > f.limit }

// charge adds a cost that depends on sizes, and reports whether to go on.
func (f *Frame) charge(cost float64) bool {
	if cost > float64(f.limit-f.cost) {
		f.decline()
		return false
	}
	f.cost += int(cost) + 1
	return true
}

// iterate charges for one round of a loop, and reports whether to go on.
func (f *Frame) iterate(cost int) bool {
	f.cost += cost
	if f.iterations++; f.iterations%celconfig.CheckFrequency == 0 && f.ctx.Err() != nil {
		f.decline()
	}
	return !f.declined()
}

// node reads the variable from a place where depth locals are in use.
func (v Variable) node(depth int) node {
	return func(f *Frame) any {
		if v.Index < len(f.variables) && f.variables[v.Index].known {
			return f.variables[v.Index].value
		}
		locals := f.locals
		f.locals = locals[depth:]
		value := v.compute(f)
		f.locals = locals
		if failed, ok := value.(*fault); ok {
			value = &fault{fmt.Errorf("composited variable %q fails to evaluate: %w", v.Name, failed.err)}
		}
		for len(f.variables) <= v.Index {
			f.variables = append(f.variables, slot{})
		}
		f.variables[v.Index] = slot{value, true}
		return value
	}
}

// maxShared keeps the search for a shared result short.
const maxShared = 32

func (v Variable) compute(f *Frame) any {
	shareable := v.Shared != unique.Handle[string]{}
	if shareable {
		if i := slices.IndexFunc(f.shared, func(r sharedResult) bool { return r.source == v.Shared }); i >= 0 {
			f.cost += f.shared[i].cost
			return f.shared[i].value
		}
	}
	before := f.cost
	f.cost += v.Program.cost
	value := v.Program.eval(f)
	if shareable && !f.declined() && len(f.shared) < maxShared {
		if f.shared == nil {
			f.shared = make([]sharedResult, 0, maxShared/4)
		}
		f.shared = append(f.shared, sharedResult{v.Shared, value, f.cost - before})
	}
	return value
}
