package sources

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// Referrers is [gate.Index.Referrers]. known is false until every kind that can refer to the key is listed.
func (c *Cache) Referrers(key policies.Key) (keys []policies.Key, known bool) {
	current, followed := c.policies.Snapshot(), c.followed.Load()
	if followed == nil || followed.Schemas != current.Schemas {
		return nil, false
	}
	for _, t := range followed.referring {
		resource, served := followed.Kinds.Resource(t.Kind)
		// A kind that cannot be listed delivers nothing, and must not hold up all others.
		if state := c.watched.State(resource); served && gate.MayRefer(t, key) && state != informers.Synced && state != informers.Failing {
			return nil, false
		}
	}
	c.indexing.Lock()
	defer c.indexing.Unlock()
	return c.index.Referrers(key), true
}

// SubscribeReferrers has changed called for each key that gains or loses a referrer from now on.
func (c *Cache) SubscribeReferrers(changed func(policies.Key)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.referrersChanged = append(c.referrersChanged, changed)
}

// reindex brings the index up to date with one object, and tells of the keys that this changes.
func (c *Cache) reindex(ctx context.Context, resource schema.GroupVersionResource, key policies.Key) {
	changed := c.setReferences(ctx, resource, key)
	c.mu.Lock()
	subscribers := c.referrersChanged
	c.mu.Unlock()
	for _, key := range changed {
		for _, notify := range subscribers {
			notify(key)
		}
	}
}

func (c *Cache) setReferences(ctx context.Context, resource schema.GroupVersionResource, key policies.Key) (changed []policies.Key) {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	var references []policies.Key
	if object := c.watched.Get(resource, toolscache.NewObjectName(key.Namespace, key.Name)); object != nil && object.GetDeletionTimestamp() == nil {
		references = gate.References(ctx, c.policies.Current(), object)
	}
	return c.index.Set(key, references)
}

// reindexAll follows a change to the types, which say what their objects refer to.
func (c *Cache) reindexAll(ctx context.Context, next *followedSnapshot) {
	c.indexing.Lock()
	c.index = gate.Index{}
	c.indexing.Unlock()
	for _, t := range next.referring {
		resource, _ := next.Kinds.Resource(t.Kind)
		for _, object := range c.watched.List(resource) {
			c.reindex(ctx, resource, policies.KeyOf(object))
		}
	}
}
