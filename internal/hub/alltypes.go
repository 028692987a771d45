package hub

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies"
)

// discovery is nil if only FederatedTypes federate kinds. That is the default on an existing cluster,
// whose custom objects are mostly its own.
func (o *Options) discovery() *policies.Discovery {
	if enabled := o.AllTypes.Enabled; enabled == nil && !o.Dedicated || enabled != nil && !*enabled {
		return nil
	}
	return &policies.Discovery{AllTypes: o.AllTypes.AllTypes, Dedicated: o.Dedicated}
}

// discovered lists the kinds to federate although they have no FederatedType.
func discovered(discovery *policies.Discovery, kinds served.Kinds) (chosen []schema.GroupVersionKind) {
	for _, kind := range kinds.Sorted() {
		if kind.Stored && discovery.Covers(kind.Resource().GroupResource()) {
			chosen = append(chosen, kind.WithVersion(kind.Versions[0]))
		}
	}
	return chosen
}
