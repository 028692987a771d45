package view

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
)

// copies answers a call for a pull-mode member as its API server would, from the copies that its agent has
// reported in the Works. Resource versions and continue tokens are those of the Works.
type copies struct {
	*server
	member string

	kind            schema.GroupVersionKind
	namespace, name string
	labels          labels.Selector
	fields          fields.Selector
	as              string
}

func isPull(member *v1alpha1.MemberCluster) bool { return member.Spec.Mode == v1alpha1.ModePull }

func (s *server) openCopies(ctx context.Context, member *v1alpha1.MemberCluster, c call) (*http.Response, error) {
	info, err := requestInfos().NewRequestInfo(&http.Request{Method: http.MethodGet, URL: c.url()})
	if err != nil {
		return nil, hide(ctx, err, "cannot be asked")
	}
	q := &copies{server: s, member: member.Name, namespace: info.Namespace}
	resource := schema.GroupVersionResource{Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource}
	if q.kind, err = s.Mapper.KindFor(resource); err != nil {
		return nil, notServed()
	}
	if info.Subresource != "" && info.Subresource != "status" {
		return nil, absence("is in Pull mode, so the hub cannot ask it for the " + info.Subresource)
	}
	if q.kind.GroupKind() == (schema.GroupKind{Kind: "Namespace"}) {
		q.namespace = ""
	}
	q.as, _ = negotiate(c.accept)
	if q.labels, err = labels.Parse(c.parameters.Get("labelSelector")); err == nil {
		q.fields, err = fields.ParseSelector(c.parameters.Get("fieldSelector"))
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}

	var body any
	switch info.Verb {
	case "watch":
		return q.watch(ctx, c)
	case "get":
		q.name = info.Name
		body, err = q.get(ctx, resource.GroupResource())
	default:
		body, err = q.list(ctx, c)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(raw(body))))}, err
}

// works asks the hub for the member's Works of the kind, with some of a call's parameters.
func (q *copies) works(ctx context.Context, c call, passed ...string) (*http.Response, error) {
	selector := fields.Set{"spec.target.kind": q.kind.Kind, "spec.target.namespace": q.namespace, "spec.target.name": q.name}
	maps.DeleteFunc(selector, func(_, value string) bool { return value == "" })
	forHub := call{
		path:   path.Join("/apis", v1alpha1.GroupVersion.String(), "namespaces", fleet.Namespace(q.member), "works"),
		accept: runtime.ContentTypeJSON, parameters: map[string][]string{"fieldSelector": {selector.String()}},
	}
	for _, name := range passed {
		if value := c.parameters.Get(name); value != "" {
			forHub.parameters.Set(name, value)
		}
	}
	response, err := q.hub.send(ctx, forHub)
	if apierrors.IsBadRequest(err) && forHub.parameters.Get("continue") == "" { // the field selector
		return nil, hide(ctx, err, "is in Pull mode, and its copies need a hub with Kubernetes 1.31")
	}
	return response, err
}

func (q *copies) page(ctx context.Context, c call) (metadata metav1.ListMeta, found []*unstructured.Unstructured, err error) {
	response, err := q.works(ctx, c, "limit", "continue")
	if err != nil {
		return metadata, nil, err
	}
	defer response.Body.Close()
	var works v1alpha1.WorkList
	if err := json.NewDecoder(response.Body).Decode(&works); err != nil {
		return metadata, nil, hide(ctx, err, errUnreadable)
	}
	for i := range works.Items {
		if object := q.copyIn(&works.Items[i]); object != nil {
			found = append(found, object)
		}
	}
	return metav1.ListMeta{ResourceVersion: works.ResourceVersion, Continue: works.Continue}, found, nil
}

// copyIn returns nil unless the Work's member has the copy, and the call selects it. An agent can show no
// other object than the one that it was sent.
func (q *copies) copyIn(work *v1alpha1.Work) *unstructured.Unstructured {
	object, target := &unstructured.Unstructured{}, work.Spec.Target
	if work.Status.Copy == nil || object.UnmarshalJSON(work.Status.Copy.Object.Raw) != nil || target.Group != q.kind.Group ||
		object.GroupVersionKind() != q.kind || object.GetNamespace() != target.Namespace || object.GetName() != target.Name {
		return nil
	}
	values := fields.Set{}
	for _, requirement := range q.fields.Requirements() {
		values[requirement.Field] = textAt(object, strings.Split(requirement.Field, ".")...)
	}
	if !q.labels.Matches(labels.Set(object.GetLabels())) || !q.fields.Matches(values) {
		return nil
	}
	object.SetResourceVersion(work.ResourceVersion)
	return object
}

