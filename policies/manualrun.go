package policies

import (
	"context"
	"maps"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/render"
)

// instantiateAnnotation is how `kubectl create job --from` tells its Jobs from those of the CronJob controller.
const instantiateAnnotation = "cronjob.kubernetes.io/instantiate"

var jobTemplate = jsontree.Pointer{"spec", "jobTemplate"}

func cronJobOf(object *unstructured.Unstructured) (Key, bool) {
	if object.GetKind() != "Job" || object.GroupVersionKind().Group != batchv1.GroupName || object.GetAnnotations()[instantiateAnnotation] != "manual" {
		return Key{}, false
	}
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil || owner.Kind != "CronJob" || owner.APIVersion != batchv1.SchemeGroupVersion.String() {
		return Key{}, false
	}
	return Key{Group: batchv1.GroupName, Kind: owner.Kind, Namespace: object.GetNamespace(), Name: owner.Name}, true
}

// ManualRunOf returns the CronJob from which a person made the source, whose policies then stand in for its
// own. They do not for the platform's Job, which a tenant could otherwise redirect by giving it an owner.
func (src *Source) ManualRunOf(ctx context.Context) (Key, bool) {
	cronJob, byHand := cronJobOf(src.Object)
	return cronJob, byHand && !src.IsPlatforms(ctx)
}

// AsTemplateOf returns a CronJob with the source, a Job, as its template.
func (src *Source) AsTemplateOf(cronJob *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	job := src.plain.Object.Object
	metadata, _ := job["metadata"].(map[string]any)
	metadata = maps.Clone(metadata)
	delete(metadata, "name")
	delete(metadata, "namespace")
	doc, err := jsontree.Add(cronJob.Object, jobTemplate, map[string]any{"metadata": metadata, "spec": job["spec"]})
	return &unstructured.Unstructured{Object: doc}, err
}

// FromTemplate returns the copy that the template in a rendered [Source.AsTemplateOf] stands for.
func (src *Source) FromTemplate(cronJob *Copy) (*Copy, error) {
	return src.remember("template "+string(jsontree.Encode(cronJob.Patch)), func() (*Copy, error) {
		job, metadata := maps.Clone(src.plain.Object.Object), map[string]any{"name": src.Object.GetName(), "namespace": src.Object.GetNamespace()}
		for _, field := range []string{"labels", "annotations"} {
			if value, _ := jobTemplate.Child("metadata", field).Get(cronJob.Object.Object); value != nil {
				metadata[field] = value
			}
		}
		job["metadata"] = metadata
		job["spec"], _ = jobTemplate.Child("spec").Get(cronJob.Object.Object)
		if err := render.CheckEdited(src.Type, src.plain.Object.Object, job, false); err != nil {
			return nil, err
		}
		return src.copyOf(job, cronJob.Ignored)
	})
}
