package servertest

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/go-logr/logr"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

var secretPath = regexp.MustCompile(`/key-[0-9a-f]+/[a-z]+`)

// call posts to a replica as any Pod could. The body is sent only if the replica asks for it.
func (r *replica) call(ctx context.Context, path string, body io.Reader) (status int, answer string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+r.options.Webhook.Address+path, body)
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Expect", "100-continue")
	transport := &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: deadline, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// answers wants a review at that path to be judged by forbidKey("red").
func (r *replica) answers(u *user, path string) error {
	_, answer, err := r.call(u.t.Context(), path, strings.NewReader(strings.ReplaceAll(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"request": {"uid": "1", "operation": "CREATE", "kind": {"version": "v1", "kind": "ConfigMap"}, "resource": {"version": "v1", "resource": "configmaps"},
		"namespace": "$NS", "object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "$NS", "name": "a"}, "data": {"red": "x"}}}}`, "$NS", u.namespace)))
	return errors.Join(err, says(answer, "no red"))
}

// refuses wants a bare refusal.
func (r *replica) refuses(t *testing.T, path string) error {
	status, answer, err := r.call(t.Context(), path, strings.NewReader("{}"))
	if err == nil && (status != http.StatusNotFound || answer != "") {
		return fmt.Errorf("%s is answered with %d: %s", path, status, answer)
	}
	return err
}

func storedConfiguration(t *testing.T) *registrationv1.ValidatingWebhookConfiguration {
	var stored registrationv1.ValidatingWebhookConfiguration
	must(t, server.Client.Get(context.Background(), client.ObjectKey{Name: webhook.ConfigurationName}, &stored))
	return &stored
}

func storedPath(t *testing.T, entry string) string {
	t.Helper()
	for _, stored := range storedConfiguration(t).Webhooks {
		if stored.Name == entry+".celfed.io" {
			return strings.TrimPrefix(*stored.ClientConfig.URL, service.url())
		}
	}
	t.Fatalf("there is no entry %s", entry)
	return ""
}

// settledPath returns the path of the objects entry, once the leader has been free to write for some rounds and has not.
func settledPath(t *testing.T) string {
	t.Helper()
	var version string
	var since int
	eventually(t, func() error {
		stored := storedConfiguration(t)
		writes, err := server.Writes()
		must(t, err)
		probes := len(slices.DeleteFunc(writes, func(w controlplane.Write) bool { return w.Verb != "create" || w.Resource != "leases" }))
		if stored.ResourceVersion != version || time.Now().Before(webhook.PathsOf(stored).Until) {
			version, since = stored.ResourceVersion, probes
		}
		if probes < since+3 {
			return errors.New("the configuration keeps changing")
		}
		return nil
	})
	return storedPath(t, "objects")
}

// prolongOverlap keeps the previous paths, and so the current ones, until the test ends.
func prolongOverlap(t *testing.T) {
	set := func(until time.Time) {
		must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
			stored := storedConfiguration(t)
			paths := webhook.PathsOf(stored)
			paths.Until = until
			paths.Store(stored)
			return server.Client.Update(context.Background(), stored)
		}))
	}
	set(time.Now().Add(time.Hour))
	t.Cleanup(func() { set(time.Now()) })
}

func awaitTrue(t *testing.T, what string, holds func() bool) {
	t.Helper()
	eventually(t, func() error {
		if !holds() {
			return errors.New("still waiting for " + what)
		}
		return nil
	})
}

// awaitReplaced wants a path to stop working, and no request through the API server to fail meanwhile.
func awaitReplaced(u *user, known string) {
	u.t.Helper()
	eventually(u.t, func() error {
		refused(u.t, u.try(configMap("a", "red: x")), "no red")
		return running.refuses(u.t, known)
	})
}

// shownBy returns the path that the API server quotes in an error.
func shownBy(t *testing.T, err error) string {
	t.Helper()
	refused(t, err, `failed calling webhook "objects.celfed.io"`, storedPath(t, "objects"))
	return secretPath.FindString(err.Error())
}

// through returns celfed's configuration, with a function that sees each request first.
func through(see func(*http.Request)) *rest.Config {
	config := rest.CopyConfig(asCelfed)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			see(request)
			return next.RoundTrip(request)
		})
	})
	return config
}

