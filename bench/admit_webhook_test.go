//go:build linux

package bench

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

const connections = 100

// BenchmarkWebhook sends the corpus's objects over TLS to `celfed hub`, a process of its own beside a
// real API server. The 40 policies are ValidationPolicies there, since a webhook runs no others.
func BenchmarkWebhook(b *testing.B) {
	for _, setup := range []struct{ name, controllers string }{{"alone", "admission"}, {"with-controllers", "*"}} {
		b.Run(setup.name, func(b *testing.B) {
			hub := startWebhook(b, newRulebook(b), setup.controllers)
			b.Run("1000-a-second", func(b *testing.B) { hub.load(b, time.Millisecond) })
			b.Run("flat-out", func(b *testing.B) { hub.load(b, 0) })
		})
	}
}

// servedWebhook is a running hub, and the reviews to send it.
type servedWebhook struct {
	process
	url     string
	clients []*http.Client
	reviews []review
}

type review struct {
	body []byte
	// failures is how many policies the object fails.
	failures int
	allowed  []byte
}

func startWebhook(b *testing.B, book rulebook, controllers string) *servedWebhook {
	b.Helper()
	log.SetLogger(logr.Discard())
	program := buildCelfed(b)
	plane, err := controlplane.Start(b.Context(), controlplane.Options{}, "hub")
	must(b, err)
	b.Cleanup(func() { must(b, plane.Stop()) })
	server, kubeconfig := plane.Server("hub"), filepath.Join(b.TempDir(), "kubeconfig")
	must(b, controlplane.WriteKubeconfig(kubeconfig, "hub", map[string]*rest.Config{"hub": server.Config()}))
	must(b, server.InstallCRDs(b.Context()))
	for _, policy := range book.policies {
		must(b, server.Client.Create(b.Context(), book.asValidationPolicy(b, server, policy)))
	}
	for i := range book.cases {
		if namespace := book.namespace(i); namespace != nil {
			must(b, client.IgnoreAlreadyExists(server.Client.Create(b.Context(), namespace)))
		}
	}

	command := exec.CommandContext(b.Context(), program, "hub", "--kubeconfig", kubeconfig, "--dedicated", "--single-replica",
		"--webhook-path-overlap=24h", // the path that connect finds must last
		"--controllers", controllers, "--profile-address", *profileAddress)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(b, command.Start())
	b.Cleanup(func() { _ = command.Wait() }) // killed with the context

	hub := &servedWebhook{process: process(command.Process.Pid), reviews: book.reviews(b)}
	must(b, wait.PollUntilContextTimeout(b.Context(), 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		return hub.connect(ctx, server), nil
	}))
	return hub
}

func (book rulebook) asValidationPolicy(b *testing.B, server *controlplane.Server, native *admissionregistrationv1.ValidatingAdmissionPolicy) client.Object {
	b.Helper()
	policy := &v1alpha1.ValidationPolicy{ObjectMeta: metav1.ObjectMeta{Name: native.Name}}
	for _, rule := range native.Spec.MatchConstraints.ResourceRules {
		entry := v1alpha1.ResourceSelector{APIGroups: rule.APIGroups}
		for _, resource := range rule.Resources {
			resource, _, _ = strings.Cut(resource, "/") // a ValidationPolicy judges subresources as their parent
			kind, err := server.Client.RESTMapper().KindFor(schema.GroupVersionResource{Resource: resource})
			must(b, err)
			if !slices.Contains(entry.Kinds, kind.Kind) {
				entry.Kinds = append(entry.Kinds, kind.Kind)
			}
		}
		policy.Spec.Resources = append(policy.Spec.Resources, entry)
	}
	if native.Spec.ParamKind != nil {
		params, err := book.params.MarshalJSON()
		must(b, err)
		policy.Spec.Params = &apiextensionsv1.JSON{Raw: params}
	}
	for _, v := range native.Spec.Variables {
		policy.Spec.Variables = append(policy.Spec.Variables, v1alpha1.Variable(v))
	}
	for _, v := range native.Spec.Validations {
		policy.Spec.Validations = append(policy.Spec.Validations, v1alpha1.Validation{Expression: v.Expression, Message: v.Message, MessageExpression: v.MessageExpression})
	}
	return policy
}

