package rollout

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// object is a source, as its Placement shows it.
type object struct {
	policies.Key
	placement *v1alpha1.Placement
	rollout   *v1alpha1.RolloutStatus // nil if it has none
	// stale says that the hub has yet to report on the latest write.
	stale bool
}

// argument is the object as a command takes it.
func (o *object) argument() string {
	return strings.TrimSuffix(strings.ToLower(o.Kind)+"/"+o.Name+" -n "+o.Namespace, " -n ")
}

// revision finds one by its ID or its number, or returns nil.
func (o *object) revision(name string) *v1alpha1.RevisionStatus {
	for i, r := range o.rollout.History {
		if r.ID == name || strconv.FormatInt(r.Number, 10) == name {
			return &o.rollout.History[i]
		}
	}
	return nil
}

// describe gives "revision 3 (5f2b8c91aa)".
func (o *object) describe(id string) string {
	if r := o.revision(id); r != nil {
		return fmt.Sprintf("revision %d (%s)", r.Number, r.ID)
	}
	return "revision " + id
}

// delivers returns the revision that the stages are about.
func (o *object) delivers() string { return cmp.Or(o.rollout.UndoneTo, o.rollout.Revision) }

// changedWith reports whether another object is among its companions.
func (o *object) changedWith(other *object) bool {
	return slices.ContainsFunc(o.rollout.With, func(t v1alpha1.Target) bool { return policies.KeyIn(o.Namespace, t) == other.Key })
}

// clusterPolicy names the first of the platform's policies that has a rollout for it, or is empty.
func (o *object) clusterPolicy() string {
	for i := 0; o.rollout != nil && i < len(o.rollout.Stages); i++ {
		if name := o.rollout.Stages[i].ClusterPolicy; name != "" {
			return name
		}
	}
	if own := o.placement.Spec.Rollout; own != nil {
		return own.ClusterPolicy()
	}
	return ""
}

// covers reports whether an object is the subject, or is one of that policy's with a rollout.
func (s *subject) covers(o *object) bool {
	if !s.isPolicy() {
		return o.Key == s.Key
	}
	spec, policy := o.placement.Spec, v1alpha1.PolicyReference{Kind: s.Kind, Name: s.Name}
	switch {
	case spec.Rollout != nil && spec.Rollout.Policy != nil && *spec.Rollout.Policy == policy:
		return !spec.Unselected && len(spec.Clusters) > 0 || o.rollout != nil
	case o.rollout == nil:
		return false
	}
	return slices.Contains(spec.Policies, policy) ||
		s.Kind == platformsPolicy && slices.ContainsFunc(o.rollout.Stages, func(stage v1alpha1.StageStatus) bool { return stage.ClusterPolicy == s.Name })
}

// view is the hub's Placements at one moment.
type view struct {
	objects []*object // the subject's, sorted
	others  []*object // the rest that have a rollout
}

// isCurrent is true once the hub has reported on all of the subject's objects, and there are some.
func (v view) isCurrent() bool {
	return len(v.objects) > 0 && !slices.ContainsFunc(v.objects, func(o *object) bool { return o.stale })
}

// companionsOf returns the other objects that changed together with one.
func (v view) companionsOf(o *object) []*object {
	return slices.DeleteFunc(slices.Clone(v.others), func(other *object) bool { return !o.changedWith(other) })
}

// follower keeps the Placements that may be the subject's.
type follower struct {
	*subject
	placements map[types.NamespacedName]*v1alpha1.Placement
	// versions has each source's, from when it was first seen. It is empty for one that cannot be read.
	versions map[policies.Key]string
}

const lookInterval = 250 * time.Millisecond

// follow shows the Placements to look, at once and then at intervals, until that is done.
func (s *subject) follow(ctx context.Context, look func(view) (done bool)) error {
	f := &follower{subject: s, versions: map[policies.Key]string{}}
	for {
		var list v1alpha1.PlacementList
		if err := s.hub.List(ctx, &list, client.InNamespace(s.namespace)); err != nil {
			return fmt.Errorf("listing Placements: %w", err)
		}
		f.placements = map[types.NamespacedName]*v1alpha1.Placement{}
		for i := range list.Items {
			f.placements[client.ObjectKeyFromObject(&list.Items[i])] = &list.Items[i]
		}
		if look(f.view(ctx)) {
			return nil
		}
		if done, err := f.watch(ctx, list.ResourceVersion, look); done || err != nil {
			return err
		}
	}
}

