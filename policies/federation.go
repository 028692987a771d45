package policies

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
)

// IsWorkload reports whether the kind has a pod spec.
func (t *Type) IsWorkload() bool { return t.podSpec != nil }

// Federates reports whether a kind has an enabled type.
func (s *Set) Federates(kind schema.GroupKind) bool {
	return s.types[kind] != nil && s.types[kind].Enabled
}

// WouldPlace returns the policy that selects an object and sends it somewhere, or nil. It does not ask
// whether the object is [Set.Placeable].
func (s *Set) WouldPlace(ctx context.Context, object *unstructured.Unstructured, namespace *corev1.Namespace) *PlacementRule {
	rule, _ := s.wouldPlace(ctx, object, namespace)
	return rule
}

func (s *Set) wouldPlace(ctx context.Context, object *unstructured.Unstructured, namespace *corev1.Namespace) (*PlacementRule, *subject) {
	src := &Source{Object: object, Type: s.types[KeyOf(object).GroupKind()], set: s, namespace: namespace, subject: s.newSubject(object, nil, namespace)}
	if rules, _ := src.placementRules(ctx, inScope(src, s.placements)...); len(rules) > 0 && rules[0].Propagates() {
		return rules[0], src.subject
	}
	return nil, nil
}

// MayAskInVain reports whether [Set.AsksInVain] can return a policy for any object of a kind.
func (s *Set) MayAskInVain(kind schema.GroupKind, resource schema.GroupResource) bool {
	if s.Federates(kind) || kind.Group == v1alpha1.Group {
		return false
	}
	workload := s.types[kind] != nil && s.types[kind].IsWorkload()
	for _, rules := range s.placements {
		for _, rule := range rules {
			if rule.Propagates() && slices.ContainsFunc(rule.selector.entries, func(e entry) bool { return e.covers(kind, workload) && e.means(resource) }) {
				return true
			}
		}
	}
	return false
}

// AsksInVain returns the policy that would place an object if its kind were federated, or nil.
func (s *Set) AsksInVain(ctx context.Context, object *unstructured.Unstructured, resource schema.GroupResource, namespace *corev1.Namespace) *PlacementRule {
	if kind := KeyOf(object).GroupKind(); s.Federates(kind) || kind.Group == v1alpha1.Group || s.exclusionOf(ctx, object) != notExcluded {
		return nil
	}
	rule, subj := s.wouldPlace(ctx, object, namespace)
	if rule == nil || !rule.selector.matchesBy(ctx, subj, func(e *entry) bool { return e.means(resource) }) {
		return nil
	}
	return rule
}

// means is false where the entry takes in a cluster's own workings only along with all else.
func (e *entry) means(resource schema.GroupResource) bool {
	switch {
	case records.match(resource):
		return e.Kinds != nil
	case serverSettings.match(resource):
		return e.specificity >= byKind
	default:
		return true
	}
}

// exclusion is a reason why no policy can place an object, whether or not its kind is federated.
type exclusion int8

const (
	notExcluded exclusion = iota
	isCopy
	hasController
	inReservedNamespace
	excludedByType
)

func (s *Set) exclusionOf(ctx context.Context, object *unstructured.Unstructured) exclusion {
	key := KeyOf(object)
	switch t := s.types[key.GroupKind()]; {
	case labelsOf(object).Has(v1alpha1.ManagedByLabel):
		return isCopy
	case isControlled(object):
		return hasController
	case v1alpha1.IsReservedNamespace(key.Namespace), key.IsNamespace() && v1alpha1.IsReservedNamespace(key.Name):
		return inReservedNamespace
	case t != nil:
		// An error must not look like "no longer selected"; Source reports it.
		if excluded, _ := t.excludes(ctx, object); excluded {
			return excludedByType
		}
	}
	return notExcluded
}

// isControlled reports whether a controller made the object, as each member's will for itself.
func isControlled(object *unstructured.Unstructured) bool {
	_, byHand := cronJobOf(object)
	return !byHand && metav1.GetControllerOfNoCopy(object) != nil
}

