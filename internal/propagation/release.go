package propagation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/propagation/history"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// release is one round's view of an object's rollout.
type release struct {
	rollout.Release
	history    history.History
	target     *history.Revision // the first of the history, or the one that it is undone to
	actions    []*v1alpha1.RolloutAction
	companions []history.Companion
	sources    map[*policies.Revision]*policies.Source
	incomplete bool // the overrides of the source's revision are not known
	// needs is what only earlier revisions do.
	needs sets.Set[v1alpha1.Target]
}

func (rel *release) head() *history.Revision { return &rel.history[0] }
func (rel *release) isUndone() bool          { return rel.head().Undone != nil }

// prepareRelease gives a round's plan its release, if the object has a rollout or has had one.
func (c *controller) prepareRelease(ctx context.Context, r *round) error {
	actions, err := c.actionsOn(ctx, r.decision)
	if err != nil {
		return err
	}
	rel := &release{history: c.history.Get(r.key), actions: actions}
	if r.phase != placed || len(r.placement.Spec.Clusters) == 0 {
		if pause := cmp.Or(c.pauseOfRemoval(ctx, r, rel.history), pauseAmong(actions)); pause != "" {
			r.plan.Release = &rollout.Release{Pause: pause}
		}
		return nil
	}
	var clusters []*engine.Cluster
	for _, at := range r.plan.Clusters {
		if cluster := r.destinations[at.Name].cluster; cluster != nil {
			clusters = append(clusters, cluster)
		}
	}
	rel.Rules = r.gate.Rollouts(r.metered(ctx), r.placement.Spec.Rollout, clusters)
	if rel.Pause = cmp.Or(pauseIn(rel.Rules), pauseAmong(actions)); len(rel.Rules) == 0 {
		if rel.Pause == "" && len(rel.history) == 0 {
			return nil
		}
		rel.Rules = []v1alpha1.Rollout{{}} // one stage with all
	}
	rel.sources, rel.needs = map[*policies.Revision]*policies.Source{}, sets.New[v1alpha1.Target]()
	r.release, r.plan.Release = rel, &rel.Release
	c.recordRevision(ctx, r)
	rel.companions = c.history.Companions(r.key, rel.head().Batches)
	c.findUndo(r)
	rel.Revision, rel.Since, rel.Proven = rel.target.ID, rel.head().Since, rel.target.IsProven()
	rel.Settled = rel.target.ProvenAs == rel.target.Number
	rel.Approvals = approvalsOf(rel.target, actions)
	rel.Gathering, rel.Companion = c.history.Closes(rel.head().Batches, c.batchGap()), c.companionsOf(ctx, r)
	r.chooseRevisions(ctx)
	return nil
}

// batchGap is the most time between two changes that count as made together.
func (c *controller) batchGap() time.Duration { return max(c.Quiet.Longest(), 3*time.Second) }

// recordRevision makes the source's revision the first of its history.
func (c *controller) recordRevision(ctx context.Context, r *round) {
	rel := r.release
	content, hashes, err := r.source.Revision(r.metered(ctx), r.placement.IsHandWritten(), r.overrides)
	if rel.incomplete = err != nil; rel.incomplete && len(rel.history) > 0 && hashes.Source == rel.head().Hashes.Source {
		return // a policy is broken, and the scheduler has kept its decision
	}
	// An edit to an override policy that changes none of these copies is no new revision.
	if at := slices.IndexFunc(rel.history, func(known history.Revision) bool {
		return known.Hashes == hashes || known.Hashes.Source == hashes.Source && r.rendersAsToday(ctx, known.Content)
	}); at == 0 {
		return
	} else if at > 0 {
		hashes = rel.history[at].Hashes
	}
	rel.history = rel.history.With(history.Revision{Content: content, Target: r.placement.Spec.Target, Namespace: r.key.Namespace, Hashes: hashes}, r.now)
	for i := 0; i < len(rel.Rules) && !r.plan.IsDelivered(); i++ {
		if rel.Rules[i].Policy != nil {
			// A tenant's failure must not hold back the platform's objects.
			group := fmt.Sprintf("%s %s %t", r.key.Namespace, rollout.RuleKey(&rel.Rules[i]), r.placement.Spec.Protected)
			rel.head().Batches = append(slices.Clip(rel.head().Batches), c.history.Join(group, r.now, c.batchGap()))
		}
	}
	c.history.Put(r.key, rel.history) // so that its companions find it at once
}