// watch returns early if the server ends the watch.
func (f *follower) watch(ctx context.Context, version string, look func(view) bool) (done bool, err error) {
	changes, err := f.hub.Watch(ctx, &v1alpha1.PlacementList{}, &client.ListOptions{Namespace: f.namespace, Raw: &metav1.ListOptions{ResourceVersion: version}})
	if apierrors.IsForbidden(err) {
		changes = watch.NewEmptyWatch() // so it lists again and again
	} else if err != nil {
		return false, fmt.Errorf("watching Placements: %w", err)
	}
	defer changes.Stop()
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	for events := changes.ResultChan(); ; {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-ticker.C:
			if events == nil {
				return false, nil
			}
			if look(f.view(ctx)) {
				return true, nil
			}
		case event := <-events:
			switch p, ok := event.Object.(*v1alpha1.Placement); {
			case !ok:
				events = nil
			case event.Type == watch.Deleted:
				delete(f.placements, client.ObjectKeyFromObject(p))
			default:
				f.placements[client.ObjectKeyFromObject(p)] = p
			}
		}
	}
}

func (f *follower) view(ctx context.Context) (v view) {
	governing := map[policies.Key]*v1alpha1.Placement{}
	for _, p := range f.placements {
		if key := scheduler.TargetKey(p); governing[key] == nil || scheduler.Supersedes(p, governing[key]) {
			governing[key] = p
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(governing), policies.Key.Compare) {
		o := &object{Key: key, placement: governing[key], rollout: governing[key].Status.Rollout}
		if f.covers(o) {
			o.stale, v.objects = isStale(o.placement, f.versionOf(ctx, o)), append(v.objects, o)
		} else if o.rollout != nil {
			v.others = append(v.others, o)
		}
	}
	return v
}

func (f *follower) versionOf(ctx context.Context, o *object) string {
	if _, asked := f.versions[o.Key]; !asked {
		f.versions[o.Key] = ""
		if source, err := f.source(ctx, o.placement.Spec.Target, o.Namespace); err == nil { // an approver need not be able to read it
			f.versions[o.Key] = v1alpha1.SourceVersion(source)
		}
	}
	return f.versions[o.Key]
}

// source reads an object's metadata.
func (s *subject) source(ctx context.Context, target v1alpha1.Target, namespace string) (metav1.Object, error) {
	source := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: target.APIVersion, Kind: target.Kind}}
	return source, s.hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: target.Name}, source)
}

func (s *subject) target() v1alpha1.Target {
	return v1alpha1.Target{APIVersion: s.GroupKind().WithVersion(s.version).GroupVersion().String(), Kind: s.Kind, Name: s.Name}
}

// isStale reports whether a status is from before the Placement's spec, or before a version of the source.
func isStale(p *v1alpha1.Placement, source string) bool {
	delivered := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionDelivered)
	if delivered == nil || delivered.ObservedGeneration != p.Generation || delivered.Reason == status.ReasonAwaitingDecision {
		return true
	}
	if p.Status.Rollout == nil {
		return false
	}
	order, err := resourceversion.CompareResourceVersion(p.Status.Rollout.SourceVersion, source)
	return err == nil && order < 0
}

// read returns a view once it is current, or has had time to become so. All its objects have a rollout.
func (s *subject) read(ctx context.Context) (last view, err error) {
	began, expected := time.Now(), s.exists(ctx)
	err = s.follow(ctx, func(v view) bool {
		last = v
		return v.isCurrent() || len(v.objects) == 0 && !expected || time.Since(began) > catchUp
	})
	if err != nil {
		return last, output.Failure(err)
	}
	return s.withRollouts(last)
}

// exists reports whether the subject is an object that is there, and so may be about to get a Placement.
func (s *subject) exists(ctx context.Context) bool {
	if s.isPolicy() {
		return false
	}
	_, err := s.source(ctx, s.target(), s.Namespace)
	return err == nil
}

// withRollouts leaves out the objects that have none. It fails if that is all.
func (s *subject) withRollouts(v view) (view, error) {
	found := len(v.objects)
	v.objects = slices.DeleteFunc(slices.Clone(v.objects), func(o *object) bool { return o.rollout == nil })
	switch {
	case len(v.objects) > 0:
		return v, nil
	case s.isPolicy():
		return v, output.Failure(fmt.Errorf("%s %s has no object with a rollout %s", s.Kind, s.Name, s.where()))
	case found == 0:
		return v, output.Failure(fmt.Errorf("%s has no Placement: it does not exist, or no policy places it", s.Key))
	default:
		return v, output.Failure(fmt.Errorf("%s has no rollout: it has no copy, or none of its policies has spec.rollout", s.Key))
	}
}

// checkCurrent refuses to act on a revision that may not be the source's.
func (o *object) checkCurrent() error {
	if o.stale {
		return fmt.Errorf("%s: %s", o.Key, o.whyStale())
	}
	return nil
}

func (o *object) whyStale() string {
	const why = "the hub has yet to take in its latest change"
	if c := meta.FindStatusCondition(o.placement.Status.Conditions, v1alpha1.ConditionScheduled); c != nil && c.Status == metav1.ConditionFalse {
		return why + ": " + c.Message
	}
	return why
}
