package scheduler

import (
	"context"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// rendering is one distinct copy of the source, shared by the members that get it. The gate makes
// it, by applying the override policies to the source.
type rendering struct {
	*policies.Copy
	needs []*gate.Object
	own   []v1alpha1.PatchOperation // see [policies.Copy.OwnPatch]

	sizes []measurement // those that have been asked for
}

func (g *guard) renderingOf(rendered *policies.Copy, needs []*gate.Object) *rendering {
	r, ok := g.renderings[rendered]
	if !ok && rendered != nil {
		r = &rendering{Copy: rendered, needs: needs, own: rendered.OwnPatch}
		g.renderings[rendered] = r
	}
	return r
}

// amend writes a member's part of some counts into its copy, over what the overrides did. It fails the member if it cannot.
func (g *guard) amend(ctx context.Context, want *intent, c *candidate, counts ...v1alpha1.PatchOperation) (done bool) {
	rendered := g.screen(ctx, c.index).copy
	amended, err := g.cy.source.Patched(slices.Concat(rendered.Patch, counts))
	if err != nil {
		g.pool.fail(c, because(v1alpha1.StageRender, "", err.Error()))
		return false
	}
	c.copy = g.renderingOf(amended, rendered.needs)
	if overrides := want.selected.Overrides; len(overrides) > 0 && overrides[len(overrides)-1].Namespace == "" {
		c.copy.own = slices.Concat(rendered.own, counts)
	}
	warnOfFindings(g.cy, gate.Result{Copy: rendered.Copy})
	return true
}

func setCount(path string, n int32) v1alpha1.PatchOperation {
	return v1alpha1.PatchOperation{Op: v1alpha1.PatchAdd, Path: path, Value: &apiextensionsv1.JSON{Raw: strconv.AppendInt(nil, int64(n), 10)}}
}

// overridesOf groups the members by patch. A held member keeps the one that it had.
func overridesOf(placed []*candidate, previous []v1alpha1.ClusterPatch) []v1alpha1.ClusterPatch {
	var all []v1alpha1.ClusterPatch
	indexes := map[string]int{}
	texts := map[*rendering]string{}
	for _, c := range placed {
		var patch, own []v1alpha1.PatchOperation
		var text string
		switch {
		case c.state == held:
			patch = policies.PatchFor(previous, c.Name)
			text = textOf(patch)
		case c.state == chosen && len(c.copy.Patch) > 0:
			if patch, own, text = c.copy.Patch, c.copy.own, texts[c.copy]; text == "" {
				text = textOf(slices.Concat(patch, own))
				texts[c.copy] = text
			}
		}
		if len(patch) == 0 {
			continue
		}
		at, ok := indexes[text]
		if !ok {
			at, indexes[text] = len(all), len(all)
			all = append(all, v1alpha1.ClusterPatch{Patch: patch, Own: own})
		}
		all[at].Clusters = append(all[at].Clusters, c.Name)
	}
	return all
}

// textOf is equal for equal patches.
func textOf(patch []v1alpha1.PatchOperation) string {
	var text strings.Builder
	for _, op := range patch {
		text.WriteString(string(op.Op) + "\x00" + op.Path + "\x00" + op.From + "\x00")
		if op.Value != nil {
			text.Write(op.Value.Raw)
		}
		text.WriteByte(0)
	}
	return text.String()
}
