package faults

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/sandbox"
)

const (
	shutdownDelay = time.Second

	// bannedReview is one that the fixed ValidationPolicy denies.
	bannedReview = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE",
		"kind": {"version": "v1", "kind": "ConfigMap"}, "resource": {"version": "v1", "resource": "configmaps"}, "namespace": "` + unplaced + `", "name": "a",
		"object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "` + unplaced + `", "name": "a", "labels": {"colour": "black"}}}}}`
)

// The steps share one settled fleet.
func TestHighAvailability(t *testing.T) {
	w := newWorkload(shared.deploy(t, celfed, "--webhook-shutdown-delay="+shutdownDelay.String()), 1)
	must(t, w.furnish(t.Context()))
	for _, namespace := range changing {
		must(t, w.send(t.Context(), edit{ref: preferenceOf(namespace), content: "spec: {}"}))
	}
	w.mustSettle(t)

	t.Run("every replica serves", func(t *testing.T) {
		for _, r := range w.replicas {
			_, err := w.review(t.Context(), r, strings.NewReader(bannedReview))
			must(t, err)
		}
	})
	t.Run("certificates rotate under load", w.testRotation)
	t.Run("a new leader rewrites nothing", w.testTakeover)
	t.Run("shutdown drains", w.testShutdown)
}

func (d *deployment) mustSettle(t *testing.T) {
	t.Helper()
	var f findings
	must(t, d.settle(t.Context(), &f, *patienceFlag))
	if len(f.broken) > 0 {
		t.Fatal(strings.Join(f.broken[converged], "\n"))
	}
}

// review asks one replica as an API server would on a new connection, and requires a denial. It returns
// the certificate that was served.
func (d *deployment) review(ctx context.Context, r *replica, body io.Reader) (*x509.Certificate, error) {
	var served *x509.Certificate
	transport := &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute, TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection does it, with the authorities that the hub has at that moment
		VerifyConnection: func(state tls.ConnectionState) error {
			var stored registrationv1.ValidatingWebhookConfiguration
			if err := d.hub.Client.Get(ctx, client.ObjectKey{Name: webhook.ConfigurationName}, &stored); err != nil {
				return err
			}
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(stored.Webhooks[0].ClientConfig.CABundle)
			served = state.PeerCertificates[0]
			_, err := served.Verify(x509.VerifyOptions{Roots: roots, DNSName: "localhost"})
			return err
		},
	}}
	var stored registrationv1.ValidatingWebhookConfiguration
	if err := d.hub.Client.Get(ctx, client.ObjectKey{Name: webhook.ConfigurationName}, &stored); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, *stored.Webhooks[0].ClientConfig.URL, body) // objects.celfed.io
	if err != nil {
		return nil, err
	}
	request.URL.Host = r.webhookAddress
	request.Header = http.Header{"Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	answer, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	verdict, err := io.ReadAll(answer.Body)
	if err == nil && !bytes.Contains(verdict, []byte(bannedColour)) {
		err = fmt.Errorf("%s answered %s: %s", r.name, answer.Status, verdict)
	}
	return served, err
}

func (w *workload) testRotation(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	var requests atomic.Int64
	keepUp := func(request func() error) {
		load.Go(func() {
			for ; ctx.Err() == nil; pause(ctx, 20*time.Millisecond) {
				if err := request(); err != nil && ctx.Err() == nil {
					t.Errorf("request %d failed: %v", requests.Load(), err)
					return
				}
				requests.Add(1)
			}
		})
	}
	keepUp(func() error {
		allowed, err := edit{ref: ref{hubName, "configmaps", unplaced, "load"}}.object(0)
		return errors.Join(err, w.hub.Client.Create(ctx, allowed, client.DryRunAll))
	})
	for _, r := range w.replicas {
		keepUp(func() error {
			_, err := w.review(ctx, r, strings.NewReader(bannedReview))
			return err
		})
	}

	// Each time, what the Secret holds is made to expire tomorrow, which is well within the 90 days.
	issuer := &rotator.CertRotator{CAName: "celfed-ca", DNSName: "localhost", ExtKeyUsages: &[]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}
	from, tomorrow := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	key := client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: webhook.SecretName}
	for _, expires := range []string{"certificate", "authority"} {
		var secret corev1.Secret
		must(t, w.hub.Client.Get(ctx, key, &secret))
		old := secret.DeepCopy()
		authority, err := expiring(secret.Data["ca.crt"], secret.Data["ca.key"], tomorrow)
		must(t, err)
		if expires == "authority" {
			secret.Data["ca.crt"] = authority.CertPEM
		} else {
			secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey], err = issuer.CreateCertPEM(authority, from, tomorrow)
			must(t, err)
		}
		must(t, w.hub.Client.Update(ctx, &secret))

		must(t, await(ctx, "both replicas to serve the successor of the "+expires, func() error {
			if err := w.hub.Client.Get(ctx, key, &secret); err != nil {
				return err
			}
			pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
			if err != nil || bytes.Equal(secret.Data[corev1.TLSCertKey], old.Data[corev1.TLSCertKey]) || !pair.Leaf.NotAfter.After(tomorrow) {
				return errors.Join(err, errors.New("the Secret has none"))
			}
			for _, r := range w.replicas {
				if served, err := w.review(ctx, r, strings.NewReader(bannedReview)); err != nil || !served.Equal(pair.Leaf) {
					return errors.Join(err, errors.New(r.name+" does not"))
				}
			}
			return nil
		}))
		if replaced := !bytes.Equal(secret.Data["ca.key"], old.Data["ca.key"]); replaced != (expires == "authority") {
			t.Errorf("when the %s expired, the authority's key was replaced: %t", expires, replaced)
		}
	}
	t.Logf("%d requests", requests.Load())
}

