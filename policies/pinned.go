package policies

import (
	"context"
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// Pinned returns what a cluster receives under a hand-written Placement: the source with the patch of
// its Override, which is the tenant's edit, and then with the cluster-wide overrides.
func (src *Source) Pinned(ctx context.Context, patch []v1alpha1.PatchOperation, share v1alpha1.ClusterShare, cluster *engine.Cluster) (*Copy, error) {
	plain := src.plain.Object.Object
	if denial, denied := src.updateDenial(ctx, plain, src.plain.View(share).Object); denied {
		return nil, fmt.Errorf("a tenant may not change its count (%s)", denial)
	}
	overrides, err := src.ClusterOverrides(ctx)
	if err != nil {
		return nil, err
	}
	edits, key, err := src.edits(ctx, overrides, cluster)
	if err != nil {
		return nil, err
	}
	counted := share.Replicas != nil || share.Completions != nil
	return src.remember(fmt.Sprintf("pinned %t %s %s", counted, key, encode(patch)), func() (*Copy, error) {
		written, err := src.Patched(patch)
		if err != nil {
			return nil, err
		}
		doc := written.Object.Object
		// A stored patch may have the cluster-wide overrides in it, as older pins do, and they must apply once.
		if platforms, err := src.applyEdits(plain, edits, counted); err == nil {
			doc = jsontree.Revert(doc, plain, platforms)
		}
		doc = src.acceptable(doc)
		var ignored []string
		if denial, denied := src.updateDenial(ctx, plain, doc); denied {
			doc, ignored = plain, []string{leftOut("its Override", denial)}
		}
		d, err := src.edit(src.newDraft(doc), edits, counted)
		if err != nil {
			return nil, err
		}
		if d.refusal != nil {
			return nil, fmt.Errorf("with the cluster-wide overrides, a member would refuse the copy: %w", d.refusal)
		}
		return src.copyOf(d.doc, ignored)
	})
}

// acceptable works out the dependent defaults of a patched source anew if a server would refuse it
// otherwise. Short of that a hand-written patch is exact, so that pinning changes no copy.
func (src *Source) acceptable(doc map[string]any) map[string]any {
	d, rule := src.plainDraft(), &overrideRule{}
	for _, op := range jsontree.Diff(d.start, doc) {
		rule.patch = append(rule.patch, patchStep{Operation: op})
	}
	if d.edits, d.edited = []edit{{rule: rule}}, doc; !d.edits[0].reachesPastMetadata() || d.unedited() == nil {
		return doc
	}
	if d, err := d.redefaulted(src.Type); err == nil && d.needsNewDefaults() {
		return d.doc
	}
	return doc
}

// ClusterOverrides returns the ClusterOverridePolicies that select the source, in their order.
func (src *Source) ClusterOverrides(ctx context.Context) ([]*OverrideRules, error) {
	return src.selecting(ctx, src.set.overrides[""])
}
