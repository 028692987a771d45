package propagation

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/history"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// earlier is a member's copy of an earlier revision, with today's counts.
type earlier struct {
	object *unstructured.Unstructured
	record applier.Record
	needs  []v1alpha1.Target
}

// renderAt renders a revision for a member, and judges it by today's policies.
func (r *round) renderAt(ctx context.Context, content *policies.Revision, to *destination) (earlier, objection) {
	if to.cluster == nil || to.copy == nil {
		return earlier{}, objection{message: "its counts are not known"}
	}
	source := r.release.sources[content]
	if source == nil {
		var err error
		if source, err = r.source.At(r.metered(ctx), content); err != nil {
			return earlier{}, objection{message: err.Error()}
		}
		r.release.sources[content] = source
	}
	request := gate.Request{Member: to.cluster}
	if content.Pinned {
		request.Placement, request.Overrides = &v1alpha1.Placement{Spec: v1alpha1.PlacementSpec{Clusters: []v1alpha1.ClusterShare{to.share}}}, content.Patches
		request.Share = &to.share
	}
	result := gate.New(source, r.hub).Judge(r.metered(ctx), request)
	if result.Copy == nil {
		return earlier{}, objectionTo(result)
	}
	object := source.WithCountsOf(result.Copy.View(to.share), to.copy)
	record, err := r.recordOf(ctx, result.Copy, object)
	if err != nil {
		return earlier{}, objection{message: err.Error()}
	}
	old := earlier{object: object, record: record}
	for _, need := range result.Needs {
		old.needs = append(old.needs, v1alpha1.Target{APIVersion: need.Source.Object.GetAPIVersion(), Kind: need.Key.Kind, Name: need.Key.Name})
	}
	if result.Refusal() != nil && content.Pinned {
		return old, r.judgeObject(ctx, object, to.cluster, to.share) // its own counts are no objection
	}
	for _, missing := range result.Missing {
		if key := r.beside(missing); !slices.Contains(to.needs, key) && r.set.Federates(key.GroupKind()) && to.Observe(ctx, key).Copy == nil {
			return old, objection{message: "it needs " + key.Short() + ", which has been deleted"}
		}
	}
	return old, cmp.Or(objectionTo(result), r.judgeObject(ctx, object, to.cluster, to.share))
}

// rendersAsToday reports whether a revision gives every member the copy that it is due.
func (r *round) rendersAsToday(ctx context.Context, content *policies.Revision) bool {
	return !slices.ContainsFunc(r.plan.Clusters, func(at *rollout.Cluster) bool {
		to := r.destinations[at.Name]
		if at.Want == nil || at.Hold != "" || to.cluster == nil {
			return false
		}
		old, _ := r.renderAt(ctx, content, to)
		return old.record.Revision != at.Want.Revision
	})
}

// contentOf is what a cluster gets that is sent back to a revision: it keeps the platform's proven overrides.
func (r *round) contentOf(revision *history.Revision) *policies.Revision {
	proven := r.release.history.LastProven()
	if proven == nil || proven.Number <= revision.Number {
		return revision.Content
	}
	if r.mixed[revision.ID] == nil {
		r.mixed[revision.ID] = r.set.WithPlatformOf(revision.Content, proven.Content)
	}
	return r.mixed[revision.ID]
}

// chooseRevisions tells each cluster of the plan what it wants, what it runs, and what it runs while it waits.
func (r *round) chooseRevisions(ctx context.Context) {
	rel := r.release
	r.mixed = map[string]*policies.Revision{}
	takesOver := r.failsOver()
	rel.First = rel.history.LastProven() == nil
	for _, at := range r.plan.Clusters {
		to := r.destinations[at.Name]
		if at.Want != nil && rel.isUndone() {
			r.wantEarlier(ctx, at, to)
		}
		if at.Runs = r.identify(ctx, at, to); at.Want == nil {
			rel.First = rel.First && (at.Before.Revision == "" || at.Runs == rel.Revision)
			continue
		}
		hadNone := at.Seen.Copy == nil && at.Before.Revision == ""
		rel.First = rel.First && (hadNone || at.HadRevision())
		mayHave := func(revision *history.Revision) bool {
			return hadNone && takesOver || rel.HasReached(revision.Reached, at.Name)
		}
		runs := rel.history.Find(at.Runs)
		goesBack := rel.isUndone() || runs != nil && runs.Number > rel.target.ProvenAs && runs != rel.target
		at.Skips = rel.Proven && (hadNone || goesBack) && mayHave(rel.target)
		at.Rescales = runs == rel.target && r.source.HasCountsInItsCopy()
		if !r.typ.Finishes() && at.Hold == "" { // whose work would be done again
			r.findFallback(ctx, at, to, hadNone, mayHave)
		}
	}
}

