package policies

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/apiserver"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/policies/internal/match"
)

var podKind = schema.GroupKind{Kind: "Pod"}

// judgesTemplatesOf reports whether podTemplates has the policy judge a kind as the Pods that it would create.
func (v *validator) judgesTemplatesOf(kind schema.GroupKind, workload bool) bool {
	return v.podTemplates && workload && kind != podKind && v.selector.Covers(podKind, true) &&
		(v.Has(JudgesCopies) || slices.Contains(v.operations, v1alpha1.OperationCreate))
}

// judgeTemplates appends the failures of the Pods that the subject would create.
func (s *Set) judgeTemplates(ctx context.Context, v *validator, e evaluation, violations []Violation) []Violation {
	workload := e.subject
	if v.selector.ExcludesByKind(ctx, workload, e.cluster) && (e.source == nil || v.selector.ExcludesByKind(ctx, e.source, e.cluster)) {
		return violations
	}
	pods, err := s.createdPods(workload)
	if err != nil && !v.ignoreErrors {
		return append(violations, v.errored(e, SelectorIndex, err))
	}
	var originals []*match.Subject
	if e.source != nil {
		originals, _ = s.createdPods(e.source) // without them, the copy's decide
	}
	for i, pod := range pods {
		// Either will do, or an override could shed the label that a Guardrail selects by.
		candidates := originals
		if len(originals) == len(pods) {
			candidates = originals[i : i+1]
		}
		chosen := v.selector.MatchAny(ctx, append([]*match.Subject{pod}, candidates...), e.cluster)
		e.subject, e.source = pod, nil
		for _, found := range v.judge(ctx, e, chosen, nil) {
			found.pod, found.FieldPath = pod, inTemplate(pod.Template, found.FieldPath)
			if len(pods) > 1 {
				found.Message = pod.Template + ": " + found.Message
			}
			// A policy that selects the workload too would say it twice.
			if !slices.ContainsFunc(violations, func(v Violation) bool { return v.samePlace(found) && v.Message == found.Message }) {
				violations = append(violations, found)
			}
		}
	}
	return violations
}

// inTemplate turns a field of a Pod into that of its workload, given where the pod spec is.
func inTemplate(spec, field string) string {
	if rest, ok := strings.CutPrefix(field, "spec"); ok {
		return spec + rest
	}
	if template, ok := strings.CutSuffix(spec, ".spec"); ok && field != "" {
		return template + "." + field
	}
	return field
}

// keepsControlledTemplates is true of an update that leaves the templates of a controller's object as they are.
// A Deployment could not roll away from a template that breaks a policy if its old ReplicaSet could not shrink.
func (s *Set) keepsControlledTemplates(request *Request) bool {
	if request.OldObject == nil || metav1.GetControllerOfNoCopy(request.OldObject) == nil {
		return false
	}
	t := s.describing(request.Object.GroupVersionKind().GroupKind())
	before, _ := t.PodTemplates(request.OldObject)
	after, err := t.PodTemplates(request.Object)
	return err == nil && slices.EqualFunc(before, after, func(a, b federated.PodTemplate) bool {
		return reflect.DeepEqual(a.Spec, b.Spec) && reflect.DeepEqual(a.Metadata, b.Metadata)
	})
}

// createdPods returns a workload's Pods, each as the subject of its own CREATE.
func (s *Set) createdPods(workload *match.Subject) ([]*match.Subject, error) {
	if workload.Created != nil {
		return workload.Created, nil
	}
	object := &unstructured.Unstructured{Object: workload.Input.Object}
	templates, err := s.describing(workload.Kind).PodTemplates(object)
	if err != nil {
		return nil, err
	}
	for _, template := range templates {
		if template.Spec == nil {
			continue
		}
		pod := s.newSubject(podOf(object, template), nil, workload.Input.Namespace)
		pod.Template, pod.Input.Lookups = template.Field(), workload.Input.Lookups
		pod.Input.Authorizer, pod.Input.AnyUser = workload.Input.Authorizer, workload.Input.AnyUser
		if request := workload.Input.Request; request != nil {
			pod.Input.Request = podCreation(*request, pod.Name)
		}
		workload.Created = append(workload.Created, pod)
	}
	return workload.Created, nil
}

