package scheduler_test

import "testing"

func TestAStatefulSetThatAnEarlierReleaseDividedKeepsItsNumbers(t *testing.T) {
	h := newHub(t)
	h.apply(`
MemberCluster a: {}
MemberCluster b: {}
PlacementPolicy all: {}
ReplicaSchedulingPreference shards: {spec: {resources: [{kinds: [StatefulSet]}]}}
StatefulSet db: {spec: {replicas: 4}}`)
	stored := &h.decisions[keyOf("StatefulSet db")].Placement.Spec
	stored.OrdinalOffsets, stored.Clusters[1].FirstOrdinal = nil, nil

	h.apply("MemberCluster c: {}\nStatefulSet db: {spec: {replicas: 9}}")
	h.expect("StatefulSet db: a:3 b:3 c:3")
	h.expect("StatefulSet db on a lacks: ordinals")
	h.expect("StatefulSet db on b lacks: ordinals")
	h.expect("StatefulSet db on c has: ordinals:{start:1000}")
}
