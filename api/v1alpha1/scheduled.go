package v1alpha1

// The reasons of a Scheduled condition that is true.
const (
	// ReasonPlaced says that the whole object has its clusters.
	ReasonPlaced = "Placed"
	// ReasonHandWritten says that every member of a hand-written Placement passes the gate.
	ReasonHandWritten = "HandWritten"
	// ReasonNotPropagated says that the policy sends the object nowhere.
	ReasonNotPropagated = "NotPropagated"
	// ReasonUnselected says that no policy selects the source. It keeps the clusters that one gave it.
	ReasonUnselected = "Unselected"
	// ReasonStaying says that some copies stay where the policy no longer puts them.
	ReasonStaying = "Staying"
)

// The reasons of a Scheduled condition that is false.
const (
	// ReasonNoClusters says that no member can take the object.
	ReasonNoClusters = "NoClusters"
	// ReasonUnplaced says that some replicas fit nowhere.
	ReasonUnplaced = "Unplaced"
	// ReasonHeld says that some copies get no writes.
	ReasonHeld = "Held"
	// ReasonOverQuota says that a FleetQuota has no room for some replicas, copies or an edit.
	ReasonOverQuota = "OverQuota"
	// ReasonUnspread says that too few groups are left for a spread's minGroups.
	ReasonUnspread = "Unspread"
	// ReasonAmbiguous says that nothing tells whether a Job is to run once or everywhere.
	ReasonAmbiguous = "Ambiguous"
	// ReasonExcluded says that a policy asks by name or label for an object that is never placed.
	ReasonExcluded = "Excluded"
	// ReasonMissed says that a CronJob's manual run was found too late to be started.
	ReasonMissed = "Missed"
	// ReasonInvalid says that a policy or the source cannot be used. The previous decision stays.
	ReasonInvalid = "Invalid"
	// ReasonWaiting says that a required policy, or a hand-written Placement's target, is missing.
	ReasonWaiting = "Waiting"
	// ReasonTooLarge says that the decision is over 1 MiB. The previous one stays.
	ReasonTooLarge = "TooLarge"
	// ReasonOverBudget says that the decision's CEL expressions cost too much. The previous one stays.
	ReasonOverBudget = "OverBudget"
	// ReasonRefused says that a member of a hand-written Placement is unknown or fails the gate.
	ReasonRefused = "Refused"
	// ReasonSuperseded says that an older hand-written Placement has the same target.
	ReasonSuperseded = "Superseded"
)
