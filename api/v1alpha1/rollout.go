package v1alpha1

// RolloutPolicy delivers each change to some clusters before the others.
type RolloutPolicy struct {
	RolloutPace `json:",inline"`

	// Stages are in order. A cluster belongs to the first one that selects it;
	// those that none selects come last.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Stages []StagePolicy `json:"stages,omitempty"`

	// Windows says when clusters may get a change. Without any, that is always.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Windows []WindowPolicy `json:"windows,omitempty"`
}

// RolloutPace limits how fast a change spreads, and says what happens if it fails.
type RolloutPace struct {
	// MaxUnavailable is the most clusters that may be updated and not yet
	// healthy at one time. The default is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxUnavailable *int32 `json:"maxUnavailable,omitempty"`

	// Paused holds edits and deletions. Failover, scaling and evictions go on.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Deadline is that of each stage which has none of its own, the last
	// included. The default is none.
	// +optional
	Deadline *Duration `json:"deadline,omitempty"`

	// OnFailure is what happens when a stage fails or passes its deadline. Hold,
	// the default, keeps the change from later stages. Undo also sends the
	// clusters that have it back to the last proven revision.
	// +optional
	OnFailure FailureAction `json:"onFailure,omitempty"`
}

// FailureAction is what happens to a change that fails.
// +kubebuilder:validation:Enum=Hold;Undo
type FailureAction string

// The failure actions.
const (
	FailureHold FailureAction = "Hold"
	FailureUndo FailureAction = "Undo"
)

// StageRules is what a change must pass in one stage.
type StageRules struct {
	// Approval makes the stage wait until a person approves the revision.
	// +optional
	Approval bool `json:"approval,omitempty"`

	// Soak is how long the stage must stay healthy before the next one starts.
	// +optional
	Soak *Duration `json:"soak,omitempty"`

	// Deadline is how long a cluster may have the change without being healthy,
	// before the stage has failed.
	// +optional
	Deadline *Duration `json:"deadline,omitempty"`
}

// StagePolicy selects the clusters of one stage.
type StagePolicy struct {
	// Name identifies the stage in statuses.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Clusters selects the stage's members. Omitted, it takes all that remain.
	// +optional
	Clusters *ClusterSelector `json:"clusters,omitempty"`

	StageRules `json:",inline"`
}

// Rollout is a RolloutPolicy resolved for one Placement.
type Rollout struct {
	RolloutPace `json:",inline"`

	// Policy is the one that it comes from.
	// +optional
	Policy *PolicyReference `json:"policy,omitempty"`

	// Stages are in order. Clusters that none lists come last.
	// +optional
	// +listType=atomic
	Stages []Stage `json:"stages,omitempty"`

	// Windows says when clusters may get a change. Without any, that is always.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Windows []Window `json:"windows,omitempty"`
}

// ClusterPolicy names the ClusterPlacementPolicy that the rollout comes from. It is empty for a tenant's.
func (r *Rollout) ClusterPolicy() string {
	if r.Policy == nil || r.Policy.Kind != "ClusterPlacementPolicy" {
		return ""
	}
	return r.Policy.Name
}

// Stage is a group of clusters that receives a change together.
type Stage struct {
	// Name identifies the stage in statuses.
	Name string `json:"name"`

	// Clusters names the stage's members.
	// +optional
	// +listType=atomic
	Clusters []string `json:"clusters,omitempty"`

	StageRules `json:",inline"`
}
