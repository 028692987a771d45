package policies

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// rendering is the outcome of one distinct list of edits.
type rendering struct {
	copy *Copy
	err  error
}

// edit is a rule that matched a cluster, with its computed values as JSON.
type edit struct {
	policy *Policy
	rule   *overrideRule
	values [][]byte
}

// Render returns what a cluster would receive. Clusters for which the same
// rules give the same values get the same *Copy, rendered once.
func (src *Source) Render(ctx context.Context, overrides []*OverrideRules, cluster *engine.Cluster) (*Copy, error) {
	rendered, err := src.render(ctx, overrides, cluster, nil)
	if err == nil || !src.IsPlatforms(ctx) {
		return rendered, err
	}
	// A tenant's override that fails must not keep the platform's object from a member.
	platforms := slices.DeleteFunc(slices.Clone(overrides), func(rules *OverrideRules) bool { return rules.Namespace != "" })
	return src.render(ctx, platforms, cluster, []string{"the namespace's overrides are left out: " + err.Error()})
}

func (src *Source) render(ctx context.Context, overrides []*OverrideRules, cluster *engine.Cluster, ignored []string) (*Copy, error) {
	edits, key, err := src.edits(ctx, overrides, cluster)
	if err != nil {
		return nil, err
	}
	if len(edits)+len(ignored) == 0 {
		return src.plain, nil
	}
	rendered, err := src.remember(string(key)+strings.Join(ignored, ""), func() (*Copy, error) {
		return src.renderEdits(ctx, overrides, edits, ignored)
	})
	if err == nil && rendered.withHubDefaults != nil && src.wasDelivered(rendered.withHubDefaults, cluster.Name()) {
		return rendered.withHubDefaults, nil
	}
	return rendered, err
}

func (src *Source) renderEdits(ctx context.Context, overrides []*OverrideRules, edits []edit, ignored []string) (*Copy, error) {
	intent, err := src.Intent(ctx)
	if err != nil {
		return nil, err
	}
	d := src.plainDraft()
	tenants := d
	var blamed *Policy
	for _, rules := range overrides {
		own := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.policy != rules.Policy })
		next, err := src.edit(d, own, intent.Preference != nil && intent.Preference.Divides())
		if err != nil {
			return nil, err
		}
		if rules.Namespace != "" {
			if denial, denied := src.updateDenial(ctx, d.doc, next.doc); denied {
				next, ignored = d, append(ignored, leftOut(rules.String(), denial))
			}
			tenants = next
		}
		// A later policy may complete what an earlier one began, so only the last state must be valid.
		if d.refusal == nil {
			blamed = rules.Policy
		}
		d = next
	}
	if d.refusal != nil {
		return nil, fmt.Errorf("%s: a member would refuse the copy: %w", blamed, d.refusal)
	}
	build := func(doc, own map[string]any) (*Copy, error) {
		rendered, err := src.copyOf(doc, ignored)
		if err == nil && rendered.Patch != nil && overrides[len(overrides)-1].Namespace == "" {
			rendered.OwnPatch = patchOf(jsontree.Diff(src.plain.Object.Object, own))
		}
		return rendered, err
	}
	rendered, err := build(d.doc, tenants.doc)
	if err == nil && rendered != src.plain && len(src.delivered) > 0 && len(jsontree.Diff(d.edited, d.doc)) > 0 && !d.needsNewDefaults() {
		rendered.withHubDefaults, err = build(d.edited, tenants.edited)
	}
	return rendered, err
}

// wasDelivered reports whether the previous decision gave a cluster this very copy.
func (src *Source) wasDelivered(c *Copy, cluster string) bool {
	has, err := src.Patched(PatchFor(src.delivered, cluster))
	return err == nil && len(jsontree.Diff(has.Object.Object, c.Object.Object)) == 0
}

// Continue tells the source of its previous decision, before it is rendered. While neither it nor the
// result of a cluster's overrides has changed, that copy keeps its defaults: new ones would restart its Pods.
func (src *Source) Continue(previous *v1alpha1.Placement, overrides []v1alpha1.ClusterPatch) {
	if len(overrides) > 0 && previous != nil && !previous.IsHandWritten() && previous.Spec.SourceHash == src.Hash() {
		src.delivered = overrides
	}
}

func (src *Source) remember(key string, render func() (*Copy, error)) (*Copy, error) {
	result, known := src.copies[key]
	if !known {
		if src.copies == nil {
			src.copies = map[string]rendering{}
		}
		result.copy, result.err = render()
		src.copies[key] = result
	}
	return result.copy, result.err
}

func (src *Source) edits(ctx context.Context, overrides []*OverrideRules, cluster *engine.Cluster) (edits []edit, key []byte, err error) {
	for _, policy := range overrides {
		if err := policy.usable(); err != nil {
			return nil, nil, err
		}
		key = append(append(append(key, policy.Kind...), policy.Name...), 0)
		for i := range policy.rules {
			rule := &policy.rules[i]
			match, err := rule.clusters.Match(ctx, src, cluster)
			if err != nil {
				return nil, nil, err
			}
			if match != Matched {
				continue
			}
			values, err := rule.values(ctx, src, cluster)
			if err != nil {
				return nil, nil, err
			}
			edits = append(edits, edit{policy.Policy, rule, values})
			key = append(strconv.AppendInt(key, int64(i), 10), 0)
			for _, value := range values {
				key = append(append(key, value...), 0)
			}
		}
	}
	return edits, key, nil
}

