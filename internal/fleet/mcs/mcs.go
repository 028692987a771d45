// Package mcs implements the Multi-Cluster Services API: a ServiceExport on one member gives every
// member that shares its namespace a ServiceImport and EndpointSlices. Only members that serve the
// API's two kinds take part, and no other is contacted.
package mcs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	mcsv1 "sigs.k8s.io/mcs-api/pkg/apis/v1beta1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/mirror"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	sliceManager  = "mcs." + v1alpha1.Group
	derivedPrefix = "derived-"
	workers       = 4
	// resync bounds how long a lapsed exception or a member's new capacity goes unnoticed by the gate.
	resync = time.Minute
)

// Options configure the controller.
type Options struct {
	HubID    string
	Clock    clock.PassiveClock
	NewBrake fleet.NewBrake
	Policies interface {
		// Current is nil until the stored policies are compiled.
		Current() *policies.Set
		Subscribe(changed func())
	}
}

// controller is safe for concurrent use. Its queue hands each service to one worker at a time.
type controller struct {
	Options
	hub     cache.Cache
	log     logr.Logger
	members *mirror.Mirror
	brake   fleet.Brake
	queue   workqueue.TypedRateLimitingInterface[types.NamespacedName]
}

// Setup adds the controller to a manager. It runs on the leader only.
func Setup(mgr manager.Manager, opts Options) error {
	c := &controller{Options: opts, hub: mgr.GetCache(), log: mgr.GetLogger().WithName("mcs")}
	c.brake = opts.NewBrake(func(string) { c.enqueueAll("") })
	c.members = mirror.New(mgr, mirror.Options{
		Name: MirrorName, HubID: opts.HubID, Clock: opts.Clock, Watches: watches, Changed: c.changed, MembersChanged: func() { c.enqueueAll("") },
	})
	return mgr.Add(c)
}

// versionOf is empty for a member that takes no part. The two versions have the same fields.
func versionOf(member *v1alpha1.MemberCluster) schema.GroupVersion {
	for _, name := range []string{"v1beta1", "v1alpha1"} {
		version := schema.GroupVersion{Group: mcsv1.GroupName, Version: name}
		if slices.ContainsFunc(member.Status.APIs, func(api v1alpha1.ServedAPI) bool {
			return api.APIVersion == version.String() && slices.Contains(api.Kinds, mcsv1.ServiceExportKindName) && slices.Contains(api.Kinds, mcsv1.ServiceImportKindName)
		}) {
			return version
		}
	}
	return schema.GroupVersion{}
}

func watches(member *v1alpha1.MemberCluster) []mirror.Watch {
	version := versionOf(member)
	if version.Empty() {
		return nil
	}
	return []mirror.Watch{
		mirror.Services(""), mirror.Slices(""),
		{APIVersion: "v1", Resource: "namespaces"},
		{APIVersion: version.String(), Resource: mcsv1.ServiceExportPluralName},
		{APIVersion: version.String(), Resource: mcsv1.ServiceImportPluralName},
	}
}

func (c *controller) changed(object client.Object) {
	name := object.GetName()
	if imported := object.GetLabels()[mcsv1.LabelServiceName]; imported != "" && object.GetLabels()[v1alpha1.ImportedByLabel] == c.HubID {
		name = imported
	} else if _, isSlice := object.(*discoveryv1.EndpointSlice); isSlice {
		name = object.GetLabels()[discoveryv1.LabelServiceName]
	}
	if _, isNamespace := object.(*corev1.Namespace); isNamespace {
		c.enqueueAll(object.GetName())
	} else if name != "" {
		c.queue.Add(types.NamespacedName{Namespace: object.GetNamespace(), Name: name})
	}
}

// enqueueAll covers the services of a namespace, or with "" of all.
func (c *controller) enqueueAll(namespace string) {
	members, _ := c.members.Members()
	for _, m := range known(members) {
		for _, exported := range mirror.List[mcsv1.ServiceExport](m, namespace) {
			c.changed(exported)
		}
		for _, imported := range c.importedOn(m, namespace) {
			c.changed(imported)
		}
		for _, batch := range m.Pending(context.Background()) { // from the cache
			if in, name, _ := strings.Cut(batch, "/"); namespace == "" {
				c.queue.Add(types.NamespacedName{Namespace: in, Name: name})
			}
		}
	}
}

