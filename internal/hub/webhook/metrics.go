package webhook

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/policies"
)

// Metrics has no label that a request can choose. Policies label series only while they exist.
type Metrics struct {
	duration   *prometheus.HistogramVec
	violations *prometheus.CounterVec

	mu sync.Mutex
	// counters has each series of violations, which Prometheus's own lookup is slow to find.
	counters map[series]prometheus.Counter
}

type series struct {
	policy  v1alpha1.PolicyReference
	verdict string
}

// NewMetrics registers the webhook's metrics.
func NewMetrics(registry prometheus.Registerer, store *policystore.Store, certificates *Certificates) *Metrics {
	factory := promauto.With(registry)
	m := &Metrics{
		counters: map[series]prometheus.Counter{},
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "celfed_admission_duration_seconds",
			Help:    "Time to answer an AdmissionReview, by check and result.",
			Buckets: prometheus.ExponentialBuckets(0.000125, 2, 17),
		}, []string{"check", "result"}),
		violations: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "celfed_admission_violations_total",
			Help: "Failed validations at admission, by policy and by what came of them.",
		}, []string{"kind", "policy", "verdict"}),
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "celfed_webhook_certificate_expiry_timestamp_seconds",
		Help: "When the certificate that this replica serves expires, or 0 while it has none.",
	}, func() float64 {
		certificate, err := certificates.Serving(nil)
		if err != nil {
			return 0
		}
		return float64(certificate.Leaf.NotAfter.Unix())
	})
	store.Subscribe(func() { m.forgetAllBut(store.Current().Policies()) })
	return m
}

func (m *Metrics) Observe(outcome admission.Outcome) {
	m.duration.WithLabelValues(string(outcome.Check), string(outcome.Result)).Observe(outcome.Duration.Seconds())
	if len(outcome.Violations) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, v := range outcome.Violations {
		key := series{v1alpha1.PolicyReference{Kind: v.Policy.Kind, Name: v.Policy.Name}, verdictLabel(v)}
		counter := m.counters[key]
		if counter == nil {
			counter = m.violations.WithLabelValues(key.policy.Kind, key.policy.Name, key.verdict)
			m.counters[key] = counter
		}
		counter.Inc()
	}
}

func verdictLabel(v policies.Violation) string {
	switch {
	case v.Exception != "":
		return "excused"
	case v.Errored:
		return "error"
	case v.Denies():
		return "denied"
	case v.Action == v1alpha1.ActionWarn:
		return "warned"
	}
	return "audited"
}

func (m *Metrics) forgetAllBut(existing []*policies.Policy) {
	exists := map[v1alpha1.PolicyReference]bool{}
	for _, policy := range existing {
		exists[v1alpha1.PolicyReference{Kind: policy.Kind, Name: policy.Name}] = true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.counters {
		if !exists[key.policy] {
			delete(m.counters, key)
			m.violations.DeleteLabelValues(key.policy.Kind, key.policy.Name, key.verdict)
		}
	}
}
