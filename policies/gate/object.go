package gate

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Object is a source that the gate has read.
type Object struct {
	Key policies.Key
	// Source is nil if the object cannot be prepared.
	Source *policies.Source
	// Protected says that it is the platform's because the gate's source is.
	Protected bool

	err         error
	handWritten *v1alpha1.Placement
	patches     []v1alpha1.ClusterPatch
	judged      *policies.Copy // the latest
}

// other returns another object of the hub, or nil if no member can get it. exists is false if the hub lacks it.
func (g *Gate) other(ctx context.Context, key policies.Key) (o *Object, exists bool) {
	if o, known := g.others[key]; known || g.missing[key] {
		return o, known
	}
	if t := g.set.Type(key.GroupKind()); t == nil || !t.Enabled {
		return nil, true
	}
	object := g.hub.Object(ctx, key)
	if object == nil {
		g.missing[key] = true
		return nil, false
	}
	g.others[key] = g.prepare(ctx, key, object)
	return g.others[key], true
}

func (g *Gate) prepare(ctx context.Context, key policies.Key, object *unstructured.Unstructured) *Object {
	if !g.set.Placeable(ctx, object) {
		return nil
	}
	o := &Object{Key: key}
	o.Source, o.err = g.set.Source(ctx, object, g.namespace, g.now)
	if o.err == nil && !g.set.IsAutoscaler(key) && g.own.Source.Type.HasDependencies() && g.own.Source.IsPlatforms(ctx) && o.Source.NeededByPlatform(ctx) {
		o.Protected = true
	} else {
		o.handWritten, o.patches = g.hub.HandWritten(ctx, key)
	}
	return o
}

// CopyOf returns what a member gets of another object, or nil.
func (g *Gate) CopyOf(ctx context.Context, key policies.Key, member *engine.Cluster) *policies.Copy {
	o, _ := g.other(ctx, key)
	if o == nil {
		return nil
	}
	rendered, _ := g.copyOf(ctx, o, member) // its own Placement has the error
	return rendered
}

// copyOf renders another object as its own Placement does.
func (g *Gate) copyOf(ctx context.Context, o *Object, member *engine.Cluster) (rendered *policies.Copy, err error) {
	switch {
	case o.err != nil:
		err = o.err
	case o.handWritten != nil:
		rendered, err = g.renderPinned(ctx, o, o.handWritten, o.patches, member)
	default:
		rendered, err = g.renderByPolicies(ctx, o, member)
	}
	if err == nil {
		g.footprint.addCopy(ctx, o, rendered)
	}
	return rendered, err
}

func (g *Gate) renderByPolicies(ctx context.Context, o *Object, member *engine.Cluster) (*policies.Copy, error) {
	intent, err := o.Source.Intent(ctx)
	if err != nil && o.Source.IsPlatforms(ctx) {
		o.Source = o.Source.WithoutTenants()
		intent, err = o.Source.Intent(ctx)
	}
	if err != nil {
		return nil, err
	}
	g.footprint.addOverrides(intent.Overrides)
	return o.Source.Render(ctx, intent.Overrides, member)
}

func (g *Gate) renderPinned(ctx context.Context, o *Object, p *v1alpha1.Placement, patches []v1alpha1.ClusterPatch, member *engine.Cluster) (*policies.Copy, error) {
	overrides, err := o.Source.ClusterOverrides(ctx)
	if err != nil {
		return nil, err
	}
	g.footprint.addOverrides(overrides)
	g.footprint.Names = true
	share, _ := shareOf(p, member)
	return o.Source.Pinned(ctx, policies.PatchFor(patches, member.Name()), share, member)
}

func shareOf(p *v1alpha1.Placement, member *engine.Cluster) (v1alpha1.ClusterShare, bool) {
	if i := slices.IndexFunc(p.Spec.Clusters, func(s v1alpha1.ClusterShare) bool { return s.Name == member.Name() }); i >= 0 {
		return p.Spec.Clusters[i], true
	}
	return v1alpha1.ClusterShare{}, false
}
