package v1alpha1

// Period is a time in which changes are allowed or denied. It recurs, by
// schedule and duration, or it lasts from start to end.
type Period struct {
	// Type is Allow or Deny. A cluster gets no change in a Deny period. One that
	// has Allow periods gets changes only in those.
	Type PeriodType `json:"type"`

	// Schedule is when the period begins, in the five fields of cron.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Schedule string `json:"schedule,omitempty"`

	// Duration is how long it lasts each time.
	// +optional
	Duration *Duration `json:"duration,omitempty"`

	// Start is a day, as 2030-12-20, or a time, as 2030-12-20T18:00. Omitted,
	// the period has begun.
	// +optional
	Start string `json:"start,omitempty"`

	// End is the last day, or the time at which the period is over. Omitted, it
	// does not end.
	// +optional
	End string `json:"end,omitempty"`

	// TimeZone is a name such as Europe/Berlin. The default is UTC.
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

// PeriodType says whether changes may go in a period.
// +kubebuilder:validation:Enum=Allow;Deny
type PeriodType string

// The types of period.
const (
	PeriodAllow PeriodType = "Allow"
	PeriodDeny  PeriodType = "Deny"
)

// WindowPolicy is a period, and selects the clusters that it is for.
type WindowPolicy struct {
	Period `json:",inline"`

	// Clusters selects the members that it is for. Omitted, that is all.
	// +optional
	Clusters *ClusterSelector `json:"clusters,omitempty"`
}

// Window is a WindowPolicy resolved for one Placement.
type Window struct {
	Period `json:",inline"`

	// Clusters names the members that it is for. Omitted, that is all.
	// +optional
	// +listType=atomic
	Clusters []string `json:"clusters,omitempty"`
}
