package membership

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Overview is the fleet at a glance.
type Overview struct {
	Hub     v1alpha1.HubStatus `json:"hub"`
	Members []MemberOverview   `json:"members"`
	// Placements counts all of them, troubled or not.
	Placements int       `json:"placements"`
	Troubles   []Trouble `json:"troubles"`
	// Policies has the placement policies that select objects of kinds which are not federated.
	Policies []Trouble `json:"policies"`
}

// MemberOverview is a member, and the number of copies that are due on it.
type MemberOverview struct {
	Member *v1alpha1.MemberCluster `json:"member"`
	Copies int                     `json:"copies"`
}

// Trouble is the first thing that is wrong with a Placement.
type Trouble struct {
	Object  string `json:"object"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Passing says that it is expected to end by itself, or does no harm.
	Passing bool `json:"passing"`
}

// Describe reads what the Hub object says, without the brake's memory, which is for the controllers.
func Describe(ctx context.Context, hubConfig *rest.Config) (v1alpha1.HubStatus, error) {
	_, described, err := connectHub(ctx, hubConfig)
	if err != nil {
		return v1alpha1.HubStatus{}, refusal(err)
	}
	return forPeople(*described), nil
}

func forPeople(described v1alpha1.HubStatus) v1alpha1.HubStatus {
	described.Brake.Memory = v1alpha1.HubMemory{}
	return described
}

// ReadOverview reads the Overview. Troubles that need a person come first. Replicas that have been short
// for longer than patience are among them.
func ReadOverview(ctx context.Context, hubConfig *rest.Config, patience time.Duration) (Overview, error) {
	hub, described, err := connectHub(ctx, hubConfig)
	if err != nil {
		return Overview{}, refusal(err)
	}
	var members v1alpha1.MemberClusterList
	if err := hub.List(ctx, &members); err != nil {
		return Overview{}, refusal(hub.failed("list the members", err))
	}
	overview := Overview{Hub: forPeople(*described), Members: []MemberOverview{}}
	copies := map[string]int{}
	var lasting, unapproved, passing []Trouble
	err = hub.eachPlacement(ctx, func(p *v1alpha1.Placement) {
		overview.Placements++
		for _, share := range p.Spec.Clusters {
			copies[share.Name]++
		}
		trouble, troubled := troubleOf(p)
		if short, overdue := shortfallOf(p, time.Now(), patience); overdue && (!troubled || trouble.Passing) {
			trouble, troubled = short, true
		}
		if held, isHeld := rolloutTroubleOf(p); isHeld && (!troubled || trouble.Passing) {
			trouble, troubled = held, true
		}
		switch {
		case trouble.Reason == reasonAwaitingApproval:
			unapproved = append(unapproved, trouble)
		case trouble.Passing:
			passing = append(passing, trouble)
		case troubled:
			lasting = append(lasting, trouble)
		}
	})
	overview.Troubles = append([]Trouble{}, slices.Concat(lasting, unapproved, passing)...)
	for i := range members.Items {
		member := &members.Items[i]
		member.ManagedFields, member.Status.APIs = nil, nil
		overview.Members = append(overview.Members, MemberOverview{member, copies[member.Name]})
	}
	if err == nil {
		overview.Policies, err = hub.unfederated(ctx)
	}
	return overview, refusal(err)
}

// unfederated passes over the policies that the user may not list.
func (c *cluster) unfederated(ctx context.Context) ([]Trouble, error) {
	troubles := []Trouble{}
	add := func(policy string, status v1alpha1.PolicyStatus) {
		if found := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionFederated); found != nil {
			troubles = append(troubles, Trouble{Object: policy, Reason: found.Reason, Message: found.Message})
		}
	}
	var clusterWide v1alpha1.ClusterPlacementPolicyList
	var namespaced v1alpha1.PlacementPolicyList
	for _, list := range []client.ObjectList{&clusterWide, &namespaced} {
		if err := c.List(ctx, list); err != nil && !apierrors.IsForbidden(err) {
			return nil, c.failed("list the placement policies", err)
		}
	}
	for _, policy := range clusterWide.Items {
		add("ClusterPlacementPolicy "+policy.Name, policy.Status)
	}
	for _, policy := range namespaced.Items {
		add("PlacementPolicy "+policy.Namespace+"/"+policy.Name, policy.Status)
	}
	return troubles, nil
}

func troubleOf(p *v1alpha1.Placement) (trouble Trouble, troubled bool) {
	passing := []string{string(v1alpha1.CopyPending), string(v1alpha1.CopyProgressing), "AwaitingDecision"}
	for _, kind := range []string{v1alpha1.ConditionScheduled, v1alpha1.ConditionDelivered, v1alpha1.ConditionHealthy} {
		c := meta.FindStatusCondition(p.Status.Conditions, kind)
		if c == nil || c.Status != metav1.ConditionFalse {
			continue
		}
		found := Trouble{Object: nameTarget(p), Reason: c.Reason, Message: c.Message, Passing: slices.Contains(passing, c.Reason)}
		if !found.Passing {
			return found, true
		}
		if !troubled {
			trouble, troubled = found, true
		}
	}
	// These are as celfed means them to be, and seldom as their owner does.
	if c := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled); c != nil && len(p.Spec.Clusters) > 0 &&
		(c.Reason == v1alpha1.ReasonStaying || c.Reason == v1alpha1.ReasonUnselected) {
		return Trouble{Object: nameTarget(p), Reason: c.Reason, Message: c.Message, Passing: true}, true
	}
	return trouble, troubled
}

const reasonAwaitingApproval = "AwaitingApproval"

// rolloutTroubleOf tells of a rollout that goes no further without a person. The conditions tell of an undo.
func rolloutTroubleOf(p *v1alpha1.Placement) (Trouble, bool) {
	rollout := p.Status.Rollout
	if rollout == nil {
		return Trouble{}, false
	}
	trouble := Trouble{Object: nameTarget(p), Message: rollout.Message, Passing: true}
	switch {
	case rollout.State == v1alpha1.RolloutFailed:
		trouble.Reason, trouble.Passing = "RolloutFailed", false
	case rollout.State == v1alpha1.RolloutPaused:
		trouble.Reason = "RolloutPaused"
	case slices.ContainsFunc(rollout.Stages, func(stage v1alpha1.StageStatus) bool { return stage.Asks != "" }):
		trouble.Reason = reasonAwaitingApproval
	}
	return trouble, trouble.Reason != ""
}
