package policies

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// The prefixes of a quota's resources.
const (
	RequestsPrefix = "requests."
	LimitsPrefix   = "limits."
)

// Quota is a compiled FleetQuota.
type Quota struct {
	*Policy
	// Hard has each resource under its [QuotaResource] name. It must not be changed.
	Hard     corev1.ResourceList
	Clusters *ClusterSelector
	// Written is Hard under the names that the author chose.
	Written corev1.ResourceList
	// Broken says that it did not compile. It then lets no Pod be added.
	Broken bool
}

func compileQuota(c *compiler) body {
	spec := compile.Spec[v1alpha1.FleetQuotaSpec](c.Compiler)
	c.Define(v1alpha1.Definitions{}, engine.ReadsCluster)
	q := &Quota{Policy: c.policy, Hard: corev1.ResourceList{}, Written: spec.Hard, Clusters: c.clusterSelector("spec.clusters", spec.Clusters)}
	if q.Clusters.Reads().Any(compile.SeesObject | engine.ReadsReady | engine.ReadsAvailable) {
		c.Problem("spec.clusters.expression", "may read only `cluster`, and neither cluster.ready nor cluster.available")
	}
	if len(spec.Hard) == 0 && len(c.Problems) == 0 {
		c.Problem("spec.hard", "must bound at least one resource")
	}
	for _, written := range slices.Sorted(maps.Keys(spec.Hard)) {
		field, most := "spec.hard["+string(written)+"]", spec.Hard[written]
		name, known := QuotaResource(written)
		switch other, twice := q.Hard[name]; {
		case !known:
			c.Problem(field, "is not counted; use pods, requests.NAME for what a container requests, or limits.cpu, limits.memory or limits.ephemeral-storage")
		case most.Sign() < 0:
			c.Problem(field, "must not be negative")
		case !twice || most.Cmp(other) < 0:
			q.Hard[name] = most
		}
	}
	if q.Broken = len(c.Problems) > 0; q.Broken {
		q.Hard[corev1.ResourcePods], q.Clusters = resource.Quantity{}, nil
	}
	return q
}

// QuotaResource returns the one name of a resource that a FleetQuota can bound: requests.cpu for cpu.
func QuotaResource(written corev1.ResourceName) (name corev1.ResourceName, known bool) {
	isCompute := func(name string) bool {
		return slices.Contains([]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}, corev1.ResourceName(name))
	}
	if limited, ok := strings.CutPrefix(string(written), LimitsPrefix); ok {
		return written, isCompute(limited)
	}
	requested, prefixed := strings.CutPrefix(string(written), RequestsPrefix)
	extended := prefixed && strings.Contains(requested, "/") && len(content.IsLabelKey(requested)) == 0
	if extended || isCompute(requested) || strings.HasPrefix(requested, corev1.ResourceHugePagesPrefix) {
		return corev1.ResourceName(RequestsPrefix + requested), true
	}
	return written, written == corev1.ResourcePods
}

func (q *Quota) addTo(s *Set) { s.quotas[q.Namespace] = append(s.quotas[q.Namespace], q) }

// Counts reports whether the copies on a member count. They do where the selector fails.
func (q *Quota) Counts(ctx context.Context, cluster *engine.Cluster) bool {
	match, err := q.Clusters.Match(ctx, nil, cluster)
	return match != NoMatch || err != nil
}

// Quotas returns a namespace's FleetQuotas, by name. The slice must not be changed.
func (s *Set) Quotas(namespace string) []*Quota { return s.quotas[namespace] }

// AllQuotas yields the FleetQuotas, by namespace and name.
func (s *Set) AllQuotas(yield func(*Quota) bool) {
	for _, policy := range s.policies {
		if q, is := policy.body.(*Quota); is && !yield(q) {
			return
		}
	}
}

// IsCharged reports whether a FleetQuota has a say in an object's copies: it runs Pods, or scales what does.
func (s *Set) IsCharged(key Key) bool {
	if len(s.quotas[key.Namespace]) == 0 {
		return false
	}
	t := s.types[key.GroupKind()]
	return t != nil && (t.IsWorkload() || t.IsAutoscaler())
}

// SizeHash identifies all in a copy that a FleetQuota goes by, apart from its replica count.
func (c *Copy) SizeHash() string {
	t := c.source.Type
	var parts []any
	if t.IsAutoscaler() {
		parts = append(parts, KeyIn("", t.ScaleTarget(c.Object)).String())
	}
	if t.Finishes() {
		parts = append(parts, string(c.source.Object.GetUID())) // another run of the same name takes its own
	}
	for _, template := range c.PodTemplates() {
		parts = append(parts, template.Resources(), template.MaxCount)
	}
	return hashOf(parts)
}
