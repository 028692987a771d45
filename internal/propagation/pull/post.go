package pull

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

// post makes one Work say what its order does.
func (c *Courier) post(ctx context.Context, key applier.Key) error {
	if key == briefing {
		return c.brief(ctx)
	}
	work, o, needed := c.pending(key)
	switch {
	case o == nil, work == nil && !needed:
		return nil
	case o.forgotten && !needed && work.showsNoCopy():
		return c.exchange.delete(ctx, work.Work)
	}
	err := c.write(ctx, key, o.Desired, work)
	c.noteRefusal(key, *o, err)
	return err
}

// pending returns a Work, a copy of its order or nil, and whether there has to be a Work.
func (c *Courier) pending(key applier.Key) (work *filed, o *order, needed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if work, o = c.works[key], c.orders[key]; o == nil {
		return work, nil, false
	}
	// Only a Work can make the agent say more of a copy that it may have.
	needed = o.Action != applier.Leave || o.lost || c.strays.Has(key)
	if work == nil && !needed && o.forgotten {
		delete(c.orders, key)
	}
	return work, new(*o), needed
}

// write is the only way by which an order, or a Secret's data, reaches a member's namespace.
func (c *Courier) write(ctx context.Context, key applier.Key, desired applier.Desired, stored *filed) error {
	x := c.exchange
	spec, holder, err := encodeOrder(key, desired)
	if err != nil {
		return err
	}
	work := &v1alpha1.Work{ObjectMeta: c.metadata(workName(key)), Spec: spec}
	current := stored != nil && stored.orders(spec) && !stored.isOutrun()
	writeHolder, err := c.holderWrite(ctx, holder)
	switch {
	case err != nil:
		return err
	case current && writeHolder == nil:
		return nil
	case desired.Action != applier.Leave && !x.opts.Permit(ctx, c.member.Name, key, desired):
		return worker.ErrNotYet
	case writeHolder != nil && stored == nil:
		// An empty Work goes first: without one, nothing would lead to the Secret's data after a crash.
		stored = &filed{Work: &v1alpha1.Work{ObjectMeta: c.metadata(work.Name), Spec: terms(key, applier.Desired{})}}
		if err = x.store(ctx, stored.Work, nil, applier.Leave); err == nil {
			err = writeHolder()
		}
	case writeHolder != nil:
		err = writeHolder()
	case holder == nil && stored != nil:
		err = x.deleteHolder(ctx, work)
	}
	if err != nil || current {
		return err
	}
	return x.store(ctx, work, stored, desired.Action)
}

func (x *Exchange) store(ctx context.Context, work *v1alpha1.Work, stored *filed, action applier.Action) (err error) {
	if action != applier.Leave {
		if work.Spec.Record.Tick, err = x.opts.Tick(ctx); err != nil {
			return worker.ErrNotYet // the brake has said why
		}
		work.Spec.Follows = stored.ticks()
	}
	if stored == nil {
		err = x.opts.Hub.Create(ctx, work)
	} else {
		err = x.opts.Hub.Patch(ctx, work, replacing("spec", work.Spec))
	}
	if err == nil {
		work.ManagedFields = nil
		Slim(work)
		x.FileWork(work, false)
	} else if stored != nil && apierrors.IsNotFound(err) {
		x.FileWork(stored.Work, true)
	}
	return err
}

func (c *Courier) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: fleet.Namespace(c.member.Name), Name: name,
		Labels: map[string]string{v1alpha1.ManagedByLabel: c.exchange.opts.HubID},
	}
}

// holderWrite returns the write that would store a Secret's data, or nil if none is needed.
func (c *Courier) holderWrite(ctx context.Context, holder *unstructured.Unstructured) (func() error, error) {
	if holder == nil {
		return nil, nil
	}
	opts, place := c.exchange.opts, c.metadata(holder.GetName())
	holder.SetNamespace(place.Namespace)
	holder.SetLabels(place.Labels)
	stored := newSecret()
	switch err := opts.Live.Get(ctx, client.ObjectKeyFromObject(holder), stored); {
	case apierrors.IsNotFound(err):
		return func() error { return opts.Hub.Create(ctx, holder) }, nil
	case err != nil, stored.GetAnnotations()[revisionAnnotation] == holder.GetAnnotations()[revisionAnnotation]:
		return nil, err
	default:
		holder.SetResourceVersion(stored.GetResourceVersion())
		return func() error { return opts.Hub.Update(ctx, holder) }, nil
	}
}

// noteRefusal has a Work that the hub will not store, such as one too large, show in its Placement.
func (c *Courier) noteRefusal(key applier.Key, tried order, err error) {
	var refusal string
	var status apierrors.APIStatus
	if errors.As(err, &status) && !isRace(err) {
		refusal = "the hub cannot store the Work: " + applier.Describe(key, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if o := c.orders[key]; o != nil && o.id == tried.id && o.refusal != refusal {
		o.refusal = refusal
		c.exchange.opts.Changed(c.member.Name, key)
	}
}

// brief tells the agent what it needs to know of the hub and of its MemberCluster.
func (c *Courier) brief(ctx context.Context) error {
	opts := c.exchange.opts
	c.mu.Lock()
	stored := c.agent
	spec := v1alpha1.AgentSpec{HubID: opts.HubID, ClusterID: c.member.Spec.ClusterID, Limits: c.member.Spec.Limits, Types: c.types}
	c.mu.Unlock()
	if stored == nil || !opts.Owns(briefing) || spec.Types == nil || equality.Semantic.DeepEqual(stored.Spec, spec) {
		return nil
	}
	return client.IgnoreNotFound(opts.Hub.Patch(ctx, &v1alpha1.Agent{ObjectMeta: nameOf(stored)}, replacing("spec", spec)))
}
