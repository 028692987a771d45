// Package antiaffinity tells what keeps the Pods of one workload apart from each other. It gives the same answer for a
// Pod as for its template.
package antiaffinity

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Rules say where no two of a workload's Pods can be.
type Rules struct {
	// OnePerNode is empty if they can share a Node. Otherwise it is a hash that is equal for all of them.
	OnePerNode string
	// Topologies are the Node labels other than the hostname of which they cannot share a value.
	Topologies []string
}

// Of reads a Pod's required anti-affinity to Pods like itself, and its host ports.
func Of(namespace string, podLabels labels.Set, spec *corev1.PodSpec) (rules Rules) {
	reasons := hostPorts(spec)
	if spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil {
		for _, term := range spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
			switch selector, own := selectsItself(namespace, podLabels, term); {
			case !own:
			case term.TopologyKey == corev1.LabelHostname:
				reasons = append(reasons, selector.String())
			default:
				rules.Topologies = append(rules.Topologies, term.TopologyKey)
			}
		}
	}
	if len(reasons) > 0 {
		hash := fnv.New64a()
		fmt.Fprint(hash, namespace, reasons)
		rules.OnePerNode = strconv.FormatUint(hash.Sum64(), 36)
	}
	return rules
}

// selectsItself takes any namespace selector to match, which can only understate the room.
func selectsItself(namespace string, podLabels labels.Set, term corev1.PodAffinityTerm) (labels.Selector, bool) {
	elsewhere := len(term.Namespaces) > 0 && term.NamespaceSelector == nil && !slices.Contains(term.Namespaces, namespace)
	if elsewhere || term.LabelSelector == nil || slices.ContainsFunc(term.MismatchLabelKeys, podLabels.Has) {
		return nil, false
	}
	// An API server adds these keys to a Pod's selector, and not to a template's.
	written := &metav1.LabelSelector{
		MatchLabels: term.LabelSelector.MatchLabels,
		MatchExpressions: slices.DeleteFunc(slices.Clone(term.LabelSelector.MatchExpressions), func(r metav1.LabelSelectorRequirement) bool {
			return slices.Contains(term.MatchLabelKeys, r.Key)
		}),
	}
	selector, err := metav1.LabelSelectorAsSelector(written)
	return selector, err == nil && selector.Matches(podLabels)
}

func hostPorts(spec *corev1.PodSpec) (ports []string) {
	for i := range spec.Containers {
		for _, port := range spec.Containers[i].Ports {
			if spec.HostNetwork {
				port.HostPort = port.ContainerPort
			}
			if port.HostPort > 0 {
				ports = append(ports, strconv.Itoa(int(port.HostPort)))
			}
		}
	}
	return ports
}