func TestOnlyTheAPIServerIsAnswered(t *testing.T) {
	admin := newAdmin(t)
	var reads atomic.Int32
	restart(t, through(func(request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/validatingwebhookconfigurations/celfed") {
			reads.Add(1)
		}
	}), nil, nil)
	admin.enforce(forbidKey("red", ""))
	secret := settledPath(t)
	must(t, running.answers(admin, secret))

	owner := tenant(admin, "", "owner", "system:aggregate-to-view", "system:aggregate-to-edit", "system:aggregate-to-admin")
	refused(t, owner.Get(t.Context(), client.ObjectKey{Name: webhook.ConfigurationName}, storedConfiguration(t)), "forbidden")

	reads.Store(0)
	start := time.Now()
	var strangers sync.WaitGroup
	for _, guess := range []string{
		"/", "/object", "/intent", "/probe", "//object", "/key-/object", "/key-" + strings.Repeat("0", 32) + "/object",
		path.Dir(secret), path.Dir(secret) + "/intent", path.Dir(storedPath(t, "probe")) + "/object", secret + "/../intent",
	} {
		for range 10 {
			strangers.Go(func() {
				if err := running.refuses(t, guess); err != nil {
					t.Error(err)
				}
			})
		}
	}
	strangers.Wait()
	if allowed := int32(time.Since(start)/(100*time.Millisecond)) + 1; reads.Load() > allowed {
		t.Errorf("strangers caused %d reads of the configuration, want at most %d", reads.Load(), allowed)
	}
	if status, _, err := running.call(t.Context(), "/object", iotest.ErrReader(errors.New("the body was asked for"))); status != http.StatusNotFound {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestAPathThatWasShownIsReplaced(t *testing.T) {
	for name, fail := range map[string]func(*user) (shown string){
		"no replica runs": func(u *user) (shown string) {
			restart(u.t, asCelfed, nil, func() { shown = shownBy(u.t, u.try(configMap("a", ""))) })
			return shown
		},
		"the network fails": func(u *user) string {
			const failures = `controller_runtime_reconcile_errors_total{controller="webhook-configuration"`
			before := running.metric(u.t, failures)
			service.broken.Store(true)
			defer service.broken.Store(false)
			awaitTrue(u.t, "a failed probe", func() bool { return running.metric(u.t, failures) > before })
			return storedPath(u.t, "objects")
		},
		"a caller gives up": func(u *user) string {
			shown := storedPath(u.t, "objects")
			ctx, giveUp := context.WithCancel(u.t.Context())
			body, sender := io.Pipe()
			context.AfterFunc(ctx, func() { sender.CloseWithError(ctx.Err()) })
			_, _, err := running.call(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: giveUp}), shown, body)
			refused(u.t, err, "canceled")
			return shown
		},
		"another replica goes": func(u *user) string {
			second, err := startReplica(asCelfed, nil)
			must(u.t, err)
			defer second.stop()
			service.remove(second.options.Webhook.Address)
			return settledPath(u.t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			admin := newAdmin(t)
			admin.enforce(forbidKey("red", ""))
			settledPath(t)
			awaitReplaced(admin, fail(admin))
		})
	}
}