// failsOver reports whether a copy is leaving a member that is displaced.
func (r *round) failsOver() bool {
	return slices.ContainsFunc(r.plan.Clusters, func(at *rollout.Cluster) bool {
		return at.Want == nil && at.Before.Revision != "" && r.destinations[at.Name].isDisplaced()
	})
}

// wantEarlier has a cluster want the revision that the source's is undone to.
func (r *round) wantEarlier(ctx context.Context, at *rollout.Cluster, to *destination) {
	old, objection := r.renderAt(ctx, r.contentOf(r.release.target), to)
	if objection.message != "" {
		at.Hold = cmp.Or(to.share.Hold, "revision "+r.release.Revision+" cannot be restored: "+objection.message)
		return
	}
	at.Want, at.Hold, to.copy = r.asRecorded(old, at), cmp.Or(to.share.Hold, to.overQuota), old.object
}

// asRecorded returns the Record to write with an earlier revision, and notes what that needs.
func (r *round) asRecorded(old earlier, at *rollout.Cluster) *applier.Record {
	for _, need := range old.needs {
		if !slices.Contains(r.destinations[at.Name].needs, r.beside(need)) {
			r.release.needs.Insert(need)
		}
	}
	if has := at.Seen.Copy; has != nil && has.Revision == old.record.Revision {
		old.record.Needs = has.Needs
	}
	return &old.record
}

// identify returns the ID of the revision that a cluster has, or last had, or "".
func (r *round) identify(ctx context.Context, at *rollout.Cluster, to *destination) string {
	hash := at.Before.Revision
	if at.Seen.Copy != nil {
		hash = at.Seen.Copy.Revision
	}
	switch {
	case at.Want != nil && hash == at.Want.Revision:
		return r.release.Revision
	case hash == "":
		return ""
	case hash == at.Before.Revision && r.release.history.Find(at.Before.RevisionID) != nil:
		return at.Before.RevisionID
	}
	for i := 0; i < len(r.release.history) && at.Want != nil; i++ {
		if _, found := r.copyWith(ctx, &r.release.history[i], to, hash); found {
			return r.release.history[i].ID
		}
	}
	return ""
}

// copyWith returns the copy of a revision that has a hash, if there is one and it passes the gate.
func (r *round) copyWith(ctx context.Context, revision *history.Revision, to *destination, hash string) (earlier, bool) {
	for _, content := range slices.Compact([]*policies.Revision{revision.Content, r.contentOf(revision)}) {
		if old, objection := r.renderAt(ctx, content, to); objection.message == "" && (old.record.Revision == hash || hash == "") {
			return old, true
		}
	}
	return earlier{}, false
}

// findFallback gives a cluster that lacks the revision the one that it has, so that it is repaired, or else the proven one.
func (r *round) findFallback(ctx context.Context, at *rollout.Cluster, to *destination, hadNone bool, mayHave func(*history.Revision) bool) {
	rel := r.release
	stable, runs := rel.history.Stable(), rel.history.Find(at.Runs)
	var old earlier
	var found bool
	if stable != nil && stable != rel.target {
		var objection objection
		old, objection = r.renderAt(ctx, r.contentOf(stable), to)
		if found = objection.message == ""; found && !rel.Proven {
			r.reserve(at, old)
		}
	}
	switch {
	case at.HasRevision():
		at.Want.Needs = union(at.Seen.Copy.Needs, at.Want.Needs)
		return
	case at.HadRevision():
		return
	case runs != nil && r.source.HasCountsInItsCopy():
		old, found = r.copyWith(ctx, runs, to, "")
	case runs != nil:
		old, found = r.copyWith(ctx, runs, to, cmp.Or(at.Seen.Copy, &applier.Copy{Record: applier.Record{Revision: at.Before.Revision}}).Revision)
	default:
		runs, found = stable, found && hadNone && mayHave(stable)
	}
	if found {
		at.Fallback, to.fallback = &rollout.Fallback{Record: *r.asRecorded(old, at), ID: runs.ID}, old.object
	}
}

// reserve keeps on a member what the proven revision needs, until another is proven. The source may have been deleted.
func (r *round) reserve(at *rollout.Cluster, stable earlier) {
	r.asRecorded(stable, at)
	for _, need := range stable.record.Needs {
		if !slices.Contains(r.destinations[at.Name].needs, need) {
			at.Want.Needs, r.reserved = union(at.Want.Needs, []policies.Key{need}), union(r.reserved, []policies.Key{need})
		}
	}
}

func union(keys, more []policies.Key) []policies.Key {
	keys = slices.Clip(keys)
	for _, key := range more {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// isDisplaced reports whether a member has failed or is being emptied, which no tenant can bring about.
func (m member) isDisplaced() bool {
	if m.cluster == nil {
		return false
	}
	spec := m.cluster.Member()
	return !m.cluster.Ready() || spec.DeletionTimestamp != nil ||
		slices.ContainsFunc(spec.Spec.Taints, func(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
}
