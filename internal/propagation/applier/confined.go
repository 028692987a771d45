package applier

import (
	"context"

	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Keeper is whatever stands for one member's copies: an Applier, or something that passes its
// orders on to one. The methods are the Applier's.
type Keeper interface {
	Follow(context.Context, []*federated.Type)
	Set(policies.Key, Desired)
	Observe(context.Context, policies.Key) Observation
	Forget(policies.Key)
	Workloads(namespace string) []policies.Key
	Reconnect()
	Backlog() int
	Wait()
}

// StartWithin is Start for a role that reaches only some namespaces, or all if none is given. Such
// a role cannot watch the whole cluster, so each namespace gets an Applier of its own.
func StartWithin(ctx context.Context, config *rest.Config, namespaces []string, opts Options) (Keeper, error) {
	if len(namespaces) == 0 {
		return Start(ctx, config, opts)
	}
	c := &confined{appliers: map[string]*Applier{}}
	for _, opts.Namespace = range namespaces {
		var err error
		if c.appliers[opts.Namespace], err = Start(ctx, config, opts); err != nil {
			return nil, err
		}
	}
	return c, nil
}

type confined struct {
	appliers map[string]*Applier // by namespace
}

func (c *confined) Observe(ctx context.Context, key policies.Key) Observation {
	if a := c.appliers[key.Namespace]; a != nil {
		return a.Observe(ctx, key)
	}
	if key.IsNamespace() && c.appliers[key.Name] != nil {
		return Observation{Contact: Watching, Outcome: Shared, Checked: true, Message: "celfed's role is limited to this Namespace, which keeps the member's labels"}
	}
	// Tenants read this, so it does not name the others' namespaces.
	return Observation{Contact: Forbidden, Message: "celfed's role on the member is limited to other namespaces"}
}

func (c *confined) Set(key policies.Key, desired Desired) {
	if a := c.appliers[key.Namespace]; a != nil {
		a.Set(key, desired)
	}
}

func (c *confined) Forget(key policies.Key) {
	if a := c.appliers[key.Namespace]; a != nil {
		a.Forget(key)
	}
}

func (c *confined) Workloads(namespace string) []policies.Key {
	if a := c.appliers[namespace]; a != nil {
		return a.Workloads(namespace)
	}
	return nil
}

func (c *confined) Follow(ctx context.Context, types []*federated.Type) {
	for _, a := range c.appliers {
		a.Follow(ctx, types)
	}
}

func (c *confined) Reconnect() {
	for _, a := range c.appliers {
		a.Reconnect()
	}
}

func (c *confined) Backlog() (total int) {
	for _, a := range c.appliers {
		total += a.Backlog()
	}
	return total
}

func (c *confined) Wait() {
	for _, a := range c.appliers {
		a.Wait()
	}
}
