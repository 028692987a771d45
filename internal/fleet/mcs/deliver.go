package mcs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	mcsv1 "sigs.k8s.io/mcs-api/pkg/apis/v1beta1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/mirror"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// revisionAnnotation tells whether a field was taken away, which comparing with the stored object cannot.
const revisionAnnotation = v1alpha1.KeyPrefix + "import-revision"

// tickAnnotation on a ServiceImport shows the brake when in the hub's memory it was written.
const tickAnnotation = v1alpha1.KeyPrefix + "import-tick"

// round is one reconciliation of a service. It is read-only while members are written to.
type round struct {
	*controller
	key       types.NamespacedName
	policies  *policies.Set
	fleet     []mirror.Member
	service   *merged // nil if no member in sight exports it
	namespace *corev1.Namespace
	// membersOnly says that the hub has no such namespace and wrote none of the exports, so no tenant has a part.
	membersOnly bool
	// whyLeft has leftToOthers for each Known member. That reads all of its exports and imports, which most rounds can do without.
	whyLeft map[string]func() string
}

// importedOn returns what this hub has written to a member's namespace, or with "" to all.
func (c *controller) importedOn(m mirror.Member, namespace string) []client.Object {
	all := slices.Concat(objects(mirror.List[discoveryv1.EndpointSlice](m, namespace)),
		objects(mirror.List[mcsv1.ServiceImport](m, namespace)), objects(mirror.List[corev1.Service](m, namespace)))
	return slices.DeleteFunc(all, func(o client.Object) bool { return o.GetLabels()[v1alpha1.ImportedByLabel] != c.HubID })
}

func objects[T client.Object](typed []T) []client.Object {
	all := make([]client.Object, len(typed))
	for i, object := range typed {
		all[i] = object
	}
	return all
}

// stored returns a member's object of the same type and name, or nil.
func stored(m mirror.Member, like client.Object) client.Object {
	switch like.(type) {
	case *corev1.Service:
		return storedAs[corev1.Service](m, like)
	case *mcsv1.ServiceImport:
		return storedAs[mcsv1.ServiceImport](m, like)
	}
	return storedAs[discoveryv1.EndpointSlice](m, like)
}

func storedAs[T any](m mirror.Member, like client.Object) client.Object {
	if found := mirror.Get[T](m, like.GetNamespace(), like.GetName()); found != nil {
		return any(found).(client.Object)
	}
	return nil
}

// wanted returns what a member should have.
func (r *round) wanted(m mirror.Member) []client.Object {
	if namespace := mirror.Get[corev1.Namespace](m, "", r.key.Namespace); r.service == nil || namespace == nil || namespace.DeletionTimestamp != nil {
		return nil
	}
	var wanted []client.Object
	var allocated *corev1.Service
	if derived := r.service.derivedService(); derived != nil {
		wanted, allocated = append(wanted, derived), mirror.Get[corev1.Service](m, derived.Namespace, derived.Name)
	}
	wanted = append(wanted, r.service.serviceImport(versionOf(m.MemberCluster).String(), allocated))
	return append(wanted, objects(r.service.endpointSlices())...)
}

// mayEnter keeps a tenant's export out of a member's own namespace, where it would take a name from that
// namespace's owner. An import that is there already goes on, or it would be left with stale endpoints.
func (r *round) mayEnter(m mirror.Member) bool {
	namespace := mirror.Get[corev1.Namespace](m, "", r.key.Namespace)
	return r.membersOnly || v1alpha1.AllowsTakeOver(r.namespace, m.Name) || namespace != nil && fleet.ManagesNamespace(r.HubID, namespace) ||
		slices.ContainsFunc(r.importedOn(m, r.key.Namespace), func(o client.Object) bool { return o.GetLabels()[mcsv1.LabelServiceName] == r.key.Name })
}

// deliver returns the writes that bring a member up to date, and what keeps the import from it. Like a copy, an
// import that fails the gate gets no writes, and is removed only by a Guardrail that evicts.
func (r *round) deliver(ctx context.Context, m mirror.Member) (writes []v1alpha1.MirrorWrite, obstacle string, err error) {
	wanted, imported := r.wanted(m), mirror.Get[mcsv1.ServiceImport](m, r.key.Namespace, r.key.Name)
	switch ours := imported != nil && imported.Labels[v1alpha1.ImportedByLabel] == r.HubID; {
	case len(wanted) == 0:
	case (!ours || rivalOf(imported) != "") && r.whyLeft[m.Name]() != "": // one that celfed alone keeps goes on
		wanted, obstacle = nil, r.whyLeft[m.Name]()
	case !r.mayEnter(m):
		return nil, fmt.Sprintf("its Namespace %s is not managed by celfed; %s", r.key.Namespace, fleet.HowToAllowTakeOver(r.key.Namespace, m.Name)), nil
	}
	contents := make([]*unstructured.Unstructured, len(wanted))
	cluster, evicted := engine.NewCluster(m.MemberCluster), false
	for i, object := range wanted {
		if contents[i], err = contentOf(object); err != nil {
			return nil, "", err
		}
		source := r.policies.Generated(contents[i], r.namespace, r.Clock.Now())
		ruling := gate.New(source, gate.Bare{Namespace: r.namespace}).Judge(ctx, gate.Request{Share: &v1alpha1.ClusterShare{Name: m.Name}, Member: cluster})
		if refusal := ruling.Refusal(); refusal != nil {
			obstacle, evicted = refusal.String(), evicted || refusal.Evicts()
		} else if have := stored(m, object); have != nil && have.GetLabels()[v1alpha1.ImportedByLabel] != r.HubID {
			obstacle = fmt.Sprintf("%s %s is not this hub's", contents[i].GetKind(), object.GetName())
		}
	}
	if evicted {
		wanted = nil
	}
	for i := 0; i < len(wanted) && obstacle == ""; i++ {
		writes = append(writes, r.apply(ctx, m, wanted[i], contents[i])...)
	}
	writes, held := r.braked(ctx, m, imported, append(writes, r.prune(m, imported, wanted)...))
	if held {
		obstacle = "held by the brake"
	}
	return writes, obstacle, nil
}

