package dns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/mirror"
)

const (
	// PublishAnnotation gives a Service records if it is "true". Set to "false", it keeps an Ingress from having any.
	PublishAnnotation = v1alpha1.KeyPrefix + "dns"
	// NameAnnotation gives a Service records under this name. On a DNSEndpoint, it is the name held.
	NameAnnotation = v1alpha1.KeyPrefix + "dns-name"
	// ClustersAnnotation limits the records to these members, separated by commas.
	ClustersAnnotation = v1alpha1.KeyPrefix + "dns-clusters"
	// SelectorAnnotation limits the records to the members that this label selector matches.
	SelectorAnnotation = v1alpha1.KeyPrefix + "dns-cluster-selector"
)

// serviceName is empty for a Service that has not opted in.
func serviceName(service *corev1.Service, domain string) (string, error) {
	name, chosen := service.Annotations[NameAnnotation]
	switch publish := service.Annotations[PublishAnnotation]; {
	case publish == "false", publish == "" && !chosen:
		return "", nil
	case publish != "" && publish != "true":
		return "", fmt.Errorf(`%s: %q is not "true" or "false"`, PublishAnnotation, publish)
	case !chosen:
		name = service.Name + "." + service.Namespace + ".svc." + domain
	}
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	if !isHostName(name) || !strings.HasSuffix("."+name, "."+domain) {
		return "", fmt.Errorf("%s: %q is not a name in %s", NameAnnotation, name, domain)
	}
	return name, nil
}

// eligible returns the members that an object's annotations allow. A mistake in them allows none,
// and its object keeps its names.
func eligible(annotations map[string]string, members []mirror.Member) ([]mirror.Member, error) {
	selector, err := labels.Parse(annotations[SelectorAnnotation])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", SelectorAnnotation, err)
	}
	names := strings.Fields(strings.ReplaceAll(annotations[ClustersAnnotation], ",", " "))
	return slices.DeleteFunc(slices.Clone(members), func(m mirror.Member) bool {
		return len(names) > 0 && !slices.Contains(names, m.Name) || !selector.Matches(labels.Set(m.Labels))
	}), nil
}

// offerOf prefers an administrator's labels to what the member's Nodes say.
func offerOf(m mirror.Member) offer {
	zones := cmp.Or(m.Labels[corev1.LabelTopologyZone], m.Status.Properties[fleet.PropertyZones])
	return offer{
		cluster: m.Name,
		region:  cmp.Or(m.Labels[corev1.LabelTopologyRegion], m.Status.Properties[fleet.PropertyRegion]),
		zones:   strings.Split(zones, ","),
	}
}

// readyIn tells whether a member's Service has a ready endpoint, and the zones that those name.
func readyIn(m mirror.Member, namespace, service string) (zones []string, ready bool) {
	for _, slice := range mirror.SlicesOf(m, namespace, service) {
		for _, endpoint := range slice.Endpoints {
			if endpoint.Conditions.Ready != nil && !*endpoint.Conditions.Ready {
				continue
			}
			if ready = true; endpoint.Zone != nil && !slices.Contains(zones, *endpoint.Zone) {
				zones = append(zones, *endpoint.Zone)
			}
		}
	}
	return zones, ready
}

func serviceClaims(source *corev1.Service, members []mirror.Member, domain string) ([]claim, error) {
	name, err := serviceName(source, domain)
	if name == "" {
		return nil, err
	}
	members, err = eligible(source.Annotations, members)
	c := claim{name: name, by: source}
	for _, m := range members {
		s := offerOf(m)
		if m.State == mirror.Known {
			copied := mirror.Get[corev1.Service](m, source.Namespace, source.Name)
			if zones, ready := readyIn(m, source.Namespace, source.Name); ready && copied != nil && copied.DeletionTimestamp == nil {
				s.serving = zones
				for _, entry := range copied.Status.LoadBalancer.Ingress {
					s.addresses = append(s.addresses, cmp.Or(entry.IP, entry.Hostname))
				}
			}
		}
		c.offers = append(c.offers, s)
	}
	return []claim{c}, err
}

// ingressClaims leaves out the hosts that no member has a copy for, unless they are held already.
// With a copy out of sight, any of them may be there.
func ingressClaims(source *networkingv1.Ingress, members []mirror.Member, held map[holding]bool, outOfSight bool) (claims []claim, err error) {
	if source.Annotations[PublishAnnotation] == "false" {
		return nil, nil
	}
	members, err = eligible(source.Annotations, members)
	for _, rule := range source.Spec.Rules {
		c := claim{name: rule.Host, by: source}
		if !isHostName(strings.TrimPrefix(c.name, "*.")) || slices.ContainsFunc(claims, func(other claim) bool { return other.name == c.name }) {
			continue
		}
		var copied bool
		if c.offers, copied = hostOffers(source, rule.Host, members); copied || outOfSight || held[c.holding()] {
			claims = append(claims, c)
		}
	}
	return claims, err
}

// hostOffers prefers the copies whose backends are all ready. If there is none it takes every copy,
// since one path that is down everywhere must not take the host's other paths with it.
func hostOffers(source *networkingv1.Ingress, host string, members []mirror.Member) (offers []offer, copied bool) {
	var unready []int
	var anyReady bool
	for i, m := range members {
		offers = append(offers, offerOf(m))
		if m.State != mirror.Known {
			continue
		}
		ingress := mirror.Get[networkingv1.Ingress](m, source.Namespace, source.Name)
		if ingress == nil || ingress.DeletionTimestamp != nil || !slices.ContainsFunc(ingress.Spec.Rules, func(r networkingv1.IngressRule) bool { return r.Host == host }) {
			continue
		}
		copied = true
		for _, entry := range ingress.Status.LoadBalancer.Ingress {
			offers[i].addresses = append(offers[i].addresses, cmp.Or(entry.IP, entry.Hostname))
		}
		if slices.ContainsFunc(backends(ingress, host), func(service string) bool { return !isServing(m, source.Namespace, service) }) {
			unready = append(unready, i)
		} else if len(offers[i].addresses) > 0 {
			anyReady = true
		}
	}
	for _, i := range unready {
		if anyReady {
			offers[i].addresses = nil
		}
	}
	return offers, copied
}

func isServing(m mirror.Member, namespace, name string) bool {
	_, ready := readyIn(m, namespace, name)
	service := mirror.Get[corev1.Service](m, namespace, name)
	return ready || service != nil && service.Spec.Type == corev1.ServiceTypeExternalName
}

// backends names the Services that a host's requests go to.
func backends(ingress *networkingv1.Ingress, host string) (services []string) {
	add := func(backend *networkingv1.IngressBackend) {
		if backend != nil && backend.Service != nil {
			services = append(services, backend.Service.Name)
		}
	}
	for _, rule := range ingress.Spec.Rules {
		if rule.Host != host {
			continue
		}
		if rule.HTTP == nil {
			add(ingress.Spec.DefaultBackend)
			continue
		}
		for _, path := range rule.HTTP.Paths {
			add(&path.Backend)
		}
	}
	return services
}