func TestThoseWhoLagBehindNewPathsAreAnswered(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	settledPath(t)

	link := &laggard{resource: "validatingwebhookconfigurations"}
	lagging, err := startReplica(link.config(), nil)
	must(t, err)
	t.Cleanup(func() { restart(t, asCelfed, nil, lagging.stop) })
	defer link.stall()()

	passing, err := startReplica(asCelfed, nil)
	must(t, err)
	previous := settledPath(t)
	passing.stop()
	awaitTrue(t, "new paths", func() bool { return storedPath(t, "objects") != previous })
	prolongOverlap(t)
	current := storedPath(t, "objects")
	must(t, lagging.answers(admin, current))

	// An API server that lags calls the previous path, also of a replica that never saw it in an entry.
	late, err := startReplica(asCelfed, nil)
	must(t, err)
	defer late.stop()
	must(t, errors.Join(late.answers(admin, previous), late.answers(admin, current)))
}

func TestPathsAreOpenWhileAnOlderReplicaRuns(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	// The Lease of a replica without a guard.
	older := admin.create(fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {renewTime: %q},
		metadata: {name: $NS, namespace: celfed-system, labels: {celfed.io/replica: "true"}}}`, time.Now().Add(time.Hour).UTC().Format("2006-01-02T15:04:05.000000Z")))
	awaitTrue(t, "open paths", func() bool { return storedPath(t, "objects") == "/object" })

	// An older leader writes only the entries.
	restart(t, asCelfed, nil, func() {
		stored := storedConfiguration(t)
		stored.Annotations = nil
		must(t, admin.Update(t.Context(), stored))
	})
	if open := settledPath(t); open != "/object" {
		t.Fatalf("the path is %s", open)
	}
	must(t, running.answers(admin, "/object"))
	must(t, admin.Delete(t.Context(), older))
	awaitReplaced(admin, "/object")
}

func TestNoAuthorCanMakeACallFail(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))

	large := bytes.NewReader(make([]byte, 64<<20))
	if status, _, err := running.call(t.Context(), storedPath(t, "objects"), struct{ io.Reader }{large}); status != http.StatusRequestEntityTooLarge || large.Len() > 0 {
		t.Errorf("a large review got %d, %v, with %d bytes unsent", status, err, large.Len())
	}

	t.Cleanup(func() { restart(t, asCelfed, nil, nil) })
	restart(t, through(func(request *http.Request) {
		if path.Base(request.URL.Path) == "subjectaccessreviews" {
			<-request.Context().Done()
		}
	}), func(o *hub.Options) { o.Webhook.Timeout.Duration = 10 * time.Second }, nil)
	admin.enforce(forbidKey("blue", ""))
	slow := admin.try(celfed("PlacementPolicy", "a", ""))
	if refused(t, slow, "celfed cannot judge the request"); secretPath.MatchString(slow.Error()) {
		t.Errorf("a slow review shows the path: %v", slow)
	}
}

func TestCelfedRepeatsNoPath(t *testing.T) {
	admin := newAdmin(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { restart(t, asCelfed, nil, func() { log.Close() }) })
	restart(t, asCelfed, func(o *hub.Options) { o.Logger = logr.FromSlogHandler(slog.NewTextHandler(log, nil)) }, nil)
	admin.enforce(forbidKey("red", ""))
	asMember, err := fleet.Credentials(&corev1.Secret{Data: fleet.SecretData(server.Config())})
	must(t, err)

	service.broken.Store(true)
	defer service.broken.Store(false)
	const failure = "failed to call webhook"
	texts := map[string]string{"a member's error": fmt.Sprint(admin.as(asMember).try(configMap("a", "")))}
	policy := admin.create(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [PodTemplate], namespaces: [$NS]}], validations: [{expression: "true"}]`))
	eventually(t, func() error {
		written, err := os.ReadFile(log.Name())
		texts["the log"], texts["the status"] = string(written), admin.awaitReason(policy, "Pending")
		return errors.Join(err, says(texts["the log"], failure), says(texts["the status"], failure))
	})
	must(t, says(texts["a member's error"], failure))
	texts["the metrics"], err = httpGet(running.options.MetricsAddress, "/metrics")
	must(t, err)
	for where, text := range texts {
		if secretPath.MatchString(text) {
			t.Errorf("%s holds a path: %s", where, text)
		}
	}
}
