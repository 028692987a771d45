package policies

import (
	"context"

	"github.com/celfed/celfed/engine"
)

// Holds evaluates the expression as a filter: it must give a bool, and a missing key is false.
// The cluster may be nil if the expression does not read it.
func (q *Query) Holds(ctx context.Context, s *Set, request *Request, cluster *engine.Cluster) (bool, error) {
	subject := s.requestSubject(request)
	run := q.scope.Run(ctx, &subject.input)
	run.Cluster = cluster
	holds, err := run.Bool(q.program)
	if err == nil || engine.IsMissing(err) {
		return holds && err == nil, nil
	}
	return false, err
}
