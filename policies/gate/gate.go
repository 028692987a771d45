// Package gate decides whether a copy may reach a member. Every way to a member ends in [Gate.Judge].
//
// A caller names a source, its Placement and a member. The gate reads all else that the member would get
// and run through a [Hub], so that no caller can leave anything out: the Namespace and the dependencies
// (needs.go), the autoscalers (autoscalers.go), and the workloads that use the object (users.go).
package gate

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Hub gives the gate what stands around a source. All that it returns is only read. One that cannot
// answer remembers so, and its caller then discards the result.
type Hub interface {
	// Object returns nil for one that does not exist.
	Object(context.Context, policies.Key) *unstructured.Unstructured
	// Referrers returns the objects that have a key among their [References], in a fixed order.
	Referrers(context.Context, policies.Key) []policies.Key
	// HandWritten returns the hand-written Placement that governs an object, or nil, and its Override's patches.
	HandWritten(context.Context, policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch)
}

// Gate judges the copies of one source at one moment. It remembers what it has read, and belongs to one goroutine.
type Gate struct {
	set       *policies.Set
	hub       Hub
	now       time.Time
	namespace *corev1.Namespace
	own       *Object
	cronJob   *Object // with own as its template, if that is its manual run

	others    map[policies.Key]*Object // nil for one that no member gets
	missing   map[policies.Key]bool
	referrers []policies.Key
	referred  bool // referrers has been read
	footprint Footprint
}

// New returns the gate for a source.
func New(source *policies.Source, hub Hub) *Gate {
	g := &Gate{hub: hub, own: &Object{Key: source.Key(), Source: source}, others: map[policies.Key]*Object{}, missing: map[policies.Key]bool{}}
	g.set, g.namespace, g.now = source.Inputs()
	return g
}

// Request is one copy on one member.
type Request struct {
	// Placement is the source's, with the patches of its Override. It is nil while that is being
	// decided, and the source is then rendered by its policies.
	Placement *v1alpha1.Placement
	Overrides []v1alpha1.ClusterPatch
	// Copy, if set, is judged in place of what would be rendered.
	Copy *policies.Copy
	// Share is nil before the replicas are divided, which puts off what depends on the counts.
	Share  *v1alpha1.ClusterShare
	Member *engine.Cluster
}

func (r Request) isHandWritten() bool { return r.Placement != nil && r.Placement.IsHandWritten() }

// Judge renders a copy, and judges all that the member would get and run with it.
func (g *Gate) Judge(ctx context.Context, request Request) Result {
	var result Result
	if request.isHandWritten() {
		result.fail(g.own, Itself, g.own.Source.Pinnable(ctx))
	}
	var err error
	if result.Copy, err = g.render(ctx, request); err != nil {
		result.fail(g.own, Itself, err)
	} else {
		g.judgeCounts(ctx, request, &result)
		g.judgeScaleTarget(ctx, request, &result)
		g.judgeDependencies(ctx, request, &result)
	}
	g.judgeNamespace(ctx, request, &result)
	g.judgeUsers(ctx, request, &result)
	return result
}

func (g *Gate) render(ctx context.Context, request Request) (rendered *policies.Copy, err error) {
	switch name := request.Member.Name(); {
	case request.Copy != nil:
		rendered = request.Copy
	case request.Placement == nil:
		rendered, err = g.renderOwn(ctx, request.Member)
	case request.isHandWritten():
		rendered, err = g.renderPinned(ctx, g.own, request.Placement, request.Overrides, request.Member)
	default:
		rendered, err = g.own.Source.Patched(policies.PatchFor(request.Overrides, name))
	}
	if err == nil {
		g.footprint.addCopy(ctx, g.own, rendered)
	}
	return rendered, err
}

// resized reports whether the counts come from something other than the source, which admission judged.
func (g *Gate) resized(ctx context.Context, request Request) bool {
	if request.Placement == nil {
		intent, _ := g.own.Source.Intent(ctx) // it has been rendered by it
		return intent.TotalReplicas != nil
	}
	return request.Placement.Spec.TotalReplicas != nil || request.isHandWritten() && request.Share.Replicas != nil
}

func (g *Gate) referringObjects(ctx context.Context) []policies.Key {
	if !g.referred {
		g.referrers, g.referred = g.hub.Referrers(ctx, g.own.Key), true
	}
	return g.referrers
}
