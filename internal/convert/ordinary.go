package convert

import "k8s.io/apimachinery/pkg/runtime/schema"

// instructions has the labels and annotations by which an ordinary object tells another tool how to treat it,
// and what to do instead.
var instructions = map[string]string{
	"resourcetemplate.karmada.io/retain-replicas":    retainedReplicas,
	"resourcetemplate.karmada.io/deletion-protected": "write a ValidationPolicy for DELETE",
	"work.karmada.io/conflict-resolution":            "set onConflict in a placement policy for this object",
	"admission.gatekeeper.sh/ignore":                 "exclude the namespace in each policy, or with --webhook-exclude-namespaces",
}

const retainedReplicas = "celfed sets the count, unless the hub has a HorizontalPodAutoscaler for the object"

var budgetKind = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}

const dividedBudget = "an absolute minAvailable is divided with its workload's replicas: write the sum for all clusters, or a percentage"

// loseInstructions reports those of an object that is printed as it is, where they would stay and do nothing.
func (d *document) loseInstructions() {
	for _, part := range []string{"labels", "annotations"} {
		for _, entry := range d.root().at("metadata", part).entries() {
			if instead, instructs := instructions[entry.key]; instructs && entry.value != "false" {
				entry.lose("has no effect: %s", instead)
			}
		}
	}
}
