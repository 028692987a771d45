package v1alpha1

// SystemNamespace holds celfed's own objects on the hub, and the Placements of
// cluster-scoped sources.
const SystemNamespace = "celfed-system"

const (
	// KeyPrefix starts every label and annotation that celfed owns.
	KeyPrefix = Group + "/"

	// ManagedByLabel marks what a hub generated: Placements, Overrides and
	// copies. Its value is that hub's ID.
	ManagedByLabel = KeyPrefix + "managed-by"

	// RequiresAnnotation on a source lists the policies that must select it
	// before it is placed, as comma-separated Kind/name or name.
	RequiresAnnotation = KeyPrefix + "requires"

	// ImportedByLabel marks what a hub wrote for a ServiceImport, with that
	// hub's ID. They are not copies, which would be withdrawn for having no source.
	ImportedByLabel = KeyPrefix + "imported-by"
)

// Condition types.
const (
	// ConditionReady says that a policy is in force, or that a member answers.
	ConditionReady = "Ready"
	// ConditionFederated is false on a placement policy that selects objects of
	// kinds which are not federated, and is absent otherwise.
	ConditionFederated = "Federated"
	// ConditionScheduled says that a Placement's decision is complete.
	ConditionScheduled = "Scheduled"
	// ConditionDelivered says that every chosen member has the current copy.
	ConditionDelivered = "Delivered"
	// ConditionHealthy says that every copy is healthy.
	ConditionHealthy = "Healthy"
)
