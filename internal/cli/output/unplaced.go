package output

import (
	"slices"
	"strings"

	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
)

// UnplacedGroup is the objects of one kind that stay on the hub for one reason.
type UnplacedGroup struct {
	Kind    string   `json:"kind"`
	Names   []string `json:"names"`
	Message string   `json:"message"`
}

// GroupUnplaced is never nil, so that JSON has a list.
func GroupUnplaced(unplaced []input.Unplaced) []UnplacedGroup {
	groups := []UnplacedGroup{}
	for _, u := range unplaced {
		key := policies.KeyOf(u.Document.Object)
		at := slices.IndexFunc(groups, func(g UnplacedGroup) bool { return g.Kind == key.Kind && g.Message == u.Why })
		if at < 0 {
			at, groups = len(groups), append(groups, UnplacedGroup{Kind: key.Kind, Message: u.Why})
		}
		groups[at].Names = append(groups[at].Names, strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
	}
	return groups
}

// Line names the first object as messages do, then some or all of the others, then the reason.
func (g UnplacedGroup) Line(all bool) string {
	objects, others := g.Kind+" "+g.Names[0], g.Names[1:]
	if len(others) > 0 && all {
		objects += " (and " + strings.Join(others, ", ") + ")"
	} else if len(others) > 0 {
		objects += " (and " + SomeOf(others[:min(len(others), 3)], len(others), ", ") + ")"
	}
	return Printable(objects + ": " + g.Message)
}
