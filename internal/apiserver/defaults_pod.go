package apiserver

import (
	"cmp"
	"maps"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	podresource "k8s.io/component-helpers/resource"

	"github.com/celfed/celfed/internal/imageref"
)

func defaultPod(part any) {
	switch p := part.(type) {
	case *corev1.Pod:
		defaultPodItself(p)
	case *corev1.PodSpec:
		orValue(&p.DNSPolicy, "ClusterFirst")
		orValue(&p.RestartPolicy, "Always")
		orValue(&p.SchedulerName, "default-scheduler")
		orPointer(&p.SecurityContext, corev1.PodSecurityContext{})
		orPointer(&p.TerminationGracePeriodSeconds, 30)
		account := cmp.Or(p.ServiceAccountName, p.DeprecatedServiceAccount)
		p.ServiceAccountName, p.DeprecatedServiceAccount = account, account
	case *corev1.EphemeralContainerCommon:
		defaultPod((*corev1.Container)(p))
	case *corev1.Container:
		orValue(&p.ImagePullPolicy, pullPolicy(p.Image))
		orValue(&p.TerminationMessagePath, "/dev/termination-log")
		orValue(&p.TerminationMessagePolicy, "File")
	case *corev1.ContainerPort:
		orValue(&p.Protocol, "TCP")
	case *corev1.Probe:
		orValue(&p.TimeoutSeconds, 1)
		orValue(&p.PeriodSeconds, 10)
		orValue(&p.SuccessThreshold, 1)
		orValue(&p.FailureThreshold, 3)
	case *corev1.HTTPGetAction:
		orValue(&p.Path, "/")
		orValue(&p.Scheme, "HTTP")
	case *corev1.GRPCAction:
		orPointer(&p.Service, "")
	case *corev1.ObjectFieldSelector:
		orValue(&p.APIVersion, "v1")
	}
}

// defaultPodItself sets what a Pod gets and a pod template does not.
func defaultPodItself(pod *corev1.Pod) {
	orPointer(&pod.Spec.EnableServiceLinks, true)
	orValue(&pod.Status.Phase, "Pending")
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			container := &containers[i]
			fillResources(&container.Resources.Requests, container.Resources.Limits)
			adoptAppArmorAnnotation(pod, container)
			for j := range container.Ports {
				if port := &container.Ports[j]; pod.Spec.HostNetwork {
					orValue(&port.HostPort, port.ContainerPort)
				}
			}
		}
	}
	if own := pod.Spec.Resources; own != nil && len(own.Limits) > 0 {
		requested := podresource.AggregateContainerRequests(pod, podresource.PodResourcesOptions{})
		maps.DeleteFunc(requested, func(name corev1.ResourceName, _ resource.Quantity) bool {
			return name != corev1.ResourceCPU && name != corev1.ResourceMemory
		})
		fillResources(&own.Requests, requested)
		fillResources(&own.Requests, own.Limits)
	}
}

// adoptAppArmorAnnotation copies the older annotation to the field that replaced it.
func adoptAppArmorAnnotation(pod *corev1.Pod, container *corev1.Container) {
	annotation := pod.Annotations[corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+container.Name]
	var profile corev1.AppArmorProfile
	switch name, isLocal := strings.CutPrefix(annotation, "localhost/"); {
	case pod.Spec.OS != nil && pod.Spec.OS.Name == corev1.Windows:
		return
	case annotation == "runtime/default":
		profile.Type = corev1.AppArmorProfileTypeRuntimeDefault
	case annotation == "unconfined":
		profile.Type = corev1.AppArmorProfileTypeUnconfined
	case isLocal && name != "":
		profile = corev1.AppArmorProfile{Type: corev1.AppArmorProfileTypeLocalhost, LocalhostProfile: &name}
	default:
		return
	}
	if inherited := pod.Spec.SecurityContext; inherited == nil || !reflect.DeepEqual(inherited.AppArmorProfile, &profile) {
		orPointer(&container.SecurityContext, corev1.SecurityContext{})
		orPointer(&container.SecurityContext.AppArmorProfile, profile)
	}
}

// pullPolicy is Always for the tag "latest". The server finds no tag in a reference that it cannot parse.
func pullPolicy(image string) corev1.PullPolicy {
	if parsed, _ := imageref.Parse(image); parsed.Tag == imageref.Latest {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

// fillResources copies the quantities that list lacks.
func fillResources(list *corev1.ResourceList, from corev1.ResourceList) {
	for name, quantity := range from {
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		if _, present := (*list)[name]; !present {
			(*list)[name] = quantity.DeepCopy()
		}
	}
}

func roundQuantities(part any) {
	list, _ := part.(corev1.ResourceList)
	for name, quantity := range list {
		quantity.RoundUp(resource.Milli)
		list[name] = quantity
	}
}

func defaultVolume(part any) {
	const fileMode = 0o644
	switch p := part.(type) {
	case *corev1.VolumeSource:
		if reflect.ValueOf(*p).IsZero() {
			p.EmptyDir = &corev1.EmptyDirVolumeSource{}
		}
	case *corev1.SecretVolumeSource:
		orPointer(&p.DefaultMode, fileMode)
	case *corev1.ConfigMapVolumeSource:
		orPointer(&p.DefaultMode, fileMode)
	case *corev1.DownwardAPIVolumeSource:
		orPointer(&p.DefaultMode, fileMode)
	case *corev1.ProjectedVolumeSource:
		orPointer(&p.DefaultMode, fileMode)
	case *corev1.ServiceAccountTokenProjection:
		orPointer(&p.ExpirationSeconds, 3600)
	case *corev1.HostPathVolumeSource:
		orPointer(&p.Type, "")
	case *corev1.ImageVolumeSource:
		orValue(&p.PullPolicy, pullPolicy(p.Reference))
	case *corev1.ISCSIVolumeSource:
		orValue(&p.ISCSIInterface, "default")
	case *corev1.ISCSIPersistentVolumeSource:
		orValue(&p.ISCSIInterface, "default")
	case *corev1.RBDVolumeSource:
		defaultRBD(&p.RBDPool, &p.RadosUser, &p.Keyring)
	case *corev1.RBDPersistentVolumeSource:
		defaultRBD(&p.RBDPool, &p.RadosUser, &p.Keyring)
	case *corev1.ScaleIOVolumeSource:
		orValue(&p.StorageMode, "ThinProvisioned")
		orValue(&p.FSType, "xfs")
	case *corev1.ScaleIOPersistentVolumeSource:
		orValue(&p.StorageMode, "ThinProvisioned")
		orValue(&p.FSType, "xfs")
	case *corev1.AzureDiskVolumeSource:
		orPointer(&p.CachingMode, "ReadWrite")
		orPointer(&p.Kind, "Shared")
		orPointer(&p.FSType, "ext4")
		orPointer(&p.ReadOnly, false)
	case *corev1.PersistentVolume:
		orValue(&p.Status.Phase, "Pending")
		orValue(&p.Spec.PersistentVolumeReclaimPolicy, "Retain")
		orPointer(&p.Spec.VolumeMode, "Filesystem")
	case *corev1.PersistentVolumeClaim:
		orValue(&p.Status.Phase, "Pending")
	case *corev1.PersistentVolumeClaimSpec:
		orPointer(&p.VolumeMode, "Filesystem")
	}
}

func defaultRBD(pool, user, keyring *string) {
	orValue(pool, "rbd")
	orValue(user, "admin")
	orValue(keyring, "/etc/ceph/keyring")
}
