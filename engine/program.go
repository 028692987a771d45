package engine

import (
	"sync"
	"sync/atomic"

	"github.com/google/cel-go/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/engine/internal/direct"
)

// Program is a compiled expression.
type Program struct {
	// direct is the optimised program, or nil. roots has a bit for each of the directRoots that it needs, but objectRoot.
	direct *direct.Program
	roots  uint32
	reads  Reads
	// perCluster is set where nothing but the cluster decides the result.
	perCluster *clusterMemos

	reachesSecretValues, readsOnePod bool
	privateLookups                   string

	source string
	// checked is nil if the expression does not compile.
	checked   *cel.Ast
	output    *cel.Type
	footprint footprint
	// tracked returns cel-go's program, which counts costs and is the authority.
	tracked func() (cel.Program, error)
	// syntax is made when the program is first explained.
	syntax atomic.Pointer[syntax]
}

func brokenProgram(source string, issues Issues) *Program {
	return &Program{source: source, output: cel.DynType, tracked: func() (cel.Program, error) { return nil, issues }}
}

func (s *Scope) newProgram(checked *cel.Ast, found footprint) (*Program, error) {
	p := &Program{source: checked.Source().Content(), checked: checked, output: checked.OutputType(), footprint: found, reads: found.reads()}
	p.reachesSecretValues, p.readsOnePod = found.reachesSecretValues(), found.readsOnePod()
	p.privateLookups = s.privateLookups(found)
	p.tracked = sync.OnceValues(func() (cel.Program, error) {
		return s.planner().Program(checked, cel.InterruptCheckFrequency(celconfig.CheckFrequency))
	})
	if p.reads&^(ReadsReady|ReadsAvailable|ReadsParams|ReadsVariables) == ReadsCluster && !s.strict {
		p.perCluster = &clusterMemos{}
	}
	// cel-go's planning is slow, and can wait unless it may fail.
	if s.optimise(p); p.direct != nil {
		return p, nil
	}
	_, err := p.tracked()
	return p, err
}

// String returns the expression's source.
func (p *Program) String() string { return p.source }

// Reads returns what the expression, and the variables that it uses, may read.
func (p *Program) Reads() Reads { return p.reads }

// Touches reports whether the result may depend on this field of `object`.
func (p *Program) Touches(field []string) bool {
	return p.footprint.touches(append(path{nameObject}, field...))
}

// Indifferent reports whether two objects agree in everything that the
// expression may read of them.
func (p *Program) Indifferent(a, b *Input) bool { return p.footprint.indifferent(a, b) }
