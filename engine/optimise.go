package engine

import (
	"math/bits"
	"strings"
	"sync"
	"unique"

	"github.com/google/cel-go/common/functions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/engine/internal/direct"
)

// directRoots are the names that optimised programs can read. An expression with
// `authorizer` is not optimised, so that no check is ever made twice.
var directRoots = [...]string{
	objectRoot: nameObject, nameOldObject, namePodSpec, nameContainers, nameNamespace, nameRequest, nameParams, nameCluster, nameFit, nameValue, nameCopies,
	namePodTemplate, nameLookups,
}

// objectRoot is the place in directRoots of the one that a frame always has.
const objectRoot = 0

// shareable is what is the same for every policy that judges an input.
const shareable = ReadsObject | ReadsPod | ReadsOldObject | ReadsRequest

var implementations = sync.OnceValue(func() map[string]*functions.Overload {
	all := map[string]*functions.Overload{}
	for _, function := range baseEnvironment().Functions() {
		overloads, _ := function.Bindings() // without them, a call is not optimised
		for _, overload := range overloads {
			all[overload.Operator] = overload
		}
	}
	return all
})

func (s *Scope) optimise(p *Program) {
	p.direct = direct.Plan(p.checked.NativeRep(), direct.Names{
		Roots:     directRoots[:],
		Fixed:     nameParams,
		Constant:  nameObject,
		Variables: nameVariables,
		Variable:  s.directVariable,
		Functions: implementations(),
		Types:     s.env.CELTypeProvider(),
	})
	for i, name := range directRoots {
		if _, read := p.footprint[name]; read && i != objectRoot {
			p.roots |= 1 << i
		}
	}
}

func (s *Scope) directVariable(name string) direct.Variable {
	i, ok := s.index[name]
	if !ok {
		return direct.Variable{}
	}
	program := s.variables[i].program
	v := direct.Variable{Name: name, Index: i, Program: program.direct}
	if program.reads&^shareable == 0 {
		v.Shared = unique.Make(strings.TrimSpace(program.source))
	}
	return v
}

// debt is the evaluations whose cost is known only as an upper bound.
type debt struct {
	bound int64
	n     int
	first [4]*Program
	more  []*Program
}

func (d *debt) add(p *Program, bound int64) {
	if d.n < len(d.first) {
		d.first[d.n] = p
	} else {
		d.more = append(d.more, p)
	}
	d.n++
	d.bound += bound
}

// Left returns a lower bound on what remains of the budget.
func (r *Run) Left() int64 {
	if r.exact == nil {
		return r.Budget - r.debt.bound
	}
	return r.Budget - r.debt.bound - r.exact.spent
}

// Settle makes [Run.Left] exact, by repeating with cel-go what was not counted.
func (r *Run) Settle() {
	for _, p := range append(r.debt.first[:min(r.debt.n, len(r.debt.first))], r.debt.more...) {
		_, _ = r.counted().eval(p) // the answer has been given already
	}
	r.debt, r.serial = debt{}, 0
}

func (r *Run) counted() *activation {
	if r.exact == nil {
		r.exact = new(activation(*r))
	}
	return r.exact
}

func (r *Run) eval(p *Program) (any, error) {
	if r.meter.Exhausted() {
		return nil, ErrMeterExhausted
	}
	if pods, err := r.podsFor(p); err != nil {
		return nil, err
	} else if len(pods) > 0 {
		return r.evalOnPods(p, pods, false)
	}
	if p.perCluster != nil && r.Cluster != nil {
		if result := r.recall(p); result.Cost <= r.Left() {
			r.debt.add(p, result.Cost)
			r.meter.Charge(result.Cost)
			return result.Value, result.Err
		}
	}
	left := r.Left()
	value, err := r.compute(p)
	r.meter.Charge(left - r.Left())
	return value, r.conceal(p, err)
}

// compute takes the optimised program's answer if its cost is certainly within
// the limits. Otherwise cel-go answers, and the limits apply to exact costs.
func (r *Run) compute(p *Program) (any, error) {
	if result, sure := r.computeDirectly(p); sure {
		r.debt.add(p, result.Cost)
		return result.Value, result.Err
	}
	value, err := r.counted().eval(p)
	if r.Left() < 0 {
		r.Settle()
	}
	switch {
	case r.Left() < 0:
		return nil, ErrOutOfBudget
	case err != nil:
		return nil, err
	default:
		return direct.FromCEL(value), nil
	}
}

func (r *Run) computeDirectly(p *Program) (result direct.Result, sure bool) {
	if p.direct == nil {
		return result, false
	}
	if r.input == nil {
		r.input = &Input{}
	}
	if r.input.AnyUser && p.reads.Any(ReadsRequest|ReadsAuthorizer) {
		return result, false // only cel-go follows an error inside a value
	}
	memory := r.input.remembered()
	if memory.frame == nil {
		memory.frame = frames.Get().(*direct.Frame)
		memory.frame.Roots[objectRoot] = objectOrNull(r.input.Object)
	}
	frame := memory.frame
	if r.serial == 0 {
		memory.runs++
		r.serial = memory.runs
	}
	if memory.owner != r.serial {
		memory.owner = r.serial
		frame.Forget()
	}
	for roots := p.roots; roots != 0; roots &= roots - 1 {
		i := bits.TrailingZeros32(roots)
		if frame.Roots[i], sure = r.value(directRoots[i]); !sure {
			return result, false
		}
	}
	if r.pricing {
		return p.direct.Price(r.ctx, frame, min(r.Left(), celconfig.PerCallLimit))
	}
	return p.direct.Eval(r.ctx, frame, min(r.Left(), celconfig.PerCallLimit))
}
