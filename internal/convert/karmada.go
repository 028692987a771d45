package convert

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
)

const karmadaGroup = "policy.karmada.io"

// karmadaPolicy is what Karmada's four policy kinds have in common.
type karmadaPolicy struct {
	*document
	spec field
	meta metav1.ObjectMeta
	// entries name their namespace even in a namespaced policy, so that any two can be compared.
	entries []v1alpha1.ResourceSelector
}

func (c *conversion) convertKarmada() {
	for _, d := range c.ofKind("cluster.karmada.io", "Cluster") {
		c.convertCluster(d)
	}
	for _, d := range c.ofKind(karmadaGroup, "FederatedResourceQuota") {
		c.convertQuota(d)
	}
	for _, d := range c.ofKind("autoscaling.karmada.io", "FederatedHPA") {
		c.convertAutoscaler(d)
	}
	var propagations []*propagation
	for _, d := range c.ofKind(karmadaGroup, "PropagationPolicy", "ClusterPropagationPolicy") {
		propagations = append(propagations, c.convertPropagation(c.readKarmadaPolicy(d)))
	}
	for _, p := range propagations {
		c.emitPreference(p, propagations)
		p.noteBudgets(propagations)
	}
	var edits []edit
	for _, d := range c.ofKind(karmadaGroup, "OverridePolicy", "ClusterOverridePolicy") {
		edits = append(edits, c.convertOverrides(c.readKarmadaPolicy(d))...)
	}
	reportClashes(edits, propagations)
}

// convertCluster keeps what policies select a cluster by. Its provider, region and zone become labels.
func (c *conversion) convertCluster(d *document) {
	spec, meta := d.claim().at("spec"), d.metadata()
	for _, key := range []string{"provider", "region", "zone"} {
		if value := spec.at(key).text(); value != "" {
			if label, taken := meta.Labels[key]; taken && label != value {
				spec.at(key).lose("the label %s has another value", key)
			} else {
				metav1.SetMetaDataLabel(&meta, key, value)
			}
		}
	}
	if zones := spec.at("zones").items(); len(zones) == 1 && meta.Labels["zone"] == "" {
		metav1.SetMetaDataLabel(&meta, "zone", zones[0].text())
	}
	var converted v1alpha1.MemberClusterSpec
	for _, taint := range spec.at("taints").items() {
		taint.skip("timeAdded")
		read := corev1.Taint{Key: taint.at("key").required(), Value: taint.at("value").text(), Effect: corev1.TaintEffect(taint.at("effect").required())}
		if taintKey(read.Key) != v1alpha1.UnreadyTaintKey { // that one follows from the member's health
			converted.Taints = append(converted.Taints, read)
		}
	}
	spec.skip("id", "apiEndpoint", "secretRef", "impersonatorSecretRef")
	spec.at("syncMode").lose("the connection is not carried over: run celfed join")
	c.emit(d, "MemberCluster", meta, converted)
}

// convertAutoscaler relies on a FederatedHPA having the spec of a HorizontalPodAutoscaler.
func (c *conversion) convertAutoscaler(d *document) {
	spec, meta := d.claim().at("spec"), d.metadata()
	meta.Namespace = c.namespaceOf(d)
	spec.note("each member gets an autoscaler with its part of the range, which scales by that member's metrics alone")
	d.outputs = append(d.outputs, output{value: own{"autoscaling/v2", "HorizontalPodAutoscaler", meta, spec.verbatim()}})
}

func taintKey(key string) string {
	if key == "cluster.karmada.io/not-ready" || key == "cluster.karmada.io/unreachable" {
		return v1alpha1.UnreadyTaintKey
	}
	return key
}