// braked leaves out what would undo a past that the hub has lost. Members' endpoints still come and go.
func (r *round) braked(ctx context.Context, m mirror.Member, imported *mcsv1.ServiceImport, writes []v1alpha1.MirrorWrite) (_ []v1alpha1.MirrorWrite, held bool) {
	if len(writes) == 0 {
		return nil, false
	}
	unread, tick := r.brake.Refresh(ctx) != nil, ""
	if imported != nil && imported.Labels[v1alpha1.ImportedByLabel] == r.HubID {
		tick = imported.Annotations[tickAnnotation]
	}
	engaged, newer := r.brake.Judge(m.Name, tick)
	kept := slices.DeleteFunc(slices.Clone(writes), func(w v1alpha1.MirrorWrite) bool {
		if w.Resource != mirror.Slices("").Resource {
			return newer || w.Delete != "" && (engaged || unread)
		}
		slice := mirror.Get[discoveryv1.EndpointSlice](m, w.Namespace, w.Name)
		return w.Delete != "" && (engaged || unread) && slice != nil &&
			!slices.ContainsFunc(r.fleet, func(other mirror.Member) bool { return other.Name == slice.Labels[mcsv1.LabelSourceCluster] })
	})
	if unread {
		r.queue.AddAfter(r.key, time.Second)
	}
	return kept, len(kept) < len(writes)
}

func contentOf(object client.Object) (*unstructured.Unstructured, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{revisionAnnotation: digest(string(data))}))
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	delete(content, "status")
	return &unstructured.Unstructured{Object: content}, err
}

func (r *round) apply(ctx context.Context, m mirror.Member, object client.Object, content *unstructured.Unstructured) []v1alpha1.MirrorWrite {
	have := stored(m, object)
	if have == nil || !hasContent(have, content) {
		if _, isImport := object.(*mcsv1.ServiceImport); isImport {
			tick, _ := r.brake.Tick(ctx) // without one, the import counts as remembered
			content = content.DeepCopy()
			content.SetAnnotations(labels.Merge(content.GetAnnotations(), labels.Set{tickAnnotation: tick}))
		}
		write := writeTo(object)
		write.Apply = encoded(content.Object)
		return []v1alpha1.MirrorWrite{write} // what it writes brings another round
	}
	if imported, isImport := have.(*mcsv1.ServiceImport); isImport && !slices.Equal(imported.Status.Clusters, r.service.clusters()) {
		return []v1alpha1.MirrorWrite{statusWrite(imported, map[string]any{"clusters": r.service.clusters()})}
	}
	return nil
}

// hasContent overlooks the fields that the member has added.
func hasContent(have client.Object, content *unstructured.Unstructured) bool {
	actual, err := runtime.DefaultUnstructuredConverter.ToUnstructured(have)
	return err == nil && equality.Semantic.DeepDerivative(content.Object, actual)
}

// prune removes what is not wanted. While the only exporters are out of sight their endpoints go,
// and the import keeps its address for their return.
func (r *round) prune(m mirror.Member, imported *mcsv1.ServiceImport, wanted []client.Object) (writes []v1alpha1.MirrorWrite) {
	awaited := r.service == nil && imported != nil && slices.ContainsFunc(r.fleet, func(other mirror.Member) bool {
		return other.State == mirror.Away && slices.Contains(imported.Status.Clusters, mcsv1.ClusterStatus{Cluster: other.Name})
	})
	for _, have := range r.importedOn(m, r.key.Namespace) {
		_, isSlice := have.(*discoveryv1.EndpointSlice)
		isWanted := slices.ContainsFunc(wanted, func(w client.Object) bool {
			return w.GetName() == have.GetName() && reflect.TypeOf(w) == reflect.TypeOf(have)
		})
		_, isImport := have.(*mcsv1.ServiceImport)
		if have.GetLabels()[mcsv1.LabelServiceName] != r.key.Name || isWanted || awaited && !isSlice || isImport && rivalOf(have) != "" {
			continue
		}
		write := writeTo(have)
		write.Delete = have.GetUID()
		writes = append(writes, write)
	}
	slices.SortFunc(writes, func(a, b v1alpha1.MirrorWrite) int { return cmp.Compare(a.Delete, b.Delete) }) // an agent's batch must not seem new
	return writes
}
