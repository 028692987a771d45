package dns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// claim is an object's wish for a name.
type claim struct {
	name   string
	by     client.Object
	offers []offer
}

// holding is a name in a namespace. Objects of one namespace may share a name, as Ingresses that
// divide a host's paths do.
type holding struct{ namespace, name string }

func (c claim) holding() holding { return holding{c.by.GetNamespace(), c.name} }

// objection is why an object does not get what it asks for.
type objection struct {
	to              client.Object
	reason, message string
}

// settle gives each name to one namespace: the one that holds it, or else that of the oldest object.
// It takes names in order so that the outcome does not depend on the order of the claims.
func settle(claims []claim, held map[holding]bool, domain string) (granted map[holding][]offer, refused []objection) {
	rank := func(c claim) int {
		if held[c.holding()] {
			return 0
		}
		return 1
	}
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(rank(a)-rank(b), a.by.GetCreationTimestamp().Compare(b.by.GetCreationTimestamp().Time),
			cmp.Compare(a.by.GetNamespace(), b.by.GetNamespace()), cmp.Compare(a.name, b.name))
	})
	granted = map[holding][]offer{}
	at, below := map[string][]holding{}, map[string][]holding{}
	for _, c := range claims {
		mine := c.holding()
		rivals := slices.Concat(at[c.name], below[c.name])
		for _, wider := range coverers(c.name) {
			rivals = append(rivals, at[wider]...)
		}
		if owner, reserved := reservedFor(c.name, domain); reserved && owner != mine.namespace {
			refused = append(refused, objection{c.by, "NameTaken", fmt.Sprintf("%s is kept for the Services of another namespace", c.name)})
			continue
		}
		if i := slices.IndexFunc(rivals, mine.clashesWith); i >= 0 {
			refused = append(refused, objection{c.by, "NameTaken", fmt.Sprintf("%s gets no records: %s is taken by namespace %s", c.name, rivals[i].name, rivals[i].namespace)})
			continue
		}
		granted[mine], at[c.name] = append(granted[mine], c.offers...), append(at[c.name], mine)
		for _, wider := range coverers(c.name) {
			below[wider] = append(below[wider], mine)
		}
	}
	return granted, refused
}

// clashesWith is asked about names that overlap. Even within a namespace, a name cannot also be
// one of another's narrower ones.
func (h holding) clashesWith(other holding) bool {
	return h.namespace != other.namespace || h.name != other.name && !isWildcard(h.name) && !isWildcard(other.name)
}

func isWildcard(name string) bool { return strings.HasPrefix(name, "*.") }

// coverers returns the other names whose records may answer for this one.
func coverers(name string) (wider []string) {
	_, parent, _ := strings.Cut(name, ".")
	if !isWildcard(name) {
		wider = append(wider, "*."+parent)
	}
	if by, base, _ := strings.Cut(parent, "."); by == byRegion || by == byZone || by == byCluster {
		wider = append(wider, base)
	}
	return wider
}

// reservedFor tells whether a name is svc.DOMAIN or below it, and in which namespace's part.
func reservedFor(name, domain string) (namespace string, reserved bool) {
	rest, reserved := strings.CutSuffix("."+name, ".svc."+domain)
	return rest[strings.LastIndex(rest, ".")+1:], reserved
}
