package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/quiet"
)

// Options configures Run, and is the schema of the configuration file. The zero value runs every
// controller against an API server on the same machine.
type Options struct {
	// Dedicated says that the hub runs no workloads, so the status of the copies is written back to
	// their sources. The default is an existing cluster, whose statuses are left alone.
	Dedicated bool `json:"dedicated,omitempty"`

	// HubID is the value of the celfed.io/managed-by label. The default is the UID of kube-system.
	HubID string `json:"hubID,omitempty"`

	// Controllers lists what runs: names, "*" for all, and "-name" to leave one out. The default is all.
	Controllers []string `json:"controllers,omitempty"`

	// SingleReplica runs the controllers without leader election.
	SingleReplica bool `json:"singleReplica,omitempty"`

	// Shards is the number of parts, by namespace, into which scheduling and propagation are divided
	// among the replicas. The default is 1, which the leader has.
	Shards int `json:"shards,omitempty"`

	// HealthAddress serves /healthz and /readyz. The default is not to.
	HealthAddress string `json:"healthAddress,omitempty"`

	// MetricsAddress serves /metrics. The default is not to.
	MetricsAddress string `json:"metricsAddress,omitempty"`

	// ProfileAddress serves Go's profiles under /debug/pprof, and must be on loopback. The default is not to.
	ProfileAddress string `json:"profileAddress,omitempty"`

	// HandoverTimeout is how long an old copy waits for its replacement to become healthy, where its
	// policy does not say. The default is no limit.
	HandoverTimeout metav1.Duration `json:"handoverTimeout,omitzero"`

	// QuietPeriod is how long nothing new must reach the hub before an object gets its first copies.
	// It waits for at most five times that. The default is 2s.
	QuietPeriod metav1.Duration `json:"quietPeriod,omitzero"`

	// UnschedulablePeriod is how long Pods stay unschedulable before their replicas move. The default is 1m.
	UnschedulablePeriod metav1.Duration `json:"unschedulablePeriod,omitzero"`

	Endpoint     EndpointOptions     `json:"endpoint,omitzero"`
	Webhook      WebhookOptions      `json:"webhook,omitzero"`
	Probe        ProbeOptions        `json:"probe,omitzero"`
	Audit        AuditOptions        `json:"audit,omitzero"`
	AllTypes     AllTypesOptions     `json:"allTypes,omitzero"`
	FleetAPI     FleetAPIOptions     `json:"fleetAPI,omitzero"`
	DNS          DNSOptions          `json:"dns,omitzero"`
	Multicluster MulticlusterOptions `json:"multicluster,omitzero"`

	// Version is celfed's, for the Hub object.
	Version string `json:"-"`

	// Logger receives the logs. The default is controller-runtime's.
	Logger logr.Logger `json:"-"`

	// Ready is called once, when the stored policies are compiled and the API server calls the webhook.
	Ready func() `json:"-"`
}

// WebhookOptions says where the webhook listens and how the API server reaches it. With neither URL
// nor Service, that is https://localhost at the port listened on.
type WebhookOptions struct {
	// URL is the webhook's address from outside a cluster. Its host is a name, not an IP address.
	URL string `json:"url,omitempty"`

	// Service names the Service in celfed-system whose port 443 leads to the replicas.
	Service string `json:"service,omitempty"`

	// Address is where to listen. The default is :9443 behind a Service, the port of the URL (on
	// loopback if its host is localhost), and otherwise a free port on loopback.
	Address string `json:"address,omitempty"`

	// Timeout is how long the API server waits for a verdict, from 1s to 30s. The default is 10s.
	Timeout metav1.Duration `json:"timeout,omitzero"`

	// ShutdownDelay is how long a replica that was told to stop goes on serving while its Service
	// drops it. The default is 5s behind a Service, and otherwise none.
	ShutdownDelay metav1.Duration `json:"shutdownDelay,omitzero"`

	// PathOverlap is how long the webhook's secret paths are answered after new ones were drawn, and the
	// least time between two draws. It must outlast the lag of every API server. The default is 1m.
	PathOverlap metav1.Duration `json:"pathOverlap,omitzero"`

	// ExcludeNamespaces are never sent to validation policies, besides kube-system and celfed-system.
	ExcludeNamespaces []string `json:"excludeNamespaces,omitempty"`
}

