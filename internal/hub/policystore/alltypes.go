package policystore

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies/federated"
)

// discoverer chooses the kinds to federate although they have no FederatedType. It belongs to one goroutine.
type discoverer struct {
	*federated.Discovery
	lastServed map[schema.GroupVersionKind]time.Time
}

// choose keeps a kind for a while after its CRD has gone, so that the Placements of its objects go too.
func (d *discoverer) choose(kinds served.Kinds, now time.Time) (chosen []schema.GroupVersionKind) {
	before := d.lastServed
	d.lastServed = map[schema.GroupVersionKind]time.Time{}
	for _, kind := range kinds.Sorted() {
		if kind.Stored && d.Covers(kind.Resource().GroupResource()) {
			preferred := kind.WithVersion(kind.Versions[0])
			chosen, d.lastServed[preferred] = append(chosen, preferred), now
		}
	}
	for kind, last := range before {
		if !kinds[kind.GroupKind()].Stored && now.Sub(last) < 2*rediscoveryPeriod {
			chosen, d.lastServed[kind] = append(chosen, kind), last
		}
	}
	return chosen
}
