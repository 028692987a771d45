package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func defaultCore(part any) {
	switch p := part.(type) {
	case *corev1.Namespace:
		metav1.SetMetaDataLabel(&p.ObjectMeta, corev1.LabelMetadataName, p.Name)
		orValue(&p.Status.Phase, "Active")
		if !slices.Contains(p.Spec.Finalizers, corev1.FinalizerKubernetes) {
			p.Spec.Finalizers = append(p.Spec.Finalizers, corev1.FinalizerKubernetes)
		}
	case *corev1.Secret:
		defaultSecret(p)
	case *corev1.PersistentVolumeClaim:
		mirrorDataSource(&p.Spec)
	case *corev1.ServiceSpec:
		defaultService(p)
	case *corev1.ServicePort:
		orValue(&p.Protocol, "TCP")
		if p.TargetPort == intstr.FromInt32(0) || p.TargetPort == intstr.FromString("") {
			p.TargetPort = intstr.FromInt32(p.Port)
		}
	case *corev1.EndpointPort:
		orValue(&p.Protocol, "TCP")
	case *corev1.LimitRangeItem:
		if p.Type == corev1.LimitTypeContainer {
			fillResources(&p.Default, p.Max)
			fillResources(&p.DefaultRequest, p.Default)
			fillResources(&p.DefaultRequest, p.Min)
		}
	case *corev1.NodeStatus:
		if p.Allocatable == nil {
			p.Allocatable = p.Capacity.DeepCopy()
		}
	}
}

func defaultSecret(secret *corev1.Secret) {
	orValue(&secret.Type, "Opaque")
	for key, text := range secret.StringData {
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[key] = []byte(text)
	}
	secret.StringData = nil
}

// mirrorDataSource fills in whichever of a claim's two ways to name its source is missing.
func mirrorDataSource(claim *corev1.PersistentVolumeClaimSpec) {
	if source := claim.DataSource; source != nil {
		orPointer(&claim.DataSourceRef, corev1.TypedObjectReference{APIGroup: source.APIGroup, Kind: source.Kind, Name: source.Name})
	}
	if source := claim.DataSourceRef; source != nil && source.Namespace == nil {
		orPointer(&claim.DataSource, corev1.TypedLocalObjectReference{APIGroup: source.APIGroup, Kind: source.Kind, Name: source.Name})
	}
}

func defaultService(spec *corev1.ServiceSpec) {
	orValue(&spec.Type, "ClusterIP")
	orValue(&spec.SessionAffinity, "None")
	if spec.SessionAffinity == corev1.ServiceAffinityNone {
		spec.SessionAffinityConfig = nil
	} else {
		orPointer(&spec.SessionAffinityConfig, corev1.SessionAffinityConfig{})
		orPointer(&spec.SessionAffinityConfig.ClientIP, corev1.ClientIPConfig{})
		orPointer(&spec.SessionAffinityConfig.ClientIP.TimeoutSeconds, corev1.DefaultClientIPServiceAffinitySeconds)
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		spec.InternalTrafficPolicy = nil
		return
	}
	orPointer(&spec.InternalTrafficPolicy, "Cluster")
	if spec.Type != corev1.ServiceTypeClusterIP || len(spec.ExternalIPs) > 0 {
		orValue(&spec.ExternalTrafficPolicy, "Cluster")
	}
	if spec.Type == corev1.ServiceTypeLoadBalancer {
		orPointer(&spec.AllocateLoadBalancerNodePorts, true)
	}
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if spec.ClusterIP == corev1.ClusterIPNone && len(spec.Selector) == 0 {
		orPointer(&spec.IPFamilyPolicy, "RequireDualStack")
	}
	orPointer(&spec.IPFamilyPolicy, "SingleStack")
}