// ProbeOptions says how members are watched for readiness.
type ProbeOptions struct {
	// Interval is the pause between two probes of a member. The default is 10s.
	Interval metav1.Duration `json:"interval,omitzero"`

	// Timeout bounds one probe. The default is 10s.
	Timeout metav1.Duration `json:"timeout,omitzero"`

	// ForgetAPIsAfter is how long a kind may be missing from a member's discovery. The default is 2m.
	ForgetAPIsAfter metav1.Duration `json:"forgetAPIsAfter,omitzero"`

	// FailureThreshold is how many probes in a row must fail to make a member unready. The default is 3.
	FailureThreshold int `json:"failureThreshold,omitempty"`

	// SuccessThreshold is how many must succeed to make it ready again. The default is 2.
	SuccessThreshold int `json:"successThreshold,omitempty"`
}

// AuditOptions paces the background audit.
type AuditOptions struct {
	// ObjectsPerSecond is the most objects judged in a second. The default is 200.
	ObjectsPerSecond int `json:"objectsPerSecond,omitempty"`

	// WritesPerSecond is the most reports and statuses written in a second. The default is 20.
	WritesPerSecond int `json:"writesPerSecond,omitempty"`
}

// AllTypesOptions federates kinds that have no FederatedType.
type AllTypesOptions struct {
	// Enabled federates every kind that the hub serves. The default is Options.Dedicated.
	Enabled *bool `json:"enabled,omitempty"`

	v1alpha1.AllTypes `json:",inline"`
}

// maxShards is low because each shard watches the whole hub, and every member.
const maxShards = 32

// The names in Options.Controllers.
const (
	Admission    = "admission"
	Audit        = "audit"
	Membership   = "membership"
	Scheduler    = "scheduler"
	Propagation  = "propagation"
	Multicluster = "multicluster"

	DNS            = "dns"
	ServiceImports = "service-imports"
)

// ControllerNames lists what Options.Controllers can switch.
func ControllerNames() []string {
	return []string{Admission, Audit, Membership, Scheduler, Propagation, Multicluster, DNS, ServiceImports}
}

// runs reports whether a controller is switched on. A list of nothing but "-name" starts from all.
func (o *Options) runs(name string) bool {
	if slices.Contains(o.Controllers, "-"+name) {
		return false
	}
	adds := func(entry string) bool { return !strings.HasPrefix(entry, "-") }
	return slices.Contains(o.Controllers, name) || slices.Contains(o.Controllers, "*") || !slices.ContainsFunc(o.Controllers, adds)
}

