package match

import (
	"context"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// On a member, an entry that spares a workload by its kind, name and namespace also spares what is made
// for it. Package export writes that rule in CEL, and this is the same for objects that exist.

// Owner is a built-in workload for which an object was made.
type Owner struct {
	Kind schema.GroupKind
	Name string
}

var (
	deployment, replicaSet = schema.GroupKind{Group: "apps", Kind: "Deployment"}, schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	cronJob, job           = schema.GroupKind{Group: "batch", Kind: "CronJob"}, schema.GroupKind{Group: "batch", Kind: "Job"}

	makers = map[schema.GroupKind]schema.GroupKind{replicaSet: deployment, job: cronJob}

	controllers = []schema.GroupKind{
		deployment, replicaSet, cronJob, job, {Group: "apps", Kind: "DaemonSet"}, {Group: "apps", Kind: "StatefulSet"}, {Kind: "ReplicationController"},
	}
	// A CronJob names its Jobs by the minutes since 1970.
	scheduledJob = regexp.MustCompile(`^(.+)-[0-9]{8,}$`)
)

// PodOwner returns the kind that owns a workload's Pods: the one in between, or else the workload's own.
func PodOwner(workload schema.GroupKind) schema.GroupKind {
	for between, maker := range makers {
		if maker == workload {
			return between
		}
	}
	return workload
}

// OwnersOf returns an object's controller, and that one's if its name tells it.
func OwnersOf(object *unstructured.Unstructured) []Owner {
	reference := metav1.GetControllerOfNoCopy(object)
	if reference == nil {
		return nil
	}
	direct := Owner{schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind(), reference.Name}
	if name, ok := strings.CutSuffix(direct.Name, "-"+LabelsOf(object).Get("pod-template-hash")); ok && direct.Kind == replicaSet {
		return []Owner{direct, {deployment, name}}
	}
	if parts := scheduledJob.FindStringSubmatch(direct.Name); parts != nil && direct.Kind == job {
		return []Owner{direct, {cronJob, parts[1]}}
	}
	if slices.Contains(controllers, direct.Kind) {
		return []Owner{direct}
	}
	return nil
}

// NameOwnerBetween gives the ReplicaSet or Job that owns a made-up Pod such a name as its workload's controller would.
func NameOwnerBetween(pod *unstructured.Unstructured, workload schema.GroupKind) {
	const suffix = "00000000"
	references := pod.GetOwnerReferences()
	if PodOwner(workload) == workload || len(references) == 0 {
		return
	}
	references[0].Name += "-" + suffix
	if pod.SetOwnerReferences(references); workload == deployment {
		pod.SetLabels(labels.Merge(pod.GetLabels(), labels.Set{"pod-template-hash": suffix}))
	}
}

func (e *Entry) needsOnlyIdentity() bool {
	return e.Expression == "" && (e.labels == nil || e.labels.Empty())
}

// MayFollow reports whether the entry may spare the Pods of an owner of this kind. To follow every
// ReplicaSet would spare the Pods of every Deployment.
func (e *Entry) MayFollow(owner schema.GroupKind) bool {
	maker, between := makers[owner]
	return !between || e.Names != nil || e.Covers(maker, true)
}

func (e *Entry) matchesOwner(subj *Subject, owner Owner) bool {
	return e.MayFollow(owner.Kind) && e.invalid == nil && e.needsOnlyIdentity() && e.Covers(owner.Kind, true) && Listed(e.Names, owner.Name) && e.MatchesHome(subj) &&
		(e.Names != nil || !e.Covers(schema.GroupKind{Kind: "Pod"}, true))
}

// ExcludesOwner reports whether a policy's `exclude` spares one of the subject's owners.
func (s *Selector) ExcludesOwner(subj *Subject, owners []Owner) bool {
	return slices.ContainsFunc(owners, func(owner Owner) bool {
		return slices.ContainsFunc(s.Exclude, func(e Entry) bool {
			return (e.Kinds != nil || s.Covers(owner.Kind, true)) && e.matchesOwner(subj, owner)
		})
	})
}

// ExcusesWithOwner reports whether an exception selects the subject or one of its owners, and excludes none of them.
func (s *Selector) ExcusesWithOwner(ctx context.Context, subj *Subject, owners []Owner) bool {
	byOwner := func(e Entry) bool {
		return slices.ContainsFunc(owners, func(owner Owner) bool { return e.matchesOwner(subj, owner) })
	}
	itself := s.Match(ctx, subj, nil).Selected()
	if slices.ContainsFunc(s.Exclude, func(e Entry) bool { return !e.needsOnlyIdentity() }) {
		return itself
	}
	return (itself || slices.ContainsFunc(s.Entries, byOwner)) && !slices.ContainsFunc(s.Exclude, func(e Entry) bool {
		excluded, _ := s.matchEntry(ctx, &e, subj, nil) // it has no expression to fail
		return excluded || byOwner(e)
	})
}
