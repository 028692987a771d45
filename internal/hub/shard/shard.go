// Package shard divides a hub's namespaces into shards, and the shards among its replicas.
//
// Each shard has a Lease, and its controllers run only where that is held (term.go). Replicas
// announce themselves in Leases too, from which each works out how many shards are its due
// (keeper.go, leases.go).
package shard

import (
	"fmt"
	"hash/fnv"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// Shard is one of Count parts of the hub. The zero value is the whole hub.
type Shard struct{ Index, Count int }

// IsWhole reports whether there is no other shard.
func (s Shard) IsWhole() bool { return s.Count <= 1 }

func (s Shard) String() string { return fmt.Sprintf("%d-of-%d", s.Index, s.Count) }

// Of returns the shard that has a namespace. The first also has what is cluster-scoped.
func Of(namespace string, count int) Shard {
	if count <= 1 || namespace == "" || namespace == v1alpha1.SystemNamespace {
		return Shard{0, count}
	}
	hash := fnv.New64a()
	hash.Write([]byte(namespace))
	// The high half is folded in because FNV's low bits depend only on the low bits of each byte.
	sum := hash.Sum64()
	return Shard{int((sum ^ sum>>32) % uint64(count)), count}
}

// Owns reports whether a source is this shard's to decide and deliver. A Namespace goes with its
// contents, since their decisions read each other.
func (s Shard) Owns(key policies.Key) bool {
	if key.Namespace == "" && key.Kind == "Namespace" {
		return Of(key.Name, s.Count) == s
	}
	return Of(key.Namespace, s.Count) == s
}

// Sees is Owns, and is also true of celfed's own namespace, which has the members' credentials.
func (s Shard) Sees(key policies.Key) bool {
	return key.Namespace == v1alpha1.SystemNamespace || s.Owns(key)
}
