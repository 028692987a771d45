package faults

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// ref names an object on the hub or on a member.
type ref struct{ cluster, resource, namespace, name string }

func (r ref) String() string {
	return fmt.Sprintf("%s %s/%s on %s", r.resource, r.namespace, r.name, r.cluster)
}

func (r ref) on(cluster string) ref {
	r.cluster = cluster
	return r
}

// version is an object as one write left it. It is never modified.
type version struct {
	revision int64
	// Unstructured is nil after a deletion.
	*unstructured.Unstructured
}

func (v version) exists() bool { return v.Unstructured != nil }

func (v version) text(path ...string) string {
	value, _, _ := unstructured.NestedString(v.Object, path...)
	return value
}

func (v version) number(path ...string) int64 {
	value, _, _ := unstructured.NestedInt64(v.Object, path...)
	return value
}

func (v version) strings(path ...string) []string {
	values, _, _ := unstructured.NestedStringSlice(v.Object, path...)
	return values
}

func (v version) flag(path ...string) bool {
	value, _, _ := unstructured.NestedBool(v.Object, path...)
	return value
}

// items returns the objects in a list.
func (v version) items(path ...string) (items []version) {
	field, _, _ := unstructured.NestedFieldNoCopy(v.Object, path...)
	list, _ := field.([]any)
	for _, item := range list {
		fields, _ := item.(map[string]any)
		items = append(items, version{Unstructured: &unstructured.Unstructured{Object: fields}})
	}
	return items
}

// versions are those of one object, oldest first.
type versions []version

// until leaves out what came after a revision.
func (all versions) until(revision int64) versions {
	if i := slices.IndexFunc(all, func(v version) bool { return v.revision > revision }); i >= 0 {
		return all[:i]
	}
	return all
}

func (all versions) last() version {
	if len(all) == 0 {
		return version{}
	}
	return all[len(all)-1]
}

// record is what a history held at one moment.
type record map[ref]versions

// history follows etcd itself. The hub and the members share that, so revisions put all their writes in
// one order, and consecutive revisions prove that none was missed. It is safe to share.
type history struct {
	etcd     *clientv3.Client
	revision atomic.Int64
	// deliveries counts the writes to tenants' objects on members.
	deliveries atomic.Int64

	mu      sync.Mutex
	objects record
	failure error
}

func newHistory(ctx context.Context, etcd *clientv3.Client) (*history, error) {
	stored, err := etcd.Get(ctx, "/", clientv3.WithPrefix())
	if err != nil {
		return nil, err
	}
	h := &history{etcd: etcd, objects: record{}}
	h.revision.Store(stored.Header.Revision)
	for _, kv := range stored.Kvs {
		h.file(kv.Key, kv.Value, kv.ModRevision)
	}
	return h, nil
}

func (h *history) follow(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, 100*time.Millisecond) {
		for batch := range h.etcd.Watch(ctx, "", clientv3.WithPrefix(), clientv3.WithRev(h.revision.Load()+1)) {
			h.mu.Lock()
			if batch.CompactRevision != 0 {
				h.failure = fmt.Errorf("the history has a gap: %w", batch.Err())
			}
			for _, event := range batch.Events {
				if last, next := h.revision.Load(), event.Kv.ModRevision; next != last && next != last+1 {
					h.failure = fmt.Errorf("the history has a gap: revision %d follows %d", next, last)
				}
				h.file(event.Kv.Key, event.Kv.Value, event.Kv.ModRevision)
				h.revision.Store(event.Kv.ModRevision)
			}
			h.mu.Unlock()
		}
	}
}

var recordedKey = regexp.MustCompile(`^/([^/]+)/registry/(?:celfed\.io/([a-z]+)|(configmaps|secrets|deployments|namespaces|rolebindings|networkpolicies|resourcequotas|horizontalpodautoscalers))/(?:([^/]+)/)?([^/]+)$`)

func (h *history) file(key, value []byte, revision int64) {
	parts := recordedKey.FindStringSubmatch(string(key))
	if parts == nil {
		return
	}
	obj, err := decode(value)
	if err != nil {
		h.failure = fmt.Errorf("%s: %w", key, err)
	}
	name := ref{parts[1], parts[2] + parts[3], parts[4], parts[5]}
	if name.cluster != hubName && name.isTenants() {
		h.deliveries.Add(1)
	}
	h.objects[name] = append(h.objects[name], version{revision, obj})
}

func decode(stored []byte) (*unstructured.Unstructured, error) {
	if len(stored) == 0 {
		return nil, nil
	}
	obj := &unstructured.Unstructured{}
	if bytes.HasPrefix(stored, []byte("{")) {
		if err := obj.UnmarshalJSON(stored); err != nil {
			return nil, err
		}
	} else {
		typed, kind, err := scheme.Codecs.UniversalDeserializer().Decode(stored, nil, nil)
		if err != nil {
			return nil, err
		}
		if obj.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed); err != nil {
			return nil, err
		}
		obj.SetGroupVersionKind(*kind)
	}
	obj.SetManagedFields(nil)
	return obj, nil
}

// latest returns the last version of an object that the history has reached.
func (h *history) latest(name ref) version {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.objects[name].last()
}

// read returns a record with every write that was made before the call.
func (h *history) read(ctx context.Context) (record, error) {
	now, err := h.etcd.Get(ctx, "/", clientv3.WithCountOnly())
	if err != nil {
		return nil, err
	}
	err = await(ctx, "the history to catch up", func() error {
		if reached := h.revision.Load(); reached < now.Header.Revision {
			return fmt.Errorf("it is at revision %d of %d", reached, now.Header.Revision)
		}
		return nil
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.objects), errors.Join(h.failure, err)
}
