package applier

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// copySource is both ends of a Reflector for one kind: it lists and watches the hub's copies, and
// files what comes back.
type copySource struct {
	applier  *Applier
	kind     *kind
	resource schema.GroupVersionResource
	listed   bool
}

// IsWatchListSemanticsUnSupported asks for a plain list, which fails, and says why, where a
// streamed one would be retried in silence.
func (s *copySource) IsWatchListSemanticsUnSupported() bool { return true }

func (s *copySource) metadataSuffices() bool {
	return policies.Key{Group: s.kind.gvk.Group, Kind: s.kind.gvk.Kind}.IsConfiguration()
}

func (s *copySource) ours(opts metav1.ListOptions) metav1.ListOptions {
	opts.LabelSelector = v1alpha1.ManagedByLabel + "=" + s.applier.opts.HubID
	return opts
}

func (s *copySource) list(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	opts.ResourceVersion = "" // a lagging replica must not make a copy look deleted
	if s.metadataSuffices() {
		return s.applier.metadata.Resource(s.resource).Namespace(s.applier.opts.Namespace).List(ctx, s.ours(opts))
	}
	return s.applier.objects.Resource(s.resource).Namespace(s.applier.opts.Namespace).List(ctx, s.ours(opts))
}

func (s *copySource) watch(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
	start := s.applier.objects.Resource(s.resource).Namespace(s.applier.opts.Namespace).Watch
	if s.metadataSuffices() {
		start = s.applier.metadata.Resource(s.resource).Namespace(s.applier.opts.Namespace).Watch
	}
	events, err := start(ctx, s.ours(opts))
	if err != nil {
		// Not wrapped: a Reflector that recognises a refused connection retries it for ever.
		return nil, errors.New(err.Error())
	}
	return events, nil
}

func (s *copySource) Add(item any) error    { return s.file(item, false) }
func (s *copySource) Update(item any) error { return s.file(item, false) }
func (s *copySource) Delete(item any) error { return s.file(item, true) }
func (s *copySource) Resync() error         { return nil }

func (s *copySource) file(item any, deleted bool) error {
	obj, err := s.decode(item)
	if err != nil {
		return err
	}
	a, k, key, version := s.applier, s.kind, policies.KeyOf(obj), obj.GetResourceVersion()
	seen := a.asCopy(obj)
	a.mu.Lock()
	defer a.mu.Unlock()
	k.cursor = version
	switch {
	case !a.follows(k):
	case !a.owns(key):
		a.expectKinds(key)
	case deleted || seen == nil:
		if e := k.entries[key]; e != nil && e.live != nil && !Newer(e.live.object.GetResourceVersion(), version) {
			a.remove(k, key, seen)
		}
	case !k.has(key, version):
		a.put(k, key, seen)
	}
	return nil
}

// Replace believes the list over all that was known, since a member that is restored from a backup
// goes back to earlier resource versions.
func (s *copySource) Replace(items []any, version string) error {
	a, k := s.applier, s.kind
	listed := make(map[policies.Key]*liveCopy, len(items))
	for _, item := range items {
		obj, err := s.decode(item)
		if err != nil {
			return err
		}
		if seen := a.asCopy(obj); seen != nil && a.owns(policies.KeyOf(obj)) {
			listed[policies.KeyOf(obj)] = seen
		}
	}
	s.listed = true

	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.follows(k) {
		return nil
	}
	for key := range k.entries {
		if listed[key] == nil {
			a.remove(k, key, nil)
		}
	}
	for key, seen := range listed {
		a.put(k, key, seen)
	}
	k.resource, k.cursor, k.silent = s.resource, version, false
	a.hurry(func(other *kind) bool { return other.silent })
	a.setContact(k, Watching, "")
	return nil
}

func (a *Applier) owns(key policies.Key) bool { return a.opts.Owns == nil || a.opts.Owns(key) }

func (s *copySource) decode(item any) (*unstructured.Unstructured, error) {
	if obj, ok := item.(*unstructured.Unstructured); ok {
		return obj, nil
	}
	return fromMetadata(s.kind.gvk, item)
}

func fromMetadata(gvk schema.GroupVersionKind, partial any) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(partial)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{Object: fields}
	obj.SetGroupVersionKind(gvk)
	return obj, nil
}
