package policies

import (
	"context"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Expression is a policy field that is computed for a source and a cluster.
// Its errors name the policy and the field. The source may be nil for one that
// reads neither the object nor its Namespace.
type Expression struct {
	// compiled has no Program where the field is the constant.
	compiled compile.Expression
	constant int64
	// isFit says that the expression is just `fit`, which is common and needs no interpreter.
	isFit bool
}

// expression compiles a field that may be empty, in which case it returns nil.
func (c *compiler) expression(field, source string, allowed engine.Reads, want engine.Result) *Expression {
	if source == "" {
		return nil
	}
	return &Expression{compiled: *c.Expression(field, source, allowed, want), isFit: source == "fit" && allowed.Any(engine.ReadsFit)}
}

// Int computes a whole number.
func (e *Expression) Int(ctx context.Context, src *Source, cluster *engine.Cluster, fit int64) (int64, error) {
	if e.compiled.Program == nil {
		return e.constant, nil
	}
	if e.isFit {
		return fit, nil
	}
	n, err := e.run(ctx, src, cluster, fit).Int(e.compiled.Program)
	return n, e.compiled.Failure(err)
}

// Number computes any number.
func (e *Expression) Number(ctx context.Context, src *Source, cluster *engine.Cluster, fit int64) (float64, error) {
	if e.compiled.Program == nil {
		return float64(e.constant), nil
	}
	n, err := e.run(ctx, src, cluster, fit).Number(e.compiled.Program)
	return n, e.compiled.Failure(err)
}

// Reads returns what the expression may read. A nil one reads nothing.
func (e *Expression) Reads() engine.Reads {
	if e == nil || e.compiled.Program == nil {
		return 0
	}
	return e.compiled.Program.Reads()
}

// String names the policy and the field.
func (e *Expression) String() string { return e.compiled.Unit.String() + ": " + e.compiled.Field }

func (e *Expression) run(ctx context.Context, src *Source, cluster *engine.Cluster, fit int64) *engine.Run {
	var input *engine.Input
	if src != nil {
		input = &src.subject.Input
	}
	run := e.compiled.Unit.Scope.Run(ctx, input)
	run.Cluster, run.Fit = cluster, fit
	return run
}