func (book rulebook) reviews(b *testing.B) []review {
	b.Helper()
	reviews := make([]review, len(book.cases))
	for i, c := range book.cases {
		request := &admissionv1.AdmissionRequest{
			UID:       "benchmark",
			Kind:      metav1.GroupVersionKind(c.Stored.GroupVersionKind()),
			Resource:  metav1.GroupVersionResource(book.resources[i]),
			Name:      c.Stored.GetName(),
			Namespace: c.Stored.GetNamespace(),
			Operation: admissionv1.Create,
			Object:    runtime.RawExtension{Object: c.Stored},
		}
		body, err := json.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
		must(b, err)
		reviews[i] = review{body: body, failures: len(c.Violations), allowed: fmt.Appendf(nil, `"allowed":%t`, len(c.Violations) == 0)}
	}
	return reviews
}

// connect opens the connections, once the hub has said where it is and gives every verdict right.
func (w *servedWebhook) connect(ctx context.Context, server *controlplane.Server) bool {
	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	if server.Client.Get(ctx, client.ObjectKey{Name: webhook.ConfigurationName}, &configuration) != nil {
		return false
	}
	i := slices.IndexFunc(configuration.Webhooks, func(entry admissionregistrationv1.ValidatingWebhook) bool {
		return strings.HasSuffix(*entry.ClientConfig.URL, "/object")
	})
	authority := x509.NewCertPool()
	if i < 0 || !authority.AppendCertsFromPEM(configuration.Webhooks[i].ClientConfig.CABundle) {
		return false
	}
	w.url = *configuration.Webhooks[i].ClientConfig.URL
	for len(w.clients) < connections {
		w.clients = append(w.clients, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority, MinVersion: tls.VersionTLS13}}})
	}
	var answer bytes.Buffer
	policyName := regexp.MustCompile(`ValidationPolicy [a-z0-9-]+`)
	for i, r := range w.reviews {
		if w.send(ctx, i%connections, r, &answer) != nil {
			return false
		}
		named := policyName.FindAllString(answer.String(), -1)
		if slices.Sort(named); len(slices.Compact(named)) != r.failures {
			return false
		}
	}
	return true
}

func (w *servedWebhook) send(ctx context.Context, connection int, r review, answer *bytes.Buffer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	response, err := w.clients[connection].Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.Reset()
	if _, err := io.Copy(answer, response.Body); err != nil || !bytes.Contains(answer.Bytes(), r.allowed) {
		return errors.Join(err, fmt.Errorf("want %s, got %s", r.allowed, answer))
	}
	return nil
}

// load sends b.N reviews. With a pause, each is due at its own time and its latency counts from then,
// so that a slow answer cannot hide the wait of those behind it.
func (w *servedWebhook) load(b *testing.B, pause time.Duration) {
	b.Helper()
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	latencies, before, start := make([]time.Duration, b.N), w.processorTime(b), time.Now()
	for connection := range connections {
		group.Go(func() error {
			var answer bytes.Buffer
			for i := int(next.Add(1)) - 1; i < b.N; i = int(next.Add(1)) - 1 {
				due := time.Now()
				if pause > 0 {
					due = start.Add(time.Duration(i) * pause)
					time.Sleep(time.Until(due))
				}
				if err := w.send(b.Context(), connection, w.reviews[i%len(w.reviews)], &answer); err != nil {
					return err
				}
				latencies[i] = time.Since(due)
			}
			return nil
		})
	}
	must(b, group.Wait())
	b.ReportMetric(float64(b.N)/time.Since(start).Seconds(), "reviews/s")
	slices.Sort(latencies)
	b.ReportMetric(latencies[b.N/2].Seconds()*1e3, "p50-ms")
	b.ReportMetric(latencies[b.N*99/100].Seconds()*1e3, "p99-ms")
	b.ReportMetric(float64(w.processorTime(b)-before)/float64(b.N), "hub-cpu-ns/op")
	b.ReportMetric(w.peakMB(b), "hub-peak-MB")
	// The rest of what is resident is the program's own file, which the kernel can drop.
	b.ReportMetric(w.statistic(b, "status", `RssAnon:\s*(\d+)`)*1024/1e6, "hub-anon-MB")
}
