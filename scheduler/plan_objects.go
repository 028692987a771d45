package scheduler

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// planObjects is the [Objects] of a plan. It admits each when it is first read.
type planObjects struct {
	ctx context.Context // the plan's, so that no decision's budget pays for an admission
	in  PlanInput

	keys     []policies.Key // of all that may be admitted
	byTenant map[string][]policies.Key
	placed   map[policies.Key]bool // it has a stored Placement

	unread, admitted map[policies.Key]*unstructured.Unstructured
	denied           ledger.Keys
	index            gate.Index
}

func newPlanObjects(ctx context.Context, in PlanInput) *planObjects {
	o := &planObjects{
		ctx: ctx, in: in, byTenant: map[string][]policies.Key{}, placed: map[policies.Key]bool{}, denied: ledger.Keys{},
		unread: make(map[policies.Key]*unstructured.Unstructured, len(in.Objects)), admitted: map[policies.Key]*unstructured.Unstructured{},
	}
	for _, stored := range in.Stored {
		o.placed[TargetKey(stored.Placement)] = true
	}
	for _, object := range in.Objects {
		if key := policies.KeyOf(object); !key.IsExport() { // the name is taken
			o.list(key)
			o.unread[key] = object
		}
	}
	for _, key := range in.Policies.ExportKeys() {
		o.list(key)
		o.admitted[key] = in.Policies.Exported(key, in.Now)
	}
	for tenant := range o.byTenant {
		if key := policies.NamespaceKey(tenant); tenant != "" && o.unread[key] == nil {
			o.list(key)
		}
	}
	return o
}

func (o *planObjects) list(key policies.Key) {
	if o.unread[key] == nil {
		o.keys, o.byTenant[key.Tenant()] = append(o.keys, key), append(o.byTenant[key.Tenant()], key)
	}
}

func (o *planObjects) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if object := o.unread[key]; object != nil {
		delete(o.unread, key)
		o.admit(key, object)
	} else if key.IsNamespace() && o.admitted[key] == nil && o.hasContents(key.Name) {
		o.admitted[key] = bareNamespace(key.Name)
	}
	return o.admitted[key], true
}

func (o *planObjects) hasContents(namespace string) bool {
	for _, key := range o.byTenant[namespace] {
		if key.Namespace == "" {
			continue
		}
		if object, _ := o.Get(key); object != nil {
			return true
		}
	}
	return false
}

func (o *planObjects) admit(key policies.Key, object *unstructured.Unstructured) {
	if o.in.Admit != nil && !o.in.Admit(o.ctx, object) {
		o.denied[key] = struct{}{}
		// An earlier version is on the hub, and others go on needing it. A Namespace's labels
		// go on mattering in any case.
		if !o.placed[key] && !key.IsNamespace() {
			return
		}
	}
	if o.in.Mutate != nil {
		object = o.in.Mutate(o.ctx, object)
	}
	o.admitted[key] = object
	o.index.Set(key, gate.References(o.ctx, o.in.Policies, object))
}

func (o *planObjects) Referrers(key policies.Key) ([]policies.Key, bool) {
	if len(o.unread) > 0 {
		for _, other := range o.byTenant[key.Tenant()] {
			if o.unread[other] == nil {
				continue
			}
			// An autoscaler in a file can name anything, and a part of a plan must find what the whole does.
			if t := o.in.Policies.Type(other.GroupKind()); t != nil && gate.Refers(t) && (t.IsAutoscaler() || gate.MayRefer(t, key)) {
				o.Get(other)
			}
		}
	}
	return o.index.Referrers(key), true
}
