package input

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/generation"
)

// generationRounds is one for the triggers, one for the Namespaces that they generate, and one for copies of what those get.
const generationRounds = 3

// Generate returns the input with what its GenerationPolicies make of the objects that admission allows,
// and without what they no longer ask for. The problems are those of objects that a server would refuse.
func (in *Input) Generate(ctx context.Context, now time.Time) (*Input, manifest.Problems) {
	if len(in.Set.Generators()) == 0 {
		return in, nil
	}
	admitted := func(d *manifest.Document) bool { return in.Admit(ctx, in.Request(d, now)).Allowed() }
	return in.generate(ctx, generationInput{now: now, admitted: admitted})
}

// GeneratedForAll is Generate for objects that exist, which are triggers even if admission would refuse them today.
func (in *Input) GeneratedForAll(ctx context.Context, now time.Time) *Input {
	if len(in.Set.Generators()) > 0 {
		in, _ = in.generate(ctx, generationInput{now: now}) // the triggers' findings have the problems
	}
	return in
}

// generationInput is what generation needs to know besides the documents.
type generationInput struct {
	now time.Time
	// admitted, unless it is nil, says whether a trigger reaches the hub.
	admitted func(*manifest.Document) bool
	// deleted has the objects that are known to have gone. Others that the input lacks may just not have been read.
	deleted sets.Set[policies.Key]
}

func (in *Input) generate(ctx context.Context, g generationInput) (*Input, manifest.Problems) {
	var problems manifest.Problems
	refused := in.Refused
	for range generationRounds {
		ledger := in.ledgerOf(ctx, g)
		written, deleted, found := in.decideGenerated(ledger)
		if problems = found; len(deleted) > 0 {
			in = in.Without(func(d *manifest.Document) bool { return deleted.Has(d.Key()) })
		}
		if len(written) > 0 {
			in, _ = in.With(written, Options{}) // they have been prepared once
			in = in.mutating(ctx, written, g.now)
		}
		next := *in
		in, next.Refused, next.generated = &next, refused, ledger
		if len(written)+len(deleted) == 0 {
			break
		}
	}
	return in, problems
}

// mutating is [Input.Mutated] for the objects that have just been generated.
func (in *Input) mutating(ctx context.Context, written []*manifest.Document, now time.Time) *Input {
	objects := map[*manifest.Document]*unstructured.Unstructured{}
	for i := 0; i < len(written) && in.Set.Mutates(); i++ {
		if d := in.Find(written[i].Key()); d != nil {
			if verdict := in.Admit(ctx, in.Request(d, now)); verdict.Mutated != nil {
				objects[d] = verdict.Mutated
			}
		}
	}
	return in.replacing(objects)
}

// ledgerOf asks the policies about every trigger, the Namespaces that only their contents name among them.
func (in *Input) ledgerOf(ctx context.Context, g generationInput) *generation.Ledger {
	ledger, known := generation.NewLedger(), sets.New[policies.Key]().Union(g.deleted)
	triggers := sets.New[policies.Key]()
	for key, e := range in.byKey {
		if e.document.Rendered {
			continue
		}
		ledger.Observe(key, e.document.Object)
		if triggers.Insert(key); key.Namespace != "" && !policies.IsGenerated(e.document.Object) {
			triggers.Insert(policies.NamespaceKey(key.Namespace))
		}
	}
	for key := range triggers {
		if !in.Set.MayTrigger(key.GroupKind()) {
			known.Insert(key)
			continue
		}
		d := in.Lookup(key)
		asked := in.Set.Generate(ctx, d.Object, in.Namespace(key.Namespace), generationHub{in}, g.now)
		if len(asked) > 0 && g.admitted != nil && in.Find(key) != nil && !g.admitted(d) {
			continue
		}
		asked, _ = generation.WithoutLoops(d.Object, asked, in.owner) // the input cannot fail
		ledger.Record(key, asked)
		if in.Find(key) != nil {
			known.Insert(key)
		}
	}
	var served []schema.GroupKind
	for _, kind := range in.Catalog.Kinds() {
		served = append(served, kind.GroupKind())
	}
	for key := range in.byKey {
		if !slices.Contains(served, key.GroupKind()) {
			served = append(served, key.GroupKind())
		}
	}
	ledger.Set = in.Set
	ledger.Doubt = func(policy *policies.Generator, trigger policies.Key) bool {
		return !known.Has(trigger) && in.Set.Triggers(policy, trigger.GroupKind()) || policy.UnknownTrigger(served) != ""
	}
	return ledger
}

func (in *Input) decideGenerated(ledger *generation.Ledger) (written []*manifest.Document, deleted sets.Set[policies.Key], problems manifest.Problems) {
	deleted = sets.New[policies.Key]()
	for _, key := range slices.SortedFunc(slices.Values(ledger.Objects()), policies.Key.Compare) {
		step, refusal := ledger.Decide(key, in.objectOf(key)), ""
		if step.Delete {
			deleted.Insert(key)
		}
		if step.Write != nil {
			d := &manifest.Document{Position: in.Origin(step.Policy.Policy).At(fmt.Sprintf("spec.generate[%d]", step.Rule)), Object: step.Write}
			if found := in.refusalsOf(d); len(found) > 0 {
				refusal, problems = found[0].Field+": "+found[0].Message, append(problems, found...)
			} else {
				written = append(written, d)
			}
		}
		ledger.Settle(step, refusal)
	}
	return written, deleted, problems
}

