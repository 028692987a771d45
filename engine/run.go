package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/engine/internal/direct"
)

// ErrOutOfBudget ends a run whose expressions together cost more than
// Kubernetes allows one policy.
var ErrOutOfBudget = errors.New("validation failed due to running out of cost budget, no further validation rules will be run")

const missingKeyPrefix = "no such key: "

// IsMissing reports whether an expression failed on a missing map key or field.
func IsMissing(err error) bool {
	if err == nil {
		return false
	}
	// cel-go does not export the error's type.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return strings.HasPrefix(err.Error(), missingKeyPrefix)
}

// Run evaluates programs of one scope on one input. They share the values of
// the scope's variables, and a cost budget. Set the exported fields before the
// first evaluation.
type Run struct {
	// Cluster is `cluster`.
	Cluster *Cluster
	// Fit is `fit`.
	Fit int64
	// Field is `value`.
	Field any
	// Params is `params`, and starts as the scope's.
	Params map[string]any
	// Hidden can take away two values, as Kubernetes does for some of a policy's
	// expressions: ReadsNamespace makes `namespaceObject` null, and
	// ReadsAuthorizer leaves `authorizer` unbound.
	Hidden Reads
	// Budget is what the evaluations may cost together.
	Budget int64

	ctx   context.Context //nolint:containedctx // Lazy variables are evaluated from inside CEL, which passes no context.
	meter *Meter
	scope *Scope
	input *Input
	// serial tells this run from others on the input, once it has evaluated directly.
	serial int
	debt   debt
	// pricing is set while only the cost is wanted.
	pricing bool
	// exact is a copy of the run for cel-go, made when it is first needed, so
	// that most runs never leave the stack. Only it uses the remaining fields.
	exact     *activation
	spent     int64
	variables ref.Val
	supposed  map[string]any // replaces Cluster's value
}

// Run starts evaluating on the input, with a full budget. The input may be nil
// for programs that read nothing of it.
func (s *Scope) Run(ctx context.Context, input *Input) *Run {
	return &Run{ctx: ctx, meter: MeterOf(ctx), scope: s, input: input, Params: s.params, Budget: celconfig.RuntimeCELCostBudget}
}

// Bool evaluates a condition. One that reads `podSpec` must hold for each Pod template.
func (r *Run) Bool(p *Program) (bool, error) { return asBool(r.eval(p)) }

func asBool(value any, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	result, ok := value.(bool)
	if !ok {
		return false, BoolResult.mismatch(direct.ToCEL(value).Type().TypeName())
	}
	return result, nil
}

// Text evaluates a message. One that may have been computed from a Secret's values, or a private lookup, is empty.
func (r *Run) Text(p *Program) (string, error) {
	value, err := r.eval(p)
	if err != nil {
		return "", err
	}
	result, ok := value.(string)
	if !ok {
		return "", StringResult.mismatch(direct.ToCEL(value).Type().TypeName())
	}
	if r.seesSecret(p) || p.privateLookups != "" {
		return "", nil
	}
	return result, nil
}

// Spend pays for an expression whose value is not needed, and reports whether the budget sufficed.
func (r *Run) Spend(p *Program) bool {
	r.pricing = true
	_, err := r.eval(p)
	r.pricing = false
	return err == nil || !errors.Is(err, ErrOutOfBudget)
}

// Int evaluates an expression that gives a whole number.
func (r *Run) Int(p *Program) (int64, error) {
	value, err := r.eval(p)
	if err != nil {
		if strings.HasSuffix(err.Error(), "integer overflow") {
			err = resultError(err.Error())
		}
		return 0, err
	}
	if n, ok := value.(int64); ok {
		return n, nil
	}
	n, err := toInt(direct.ToCEL(value))
	return n, r.conceal(p, err)
}

// Number evaluates an expression that gives any number.
func (r *Run) Number(p *Program) (float64, error) {
	value, err := r.eval(p)
	if err != nil {
		return 0, err
	}
	switch v := value.(type) {
	case int64:
		return float64(v), nil
	case types.Uint:
		return float64(v), nil
	case float64:
		if math.IsNaN(v) {
			return 0, NumberResult.mismatch("NaN")
		}
		return v, nil
	default:
		return 0, NumberResult.mismatch(direct.ToCEL(value).Type().TypeName())
	}
}

// JSON evaluates an expression to the form of an unstructured object's fields.
func (r *Run) JSON(p *Program) (any, error) {
	value, err := r.eval(p)
	if err != nil {
		return nil, err
	}
	value, err = toJSON(direct.ToCEL(value))
	return value, r.conceal(p, err)
}

// Transient reports whether a condition that is not true now could be, were the
// cluster's readiness or free capacity different.
func (r *Run) Transient(p *Program) bool {
	if !p.reads.Any(ReadsReady|ReadsAvailable) || r.meter.Exhausted() {
		return false
	}
	if pods, _ := r.podsFor(p); len(pods) > 0 {
		return !slices.ContainsFunc(pods, func(pod *Input) bool { return !r.On(pod).Transient(p) })
	}
	var known transience
	var ok bool
	if p.perCluster != nil {
		known, ok = p.perCluster.transient.get(r.Cluster)
	}
	if !ok {
		if known = r.transient(p); p.perCluster != nil && r.ctx.Err() == nil {
			p.perCluster.transient.put(r.Cluster, known)
		}
	}
	r.meter.Charge(known.cost)
	return known.holds
}

type transience struct {
	holds bool
	cost  int64
}

func (r *Run) transient(p *Program) (found transience) {
	supposing := func(ready, available ref.Val) (ref.Val, error) {
		other := r.scope.Run(r.ctx, r.input)
		other.Fit, other.supposed = r.Fit, r.Cluster.supposing(ready, available)
		value, err := (*activation)(other).eval(p)
		found.cost += other.spent
		return value, err
	}
	unknown := types.NewUnknown(0, nil)
	if value, _ := supposing(unknown, unknown); value == types.False {
		return found
	}
	// An unknown hides errors, such as a label that is gone for good.
	_, err := supposing(types.True, boundless{direct.ToCEL(r.Cluster.fields[fieldAvailable]).(traits.Mapper)})
	found.holds = !IsMissing(err)
	return found
}

// value gives what a declared name stands for, unless it is unbound.
func (r *Run) value(name string) (any, bool) {
	switch name {
	case nameParams:
		return objectOrNull(r.Params), true
	case nameFit:
		return r.Fit, true
	case nameValue:
		return r.Field, true
	case nameCluster:
		if r.supposed != nil {
			return r.supposed, true
		}
		if r.Cluster == nil {
			return nil, false
		}
		return r.Cluster.fields, true
	case nameNamespace:
		if r.Hidden.Any(ReadsNamespace) {
			return nil, true
		}
	case nameAuthorizer, nameRequestResource:
		if r.Hidden.Any(ReadsAuthorizer) {
			return nil, false
		}
	}
	if r.input == nil {
		return nil, false
	}
	if name == nameLookups {
		return r.input.lookupsOf(r.scope), true
	}
	return r.input.value(name)
}