// Validate reports every option that Run would refuse, by its name in the configuration file.
func (o *Options) Validate() error {
	var errs []error
	check := func(ok bool, field, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf("%s: %s", field, fmt.Sprintf(format, args...)))
		}
	}
	check(len(validation.IsValidLabelValue(o.HubID)) == 0, "hubID", "%q is not a label value", o.HubID)
	for _, name := range o.Controllers {
		check(name == "*" || slices.Contains(ControllerNames(), strings.TrimPrefix(name, "-")),
			"controllers", "there is no %q; choose from %s", name, strings.Join(ControllerNames(), ", "))
	}
	check(o.Shards >= 0 && o.Shards <= maxShards, "shards", "must be from 1 to %d", maxShards)
	address := func(field, value string) {
		_, _, err := net.SplitHostPort(value)
		check(value == "" || err == nil, field, "%q is not HOST:PORT or :PORT", value)
	}
	address("healthAddress", o.HealthAddress)
	address("metricsAddress", o.MetricsAddress)
	profiles, err := netip.ParseAddrPort(o.ProfileAddress)
	check(o.ProfileAddress == "" || err == nil && profiles.Addr().IsLoopback(), "profileAddress", "%q is not a loopback address like 127.0.0.1:6060", o.ProfileAddress)
	address("webhook.address", o.Webhook.Address)
	check(o.HandoverTimeout.Duration >= 0, "handoverTimeout", "must not be negative")
	check(o.QuietPeriod.Duration >= 0 && o.QuietPeriod.Duration <= time.Minute, "quietPeriod", "must be at most 1m, and not negative")
	check(o.UnschedulablePeriod.Duration >= 0, "unschedulablePeriod", "must not be negative")
	p := o.Probe
	check(min(p.Interval.Duration, p.Timeout.Duration, p.ForgetAPIsAfter.Duration) >= 0 && min(p.FailureThreshold, p.SuccessThreshold) >= 0, "probe", "no value may be negative")
	check(o.Audit.ObjectsPerSecond >= 0, "audit.objectsPerSecond", "must not be negative")
	check(o.Audit.WritesPerSecond >= 0, "audit.writesPerSecond", "must not be negative")

	errs = append(errs, o.Endpoint.validate(), o.Multicluster.validate())

	w := o.Webhook
	check(w.ShutdownDelay.Duration >= 0, "webhook.shutdownDelay", "must not be negative")
	check(w.PathOverlap.Duration == 0 || w.PathOverlap.Duration >= time.Second, "webhook.pathOverlap", "must be at least 1s")
	check(w.Timeout.Duration == 0 || w.Timeout.Duration >= time.Second && w.Timeout.Duration <= 30*time.Second, "webhook.timeout", "must be from 1s to 30s")
	check(w.URL == "" || w.Service == "", "webhook", "give url or service, not both")
	check(w.Service == "" || len(validation.IsDNS1035Label(w.Service)) == 0, "webhook.service", "%q is not a Service name", w.Service)
	if w.URL != "" {
		u, err := url.Parse(w.URL)
		plain := err == nil && u.Hostname() != "" && strings.TrimSuffix(w.URL, "/") == "https://"+u.Host
		check(plain, "webhook.url", "must be https://HOST or https://HOST:PORT")
		check(!plain || net.ParseIP(u.Hostname()) == nil, "webhook.url", "the certificate cannot name an IP address; use a host name, such as localhost")
	}
	for _, name := range w.ExcludeNamespaces {
		check(len(validation.IsDNS1123Label(name)) == 0, "webhook.excludeNamespaces", "%q is not a namespace name", name)
	}

	patterns := slices.Concat(o.AllTypes.Include, o.AllTypes.Exclude)
	check(o.discovery() != nil || len(patterns) == 0, "allTypes", "include and exclude have no effect unless it is enabled")
	for _, pattern := range patterns {
		_, err := path.Match(pattern, "")
		check(err == nil, "allTypes", "%q is not a pattern", pattern)
	}
	return errors.Join(append(errs, o.FleetAPI.validate(), o.DNS.validate())...)
}

func (o *Options) applyDefaults() {
	if o.Logger.GetSink() == nil {
		o.Logger = log.Log
	}
	o.QuietPeriod.Duration = cmp.Or(o.QuietPeriod.Duration, quiet.DefaultPeriod)
	o.UnschedulablePeriod.Duration = cmp.Or(o.UnschedulablePeriod.Duration, time.Minute)
	o.Audit.ObjectsPerSecond = cmp.Or(o.Audit.ObjectsPerSecond, 200)
	o.Audit.WritesPerSecond = cmp.Or(o.Audit.WritesPerSecond, 20)

	w := &o.Webhook
	w.Timeout.Duration = cmp.Or(w.Timeout.Duration, 10*time.Second)
	w.PathOverlap.Duration = cmp.Or(w.PathOverlap.Duration, time.Minute)
	w.Address = cmp.Or(w.Address, w.defaultAddress())
	if w.Service != "" {
		w.ShutdownDelay.Duration = cmp.Or(w.ShutdownDelay.Duration, 5*time.Second)
	}
}

// unjudgedNamespaces always has the two that an outage must not lock.
func (w *WebhookOptions) unjudgedNamespaces() []string {
	return append([]string{metav1.NamespaceSystem, v1alpha1.SystemNamespace}, w.ExcludeNamespaces...)
}

func (w *WebhookOptions) defaultAddress() string {
	u, err := url.Parse(w.URL)
	switch {
	case w.Service != "":
		return ":9443"
	case w.URL == "" || err != nil:
		return "127.0.0.1:0"
	case u.Hostname() == "localhost":
		return "127.0.0.1:" + cmp.Or(u.Port(), "443")
	}
	return ":" + cmp.Or(u.Port(), "443")
}