// refusalsOf counts an unknown field too, which server-side apply does not drop.
func (in *Input) refusalsOf(d *manifest.Document) (refusals manifest.Problems) {
	prepared := new(*d)
	for _, problem := range in.Catalog.Prepare(prepared, manifest.Options{}) {
		if !problem.Warning || !prepared.Resource.Guessed {
			problem.Warning = false
			refusals = append(refusals, problem)
		}
	}
	return refusals
}

func (in *Input) objectOf(key policies.Key) *unstructured.Unstructured {
	if e := in.byKey[key]; e != nil && !e.document.Rendered {
		return e.stored()
	}
	return nil
}

func (in *Input) owner(namespace string, reference metav1.OwnerReference) (*unstructured.Unstructured, error) {
	group := schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).Group
	if owner := in.objectOf(policies.Key{Group: group, Kind: reference.Kind, Namespace: namespace, Name: reference.Name}); owner != nil {
		return owner, nil
	}
	return in.objectOf(policies.Key{Group: group, Kind: reference.Kind, Name: reference.Name}), nil
}

type generationHub struct{ *Input }

// Namespaced takes a kind without a CRD in the input to be namespaced, as loading does.
func (h generationHub) Namespaced(kind schema.GroupVersionKind) (bool, error) {
	resource, known := h.Catalog.Lookup(kind)
	return !known || resource.Namespaced, nil
}

func (h generationHub) Original(original policies.Original) (*unstructured.Unstructured, error) {
	object := h.objectOf(original.Key())
	if object == nil {
		return nil, errors.New("the input has no " + original.Key().String())
	}
	return object, nil
}

// GeneratedFor returns the objects that were generated for a trigger, by key.
func (in *Input) GeneratedFor(trigger policies.Key) (documents []*manifest.Document) {
	for _, e := range in.byKey {
		if mark, _ := policies.MarkOf(e.document.Object); !e.document.Rendered && slices.Contains(mark.Triggers, trigger) {
			documents = append(documents, e.document)
		}
	}
	slices.SortFunc(documents, func(a, b *manifest.Document) int { return a.Key().Compare(b.Key()) })
	return documents
}

// withGenerationFindings adds what the hub's audit would say of a trigger to what its admission does.
func (in *Input) withGenerationFindings(violations []policies.Violation, object *unstructured.Unstructured) []policies.Violation {
	if in.generated == nil || object == nil {
		return violations
	}
	_, found := in.generated.Findings(policies.KeyOf(object))
	for _, v := range found {
		if !v.Denies() && !slices.ContainsFunc(violations, func(other policies.Violation) bool { return other.Policy == v.Policy && other.Message == v.Message }) {
			violations = append(violations, v)
		}
	}
	return violations
}

// regenerate completes a change with the writes that generation would make after it. before is the input without the change.
func (in *Input) regenerate(ctx context.Context, before *Input, edits []Edit, now time.Time) (*Input, []Edit) {
	after, g := in, generationInput{now: now, deleted: sets.New[policies.Key]()}
	leaving := map[string]bool{}
	for _, edit := range edits {
		if key := edit.Document().Key(); edit.New == nil && edit.Verdict.Allowed() {
			g.deleted.Insert(key)
			if policy := before.Set.Generator(key.Name); key.Kind == "GenerationPolicy" && policy != nil {
				leaving[key.Name] = policy.Writes() && policy.DeletesWithItself()
			}
		}
	}
	if len(leaving) > 0 {
		after = after.Without(func(d *manifest.Document) bool {
			mark, _ := policies.MarkOf(d.Object)
			return leaving[mark.Policy] && !generation.HoldsData(d.Key())
		})
	}
	if len(after.Set.Generators()) > 0 {
		after, _ = after.generate(ctx, g) // the triggers' findings have the problems
	}
	if after == in {
		return in, edits
	}
	refused := sets.New[policies.Key]()
	for _, key := range slices.SortedFunc(maps.Keys(sets.KeySet(in.byKey).Union(sets.KeySet(after.byKey))), policies.Key.Compare) {
		edit := Edit{Old: in.Find(key), New: after.Find(key)}
		if edit.Old == edit.New || edit.New != nil && in.same(ctx, edit.Old, edit.New) {
			continue
		}
		if edit.New != nil {
			edit.Verdict = after.Admit(ctx, after.Request(edit.New, now))
		}
		if edits = append(edits, edit); !edit.Verdict.Allowed() {
			refused.Insert(key)
		}
	}
	if len(refused) > 0 {
		isRefused := func(e *entry) bool { return refused.Has(e.document.Key()) }
		kept := slices.DeleteFunc(slices.Clone(in.entries), func(e *entry) bool { return !isRefused(e) })
		after = after.having(append(slices.DeleteFunc(slices.Clone(after.entries), isRefused), kept...))
	}
	// The change's own verdicts were given before its triggers' objects were known.
	for i, edit := range edits {
		if edit.New != nil {
			edits[i].Verdict.Violations = after.withGenerationFindings(edit.Verdict.Violations, edit.New.Object)
		}
	}
	return after, edits
}