// Placeable reports whether a placement policy can select the object at all.
func (s *Set) Placeable(ctx context.Context, object *unstructured.Unstructured) bool {
	return s.Federates(object.GroupVersionKind().GroupKind()) && s.exclusionOf(ctx, object) == notExcluded
}

// IsExcluded reports whether no policy could place the object even if its kind were federated.
func (s *Set) IsExcluded(ctx context.Context, object *unstructured.Unstructured) bool {
	return s.exclusionOf(ctx, object) != notExcluded
}

// WhyUnplaced says why an object that has no Placement stays on the hub.
func (s *Set) WhyUnplaced(ctx context.Context, object *unstructured.Unstructured) string {
	kind := object.GroupVersionKind().GroupKind()
	switch s.exclusionOf(ctx, object) {
	case isCopy:
		return "celfed wrote it, and a copy is never placed"
	case hasController:
		owner := metav1.GetControllerOfNoCopy(object)
		return fmt.Sprintf("it belongs to %s %s, and a controller's objects are never placed", owner.Kind, owner.Name)
	case inReservedNamespace:
		return "the kube-* namespaces and celfed's own are each cluster's own, and nothing in them is placed"
	case excludedByType:
		return s.types[kind].whyExcluded(ctx, object)
	}
	cronJob, byHand := cronJobOf(object)
	switch {
	case kind.Group == v1alpha1.Group:
		return "celfed's own kinds stay on the hub"
	case !s.Federates(kind):
		return fmt.Sprintf("the kind %s is not federated; a FederatedType enables it", kind)
	case byHand:
		return fmt.Sprintf("it runs where CronJob %s does, which is not placed", cronJob.Name)
	case s.types[kind].isExplicitOnly(ctx, object):
		return "it is placed only by a policy that selects it by kind, name, label or expression, and none does"
	default:
		return "no placement policy selects it, and no placed object needs it"
	}
}

func (t *Type) whyExcluded(ctx context.Context, object *unstructured.Unstructured) string {
	if own, _ := t.rules.holds(ctx, t.rules.exclude, object); own && (t.custom || len(t.layers) > 1) {
		return fmt.Sprintf("spec.exclude of %s is true of it", t.rules.Policy)
	}
	return fmt.Sprintf("the built-in FederatedType %s excludes it, as one that each cluster, celfed or Helm keeps for itself", t.layers[0].Name)
}

func (t *Type) isExplicitOnly(ctx context.Context, object *unstructured.Unstructured) bool {
	if t == nil || t.explicitOnly == nil {
		return false
	}
	explicit, err := t.explicitOnly.holds(ctx, t.explicitOnly.explicitOnly, object)
	return explicit || err != nil
}

// SingledOutBy returns the policy that asks for an object by its name or its labels, or nil. Labels do not
// count for a controller's objects, which have their owner's. The Namespace is read only if it matters.
func (s *Set) SingledOutBy(ctx context.Context, object *unstructured.Unstructured, namespace func() *corev1.Namespace) *PlacementRule {
	key, own, controlled := KeyOf(object), labelsOf(object), isControlled(object)
	singlesOut := func(e *entry) bool {
		return e.covers(key.GroupKind(), true) && (slices.Contains(e.Names, key.Name) ||
			!controlled && e.Selector != nil && len(e.Selector.MatchLabels) > 0 && e.labels != nil && e.labels.Matches(own))
	}
	may := func(rule *PlacementRule) bool {
		return slices.ContainsFunc(rule.selector.entries, func(e entry) bool { return singlesOut(&e) })
	}
	if own.Has(v1alpha1.ManagedByLabel) || !slices.ContainsFunc(s.placements[key.Namespace], may) && !slices.ContainsFunc(s.placements[""], may) {
		return nil
	}
	rule, subj := s.wouldPlace(ctx, object, namespace())
	if rule == nil || !rule.selector.matchesBy(ctx, subj, singlesOut) {
		return nil
	}
	return rule
}
