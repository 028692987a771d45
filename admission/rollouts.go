package admission

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/window"
)

// verbApprove on a ClusterPlacementPolicy lets a user act in its name. A RoleBinding gives that for one namespace.
const verbApprove = "approve"

const platformsStage cause = "which an action in that policy's name takes"

// checkAction holds a RolloutAction to its author, and returns the permissions that it takes.
func (r *review) checkAction(spec *v1alpha1.RolloutActionSpec) []need {
	if spec.By != r.User.Username {
		r.deny(metav1.StatusReasonInvalid, "spec.by", fmt.Sprintf("must be your user name, %q", r.User.Username))
	}
	if spec.Automatic {
		r.deny(metav1.StatusReasonInvalid, "spec.automatic", "only celfed sets it")
	}
	r.checkNamespaceOf(spec.Target)
	if spec.ClusterPolicy == "" {
		return r.scope().targetNeeds(spec.Target, "update")
	}
	resource := v1alpha1.GroupVersion.WithResource("clusterplacementpolicies").GroupResource()
	needs := []need{{verb: verbApprove, resource: resource, namespace: r.key.Namespace, name: spec.ClusterPolicy, because: platformsStage}}
	if spec.Stage == "" { // an approver need not be able to edit, and so may not pause or undo
		needs = append(needs, r.scope().targetNeeds(spec.Target, "update")...)
	}
	return needs
}

func (r *review) checkWindows(rollout *v1alpha1.Rollout) {
	for i := 0; rollout != nil && i < len(rollout.Windows); i++ {
		_, problems := window.Parse(rollout.Windows[i].Period)
		for _, problem := range problems {
			r.deny(metav1.StatusReasonInvalid, fmt.Sprintf("spec.rollout.windows[%d].%s", i, problem.Field), problem.Message)
		}
	}
}
