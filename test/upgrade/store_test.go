package upgrade

import (
	"encoding/json"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/api/v1alpha1"
)

// objects are a cluster's, by their keys in etcd, such as secrets/shop/plain or celfed.io/hubs/hub.
type objects map[string]*unstructured.Unstructured

func prefixOf(cluster string) string { return "/" + cluster + "/registry/" }

// stored returns what a cluster has now under a prefix of its keys.
func (f *fleet) stored(t *testing.T, cluster, prefix string, opts ...clientv3.OpOption) objects {
	found, err := f.etcd.Get(t.Context(), prefixOf(cluster)+prefix, append(opts, clientv3.WithPrefix())...)
	must(t, err)
	all := objects{}
	for _, pair := range found.Kvs {
		all[strings.TrimPrefix(string(pair.Key), prefixOf(cluster))] = decode(t, pair.Value)
	}
	return all
}

// history returns every version that an object has had since load, newest first. It ends with nil
// if the object was absent at some time.
func (f *fleet) history(t *testing.T, cluster, key string) (versions []*unstructured.Unstructured) {
	for revision := f.revision(t); revision >= f.loadedAt; {
		found, err := f.etcd.Get(t.Context(), prefixOf(cluster)+key, clientv3.WithRev(revision))
		must(t, err)
		if len(found.Kvs) == 0 {
			return append(versions, nil)
		}
		versions, revision = append(versions, decode(t, found.Kvs[0].Value)), found.Kvs[0].ModRevision-1
	}
	return versions
}

func (f *fleet) revision(t *testing.T) int64 {
	found, err := f.etcd.Get(t.Context(), "/")
	must(t, err)
	return found.Header.Revision
}

// decode reads JSON, or the protocol buffers in which a server stores its own kinds.
func decode(t *testing.T, value []byte) *unstructured.Unstructured {
	if !json.Valid(value) {
		typed, _, err := scheme.Codecs.UniversalDeserializer().Decode(value, nil, nil)
		must(t, err)
		value, err = json.Marshal(typed)
		must(t, err)
	}
	object := &unstructured.Unstructured{}
	must(t, object.UnmarshalJSON(value))
	return object
}

func as[T any](t *testing.T, object *unstructured.Unstructured) *T {
	typed := new(T)
	must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed))
	return typed
}

// placements returns the Placements among a hub's objects by their targets, such as "Secret shop/plain".
func (o objects) placements(t *testing.T) map[string]*v1alpha1.Placement {
	found := map[string]*v1alpha1.Placement{}
	for _, object := range o {
		if object.GetKind() == "Placement" {
			p := as[v1alpha1.Placement](t, object)
			found[p.Spec.Target.Kind+" "+p.Namespace+"/"+p.Spec.Target.Name] = p
		}
	}
	return found
}

// placements returns the Placements that the hub has now.
func (f *fleet) placements(t *testing.T) map[string]*v1alpha1.Placement {
	return f.stored(t, hub, "celfed.io/placements/").placements(t)
}