func (r *overrideRule) values(ctx context.Context, src *Source, cluster *engine.Cluster) ([][]byte, error) {
	values := make([][]byte, len(r.patch))
	for i, step := range r.patch {
		if step.value == nil {
			continue
		}
		value, err := step.value.run(ctx, src, cluster, 0).JSON(step.value.program)
		if err != nil {
			return nil, step.value.failure(err)
		}
		values[i] = encode(value)
	}
	return values, nil
}

// applyEdits makes edits in order. divided says that the counts are not theirs to change.
func (src *Source) applyEdits(doc map[string]any, edits []edit, divided bool) (map[string]any, error) {
	for _, e := range edits {
		edited, _, err := e.apply(doc, nil, src.Type)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.policy, err)
		}
		if err := src.checkEdited(doc, edited, divided); err != nil {
			return nil, e.policy.failure(e.rule.field, err)
		}
		doc = edited
	}
	return doc, nil
}

// apply edits doc. It makes the same edit to written, which is nil or doc without some defaults.
func (e edit) apply(doc, written map[string]any, t *Type) (_, _ map[string]any, err error) {
	for i, step := range e.rule.patch {
		if step.value != nil {
			// Decoded from JSON, the value is what a stored Override will give back.
			err = json.Unmarshal(e.values[i], &step.Value)
		}
		if err == nil {
			written, err = follow(step.Operation, doc, written)
		}
		if err == nil {
			doc, err = step.Apply(doc)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s.patch[%d]: %w", e.rule.field, i, err)
		}
	}
	if e.rule.merge != nil {
		if doc, err = jsontree.Merge(doc, e.rule.merge, t.listKeys); err == nil && written != nil {
			written, err = jsontree.Merge(written, e.rule.merge, t.listKeys)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s.merge: %w", e.rule.field, err)
		}
	}
	if e.rule.registry != "" {
		doc, err = withRegistry(doc, t.podSpec, e.rule.registry) // of written, only which fields it has counts
	}
	return doc, written, err
}

// Patched returns the copy that a stored patch gives.
func (src *Source) Patched(patch []v1alpha1.PatchOperation) (*Copy, error) {
	if len(patch) == 0 {
		return src.plain, nil
	}
	return src.remember("patched "+string(encode(patch)), func() (*Copy, error) { return src.applyPatch(patch) })
}

func (src *Source) applyPatch(patch []v1alpha1.PatchOperation) (*Copy, error) {
	c := &compiler{Policy: &Policy{}}
	doc := src.plain.Object.Object
	for i, spec := range patch {
		at := fmt.Sprintf("patch[%d]", i)
		op := c.operation(at, v1alpha1.PatchRule{PatchOperation: spec})
		if len(c.problems) > 0 {
			return nil, c.problems[0]
		}
		var err error
		if doc, err = op.Apply(doc); err != nil {
			return nil, fmt.Errorf("%s: %w", at, err)
		}
	}
	if err := src.checkEdited(src.plain.Object.Object, doc, false); err != nil {
		return nil, err
	}
	return src.copyOf(doc, nil)
}

// PatchFor returns the operations that an Override holds for one cluster.
func PatchFor(overrides []v1alpha1.ClusterPatch, cluster string) []v1alpha1.PatchOperation {
	var patch []v1alpha1.PatchOperation
	for _, override := range overrides {
		if slices.Contains(override.Clusters, cluster) {
			patch = append(patch, override.Patch...)
		}
	}
	return patch
}

// copyOf builds the copy from its plain patch, not from doc, so that the gate
// judges exactly what propagation will rebuild from the Override.
func (src *Source) copyOf(doc map[string]any, ignored []string) (_ *Copy, err error) {
	patched := src.plain.Object.Object
	ops := jsontree.Diff(patched, doc)
	if len(ops)+len(ignored) == 0 {
		return src.plain, nil
	}
	for _, op := range ops {
		if patched, err = op.Apply(patched); err != nil {
			return nil, err
		}
	}
	if problems := src.set.CheckQuantities(&unstructured.Unstructured{Object: patched}); len(problems) > 0 {
		return nil, problems[0]
	}
	return &Copy{Object: &unstructured.Unstructured{Object: patched}, Patch: patchOf(ops), Ignored: ignored, source: src}, nil
}

func patchOf(ops []jsontree.Operation) (patch []v1alpha1.PatchOperation) {
	for i, op := range ops {
		patch = append(patch, v1alpha1.PatchOperation{Op: op.Op, Path: op.Path.String()})
		if op.Value != nil {
			patch[i].Value = &apiextensionsv1.JSON{Raw: encode(op.Value)}
		}
	}
	return patch
}