// expiring returns the same authority with another end.
func expiring(certificate, key []byte, end time.Time) (*rotator.KeyPairArtifacts, error) {
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, err
	}
	signer := pair.PrivateKey.(*rsa.PrivateKey)
	pair.Leaf.NotAfter = end
	der, err := x509.CreateCertificate(rand.Reader, pair.Leaf, pair.Leaf, signer.Public(), signer)
	return &rotator.KeyPairArtifacts{Cert: pair.Leaf, Key: signer, CertPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})}, err
}

// celfedsWrites lists, for each cluster, the write requests that concern the tenants' objects and their policies.
func (d *deployment) celfedsWrites(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for _, server := range d.plane.Servers() {
		writes, err := server.Writes()
		must(t, err)
		for _, write := range writes {
			// The audit goes at a pace of its own, and writes only reports and the policies' counts.
			audit := strings.HasSuffix(write.Resource, "reports") || write.Resource == "guardrails/status" || write.Resource == "validationpolicies/status"
			// The replica that lost the race to renew the certificate can be late, and a new leader draws new paths.
			rotation := write.Name == webhook.SecretName || write.Resource == "validatingwebhookconfigurations"
			if write.User == sandbox.CelfedUserOn(server.Name) && write.Resource != "leases" && write.Resource != "events" && !audit && !rotation {
				all[server.Name] = append(all[server.Name], fmt.Sprint(write.Verb, " ", write.Resource, " ", write.Namespace, "/", write.Name))
			}
		}
	}
	return all
}

// awaitQuiet returns when celfed has written nothing for longer than any of its timers here.
func (d *deployment) awaitQuiet(t *testing.T) map[string][]string {
	writes, since := d.celfedsWrites(t), time.Now()
	must(t, await(t.Context(), "the writes to end", func() error {
		pause(t.Context(), 400*time.Millisecond)
		if now := d.celfedsWrites(t); !reflect.DeepEqual(now, writes) {
			writes, since = now, time.Now()
		}
		if time.Since(since) < 2*time.Second {
			return errors.New("they go on")
		}
		return nil
	}))
	return writes
}

func (w *workload) testTakeover(t *testing.T) {
	ctx := t.Context()
	before := w.awaitQuiet(t)
	leader, _ := w.leaderAndStandby()
	leader.kill()
	defer w.restore(t, leader)

	// That one edit arrives on every member shows the new leader to be at work.
	marker := edit{ref: ref{hubName, "configmaps", steady, "marker"}, labels: "ship: always"}
	must(t, await(ctx, "the standby to admit a write", func() error { return w.send(ctx, marker) }))
	w.mustSettle(t)
	for cluster, writes := range w.awaitQuiet(t) {
		made := writes[len(before[cluster]):]
		if others := slices.DeleteFunc(slices.Clone(made), func(write string) bool {
			tick := write == "patch hubs /hub" // the brake's, before any delivery
			return tick || strings.Contains(write, "/marker") || strings.HasPrefix(write, "create placements "+steady) || strings.HasPrefix(write, "create works")
		}); len(others) > 0 || len(made) == 0 {
			t.Errorf("%s got %d writes, and these were not for the one new object:\n%s", cluster, len(made), strings.Join(others, "\n"))
		}
	}
}

func (d *deployment) restore(t *testing.T, r *replica) {
	r.revive()
	must(t, d.awaitReplicas(t.Context()))
}

func (w *workload) testShutdown(t *testing.T) {
	leader, _ := w.leaderAndStandby()
	life, _ := leader.running()
	w.keepLeases.Add(1)
	defer w.keepLeases.Add(-1)

	// A review that the replica has begun to read, and whose body is kept back.
	body, sender := io.Pipe()
	defer sender.Close()
	begun, answered := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := w.review(httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(begun) }}), leader, body)
		answered <- err
	}()
	select {
	case <-begun:
	case err := <-answered:
		t.Fatal(err)
	}

	process, told := leader.keepDown(), time.Now()
	must(t, process.Terminate())
	must(t, await(t.Context(), "the replica to say that it is not ready", func() error {
		if err := leader.ready(); !errors.Is(err, errNotReady) {
			return fmt.Errorf("it says %v", err) //nolint:errorlint // it may be nil
		}
		return nil
	}))
	must(t, await(t.Context(), "the replica to take no more connections", func() error {
		connection, err := net.Dial("tcp", leader.webhookAddress)
		if err != nil {
			return nil //nolint:nilerr // that is the refusal
		}
		return errors.Join(connection.Close(), errors.New("it takes them"))
	}))
	if served := time.Since(told); served < shutdownDelay {
		t.Errorf("it served on for only %v", served)
	}

	_, err := io.WriteString(sender, bannedReview)
	must(t, errors.Join(err, sender.Close(), <-answered))
	if status := process.Wait(); status != 0 {
		t.Errorf("it exited with %d", status)
	}
	held, err := w.claims.held(t.Context(), w.hub.Client)
	must(t, err)
	for _, lease := range held[life] {
		t.Errorf("it left the Lease %s to run out", lease.Name)
	}
}
