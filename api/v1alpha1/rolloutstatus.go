package v1alpha1

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RolloutStatus says how far the source's latest revision has come.
type RolloutStatus struct {
	// Revision identifies the source and its overrides, apart from their counts.
	Revision string `json:"revision"`

	// SourceVersion is the generation of the source that this is about, or its
	// resourceVersion if its kind has no generation.
	// +optional
	SourceVersion string `json:"sourceVersion,omitempty"`

	// State is Progressing, Waiting, Paused, Failed, Undone or Complete.
	State RolloutState `json:"state"`

	// Message says what it waits for, or why it failed or was undone.
	// +optional
	Message string `json:"message,omitempty"`

	// UndoneTo is the revision that is delivered in its place. The stages are then about that one.
	// +optional
	UndoneTo string `json:"undoneTo,omitempty"`

	// PausedIn lists the policies whose pause holds it.
	// +optional
	// +listType=atomic
	PausedIn []PolicyReference `json:"pausedIn,omitempty"`

	// Stages lists those of every policy that applies, the platform's first.
	// +optional
	// +listType=atomic
	Stages []StageStatus `json:"stages,omitempty"`

	// With lists the first 64 objects that changed together with this one, while it is not complete.
	// +optional
	// +listType=atomic
	With []Target `json:"with,omitempty"`

	// Needs lists what only an earlier revision needs, while clusters run that or may go back to it.
	// +optional
	// +listType=atomic
	Needs []Target `json:"needs,omitempty"`

	// History lists the revisions that are kept, the latest first.
	// +optional
	// +listType=atomic
	History []RevisionStatus `json:"history,omitempty"`
}

// SourceVersion returns what [RolloutStatus.SourceVersion] is for a source.
func SourceVersion(source metav1.Object) string {
	if generation := source.GetGeneration(); generation > 0 {
		return strconv.FormatInt(generation, 10)
	}
	return source.GetResourceVersion()
}

// StageNames lists the names that an action can give, each once.
func (s *RolloutStatus) StageNames() (names []string) {
	for _, stage := range s.Stages {
		if stage.Name != "" && !slices.Contains(names, stage.Name) {
			names = append(names, stage.Name)
		}
	}
	return names
}

// RolloutState sums up a rollout or one of its stages.
type RolloutState string

const (
	// RolloutProgressing has clusters that have the revision and are not healthy yet.
	RolloutProgressing RolloutState = "Progressing"
	// RolloutWaiting waits for a soak, an approval, a window, an earlier stage or another object.
	RolloutWaiting RolloutState = "Waiting"
	// RolloutPaused is held by a pause.
	RolloutPaused RolloutState = "Paused"
	// RolloutFailed has a cluster that failed, or passed its deadline.
	RolloutFailed RolloutState = "Failed"
	// RolloutUndone delivers an earlier revision.
	RolloutUndone RolloutState = "Undone"
	// RolloutSkipped is a stage that has no part in it.
	RolloutSkipped RolloutState = "Skipped"
	// RolloutComplete has proved the revision.
	RolloutComplete RolloutState = "Complete"
)

// StageStatus says how far one stage has come.
type StageStatus struct {
	// Name is empty for the last stage, which has the clusters that no other selects.
	// +optional
	Name string `json:"name,omitempty"`

	// ClusterPolicy names the ClusterPlacementPolicy that has the stage. It is empty for a tenant's.
	// +optional
	ClusterPolicy string `json:"clusterPolicy,omitempty"`

	// Clusters names its members that are due a copy.
	// +optional
	// +listType=atomic
	Clusters []string `json:"clusters,omitempty"`

	// State is Progressing, Waiting, Paused, Failed, Skipped or Complete.
	State RolloutState `json:"state"`

	// Message says what it waits for.
	// +optional
	Message string `json:"message,omitempty"`

	// Until is when that wait ends, if only time is missing.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`

	// Asks is Approve or Skip while the rollout waits for that action on this stage.
	// +optional
	Asks RolloutVerb `json:"asks,omitempty"`
}

// RevisionStatus is one revision in the history.
type RevisionStatus struct {
	// ID is the same whenever the source and its overrides are.
	ID string `json:"id"`

	// Number rises each time that the source gets another revision.
	Number int64 `json:"number"`

	// Since is when the source last got it.
	Since metav1.Time `json:"since"`

	// Proven says that it has been healthy on all its clusters, and was not undone.
	// +optional
	Proven bool `json:"proven,omitempty"`

	// Undone says why it was undone.
	// +optional
	Undone string `json:"undone,omitempty"`

	// Change is the source's kubernetes.io/change-cause, or else its images.
	// +optional
	Change string `json:"change,omitempty"`

	// Approvals lists who let it into a stage or past one.
	// +optional
	// +listType=atomic
	Approvals []Approval `json:"approvals,omitempty"`
}

// Approval is the record of an Approve or a Skip.
type Approval struct {
	// Action is Approve or Skip.
	Action RolloutVerb `json:"action"`
	// Stage is the stage's name.
	Stage string `json:"stage"`
	// ClusterPolicy is set if the stage is the platform's.
	// +optional
	ClusterPolicy string `json:"clusterPolicy,omitempty"`
	// By is the user who gave it.
	By string `json:"by"`
	// At is when.
	At metav1.Time `json:"at"`
}
