package federated

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Demand is how many replicas of one source the fleet is to run.
type Demand struct {
	Replicas int32
	// Met says that every copy is current and healthy, and that no replica lacks a cluster.
	Met bool
}

type replicaCount struct {
	at      jsontree.Pointer // within the status
	lacking bool
}

func compileReplicaCounts(c *compile.Compiler, specs []v1alpha1.ReplicaCount) (counts []replicaCount) {
	for i, spec := range specs {
		field := fmt.Sprintf("spec.replicaCounts[%d].path", i)
		if at := c.Pointer(field, spec.Path); len(at) > 1 && at[0] == "status" {
			counts = append(counts, replicaCount{at[1:], spec.Lacking})
		} else {
			c.Problem(field, "must be a field of the status, such as /status/readyReplicas")
		}
	}
	return counts
}

// ScalesCounts reports whether a source's status counts in terms of the source's own replicas.
func (t *Type) ScalesCounts() bool { return t.replicas != nil && len(t.rules.replicaCounts) > 0 }

// scaleCounts restates the fleet's counts as parts of the source's own, which is what Helm, Flux, Argo CD
// and kubectl compare them with.
func (t *Type) scaleCounts(status map[string]any, own int32, demand Demand) map[string]any {
	for _, count := range t.rules.replicaCounts {
		if n, counted := countAt(count.at, &unstructured.Unstructured{Object: status}); counted {
			status, _ = jsontree.Replace(status, count.at, int64(count.scale(n, own, demand))) // it is there
		}
	}
	return status
}

// scale gives the whole only for exactly the demand: one replica short, or one too many, still shows.
func (c replicaCount) scale(n, own int32, demand Demand) int32 {
	product, whole := int64(n)*int64(own), int64(demand.Replicas)
	switch {
	case demand.Replicas == own:
		return n
	case whole == 0 && demand.Met && !c.lacking:
		return own // all of none
	case whole == 0:
		return 0
	case c.lacking || n > demand.Replicas:
		return clampCount((product + whole - 1) / whole)
	default:
		return clampCount(product / whole)
	}
}
