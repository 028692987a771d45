package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
)

// overrides is an OverridePolicy or ClusterOverridePolicy on its way to celfed's kind of the same name.
type overrides struct {
	*karmadaPolicy
	priority int32
	rules    []v1alpha1.OverrideRule
	edits    []edit
}

// edit is one write to a copy, as far as it can clash with another.
type edit struct {
	policy   *overrides
	clusters *v1alpha1.ClusterSelector
	path     string
	// computed says that the write depends on what the source has at the path.
	computed bool
	from     field
}

func (c *conversion) convertOverrides(policy *karmadaPolicy) []edit {
	o := &overrides{karmadaPolicy: policy}
	for _, entry := range o.entries {
		o.priority = max(o.priority, specificity(entry)) // Karmada applies the more specific policy later
	}
	for _, rule := range append([]field{o.spec}, o.spec.at("overrideRules").items()...) {
		o.readRule(readAffinity(rule.at("targetCluster")), rule.at("overriders"))
	}
	if o.rules == nil {
		o.root().lose("is left out, since it has no overrider that can be converted")
		return nil
	}
	c.emit(o.document, o.scoped("OverridePolicy"), o.meta, v1alpha1.OverridePolicySpec{Selection: o.selecting(o.entries), Priority: o.priority, Rules: o.rules})
	return o.edits
}

// readRule takes the overriders in the order in which Karmada applies them.
func (o *overrides) readRule(clusters *v1alpha1.ClusterSelector, overriders field) {
	o.readContainerOverriders(clusters, overriders)
	for _, kind := range []string{"labels", "annotations"} {
		for _, overrider := range overriders.at(kind + "Overrider").items() {
			o.readMetadataOverrider(clusters, kind, overrider)
		}
	}
	for _, step := range overriders.at("plaintext").items() {
		for _, patch := range readPatch(step, step.at("operator").required()) {
			o.add(clusters, "", patch, step)
		}
	}
}

func (o *overrides) readMetadataOverrider(clusters *v1alpha1.ClusterSelector, kind string, overrider field) {
	operator := overrider.at("operator")
	if !operator.is("add", "replace", "remove") {
		operator.invalid("must be add, replace or remove")
		return
	}
	for _, entry := range overrider.at("value").entries() {
		key := strings.ReplaceAll(entry.key, "~1", "/") // earlier releases wanted it escaped
		patch := v1alpha1.PatchRule{PatchOperation: v1alpha1.PatchOperation{
			Op: v1alpha1.PatchOp(operator.text()), Path: "/metadata/" + kind + "/" + strings.ReplaceAll(key, "/", "~1"), Value: rawJSON(entry.text()),
		}}
		exists := quoted(key) + " in object.metadata." + kind
		switch patch.Op {
		case v1alpha1.PatchAdd:
			exists = ""
		case v1alpha1.PatchRemove:
			patch.Value = nil
		}
		o.add(clusters, exists, patch, entry)
		o.edits[len(o.edits)-1].computed = exists != ""
	}
}

// add appends a step for some clusters, and for the objects that meet a condition.
func (o *overrides) add(clusters *v1alpha1.ClusterSelector, condition string, patch v1alpha1.PatchRule, from field) {
	o.edits = append(o.edits, edit{o, clusters, patch.Path, patch.Expression != "", from})
	rule := v1alpha1.OverrideRule{Clusters: onCondition(clusters, condition)}
	if last := len(o.rules) - 1; last < 0 || o.rules[last].Clusters != rule.Clusters || o.rules[last].ImageRegistry != "" {
		o.rules = append(o.rules, rule)
	}
	last := &o.rules[len(o.rules)-1]
	last.Patch = append(last.Patch, patch)
}

func onCondition(clusters *v1alpha1.ClusterSelector, condition string) *v1alpha1.ClusterSelector {
	if condition == "" {
		return clusters
	}
	narrowed := *cmp.Or(clusters, &v1alpha1.ClusterSelector{})
	narrowed.Expression = allOf(narrowed.Expression, condition)
	return &narrowed
}

// reportClashes finds the edits whose result would differ because of other edits.
func reportClashes(edits []edit, propagations []*propagation) {
	// In the order in which celfed applies them.
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(
			cmp.Compare(len(b.policy.home()), len(a.policy.home())),
			cmp.Compare(a.policy.priority, b.policy.priority),
			cmp.Compare(a.policy.meta.Name, b.policy.meta.Name),
		)
	})
	for i, later := range edits {
		for _, earlier := range edits[:i] {
			if why := clash(earlier, later); why != "" {
				later.from.lose("%s at %s", why, earlier.from.doc.At(earlier.from.path))
				break
			}
		}
		for _, p := range propagations {
			if later.path == "/spec/replicas" && p.division != nil && p.overlaps(later.policy.karmadaPolicy) {
				later.from.lose("an override cannot change a count that is divided, as %s does: use min and max of the preference", p.Subject())
			}
		}
	}
}

func clash(earlier, later edit) string {
	a, b := earlier.path+"/", later.path+"/"
	switch {
	case !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a), !mayShareClusters(earlier.clusters, later.clusters),
		!earlier.policy.overlaps(later.policy.karmadaPolicy):
		return ""
	case len(earlier.policy.home()) != len(later.policy.home()):
		return "celfed applies a cluster-wide override last, where Karmada applies it first, so this one wins over the edit"
	case later.computed:
		return "this is computed from the source, so it does not build on the edit"
	case earlier.policy != later.policy && (earlier.policy.mixesSpecificity() || later.policy.mixesSpecificity()):
		return "a policy has one priority for all its resourceSelectors, so this one always wins over the edit"
	default:
		return ""
	}
}

func (o *overrides) mixesSpecificity() bool {
	return slices.ContainsFunc(o.entries, func(entry v1alpha1.ResourceSelector) bool { return specificity(entry) != o.priority })
}
