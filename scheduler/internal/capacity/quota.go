package capacity

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Quota is what one member's ResourceQuotas and LimitRanges allow one namespace. It is immutable.
type Quota struct {
	spec     v1alpha1.MemberQuotaSpec
	version  string
	bounds   []bound
	defaults corev1.ResourceRequirements
	ranges   string
}

// bound is one entry of a ResourceQuota.
type bound struct {
	charge
	hard, used float64
	scopes     []corev1.ScopedResourceSelectorRequirement
}

// charge is what a quota counts of a Pod.
type charge struct {
	resource corev1.ResourceName
	ofLimits bool
}

// Updated returns q, which may be nil, or a new quota if the object says something else. The object must not be modified afterwards.
func (q *Quota) Updated(object *v1alpha1.MemberQuota) *Quota {
	if q != nil && (q.version != "" && q.version == object.ResourceVersion || equality.Semantic.DeepEqual(q.spec, object.Spec)) {
		return q
	}
	spec := object.Spec
	ranges, _ := json.Marshal(spec.Limits) // they always encode
	q = &Quota{spec: spec, version: object.ResourceVersion, defaults: defaultsOf(spec.Limits), ranges: string(ranges)}
	for _, quota := range spec.ResourceQuotas {
		for name, hard := range quota.Hard {
			c := chargeFor(name)
			q.bounds = append(q.bounds, bound{c, unitsOf(c.resource, hard), unitsOf(c.resource, quota.Used[name]), quota.Scopes})
		}
	}
	return q
}

func chargeFor(name corev1.ResourceName) charge {
	if resource, ofLimits := strings.CutPrefix(string(name), "limits."); ofLimits {
		return charge{corev1.ResourceName(resource), true}
	}
	if name == "count/pods" {
		return charge{resource: corev1.ResourcePods}
	}
	return charge{resource: corev1.ResourceName(strings.TrimPrefix(string(name), corev1.DefaultResourceRequestsPrefix))}
}

// Sizing is equal for quotas under which [SizeOf] is. The quota may be nil.
func (q *Quota) Sizing() string {
	if q == nil {
		return ""
	}
	return q.ranges
}

// traits are what a member's admission looks at beside a Pod's shape.
type traits struct {
	terminating, crossNamespace bool
	breaksLimits                bool
	// unstated are what some container leaves out, and a quota that counts it would refuse the Pod for.
	unstated []charge
}

// traitsOf takes a spec that has its defaults.
func traitsOf(spec *corev1.PodSpec, shape *v1alpha1.PodShape, q *Quota) *traits {
	if q == nil {
		return nil
	}
	containers := withDefaultRequests(slices.Concat(spec.Containers, spec.InitContainers))
	t := &traits{
		terminating: spec.ActiveDeadlineSeconds != nil, crossNamespace: crossesNamespaces(spec.Affinity),
		breaksLimits: q.breaksLimits(containers, corev1.ResourceRequirements{Requests: shape.Requests, Limits: shape.Limits}),
	}
	if spec.Resources != nil && len(spec.Resources.Requests)+len(spec.Resources.Limits) > 0 {
		return t // the Pod speaks for its containers
	}
	for _, container := range containers {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			if _, stated := container.Resources.Requests[name]; !stated {
				t.unstated = append(t.unstated, charge{name, false})
			}
			if _, stated := container.Resources.Limits[name]; !stated {
				t.unstated = append(t.unstated, charge{name, true})
			}
		}
	}
	return t
}

func crossesNamespaces(affinity *corev1.Affinity) bool {
	var terms []corev1.PodAffinityTerm
	var preferred []corev1.WeightedPodAffinityTerm
	if affinity != nil && affinity.PodAffinity != nil {
		terms = append(terms, affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution...)
		preferred = append(preferred, affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution...)
	}
	if affinity != nil && affinity.PodAntiAffinity != nil {
		terms = append(terms, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution...)
		preferred = append(preferred, affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution...)
	}
	for _, weighted := range preferred {
		terms = append(terms, weighted.PodAffinityTerm)
	}
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
	})
}

// isIn reports whether a Pod is in a scope. One that is known only by its shape is in any that it may be.
func (p *pod) isIn(scope corev1.ScopedResourceSelectorRequirement) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return p.traits == nil || p.traits.terminating
	case corev1.ResourceQuotaScopeNotTerminating:
		return p.traits == nil || !p.traits.terminating
	case corev1.ResourceQuotaScopeCrossNamespacePodAffinity:
		return p.traits == nil || p.traits.crossNamespace
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		bestEffort := p.needs.of(corev1.ResourceCPU)+p.needs.of(corev1.ResourceMemory)+p.limits.of(corev1.ResourceCPU)+p.limits.of(corev1.ResourceMemory) == 0
		return bestEffort == (scope.ScopeName == corev1.ResourceQuotaScopeBestEffort)
	case corev1.ResourceQuotaScopePriorityClass:
		class := p.shape.PriorityClassName
		if scope.Operator == corev1.ScopeSelectorOpIn || scope.Operator == corev1.ScopeSelectorOpNotIn {
			return slices.Contains(scope.Values, class) == (scope.Operator == corev1.ScopeSelectorOpIn)
		}
		return (class != "") == (scope.Operator == corev1.ScopeSelectorOpExists)
	default:
		return false
	}
}

func (b *bound) covers(p *pod) bool {
	return !slices.ContainsFunc(b.scopes, func(scope corev1.ScopedResourceSelectorRequirement) bool { return !p.isIn(scope) })
}

// costOf is what some Pods count against the bound.
func (b *bound) costOf(all ...pods) (cost float64) {
	for _, p := range all {
		switch {
		case !b.covers(p.pod):
		case b.ofLimits:
			cost += float64(p.count) * p.limits.of(b.resource)
		default:
			cost += float64(p.count) * p.needs.of(b.resource)
		}
	}
	return cost
}

func (q *Quota) refuses(part pods) bool {
	return part.traits.breaksLimits || slices.ContainsFunc(q.bounds, func(b bound) bool {
		return slices.Contains(part.traits.unstated, b.charge) && b.covers(part.pod)
	})
}

// Fit returns how many replicas the quota allows, of a size that was measured with it. unreported is the namespace's
// load, own's included, and may be nil. A quota stops no Pod that runs, and so neither does this.
func (q *Quota) Fit(size *Size, own Usage, unreported *Load) int64 {
	if slices.ContainsFunc(size.parts, q.refuses) {
		return own.Decided // whether they were in time shows in the copy's status
	}
	fit, conceivable := float64(Unlimited), float64(Unlimited)
	for i := range q.bounds {
		b := &q.bounds[i]
		cost := b.costOf(size.parts...)
		if cost == 0 {
			continue
		}
		free := b.hard - b.used
		for other := range own.othersIn(unreported) {
			free -= b.costOf(other)
		}
		if own.Size != nil {
			free += float64(own.Reported()) * min(b.costOf(own.Size.parts...), cost)
		}
		fit, conceivable = min(fit, math.Floor(free/cost)), min(conceivable, math.Floor(max(b.hard, b.used)/cost))
	}
	if !size.isOnePod() {
		conceivable = Unlimited // as in fitSeveral
	}
	// As on the Nodes, Pods that exist and are not yet ready are counted twice.
	return max(int64(max(fit, 0)), min(own.Decided, int64(conceivable)), own.Reported())
}
