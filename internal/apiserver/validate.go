package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Refusal is one reason why a server would not store an object. It quotes no value.
type Refusal struct {
	// Field is a path such as spec.containers[0].name.
	Field, Message string
	// Missing says that the object lacks something, as opposed to having something wrong.
	Missing bool
}

func (r Refusal) Error() string { return r.Field + ": " + r.Message }

// validator collects refusals. It knows only rules that hold in every supported release.
type validator struct{ refusals []Refusal }

// validate judges an object that has its defaults.
func validate(object runtime.Object) []Refusal {
	v := &validator{}
	switch o := object.(type) {
	case *corev1.Pod:
		v.name(o, validation.IsDNS1123Subdomain)
		v.podSpec("spec", &o.Spec)
	case *corev1.PodTemplate:
		v.template("template", &o.Template)
	case *appsv1.Deployment:
		v.deployment(&o.Spec)
	case *appsv1.StatefulSet:
		v.statefulSet(o)
	case *appsv1.DaemonSet:
		v.controller(nil, o.Spec.Selector, &o.Spec.Template)
	case *appsv1.ReplicaSet:
		v.controller(o.Spec.Replicas, o.Spec.Selector, &o.Spec.Template)
	case *corev1.ReplicationController:
		if o.Spec.Template != nil {
			v.controller(o.Spec.Replicas, &metav1.LabelSelector{MatchLabels: o.Spec.Selector}, o.Spec.Template)
		}
	case *batchv1.Job:
		v.job(o)
	case *batchv1.CronJob:
		v.cronJob(o)
	case *autoscalingv1.HorizontalPodAutoscaler:
		v.replicaRange(*o.Spec.MinReplicas, o.Spec.MaxReplicas)
	case *autoscalingv2.HorizontalPodAutoscaler:
		v.replicaRange(*o.Spec.MinReplicas, o.Spec.MaxReplicas)
	case *policyv1.PodDisruptionBudget:
		v.refuseIf(o.Spec.MinAvailable != nil && o.Spec.MaxUnavailable != nil, "spec.maxUnavailable", "cannot be set beside minAvailable")
	case *corev1.Namespace:
		v.name(o, validation.IsDNS1123Label)
	case *corev1.ServiceAccount:
		v.name(o, validation.IsDNS1123Subdomain)
	case *corev1.ConfigMap:
		v.configMap(o)
	case *corev1.Secret:
		v.secret(o)
	case *corev1.PersistentVolumeClaim:
		v.claim(o)
	case *corev1.Service:
		v.service(o)
	case *networkingv1.Ingress:
		v.ingress(o)
	}
	return v.refusals
}

func (v *validator) refuseIf(wrong bool, field, message string) {
	if wrong {
		v.refusals = append(v.refusals, Refusal{Field: field, Message: message})
	}
}

func (v *validator) require(present bool, field string) bool {
	if !present {
		v.refusals = append(v.refusals, Refusal{Field: field, Message: "is required", Missing: true})
	}
	return present
}

// format takes the answer of one of Kubernetes' checks, less its examples and regular expression.
func (v *validator) format(field string, reasons []string) {
	if len(reasons) > 0 {
		reason, _, _ := strings.Cut(reasons[0], " (e.g. ")
		v.refuseIf(true, field, reason)
	}
}

// name passes over a generated name, which a server shortens to fit.
func (v *validator) name(object metav1.Object, check func(string) []string) {
	if object.GetGenerateName() == "" {
		v.format("metadata.name", check(object.GetName()))
	}
}

func (v *validator) labels(field string, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		for _, err := range metavalidation.ValidateLabels(map[string]string{key: labels[key]}, nil) {
			v.format(field+"."+key, []string{err.Detail})
		}
	}
}

func (v *validator) notNegative(field string, count *int32) {
	v.refuseIf(count != nil && *count < 0, field, "must not be negative")
}

func (v *validator) port(field string, number int32) {
	v.format(field, validation.IsValidPortNum(int(number)))
}

// unique adds a value, unless it is empty, to those that the elements before it have.
func (v *validator) unique(field, value string, seen sets.Set[string]) {
	v.refuseIf(value != "" && seen.Has(value), field, "repeats an earlier one")
	seen.Insert(value)
}

func item(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }
