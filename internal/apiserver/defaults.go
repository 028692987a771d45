package apiserver

import (
	"reflect"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// applyDefaults gives every struct in a built-in object the defaults of its type, outermost first.
func applyDefaults(object runtime.Object) {
	if crd, ok := object.(*apiextensionsv1.CustomResourceDefinition); ok {
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
		return
	}
	visit(reflect.ValueOf(object))
}

func visit(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		visit(value.Elem())
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Struct {
			for i := range value.Len() {
				visit(value.Index(i))
			}
		}
	case reflect.Map:
		if value.CanSet() {
			roundQuantities(value.Interface())
		}
	case reflect.Struct:
		if !value.CanSet() {
			return
		}
		part := value.Addr().Interface()
		for _, defaults := range [...]func(any){defaultPod, defaultVolume, defaultCore, defaultWorkload, defaultAccess, defaultAdmission, defaultClass} {
			defaults(part)
		}
		for i := range value.NumField() { //nolint:modernize // Fields would describe each field too, which is most of the work
			visit(value.Field(i))
		}
	default:
	}
}

// orValue sets a field that has its zero value.
func orValue[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}

// orPointer sets an optional field that is absent.
func orPointer[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

// defaultAccess covers networking and RBAC.
func defaultAccess(part any) {
	switch p := part.(type) {
	case *networkingv1.NetworkPolicySpec:
		if len(p.PolicyTypes) == 0 {
			p.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
			if len(p.Egress) > 0 {
				p.PolicyTypes = append(p.PolicyTypes, networkingv1.PolicyTypeEgress)
			}
		}
	case *networkingv1.NetworkPolicyPort:
		orPointer(&p.Protocol, "TCP")
	case *networkingv1.IngressClassParametersReference:
		orPointer(&p.Scope, "Cluster")
	case *discoveryv1.EndpointPort:
		orPointer(&p.Name, "")
		orPointer(&p.Protocol, "TCP")
	case *rbacv1.RoleRef:
		orValue(&p.APIGroup, rbacv1.GroupName)
	case *rbacv1.Subject:
		if p.Kind == rbacv1.UserKind || p.Kind == rbacv1.GroupKind {
			orValue(&p.APIGroup, rbacv1.GroupName)
		}
	}
}

func defaultAdmission(part any) {
	switch p := part.(type) {
	case *admissionregistrationv1.ValidatingAdmissionPolicySpec:
		orPointer(&p.FailurePolicy, "Fail")
	case *admissionregistrationv1.MatchResources:
		defaultMatching(&p.MatchPolicy, &p.NamespaceSelector, &p.ObjectSelector)
	case *admissionregistrationv1.Rule:
		orPointer(&p.Scope, "*")
	case *admissionregistrationv1.ValidatingWebhook:
		defaultMatching(&p.MatchPolicy, &p.NamespaceSelector, &p.ObjectSelector)
		orPointer(&p.FailurePolicy, "Fail")
		orPointer(&p.TimeoutSeconds, 10)
	case *admissionregistrationv1.MutatingWebhook:
		defaultMatching(&p.MatchPolicy, &p.NamespaceSelector, &p.ObjectSelector)
		orPointer(&p.FailurePolicy, "Fail")
		orPointer(&p.TimeoutSeconds, 10)
		orPointer(&p.ReinvocationPolicy, "Never")
	case *admissionregistrationv1.ServiceReference:
		orPointer(&p.Port, 443)
	}
}

func defaultMatching(policy **admissionregistrationv1.MatchPolicyType, namespaces, objects **metav1.LabelSelector) {
	orPointer(policy, "Equivalent")
	orPointer(namespaces, metav1.LabelSelector{})
	orPointer(objects, metav1.LabelSelector{})
}

func defaultClass(part any) {
	switch p := part.(type) {
	case *storagev1.StorageClass:
		orPointer(&p.ReclaimPolicy, "Delete")
		orPointer(&p.VolumeBindingMode, "Immediate")
	case *schedulingv1.PriorityClass:
		orPointer(&p.PreemptionPolicy, "PreemptLowerPriority")
	}
}
