package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Basis is what the scheduler remembers from one decision to the next. A
// hand-written Placement leaves it out.
type Basis struct {
	// IntentHash identifies the policy fields whose change starts ranking and
	// division afresh.
	// +optional
	IntentHash string `json:"intentHash,omitempty"`

	// Rebalanced says that every decision starts afresh.
	// +optional
	Rebalanced bool `json:"rebalanced,omitempty"`

	// Follows is the object whose clusters are used.
	// +optional
	Follows *Target `json:"follows,omitempty"`

	// Division is how the object was divided when its preference went.
	// +optional
	Division *Division `json:"division,omitempty"`

	// OrdinalOffsets has, for each member that ever had a share, how far its
	// first ordinal is from the source's.
	// +optional
	OrdinalOffsets map[string]int32 `json:"ordinalOffsets,omitempty"`

	// HasData says that the object does not leave its members. What serves such
	// a workload stays there too.
	// +optional
	HasData bool `json:"hasData,omitempty"`

	// Staged says that the division gave each stage of a rollout a replica, if there were enough.
	// +optional
	Staged bool `json:"staged,omitempty"`

	// Whole says that a preference sends the object undivided to one member.
	// +optional
	Whole bool `json:"whole,omitempty"`

	// Typed says that celfed ships a type for the source's kind, and that the
	// decision does not come from before it did.
	// +optional
	Typed bool `json:"typed,omitempty"`

	// BorrowsReplicas says that it went by that type, but stays divided by a
	// count that the type does not have.
	// +optional
	BorrowsReplicas bool `json:"borrowsReplicas,omitempty"`

	// TiesAlike says that a rebalanced division breaks ties as the namespace's
	// other workloads behind a Service do.
	// +optional
	TiesAlike bool `json:"tiesAlike,omitempty"`

	// Together is what the workload asks of the clusters that it shares with others.
	// +optional
	Together *Together `json:"together,omitempty"`

	// FixedDependencies says that it brings no further dependency along.
	// +optional
	FixedDependencies bool `json:"fixedDependencies,omitempty"`

	// Demand is the room that the object takes.
	// +optional
	Demand *Demand `json:"demand,omitempty"`

	// Charges is what the object takes of its namespace's FleetQuotas.
	// +optional
	Charges *Charges `json:"charges,omitempty"`

	// Autoscaler is the autoscaler whose range was divided.
	// +optional
	Autoscaler *Autoscaler `json:"autoscaler,omitempty"`

	// Refused lists the shares that failed the gate with their final counts.
	// They stand until the source or its policies change.
	// +optional
	// +listType=atomic
	Refused []ClusterShare `json:"refused,omitempty"`

	// GuardedBy names a Guardrail that keeps this data from some members by
	// forbidding its workloads there. While none names it, it gets no new member.
	// +optional
	GuardedBy string `json:"guardedBy,omitempty"`

	// Ceilings lists the members where replicas stayed unschedulable, or were refused.
	// +optional
	// +listType=atomic
	Ceilings []Ceiling `json:"ceilings,omitempty"`

	// Unhealthy lists the members that the workload leaves, or has left, because
	// it stayed unhealthy there.
	// +optional
	// +listType=atomic
	Unhealthy []UnhealthyCopy `json:"unhealthy,omitempty"`
}

// UnhealthyCopy keeps a workload from a member where it stayed unhealthy.
type UnhealthyCopy struct {
	// Cluster is the member's name.
	Cluster string `json:"cluster"`
	// Since is when the workload was to leave.
	Since metav1.Time `json:"since"`
	// PodHash identifies the pod spec. The member is tried again when that changes.
	PodHash string `json:"podHash"`
}

// Division stands in for a preference that no longer selects an object.
type Division struct {
	// Weights has the count that each member had.
	// +optional
	Weights map[string]int32 `json:"weights,omitempty"`

	// Replicas is the count that the source had. The preference's totalReplicas
	// lasts until that changes.
	Replicas int32 `json:"replicas"`
}

// Together is one workload's part in a policy's `together`.
type Together struct {
	// MostClusters is the most that it can be divided over; 0 is any number.
	// +optional
	MostClusters int32 `json:"mostClusters,omitempty"`

	// Unusable lists the policy's clusters that cannot take it.
	// +optional
	// +listType=atomic
	Unusable []string `json:"unusable,omitempty"`

	// Cramped lists those that could not take its share when it was first placed.
	// +optional
	// +listType=atomic
	Cramped []string `json:"cramped,omitempty"`
}

// Demand is the room that a workload takes.
type Demand struct {
	// PodShape is that of each replica's Pod, unless there are parts.
	PodShape `json:",inline"`

	// Replicas is the number of replicas of a full copy.
	Replicas int32 `json:"replicas"`

	// Parts are the Pods of one replica of an object with several Pod templates.
	// +optional
	// +listType=atomic
	Parts []DemandPart `json:"parts,omitempty"`
}

// Pods returns the Pods of one replica.
func (d *Demand) Pods() []DemandPart {
	if len(d.Parts) > 0 {
		return d.Parts
	}
	return []DemandPart{{PodShape: d.PodShape, Count: 1}}
}

// DemandPart is the Pods of one template.
type DemandPart struct {
	PodShape `json:",inline"`

	// Count is their number.
	Count int32 `json:"count"`
}

// PodShape is what a Pod takes, and where. If overrides or members' defaults
// make that differ, it is the most that one takes, on any Node that one could.
type PodShape struct {
	// Requests is what the Pod requests.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`

	// Limits is the sum of its limits, which quotas count.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`

	// PriorityClassName tells which quotas those are.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// NodeSelector is the Pod's.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// NodeAffinity has the terms of its required node affinity.
	// +optional
	// +listType=atomic
	NodeAffinity []corev1.NodeSelectorTerm `json:"nodeAffinity,omitempty"`

	// Tolerations are the Pod's.
	// +optional
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// Autoscaler is the range of an autoscaler on the hub.
type Autoscaler struct {
	// Name is its name.
	Name string `json:"name"`
	// MinReplicas is its minimum.
	MinReplicas int32 `json:"minReplicas"`
	// MaxReplicas is its maximum.
	MaxReplicas int32 `json:"maxReplicas"`

	// Reclaimed is headroom taken from some members, which others get once the
	// lower maximums are delivered.
	// +optional
	Reclaimed int32 `json:"reclaimed,omitempty"`
}

// Ceiling is the most replicas that a member proved able to start.
type Ceiling struct {
	// Cluster is the member's name.
	Cluster string `json:"cluster"`
	// Replicas is the number that it started.
	Replicas int32 `json:"replicas"`
	// Since is when the ceiling was set.
	Since metav1.Time `json:"since"`

	// Room is the number of further replicas that the member then reported room
	// for. The ceiling is lifted when it reports more.
	// +optional
	Room int32 `json:"room,omitempty"`

	// PodHash identifies the pod spec. The ceiling is lifted when that changes.
	// +optional
	PodHash string `json:"podHash,omitempty"`
}