// podOf returns what a controller and the API server's defaults would make of a template.
func podOf(workload *unstructured.Unstructured, template federated.PodTemplate) *unstructured.Unstructured {
	name := cmp.Or(workload.GetName(), strings.TrimSuffix(workload.GetGenerateName(), "-"))
	metadata := map[string]any{}
	maps.Copy(metadata, template.Metadata)
	pod := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": podKind.Kind, "metadata": metadata, "spec": withClaims(workload, template.Spec)}}
	pod.SetNamespace(cmp.Or(workload.GetNamespace(), pod.GetNamespace()))
	pod.SetGenerateName(name + "-")
	pod.SetName(name + "-xxxxx")
	pod.SetOwnerReferences([]metav1.OwnerReference{{
		APIVersion: workload.GetAPIVersion(), Kind: match.PodOwner(workload.GroupVersionKind().GroupKind()).Kind,
		Name: name, Controller: new(true),
	}})
	// A custom kind's template need not be a valid Pod. It is then judged as it is written.
	if created, _, err := apiserver.Create(pod.Object); err == nil {
		pod.Object = created
	}
	return pod
}

// withClaims adds the volumes of a StatefulSet's claims, which take the place of those with their names.
func withClaims(workload *unstructured.Unstructured, spec map[string]any) map[string]any {
	claims, _ := jsontree.At(workload.Object, jsontree.Pointer{"spec", "volumeClaimTemplates"}).([]any)
	if len(claims) == 0 || workload.GetKind() != "StatefulSet" {
		return spec
	}
	var volumes []any
	claimed := map[string]bool{}
	for _, claim := range claims {
		fields, _ := claim.(map[string]any)
		name, _, _ := unstructured.NestedString(fields, "metadata", "name")
		claimed[name] = true
		volumes = append(volumes, map[string]any{"name": name, "persistentVolumeClaim": map[string]any{"claimName": name + "-" + workload.GetName() + "-0"}})
	}
	own, _ := spec["volumes"].([]any)
	for _, volume := range own {
		fields, _ := volume.(map[string]any)
		if name, _ := fields["name"].(string); !claimed[name] {
			volumes = append(volumes, volume)
		}
	}
	spec = maps.Clone(spec)
	spec["volumes"] = volumes
	return spec
}

// podCreation keeps the author of a workload's request.
func podCreation(request admissionv1.AdmissionRequest, name string) *admissionv1.AdmissionRequest {
	request.Kind = metav1.GroupVersionKind{Version: "v1", Kind: podKind.Kind}
	request.Resource = metav1.GroupVersionResource{Version: "v1", Resource: "pods"}
	request.RequestKind, request.RequestResource = &request.Kind, &request.Resource
	request.Name, request.Operation, request.SubResource, request.RequestSubResource = name, admissionv1.Create, "", ""
	request.Options = runtime.RawExtension{Raw: []byte(`{"apiVersion":"meta.k8s.io/v1","kind":"CreateOptions"}`)}
	return &request
}

// sameTemplate returns, for each of a source and its copy, the Pod that it makes of the violation's template.
// It returns nil unless the violation is such a Pod's and each has one.
func (s *Set) sameTemplate(v Violation, workloads []*match.Subject) (same []*match.Subject) {
	if v.pod == nil {
		return nil
	}
	for _, workload := range workloads {
		pods, _ := s.createdPods(workload) // without them there is none
		i := slices.IndexFunc(pods, func(pod *match.Subject) bool { return pod.Template == v.pod.Template })
		if i < 0 {
			return nil
		}
		same = append(same, pods[i])
	}
	return same
}
