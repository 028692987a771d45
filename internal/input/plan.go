package input

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// Plan is what a hub would make of the input.
type Plan struct {
	*scheduler.PlanResult
	// Admissions has the documents that a validation denied or warned of, sorted by key.
	Admissions []Admission

	overrides map[types.NamespacedName]*v1alpha1.Override
}

// Admission is a document and the verdict on creating it.
type Admission struct {
	Document *manifest.Document
	Verdict  admission.Verdict
}

// Focus says what is wanted of a plan. Its fields are those of [scheduler.PlanInput]. The zero value is every decision, untraced.
type Focus struct {
	Only    *policies.Key
	Trace   func(policies.Key) bool
	Reasons func(policies.Key) (members []string)
}

// Plan admits the documents and schedules the objects. An error other than the context's is a fault in the input.
func (in *Input) Plan(ctx context.Context, now time.Time, focus Focus) (*Plan, error) {
	var admissions []Admission
	denied := map[*unstructured.Unstructured]bool{}
	admit := func(ctx context.Context, object *unstructured.Unstructured) bool {
		if _, judged := denied[object]; !judged {
			if d := in.Find(policies.KeyOf(object)); d != nil && !IsWrittenByHub(d) {
				verdict := in.Admit(ctx, in.Request(d, now))
				denied[object] = !verdict.Allowed()
				if len(verdict.Violations) > 0 {
					admissions = append(admissions, Admission{d, verdict})
				}
			}
		}
		return !denied[object]
	}
	for key, e := range in.byKey {
		if focus.Only == nil || key == *focus.Only || !isOrdinary(e.document) {
			admit(ctx, e.document.Object)
		}
	}

	admitted := in.withoutConfiguration(denied)
	stored, err := admitted.stored()
	if err != nil {
		return nil, err
	}
	plan, err := admitted.schedule(ctx, scheduler.PlanInput{Stored: stored, Admit: admit, Now: now}, focus)
	if err != nil {
		return nil, err
	}
	plan.Admissions = slices.SortedFunc(slices.Values(admissions), func(a, b Admission) int { return a.Document.Key().Compare(b.Document.Key()) })
	return plan, nil
}

// schedule completes the scheduler's input with the policies, the fleet and the objects, and runs it.
func (in *Input) schedule(ctx context.Context, run scheduler.PlanInput, focus Focus) (*Plan, error) {
	run.Policies, run.Fleet = in.Set, scheduler.NewFleet(in.Clusters).WithQuotas(in.Quotas)
	run.Only, run.Trace, run.Reasons = focus.Only, focus.Trace, focus.Reasons
	run.Mutate = func(_ context.Context, object *unstructured.Unstructured) *unstructured.Unstructured {
		return in.byKey[policies.KeyOf(object)].stored()
	}
	for _, d := range in.Objects {
		run.Objects = append(run.Objects, d.Object)
	}
	result, err := scheduler.Plan(ctx, run)
	return &Plan{PlanResult: result, overrides: in.overridesByName()}, err
}

func (in *Input) overridesByName() map[types.NamespacedName]*v1alpha1.Override {
	overrides := map[types.NamespacedName]*v1alpha1.Override{}
	for _, override := range in.Overrides {
		overrides[nameOf(override)] = override
	}
	return overrides
}

// IsWrittenByHub is true of what a hub wrote, which admission does not judge.
func IsWrittenByHub(d *manifest.Document) bool {
	_, generated := d.Object.GetLabels()[v1alpha1.ManagedByLabel]
	return generated
}

// isReprint is true of a hand-written Placement or Override and the one that a plan printed for it.
func isReprint(a, b *entry) bool {
	same := equality.Semantic.DeepEqual
	switch x := a.typed.(type) {
	case *v1alpha1.Placement:
		y, ok := b.typed.(*v1alpha1.Placement)
		return ok && same(x.Spec, y.Spec) && same(x.ObjectMeta, y.ObjectMeta)
	case *v1alpha1.Override:
		return same(x, b.typed)
	}
	return false
}

// OverrideOf returns the Override that goes with a decision's Placement, or nil. It never holds a Secret's data.
func (p *Plan) OverrideOf(decision scheduler.Decision) (*v1alpha1.Override, error) {
	if !decision.HandWritten {
		override, _, err := decision.Override()
		return override, err
	}
	written := p.overrides[nameOf(decision.Placement)]
	if written != nil && decision.Key.IsSecret() && len(written.Spec.Overrides) > 0 {
		return nil, nil
	}
	return written, nil
}

// withoutConfiguration leaves out the denied policies, members and Placements, which would never reach the hub.
func (in *Input) withoutConfiguration(denied map[*unstructured.Unstructured]bool) *Input {
	refused := func(e *entry) bool { return denied[e.document.Object] && !isOrdinary(e.document) }
	if !slices.ContainsFunc(in.entries, refused) {
		return in
	}
	rest := &Input{Catalog: in.Catalog, discovery: in.discovery, discovered: in.discovered, byKey: in.byKey, entries: slices.DeleteFunc(slices.Clone(in.entries), refused)}
	rest.sort()
	return rest
}

// stored pairs each Placement with the patches of its Override.
func (in *Input) stored() ([]scheduler.Stored, error) {
	overrides := in.overridesByName()
	var all []scheduler.Stored
	var problems manifest.Problems
	for _, p := range in.Placements {
		stored := scheduler.Stored{Placement: p}
		if p.IsHandWritten() && scheduler.IsGeneratedName(p.Name) {
			problems = append(problems, in.ownDocument("Placement", p.Namespace, p.Name).Errorf("metadata.name",
				"has the form of a generated name: rename a hand-written Placement, or give an earlier one its %s label", v1alpha1.ManagedByLabel))
		}
		if override := overrides[nameOf(p)]; override != nil {
			var err error
			// A plan never prints the Secret of a generated Override, so it cannot ask for it back.
			if stored.Overrides, err = in.patchesOf(override); err != nil && p.IsHandWritten() {
				problems = append(problems, in.ownDocument("Override", p.Namespace, p.Name).Errorf("spec.secretRef", "%v", err))
			}
		}
		all = append(all, stored)
	}
	return all, problems.Err()
}

func nameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (in *Input) ownDocument(kind, namespace, name string) *manifest.Document {
	return in.Find(policies.Key{Group: v1alpha1.Group, Kind: kind, Namespace: namespace, Name: name})
}

func (in *Input) patchesOf(override *v1alpha1.Override) ([]v1alpha1.ClusterPatch, error) {
	reference := override.Spec.SecretRef
	if reference == nil {
		return override.Spec.Overrides, nil
	}
	secret := in.byKey[policies.Key{Kind: "Secret", Namespace: override.Namespace, Name: reference.Name}]
	if secret == nil {
		return nil, fmt.Errorf("the input has no Secret %q", reference.Name)
	}
	return scheduler.OverridesInObject(secret.stored())
}