func known(members []mirror.Member) []mirror.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m mirror.Member) bool { return m.State != mirror.Known })
}

// Start runs until ctx ends.
func (c *controller) Start(ctx context.Context) error {
	c.queue = workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[types.NamespacedName](100*time.Millisecond, resync))
	group, running := errgroup.WithContext(logr.NewContext(ctx, c.log))

	c.Policies.Subscribe(func() { c.enqueueAll("") })
	group.Go(func() error {
		if err := worker.Watch[client.Object](running, c.hub, &corev1.Namespace{}, mirror.OnChange(c.changed)); err != nil {
			return err
		}
		return c.members.Run(running)
	})
	group.Go(func() error { c.brake.Run(running); return nil })
	worker.Pool[types.NamespacedName]{Queue: c.queue, Workers: workers, Do: c.reconcile, Expected: apierrors.IsConflict}.Run(running)
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *controller) reconcile(ctx context.Context, key types.NamespacedName) error {
	members, settled := c.members.Members()
	set := c.Policies.Current()
	if !settled || set == nil {
		return nil // everything is queued again when that changes
	}
	round := &round{controller: c, key: key, policies: set, fleet: members, whyLeft: map[string]func() string{}}
	var exports []export
	for _, m := range known(members) {
		round.whyLeft[m.Name] = sync.OnceValue(func() string { return leftToOthers(m) })
		if e := exportOn(m, key); e.ServiceExport != nil && e.invalid() == "" {
			exports = append(exports, e)
		}
	}
	if len(exports) > 0 {
		round.service = merge(key, c.HubID, exports)
		round.namespace = &corev1.Namespace{}
		// Guardrails read the hub's labels, which a member's administrator cannot set.
		if err := c.hub.Get(ctx, client.ObjectKey{Name: key.Namespace}, round.namespace); apierrors.IsNotFound(err) {
			round.namespace.Name, round.namespace.Labels = key.Namespace, map[string]string{corev1.LabelMetadataName: key.Namespace}
			round.membersOnly = !slices.ContainsFunc(exports, func(e export) bool { return e.Annotations[v1alpha1.CopyAnnotation] != "" })
		} else if err != nil {
			return err
		}
		c.queue.AddAfter(key, resync)
	}
	return round.carryOut(ctx)
}

// carryOut works out every member's writes before it makes any, since each export is told of all obstacles.
func (r *round) carryOut(ctx context.Context) error {
	members := known(r.fleet)
	writes, errs := make([][]v1alpha1.MirrorWrite, len(members)), make([]error, len(members))
	var obstacles []string
	for i, m := range members {
		var obstacle string
		if m.Spec.Paused {
			continue
		}
		if writes[i], obstacle, errs[i] = r.deliver(ctx, m); obstacle != "" {
			obstacles = append(obstacles, m.Name+": "+obstacle)
		}
	}
	for _, m := range r.fleet {
		if m.Barred != "" {
			obstacles = append(obstacles, m.Name+": it "+m.Barred)
		}
	}
	return errors.Join(errors.Join(errs...), eachMember(ctx, members, func(ctx context.Context, i int) error {
		if err := members[i].Write(ctx, r.key.String(), append(writes[i], r.report(members[i], obstacles)...)); err != nil {
			return fmt.Errorf("importing to %s: %w", members[i].Name, err)
		}
		return nil
	}))
}

// eachMember works on all at once, so that a slow one costs a single timeout.
func eachMember(ctx context.Context, members []mirror.Member, do func(context.Context, int) error) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	errs := make([]error, len(members))
	var working sync.WaitGroup
	for i := range members {
		working.Go(func() { errs[i] = worker.Contain(ctx, func() error { return do(ctx, i) }) })
	}
	working.Wait()
	return errors.Join(errs...)
}
