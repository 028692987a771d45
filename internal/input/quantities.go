package input

import (
	"slices"

	"github.com/celfed/celfed/internal/manifest"
)

// refuseQuantities takes out the objects that the webhook would refuse for a quantity. That comes after
// the other checks, since only the compiled FederatedTypes say where a custom kind has its pod spec.
func (in *Input) refuseQuantities(added []*entry) {
	for _, e := range added {
		d := e.document
		if e.problems.Err() != nil {
			continue
		}
		for _, problem := range in.Set.CheckQuantities(d.Object) {
			e.problems = append(e.problems, d.Errorf(problem.Field, "%s", problem.Message))
		}
		if e.problems.Err() != nil {
			refused := func(other *manifest.Document) bool { return other == d }
			in.Objects, in.Documents = slices.DeleteFunc(in.Objects, refused), slices.DeleteFunc(in.Documents, refused)
			in.Refused = append(in.Refused, Refusal{Document: d, Problems: e.problems})
		}
	}
}