func (c *conversion) readKarmadaPolicy(d *document) *karmadaPolicy {
	p := &karmadaPolicy{document: d, spec: d.claim().at("spec"), meta: d.metadata()}
	if !strings.HasPrefix(d.kind.Kind, "Cluster") {
		p.meta.Namespace = c.namespaceOf(d)
	}
	for _, item := range p.spec.at("resourceSelectors").items() {
		kind := schema.FromAPIVersionAndKind(item.at("apiVersion").required(), item.at("kind").required())
		entry := v1alpha1.ResourceSelector{APIGroups: []string{kind.Group}, Kinds: []string{kind.Kind}, Namespaces: p.home()}
		if name := item.at("name").text(); name != "" {
			entry.Names = []string{name}
			item.at("labelSelector").moot("Karmada ignores it beside a name")
		} else {
			entry.Selector = item.at("labelSelector").labelSelector()
		}
		if namespace := item.at("namespace").text(); namespace != "" {
			if entry.Namespaces = []string{namespace}; !meet(entry.Namespaces, p.home()) {
				item.at("namespace").invalid("is not the policy's namespace, %s", p.meta.Namespace)
			}
		}
		if d.kind.Kind == p.scoped("PropagationPolicy") {
			c.needType(item.at("kind"), kind)
		}
		p.entries = append(p.entries, entry)
	}
	return p
}

// home is the policy's namespace as a list, or nil for any.
func (p *karmadaPolicy) home() []string {
	if p.meta.Namespace == "" {
		return nil
	}
	return []string{p.meta.Namespace}
}

// scoped gives the variant of a kind that has the policy's scope.
func (p *karmadaPolicy) scoped(kind string) string {
	if p.meta.Namespace == "" {
		return "Cluster" + kind
	}
	return kind
}

// selecting returns some entries as a policy of this scope writes them.
func (p *karmadaPolicy) selecting(entries []v1alpha1.ResourceSelector) v1alpha1.Selection {
	if p.meta.Namespace == "" {
		return v1alpha1.Selection{Resources: entries}
	}
	return v1alpha1.Selection{Resources: within(p.meta.Namespace, entries)}
}

// within returns the entries that apply in a namespace, as a policy there writes them.
func within(namespace string, entries []v1alpha1.ResourceSelector) (own []v1alpha1.ResourceSelector) {
	for _, entry := range entries {
		if meet(entry.Namespaces, []string{namespace}) {
			entry.Namespaces = nil
			own = append(own, entry)
		}
	}
	return own
}

// overlaps reports whether two policies may select the same object.
func (p *karmadaPolicy) overlaps(other *karmadaPolicy) bool {
	everything := func(p *karmadaPolicy) []v1alpha1.ResourceSelector {
		if p.entries == nil {
			return []v1alpha1.ResourceSelector{{Namespaces: p.home()}}
		}
		return p.entries
	}
	return slices.ContainsFunc(everything(p), func(a v1alpha1.ResourceSelector) bool {
		return slices.ContainsFunc(everything(other), func(b v1alpha1.ResourceSelector) bool { return mayShareObjects(a, b) })
	})
}

// kindOf returns the one kind that an entry of a Karmada policy has.
func kindOf(entry v1alpha1.ResourceSelector) schema.GroupKind {
	return schema.GroupKind{Group: entry.APIGroups[0], Kind: entry.Kinds[0]}
}

// specificity is Karmada's implicit priority, which celfed's precedence has too.
func specificity(entry v1alpha1.ResourceSelector) int32 {
	switch {
	case entry.Names != nil:
		return 3
	case entry.Selector != nil:
		return 2
	default:
		return 1
	}
}

// readAffinity returns nil for an affinity that takes every cluster.
func readAffinity(f field) *v1alpha1.ClusterSelector {
	fields := f.at("fieldSelector")
	byFields := fields.labelSelector()
	for _, requirement := range requirementsOf(byFields) {
		fields.note("reads the label %q of each MemberCluster in place of the field", requirement.Key)
	}
	selector := &v1alpha1.ClusterSelector{Names: f.at("clusterNames").texts(), Selector: bothSelectors(f.at("labelSelector").labelSelector(), byFields)}
	if excluded := f.at("exclude").texts(); excluded != nil {
		selector.Expression = not("cluster.name in " + listOf(excluded))
	}
	if selector.Names == nil && selector.Selector == nil && selector.Expression == "" {
		return nil
	}
	return selector
}