func (q *copies) get(ctx context.Context, resource schema.GroupResource) (any, error) {
	_, found, err := q.page(ctx, call{})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, apierrors.NewNotFound(resource, q.name)
	}
	return q.one(found[0]), nil
}

func (q *copies) list(ctx context.Context, c call) (any, error) {
	metadata, found, err := q.page(ctx, c)
	if q.as == asTable {
		return tableOf(q.kind.GroupKind(), metadata, found...), err
	}
	list := map[string]any{"apiVersion": q.kind.GroupVersion().String(), "kind": q.kind.Kind + "List", "metadata": metadata}
	if q.as != "" {
		list["apiVersion"], list["kind"] = metav1.SchemeGroupVersion.String(), asMetadataList
	}
	items := make([]any, len(found))
	for i, object := range found {
		items[i] = q.one(object)
	}
	list["items"] = items
	return list, err
}

// one gives an object in the form that was asked for.
func (q *copies) one(object *unstructured.Unstructured) any {
	switch q.as {
	case "":
		return object.Object
	case asTable:
		return tableOf(q.kind.GroupKind(), metav1.ListMeta{ResourceVersion: object.GetResourceVersion()}, object)
	default:
		return map[string]any{"apiVersion": metav1.SchemeGroupVersion.String(), "kind": asMetadata, "metadata": object.Object["metadata"]}
	}
}

func (q *copies) watch(ctx context.Context, c call) (*http.Response, error) {
	response, err := q.works(ctx, c, "watch", "resourceVersion", "allowWatchBookmarks")
	if err != nil {
		return nil, err
	}
	in := json.NewDecoder(response.Body)
	events, out := io.Pipe()
	go func() {
		defer response.Body.Close()
		out.CloseWithError(q.relay(in, json.NewEncoder(out)))
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: events}, nil
}

// relay turns the Works' events into those of their copies. It does not know what a client had before the
// watch, so it may tell of the deletion of an object that was not there.
func (q *copies) relay(in *json.Decoder, out *json.Encoder) error {
	present := map[string]bool{} // by Work, once there has been an event
	for {
		var e struct {
			Type   watch.EventType `json:"type"`
			Object json.RawMessage `json:"object"`
		}
		var work v1alpha1.Work
		if err := in.Decode(&e); err != nil {
			return err
		}
		if e.Type == watch.Error || json.Unmarshal(e.Object, &work) != nil {
			return out.Encode(event{watch.Error, e.Object})
		}
		if told := q.eventOf(e.Type, &work, present); told.Type != "" {
			if err := out.Encode(told); err != nil {
				return err
			}
		}
	}
}

func (q *copies) eventOf(change watch.EventType, work *v1alpha1.Work, present map[string]bool) event {
	bare := &unstructured.Unstructured{}
	bare.SetGroupVersionKind(q.kind)
	if bare.SetResourceVersion(work.ResourceVersion); change == watch.Bookmark {
		if q.as == asTable {
			return event{}
		}
		return event{change, q.one(bare)}
	}
	object := q.copyIn(work)
	was, known := present[work.Name]
	was = was || !known && change != watch.Added
	present[work.Name] = object != nil && change != watch.Deleted
	switch is := present[work.Name]; {
	case is && was:
		return event{watch.Modified, q.one(object)}
	case is:
		return event{watch.Added, q.one(object)}
	case !was || work.Spec.Target.Group != q.kind.Group:
		return event{}
	}
	bare.SetNamespace(work.Spec.Target.Namespace)
	bare.SetName(work.Spec.Target.Name)
	if name, chosen := q.fields.RequiresExactMatch(metav1.ObjectNameField); chosen && name != bare.GetName() {
		return event{}
	}
	return event{watch.Deleted, q.one(bare)}
}

// copiedTypes narrows what the hub serves to what a pull-mode member does too.
func copiedTypes(onHub *apis, member *v1alpha1.MemberCluster) *apis {
	served := &apis{groups: onHub.groups, resources: map[string][]metav1.APIResource{}}
	for _, api := range member.Status.APIs {
		for _, resource := range onHub.resources[api.APIVersion] {
			if slices.Contains(api.Kinds, resource.Kind) {
				served.resources[api.APIVersion] = append(served.resources[api.APIVersion], resource)
			}
		}
	}
	return served
}
