package importer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
)

// policyLabel on a source names the placement policy that selects it. With a label rather than a list of
// names, a later import leaves the policy as it is. Like all of celfed's labels it stays on the hub.
const policyLabel = v1alpha1.KeyPrefix + "imported"

// adoption is how one object is written for the hub.
type adoption struct {
	// source is nil while the object has yet to be described.
	source *unstructured.Unstructured
	// shares has each member's replicas, if they are divided.
	shares map[string]int32
	// path leads to the count of which the source has the members' total, if any.
	path  []string
	total int64
	// pinned says that overrides give each member its own count, since the hub would divide the total otherwise.
	pinned bool
	rules  []v1alpha1.OverrideRule
}

// variant is the members on which an object is the same.
type variant struct {
	object  *unstructured.Unstructured
	members []string
}

// describe makes the commonest variant the source, and overrides of the others.
func (r *running) describe(ctx context.Context, set *policies.Set, now time.Time) error {
	variants := r.variants()
	if len(variants) > 1 && r.key.GroupKind() == secretKind {
		return errors.New("it differs between members, and an override would put its values in a policy")
	}
	r.source, r.rules = r.withTotal(variants[0].object), nil
	source, err := set.Source(ctx, r.source, nil, now)
	if err != nil {
		return err
	}
	if !r.pinned {
		variants = variants[1:]
	}
	for _, other := range variants {
		patched, err := source.Patched(replacing(r.source, other.object))
		if err != nil {
			return err
		}
		rule := v1alpha1.OverrideRule{Clusters: &v1alpha1.ClusterSelector{Names: other.members}}
		for _, step := range patched.Patch {
			rule.Patch = append(rule.Patch, v1alpha1.PatchRule{PatchOperation: step})
		}
		if rule.Patch != nil {
			r.rules = append(r.rules, rule)
		}
	}
	return nil
}

// divide sets the shares and their total. Counts stay part of each copy if an autoscaler owns them; if one is 0,
// since a member whose share is 0 gets no copy; or if replicas have identities, so that each copy is a whole of its own.
func (r *running) divide() {
	shares, total := map[string]int32{}, int64(0)
	for member, object := range r.copies {
		replicas, divisible := r.typ.Replicas(object)
		if !divisible || replicas == 0 {
			return
		}
		shares[member], total = replicas, total+int64(replicas)
	}
	if len(shares) > 1 && r.partner == nil && !r.typ.HasDistinctReplicas() && total <= math.MaxInt32 {
		r.shares, r.path, r.total = shares, r.typ.ReplicasPath(), total
	}
}

func (r *running) withTotal(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	if r.path != nil {
		_ = unstructured.SetNestedField(object.Object, r.total, r.path...) // a count was read from there
	}
	return object
}

// variants returns the commonest first, but one that is scaled to 0 last: as the source it would suspend its autoscaler.
func (r *running) variants() []*variant {
	var variants []*variant
	byContent := map[string]*variant{}
	for _, member := range r.members() {
		object := r.copies[member]
		if !r.pinned {
			object = r.withTotal(object)
		}
		content := string(encode(object.Object))
		if byContent[content] == nil {
			byContent[content] = &variant{object: object}
			variants = append(variants, byContent[content])
		}
		byContent[content].members = append(byContent[content].members, member)
	}
	weight := func(v *variant) int {
		if replicas, divisible := r.typ.Replicas(v.object); divisible && replicas == 0 {
			return 0
		}
		return len(v.members)
	}
	slices.SortStableFunc(variants, func(a, b *variant) int { return weight(b) - weight(a) })
	return variants
}

// replacing is the bluntest patch between two objects. Source.Patched reduces it to what differs.
func replacing(from, to *unstructured.Unstructured) (patch []v1alpha1.PatchOperation) {
	for field := range from.Object {
		if to.Object[field] == nil {
			patch = append(patch, v1alpha1.PatchOperation{Op: v1alpha1.PatchRemove, Path: "/" + field})
		}
	}
	for field, value := range to.Object {
		if value != nil && field != "apiVersion" && field != "kind" {
			patch = append(patch, v1alpha1.PatchOperation{Op: v1alpha1.PatchAdd, Path: "/" + field, Value: &apiextensionsv1.JSON{Raw: encode(value)}})
		}
	}
	return patch
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // every value here was decoded from JSON, or is an API type
	return text
}

