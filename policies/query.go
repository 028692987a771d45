package policies

import (
	"context"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Query is an expression outside any policy, which may read a request and a cluster.
type Query struct {
	scope   *engine.Scope
	program *engine.Program
}

// CompileQuery compiles an expression of any type. The error is [engine.Issues].
func CompileQuery(expression string) (*Query, error) {
	scope := engine.NewScope(nil)
	program, err := scope.Compile(expression, (compile.SeesRequest|compile.SeesCluster)&^(engine.ReadsParams|engine.ReadsVariables), engine.AnyResult)
	return &Query{scope, program}, err
}

// Reads returns what the expression may read.
func (q *Query) Reads() engine.Reads { return q.program.Reads() }

// Run evaluates the expression as a policy of the set would. What it does not read may be nil.
func (q *Query) Run(ctx context.Context, s *Set, request *Request, cluster *engine.Cluster) engine.Explanation {
	input := &engine.Input{}
	if request != nil {
		input = &s.requestSubject(request).Input
	}
	run := q.scope.Run(ctx, input)
	run.Cluster = cluster
	return run.Explain(q.program)
}

// Holds evaluates the expression as a filter: it must give a bool, and a missing key is false.
// The cluster may be nil if the expression does not read it.
func (q *Query) Holds(ctx context.Context, s *Set, request *Request, cluster *engine.Cluster) (bool, error) {
	subject := s.requestSubject(request)
	run := q.scope.Run(ctx, &subject.Input)
	run.Cluster = cluster
	holds, err := run.ForAny(q.program)
	if err == nil || engine.IsMissing(err) {
		return holds && err == nil, nil
	}
	return false, err
}
