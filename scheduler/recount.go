package scheduler

import (
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

// OnlyLostMembers reports whether a decision's rejections differ from the stored ones only by members that got no copy, and
// have since stopped being ready. That is not worth a write: one outage would rewrite every Placement that selects them.
func OnlyLostMembers(fleet *Fleet, stored, decided []v1alpha1.Rejection) bool {
	isReady := func(name string) bool { return fleet.Member(name) == nil || fleet.Member(name).Ready }
	var members int32
	for _, now := range decided {
		members += now.Count
		if now.Rule != v1alpha1.UnreadyTaintKey && now.Count > likeIn(stored, now).Count {
			return false
		}
	}
	for _, was := range stored {
		members -= was.Count
		now := likeIn(decided, was)
		if slices.ContainsFunc(was.Clusters, func(name string) bool { return isReady(name) && !slices.Contains(now.Clusters, name) }) {
			return false
		}
	}
	return members == 0
}

// likeIn returns the rejection with the same cause, or an empty one.
func likeIn(list []v1alpha1.Rejection, r v1alpha1.Rejection) v1alpha1.Rejection {
	for _, other := range list {
		if other.Stage == r.Stage && other.Rule == r.Rule && other.Message == r.Message {
			return other
		}
	}
	return v1alpha1.Rejection{}
}
