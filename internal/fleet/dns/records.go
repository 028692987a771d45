package dns

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
	"k8s.io/apimachinery/pkg/util/validation"
)

// record is an entry of a DNSEndpoint's spec.endpoints.
type record struct {
	Name    string   `json:"dnsName"`
	Type    string   `json:"recordType"`
	Targets []string `json:"targets"`
	TTL     int64    `json:"recordTTL"`
}

// offer is what one member has under a name.
type offer struct {
	cluster, region string
	zones           []string
	// addresses are IP addresses and host names. A member that is not healthy has none.
	addresses []string
	// serving is the zones with ready endpoints. Empty, it is all of the member's.
	serving []string
}

// The words that set the narrower names apart, as in eu.region.shop.example.com.
const (
	byRegion  = "region"
	byZone    = "zone"
	byCluster = "cluster"
)

// zoneFile writes the records of one name.
type zoneFile struct {
	domain  string
	ttl     int64
	resolve func(host string) []netip.Addr
}

// records returns those of a name and of the narrower ones below it, sorted.
func (z zoneFile) records(name string, offers []offer) []record {
	addresses, fallback := map[string][]string{}, map[string]string{}
	offer := func(label, by, wider string, offered []string) string {
		narrow := dnsLabel(label) + "." + by + "." + name
		if !isHostName(narrow) { // the member has no such place, or the name is a wildcard or too long
			return wider
		}
		addresses[narrow] = append(addresses[narrow], offered...)
		fallback[narrow] = wider
		return narrow
	}
	for _, s := range offers {
		addresses[name] = append(addresses[name], s.addresses...)
		offer(s.cluster, byCluster, "", s.addresses)
		region := offer(s.region, byRegion, name, s.addresses)
		for _, zone := range slices.Concat(s.zones, s.serving) {
			if len(s.serving) == 0 || slices.Contains(s.serving, zone) {
				offer(zone, byZone, region, s.addresses)
			} else {
				offer(zone, byZone, region, nil)
			}
		}
	}
	all := []record{}
	if len(z.pointing(name, addresses[name])) == 0 {
		return all // and nothing to fall back on
	}
	for _, at := range slices.Sorted(maps.Keys(addresses)) {
		own := z.pointing(at, addresses[at])
		if len(own) == 0 && fallback[at] != "" {
			own = []record{{at, "CNAME", []string{fallback[at]}, z.ttl}}
		}
		all = append(all, own...)
	}
	return all
}

// pointing returns the records that lead a name to addresses. A CNAME has one target and stands
// alone, so a host name that is not alone is replaced by what it resolves to.
func (z zoneFile) pointing(name string, addresses []string) []record {
	var ips []netip.Addr
	var hosts []string
	for _, address := range addresses {
		if ip, err := netip.ParseAddr(address); err == nil {
			ips = append(ips, ip)
		} else if host := strings.ToLower(strings.TrimSuffix(address, ".")); isHostName(host) && host != name {
			hosts = append(hosts, host)
		}
	}
	hosts = slices.Compact(slices.Sorted(slices.Values(hosts)))
	apex := z.isApex(name)
	if len(ips) > 0 || len(hosts) > 1 || apex {
		for _, host := range hosts {
			ips = append(ips, z.resolve(host)...)
		}
	}
	if len(ips) == 0 && len(hosts) > 0 && !apex {
		return []record{{name, "CNAME", hosts[:1], z.ttl}}
	}
	targets := map[string][]string{}
	for _, ip := range ips {
		kind := "AAAA"
		if ip = ip.Unmap().WithZone(""); ip.Is4() {
			kind = "A"
		}
		targets[kind] = append(targets[kind], ip.String())
	}
	var records []record
	for _, kind := range slices.Sorted(maps.Keys(targets)) {
		records = append(records, record{name, kind, slices.Compact(slices.Sorted(slices.Values(targets[kind]))), z.ttl})
	}
	return records
}

// isApex reports whether a name is known to be the top of a zone, which may hold no CNAME. An
// Ingress's host can be that of any registered domain.
func (z zoneFile) isApex(name string) bool {
	registered, _ := publicsuffix.EffectiveTLDPlusOne(name) // empty for a name that is itself a suffix
	return name == z.domain || name == registered && !isWildcard(name)
}

// dnsLabel turns a member's name or a label's value into one label.
func dnsLabel(text string) string {
	return strings.NewReplacer(".", "-", "_", "-").Replace(strings.ToLower(text))
}

func isHostName(name string) bool {
	tooLong := func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }
	return len(validation.IsDNS1123Subdomain(name)) == 0 && !slices.ContainsFunc(strings.Split(name, "."), tooLong)
}