// manifests lists each namespace with its placement policies, and then each source after its other policies.
func manifests(hub *input.Input, all map[policies.Key]*running, objects []*running) []any {
	var shared, own []any
	written := map[policies.Key]bool{}
	entered := map[string]sets.Set[string]{}
	for _, r := range objects {
		entered[r.key.Namespace] = entered[r.key.Namespace].Union(sets.KeySet(r.copies))
	}
	for _, r := range objects {
		namespace := policies.Key{Kind: namespaceKind.Kind, Name: r.key.Namespace}
		if !written[namespace] {
			if source, changed := describeNamespace(hub, namespace.Name, all[namespace], entered[namespace.Name]); changed {
				shared = append(shared, source.Object)
			}
		}
		policy := r.placementPolicy()
		key := policies.Key{Namespace: policy.Namespace, Name: policy.Name}
		if !written[key] {
			shared = append(shared, policy)
		}
		written[namespace], written[key] = true, true
		own = append(own, r.withPolicies(policy.Name)...)
	}
	return append(shared, own...)
}

func typeMeta(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind}
}

// placementPolicy is the same for all of a namespace's objects that are on the same members. Those that start
// Jobs have their own, so that a later import without any does not take `jobs` away.
func (r *running) placementPolicy() *v1alpha1.PlacementPolicy {
	prefix, jobs := "on-", v1alpha1.Jobs("")
	if r.typ.IsBatch() {
		if prefix, jobs = "jobs-on-", v1alpha1.JobsOnce; len(r.copies) > 1 {
			jobs = v1alpha1.JobsEverywhere
		}
	}
	name := prefix + strings.Join(r.members(), ".")
	if len(name) > validation.LabelValueMaxLength {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s%d-members-%x", prefix, len(r.copies), sum[:4])
	}
	policy := &v1alpha1.PlacementPolicy{TypeMeta: typeMeta("PlacementPolicy"), ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: r.key.Namespace}}
	policy.Spec.Resources = []v1alpha1.ResourceSelector{{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{policyLabel: name}}}}
	policy.Spec.Clusters = &v1alpha1.ClusterSelector{Names: r.members()}
	policy.Spec.OnConflict, policy.Spec.Jobs = v1alpha1.ConflictAdopt, jobs
	policy.Spec.Dependencies = new(false) // they are there already, imported or not
	return policy
}

// withPolicies returns the source after its own policies. It requires them all, or a hub that saw the
// placement policy first would send every member a plain, full copy.
func (r *running) withPolicies(placement string) (objects []any) {
	meta := metav1.ObjectMeta{Name: r.key.PlacementName().Name, Namespace: r.key.Namespace}
	required := []string{"PlacementPolicy/" + placement}
	if r.shares != nil {
		preference := &v1alpha1.ReplicaSchedulingPreference{TypeMeta: typeMeta("ReplicaSchedulingPreference"), ObjectMeta: meta}
		preference.Spec.TargetRef, preference.Spec.PerCluster = new(r.target()), map[string]v1alpha1.Share{}
		for member, replicas := range r.shares { // weights that add up to the total give exactly themselves
			preference.Spec.PerCluster[member] = v1alpha1.Share{Weight: new(intstr.FromInt32(replicas))}
		}
		objects, required = append(objects, preference), append(required, preference.Kind+"/"+meta.Name)
	}
	if r.rules != nil {
		overrides := &v1alpha1.OverridePolicy{TypeMeta: typeMeta("OverridePolicy"), ObjectMeta: meta}
		overrides.Spec.Resources = []v1alpha1.ResourceSelector{{APIGroups: []string{r.key.Group}, Kinds: []string{r.key.Kind}, Names: []string{r.key.Name}}}
		overrides.Spec.Rules = r.rules
		objects, required = append(objects, overrides), append(required, overrides.Kind+"/"+meta.Name)
	}
	source := r.source.DeepCopy()
	source.SetLabels(labels.Merge(source.GetLabels(), labels.Set{policyLabel: placement}))
	source.SetAnnotations(labels.Merge(source.GetAnnotations(), labels.Set{v1alpha1.RequiresAnnotation: strings.Join(required, ",")}))
	return append(objects, source.Object)
}

func (r *running) target() v1alpha1.Target {
	return v1alpha1.Target{APIVersion: r.source.GetAPIVersion(), Kind: r.key.Kind, Name: r.key.Name}
}

// placement has no intentHash, so whichever policies come to govern the source start from its counts.
func (r *running) placement() *v1alpha1.Placement {
	name := r.key.PlacementName()
	p := &v1alpha1.Placement{TypeMeta: typeMeta("Placement"), ObjectMeta: metav1.ObjectMeta{
		Name: name.Name, Namespace: name.Namespace, Labels: map[string]string{v1alpha1.ManagedByLabel: "imported"},
	}}
	p.Spec.Target = r.target()
	for _, member := range r.members() {
		share := v1alpha1.ClusterShare{Name: member}
		if r.shares != nil {
			share.Replicas = new(r.shares[member])
		}
		p.Spec.Clusters = append(p.Spec.Clusters, share)
	}
	return p
}