// companionsOf returns the function that names a companion which may not enter a stage yet.
func (c *controller) companionsOf(ctx context.Context, r *round) func(stage string) string {
	known := map[string]string{}
	return func(stage string) string {
		if _, asked := known[stage]; asked || r.release.isUndone() {
			return known[stage]
		}
		known[stage] = ""
		for _, other := range r.release.companions {
			n, err := c.neighbour(ctx, r.key, other.Key)
			switch {
			case err == nil && (n.placement == nil || n.object == nil):
				continue
			case err != nil || !n.caughtUp:
				r.plan.Unsure = true
			case n.progress.undecided:
			case other.Undone == nil && !n.progress.behind.Has(stage):
				continue
			}
			known[stage] = other.Key.Short()
			break
		}
		return known[stage]
	}
}

// rolloutStatus returns nil for an object that has no rollout.
func (c *controller) rolloutStatus(r *round) *v1alpha1.RolloutStatus {
	was := r.rollout
	switch {
	case r.release != nil:
		made := c.concludeRelease(r)
		if r.plan.Unsure && was != nil && was.Revision == made.Revision && was.UndoneTo == made.UndoneTo {
			return was // more will be known in a moment, and a restart is not worth two writes
		}
		return made
	case r.plan.Release != nil:
		return &v1alpha1.RolloutStatus{Revision: ptr.Deref(was, v1alpha1.RolloutStatus{}).Revision, State: v1alpha1.RolloutPaused, Message: r.plan.Release.Pause}
	}
	return nil
}

// concludeRelease notes what a round found in the history, and returns the rollout's status.
func (c *controller) concludeRelease(r *round) *v1alpha1.RolloutStatus {
	rel, plan := r.release, r.plan
	target, provenAs := rel.target, rel.target.ProvenAs
	target.Reached = slices.Compact(slices.Sorted(slices.Values(slices.Concat(target.Reached, plan.Outcome.Reached))))
	target.Approvals, target.Delivered = rel.Approvals, target.Delivered || plan.IsDelivered()
	if plan.Outcome.Proven && target.Undone == nil && !rel.incomplete {
		target.ProvenAs = target.Number
	}
	inUse := sets.New(target.ID)
	for _, at := range plan.Clusters {
		inUse.Insert(at.Runs)
	}
	for i := 1; i < len(rel.history); i++ {
		old := &rel.history[i]
		isEarlier := func(id string) bool { return rel.history.Find(id).Number < old.Number }
		if old.ProvenAs == 0 && old.Undone == nil && inUse.Has(old.ID) && plan.WasInProduction(old.ID, isEarlier) {
			old.ProvenAs = old.Number
		}
	}
	if target.ProvenAs != provenAs {
		c.plans.Add(r.key)
	}
	if plan.Outcome.Failure != "" && !rel.isUndone() {
		c.undoFailure(r)
	}
	rel.history = rel.history.Trimmed(inUse.Has)
	c.store(r.key, rel.history, rel.actions)

	made := status.Rollout(plan)
	made.SourceVersion = v1alpha1.SourceVersion(r.object)
	made.History = rel.history.Status(func(content *policies.Revision) string { return changeOf(r.typ, content.Source) })
	made.Needs = slices.SortedFunc(maps.Keys(rel.needs), func(a, b v1alpha1.Target) int { return r.beside(a).Compare(r.beside(b)) })
	if undone := rel.head().Undone; undone != nil {
		made.Revision, made.UndoneTo, made.State = rel.head().ID, undone.To, v1alpha1.RolloutUndone
		made.Message = strings.TrimSuffix(fmt.Sprintf("revision %s is undone to %s: %s; %s", made.Revision, undone.To, undone.Why, rel.Pause), "; ")
	}
	for i := 0; i < min(len(rel.companions), mostCompanions) && made.State != v1alpha1.RolloutComplete; i++ {
		made.With = append(made.With, rel.companions[i].Target)
	}
	return made
}

const (
	mostCompanions = 64
	longestChange  = 256
	changeCause    = "kubernetes.io/change-cause"
)

// changeOf tells a revision from others for a person. It shows nothing that a viewer of Placements may not read.
func changeOf(typ *federated.Type, source *unstructured.Unstructured) string {
	var images []string
	templates, _ := typ.PodTemplates(source) // it has been delivered with them
	for _, template := range templates {
		if spec := template.PodSpec(); spec != nil {
			for _, container := range spec.Containers {
				images = append(images, container.Image)
			}
		}
	}
	return truncate.Message(cmp.Or(source.GetAnnotations()[changeCause], strings.Join(images, ", ")), longestChange)
}
