package apiserver

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (v *validator) service(s *corev1.Service) {
	v.name(s, validation.IsDNS1123Label)
	spec := &s.Spec
	v.labels("spec.selector", spec.Selector)
	balanced, headless := spec.Type == corev1.ServiceTypeLoadBalancer, spec.ClusterIP == corev1.ClusterIPNone
	onNodes := balanced || spec.Type == corev1.ServiceTypeNodePort
	if spec.Type == corev1.ServiceTypeExternalName {
		v.require(spec.ExternalName != "", "spec.externalName")
	} else {
		v.require(headless || len(spec.Ports) > 0, "spec.ports")
	}
	v.refuseIf(headless && onNodes, "spec.clusterIP", "may not be None for a NodePort or LoadBalancer")
	v.refuseIf(!balanced && spec.AllocateLoadBalancerNodePorts != nil, "spec.allocateLoadBalancerNodePorts", "may be set only for a LoadBalancer")
	v.refuseIf(!onNodes && len(spec.ExternalIPs) == 0 && spec.ExternalTrafficPolicy != "",
		"spec.externalTrafficPolicy", "may be set only for a NodePort, a LoadBalancer or externalIPs")

	names, numbers := sets.New[string](), sets.New[string]()
	for i, port := range spec.Ports {
		at := item("spec.ports", i)
		if port.Name != "" || len(spec.Ports) > 1 {
			v.elementName(at+".name", port.Name, names)
		}
		if v.require(port.Port != 0, at+".port") {
			v.port(at+".port", port.Port)
			v.unique(at+".port", fmt.Sprint(port.Port, port.Protocol), numbers)
		}
		if target := port.TargetPort; target.StrVal != "" {
			v.format(at+".targetPort", validation.IsValidPortName(target.StrVal))
		} else if target.IntVal != port.Port {
			v.port(at+".targetPort", target.IntVal)
		}
		v.refuseIf(spec.Type == corev1.ServiceTypeClusterIP && port.NodePort != 0, at+".nodePort", "may not be set when the type is ClusterIP")
	}
}

func (v *validator) ingress(ingress *networkingv1.Ingress) {
	v.name(ingress, validation.IsDNS1123Subdomain)
	for i, rule := range ingress.Spec.Rules {
		at := item("spec.rules", i)
		if rule.Host != "" {
			v.format(at+".host", validation.IsDNS1123Subdomain(strings.TrimPrefix(rule.Host, "*.")))
		}
		if rule.HTTP == nil {
			continue
		}
		for j, path := range rule.HTTP.Paths {
			v.refuseIf(path.Path != "" && !strings.HasPrefix(path.Path, "/"), item(at+".http.paths", j)+".path", "must start with /")
		}
	}
}
