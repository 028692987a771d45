package dns

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestRecords(t *testing.T) {
	zone := zoneFile{domain: "fleet.apex.test", resolve: func(host string) []netip.Addr {
		if host == "lb.test" {
			return []netip.Addr{netip.MustParseAddr("::ffff:192.0.2.9")}
		}
		return nil
	}}
	at := func(addresses ...string) []offer { return []offer{{addresses: addresses}} }
	for title, c := range map[string]struct {
		name   string
		offers []offer
		want   string
	}{
		"both families":             {"x", at("2001:db8::1", "192.0.2.2", "192.0.2.1", "192.0.2.1"), "x A 192.0.2.1,192.0.2.2; x AAAA 2001:db8::1"},
		"one host":                  {"x", at("LB.test.", "lb.test"), "x CNAME lb.test"},
		"a host beside an address":  {"x", at("lb.test", "192.0.2.1"), "x A 192.0.2.1,192.0.2.9"},
		"hosts that do not resolve": {"x", at("b.test", "a.test"), "x CNAME a.test"},
		"no CNAME at the apex":      {"fleet.apex.test", at("lb.test"), "fleet.apex.test A 192.0.2.9"},
		"nor at another domain's":   {"example.co.uk", at("lb.test"), "example.co.uk A 192.0.2.9"},
		"but below it":              {"www.example.com", at("lb.test"), "www.example.com CNAME lb.test"},
		"no loop, and no nonsense":  {"x", at("x", "a b", ""), ""},
		"nothing healthy":           {"x", []offer{{cluster: "a", region: "eu"}}, ""},
		"a wildcard stands alone":   {"*.x", []offer{{cluster: "a", region: "eu", addresses: []string{"192.0.2.1"}}}, "*.x A 192.0.2.1"},
		"fallbacks": {"x", []offer{
			{cluster: "a.1", region: "EU", zones: []string{"e1", "e2"}, serving: []string{"e1"}, addresses: []string{"192.0.2.1"}},
			{cluster: "b", region: "us"},
		}, "a-1.cluster.x A 192.0.2.1; e1.zone.x A 192.0.2.1; e2.zone.x CNAME eu.region.x; eu.region.x A 192.0.2.1; us.region.x CNAME x; x A 192.0.2.1"},
	} {
		var got []string
		for _, r := range zone.records(c.name, c.offers) {
			got = append(got, fmt.Sprint(r.Name, " ", r.Type, " ", strings.Join(r.Targets, ",")))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestSettle(t *testing.T) {
	for _, c := range []struct{ oldestFirst, held, want string }{
		{"b/x.test a/x.test", "", "b/x.test"},
		{"b/x.test a/x.test", "a/x.test", "a/x.test"},
		{"a/x.test a/x.test a/*.test", "", "a/*.test a/x.test"},
		{"a/x.test b/*.test", "", "a/x.test"},
		{"a/*.test b/x.test b/y.x.test", "", "a/*.test b/y.x.test"},
		{"a/x.test b/eu.region.x.test a/eu.zone.x.test", "", "a/x.test"},
		{"a/*.cluster.x.test b/x.test", "", "a/*.cluster.x.test"},
		{"a/web.b.svc.d.test a/*.svc.d.test a/svc.d.test b/web.b.svc.d.test", "", "b/web.b.svc.d.test"},
	} {
		var claims []claim
		for age, text := range strings.Fields(c.oldestFirst) {
			namespace, name, _ := strings.Cut(text, "/")
			claims = append(claims, claim{name: name, by: &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, CreationTimestamp: metav1.Unix(int64(age), 0)}}})
		}
		namespace, name, _ := strings.Cut(c.held, "/")
		granted, _ := settle(claims, map[holding]bool{{namespace, name}: true}, "d.test")
		var got []string
		for h := range granted {
			got = append(got, h.namespace+"/"+h.name)
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", c.oldestFirst, got, c.want)
		}
	}
}
