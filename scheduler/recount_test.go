package scheduler_test

import (
	"testing"

	"github.com/celfed/celfed/scheduler"
)

func TestOnlyTheLossOfAMemberWithoutACopyIsNotWorthAWrite(t *testing.T) {
	const (
		ready   = `{status: {conditions: [{type: Ready, status: "True", lastTransitionTime: NOW}]}}`
		unready = `{status: {conditions: [{type: Ready, status: "False", lastTransitionTime: NOW}]}}`
		closed  = `{metadata: {labels: {closed: "yes"}}}`
	)
	for change, want := range map[string]bool{
		"MemberCluster spare: " + unready:                                                      true,
		"MemberCluster spare: " + unready + "\nMemberCluster shut: " + unready:                 true,
		"MemberCluster spare: " + closed:                                                       false,
		"MemberCluster down: " + ready:                                                         false,
		"MemberCluster down: " + ready + "\nMemberCluster spare: " + unready:                   false,
		"MemberCluster spare: null":                                                            false,
		"MemberCluster spare: " + unready + "\nMemberCluster shut: {metadata: {labels: null}}": false,
	} {
		h := newHub(t)
		h.apply(`
MemberCluster used: {}
MemberCluster spare: {}
MemberCluster shut: ` + closed + `
MemberCluster down: ` + unready + `
PlacementPolicy one: {spec: {limit: 1, score: "cluster.name == 'used' ? 1 : 0"}}
Guardrail open: {spec: {resources: [{workloads: true}], validations: [{expression: "!has(cluster.labels.closed)"}]}}
Deployment web: {}`)
		web := keyOf("Deployment web")
		stored := h.decisions[web].Placement.Status.Rejected
		h.apply(change)
		if got := scheduler.OnlyLostMembers(h.fleet, stored, h.decisions[web].Placement.Status.Rejected); got != want {
			t.Errorf("%s: got %t", change, got)
		}
	}
}
