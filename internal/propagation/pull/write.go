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
	"github.com/celfed/celfed/policies"
)

// syncWork makes one Work say what its order does.
func (r *Remote) syncWork(ctx context.Context, key policies.Key) error {
	if key == agentKey {
		return r.writeAgent(ctx)
	}
	work, o, needed := r.pending(key)
	switch {
	case o == nil, work == nil && !needed:
		return nil
	case o.forgotten && !needed && work.showsNoCopy():
		return r.dispatcher.delete(ctx, work.Work)
	}
	err := r.write(ctx, key, o.Desired, work)
	r.noteRefusal(key, *o, err)
	return err
}

// pending returns a Work, a copy of its order or nil, and whether there has to be a Work.
func (r *Remote) pending(key policies.Key) (work *cachedWork, o *order, needed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if work, o = r.works[key], r.orders[key]; o == nil {
		return work, nil, false
	}
	// Only a Work can make the agent say more of a copy that it may have.
	needed = o.Action != applier.Leave || o.lost || r.strays.Has(key)
	if work == nil && !needed && o.forgotten {
		delete(r.orders, key)
	}
	return work, new(*o), needed
}

// write is the only way by which an order, or a Secret's data, reaches a member's namespace.
func (r *Remote) write(ctx context.Context, key policies.Key, desired applier.Desired, stored *cachedWork) error {
	d := r.dispatcher
	spec, holder, err := encodeOrder(key, desired)
	if err != nil {
		return err
	}
	work := &v1alpha1.Work{ObjectMeta: r.metadata(workName(key)), Spec: spec}
	current := stored != nil && stored.orders(spec) && !stored.isOutrun()
	writeHolder, err := r.holderWrite(ctx, holder)
	switch {
	case err != nil:
		return err
	case current && writeHolder == nil:
		return nil
	case desired.Action != applier.Leave && !d.opts.Permit(ctx, r.member.Name, key, desired):
		return worker.ErrNotYet
	case writeHolder != nil && stored == nil:
		// An empty Work goes first: without one, nothing would lead to the Secret's data after a crash.
		stored = &cachedWork{Work: &v1alpha1.Work{ObjectMeta: r.metadata(work.Name), Spec: terms(key, applier.Desired{})}}
		if err = d.store(ctx, stored.Work, nil, applier.Leave); err == nil {
			err = writeHolder()
		}
	case writeHolder != nil:
		err = writeHolder()
	case holder == nil && stored != nil:
		err = d.deleteHolder(ctx, work)
	}
	if err != nil || current {
		return err
	}
	return d.store(ctx, work, stored, desired.Action)
}

func (d *Dispatcher) store(ctx context.Context, work *v1alpha1.Work, stored *cachedWork, action applier.Action) (err error) {
	if action != applier.Leave {
		if work.Spec.Record.Tick, err = d.opts.Tick(ctx); err != nil {
			return worker.ErrNotYet // the brake has said why
		}
		work.Spec.Follows = stored.ticks()
	}
	if stored == nil {
		err = d.opts.Hub.Create(ctx, work)
	} else {
		err = d.opts.Hub.Patch(ctx, work, replacing("spec", work.Spec))
	}
	if err == nil {
		work.ManagedFields = nil
		Slim(work)
		d.WorkChanged(work, false)
	} else if stored != nil && apierrors.IsNotFound(err) {
		d.WorkChanged(stored.Work, true)
	}
	return err
}

func (r *Remote) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: fleet.Namespace(r.member.Name), Name: name,
		Labels: map[string]string{v1alpha1.ManagedByLabel: r.dispatcher.opts.HubID},
	}
}

// holderWrite returns the write that would store a Secret's data, or nil if none is needed.
func (r *Remote) holderWrite(ctx context.Context, holder *unstructured.Unstructured) (func() error, error) {
	if holder == nil {
		return nil, nil
	}
	opts, place := r.dispatcher.opts, r.metadata(holder.GetName())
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
func (r *Remote) noteRefusal(key policies.Key, tried order, err error) {
	var refusal string
	var status apierrors.APIStatus
	if errors.As(err, &status) && !isRace(err) {
		refusal = "the hub cannot store the Work: " + applier.Describe(key, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if o := r.orders[key]; o != nil && o.id == tried.id && o.refusal != refusal {
		o.refusal = refusal
		r.dispatcher.opts.Changed(r.member.Name, key)
	}
}

// writeAgent tells the agent what it needs to know of the hub and of its MemberCluster.
func (r *Remote) writeAgent(ctx context.Context) error {
	opts := r.dispatcher.opts
	r.mu.Lock()
	stored := r.agent
	spec := v1alpha1.AgentSpec{HubID: opts.HubID, ClusterID: r.member.Spec.ClusterID, Limits: r.member.Spec.Limits, Types: r.types}
	r.mu.Unlock()
	if stored == nil || !opts.Owns(agentKey) || spec.Types == nil || equality.Semantic.DeepEqual(stored.Spec, spec) {
		return nil
	}
	return client.IgnoreNotFound(opts.Hub.Patch(ctx, &v1alpha1.Agent{ObjectMeta: nameOf(stored)}, replacing("spec", spec)))
}
