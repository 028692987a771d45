package export

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/celfed/celfed/policies/internal/match"
)

// The hub sees a workload, and a member also sees the ReplicaSets, Jobs and Pods that are made for it. To
// spare the one and refuse the others would stop it from running, so an entry that spares a workload by its
// kind, name and namespace also spares what Kubernetes' controllers write for it.

var byController = or(
	termf(primary, "%s.startsWith('system:serviceaccount:kube-system:')", requester),
	among(requester, []string{user.KubeControllerManager}),
)

// ownersAmong lists the workloads that a policy judges, as such or by their templates.
func ownersAmong(p *Policy) []Kind {
	return kindsWhere(p.Kinds, func(k Kind) bool {
		return k.isWorkload() && k.GroupKind != podKind && (p.PodTemplates || p.Selector.Covers(k.GroupKind, true))
	})
}

func isBuiltIn(k Kind) bool { return slices.Contains([]string{"", "apps", "batch"}, k.Group) }

// sparedOwners lists the workloads that an entry spares without sparing their Pods in the same way.
func (s selection) sparedOwners(e match.Entry) []Kind {
	if e.Covers(podKind, true) && e.Names == nil {
		return nil
	}
	return kindsWhere(s.owners, func(k Kind) bool {
		return e.Covers(k.GroupKind, true) && (s.excuses || e.Kinds != nil || s.Covers(k.GroupKind, true))
	})
}

// follows reports whether the owner's kind and name tell all that the entry, and what qualifies it, ask.
func (s selection) follows(e match.Entry) bool {
	return needsOnlyIdentity(e) && (!s.excuses || !slices.ContainsFunc(s.Exclude, func(e match.Entry) bool { return !needsOnlyIdentity(e) }))
}

// followedOwners lists the spared workloads whose Pods can be told.
func (s selection) followedOwners(e match.Entry) []Kind {
	return kindsWhere(s.sparedOwners(e), func(k Kind) bool { return isBuiltIn(k) && s.follows(e) && e.MayFollow(k.GroupKind) })
}

// madeFor tests that a controller writes the object for a workload that the entry selects.
func (s selection) madeFor(e match.Entry) term {
	owners := s.followedOwners(e)
	if len(owners) == 0 {
		return never
	}
	kind, name, names := term{text: "o.kind"}, term{text: "o.name"}, ".*"
	if e.Names != nil {
		quoted := make([]string, len(e.Names))
		for i, text := range e.Names {
			quoted[i] = regexp.QuoteMeta(text)
		}
		names = strings.Join(quoted, "|")
	}
	var direct []string
	var tests []term
	for _, owner := range owners {
		switch direct = append(direct, owner.Kind); owner.Kind {
		case "Deployment":
			hash := "object.metadata.?labels[?'pod-template-hash'].orValue('')"
			tests = append(tests, and(among(kind, []string{"ReplicaSet"}), termf(primary, "o.name.endsWith('-' + %s)", hash), termf(primary, "o.name.matches(%s)", quote("^("+names+")-[^-]+$"))))
		case "CronJob": // whose controller appends the minutes since 1970
			tests = append(tests, and(among(kind, []string{"Job"}), termf(primary, "o.name.matches(%s)", quote("^("+names+")-[0-9]{8,}$"))))
		}
	}
	owned := and(term{text: "o.?controller.orValue(false)"}, or(append(tests, and(among(kind, direct), listed(name, e.Names)))...))
	e.Names = nil
	return and(byController, s.placed(e), termf(primary, "object.?metadata.?ownerReferences.orValue([]).exists(o, %s)", owned.text))
}

// strands reports whether one of the entries spares a workload whose Pods it cannot follow.
func (s selection) strands(entries []match.Entry) bool {
	return slices.ContainsFunc(entries, func(e match.Entry) bool {
		owners := s.sparedOwners(e)
		return len(owners) > 0 && len(s.followedOwners(e)) < max(1, len(kindsWhere(owners, isBuiltIn)))
	})
}

// noteStranded says where a workload is spared and the Pods that it creates on a member are not.
func (c *compiler) noteStranded() {
	if !c.Selector.Covers(podKind, true) {
		return
	}
	const advice = "%s selects workloads and not their Pods, which members judge; select both by a label or a namespace"
	if (selection{scope: c.scope, Selector: c.Selector}).strands(c.Selector.Exclude) {
		c.note(advice, "spec.exclude")
	}
	for i, e := range c.Exceptions {
		if c.exception(i).strands(e.Selector.Entries) {
			c.note(advice, "PolicyException "+e.Name)
		}
	}
}
