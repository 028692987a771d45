//go:build linux

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/policies"
)

// BenchmarkWebhook sends the corpus's objects over TLS to `celfed hub`, a process of its own beside a
// real API server, and to a bare handler. The 40 policies are ValidationPolicies there, since a webhook
// runs no others. The cpu-ratio is the hub's processor time over that of the bare handler plus Admit.
func BenchmarkWebhook(b *testing.B) {
	for _, setup := range []struct{ name, controllers string }{{"alone", "admission"}, {"with-controllers", "*"}} {
		b.Run(setup.name, func(b *testing.B) {
			log.SetLogger(logr.Discard())
			program := buildCelfed(b)
			plane, err := controlplane.Start(b.Context(), controlplane.Options{}, "hub")
			must(b, err)
			b.Cleanup(func() { must(b, plane.Stop()) })
			server := plane.Server("hub")
			must(b, server.InstallCRDs(b.Context()))
			hub, requests := startWebhook(b, program, server, setup.controllers)
			bare := startBare(b, hub.reviews)

			compare := func(b *testing.B, pause time.Duration) {
				ours, theirs := hub.processorTime(b), bare.processorTime(b)
				takeTurns(b, hub, bare, pause, func(sent int) int { return min(turn, b.N-sent) })
				ours, theirs = hub.processorTime(b)-ours, bare.processorTime(b)-theirs
				admitting := timeAdmit(b, requests)
				for name, used := range map[string]time.Duration{"hub": ours, "bare": theirs, "admit": admitting} {
					b.ReportMetric(float64(used)/float64(b.N), name+"-cpu-ns/op")
				}
				b.ReportMetric(float64(ours)/float64(theirs+admitting), "cpu-ratio")
			}
			b.Run("1000-a-second", func(b *testing.B) { compare(b, time.Millisecond) })
			b.Run("flat-out", func(b *testing.B) { compare(b, 0) })
		})
	}
}

func timeAdmit(b *testing.B, requests []admission.Request) time.Duration {
	b.Helper()
	before := processorTime(b)
	for i := range b.N {
		_, err := admission.Admit(b.Context(), requests[i%len(requests)])
		if err != nil {
			b.Fatal(err)
		}
	}
	return processorTime(b) - before
}

// BenchmarkWebhookWhileDelivering sends 1,000 reviews a second, to the hub and to the bare handler in turn,
// while that hub delivers 2,000 ConfigMaps to three members. As in the chart's leading replica, one
// process runs the webhook and every controller, with no memory settings.
func BenchmarkWebhookWhileDelivering(b *testing.B) {
	const objects = 2000
	if b.N > 1 {
		b.Fatal("one run takes a fleet of its own: repeat it with -count, not -benchtime")
	}
	program, f, source := buildCelfed(b), startLiveFleet(b), decodeYAML(b, settings)
	must(b, f.StopControllers())
	must(b, f.Hub.Client.Delete(b.Context(), &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: webhook.ConfigurationName}}))
	hub, _ := startWebhook(b, program, f.Hub, "*")
	bare := startBare(b, hub.reviews)
	f.deliver(b, source, "first", 1)

	authors, ctx := errgroup.WithContext(b.Context())
	for author := range writers {
		authors.Go(func() (err error) {
			for i := author; i < objects && err == nil; i += writers {
				err = f.Hub.Client.Create(ctx, named(source, "web", i))
			}
			return err
		})
	}
	delivered, started := 0, time.Now()
	takeTurns(b, hub, bare, time.Millisecond, func(int) int {
		for delivered < objects && f.isDelivered(named(source, "web", delivered), 1) == nil {
			delivered++
		}
		if delivered == objects || ctx.Err() != nil || time.Since(started) > patience {
			return 0
		}
		return turn
	})
	if must(b, authors.Wait()); delivered < objects {
		b.Fatalf("only %d objects were delivered", delivered)
	}
	b.ReportMetric(objects/time.Since(started).Seconds(), "objects/s")
}

// startWebhook returns a hub that judges by the corpus's policies, and its reviews as Admit takes them.
func startWebhook(b *testing.B, program string, server *controlplane.Server, controllers string) (*endpoint, []admission.Request) {
	b.Helper()
	book, hub := newRulebook(b), &endpoint{}
	set := book.install(b, server)
	var requests []admission.Request
	for i, c := range book.cases {
		request := book.write(b, server, i)
		requests = append(requests, admission.Request{Request: request, Policies: set})
		hub.reviews = append(hub.reviews, review{body: asReview(b, request), failures: len(c.Violations), allowed: fmt.Appendf(nil, `"allowed":%t`, len(c.Violations) == 0)})
	}

	kubeconfig := filepath.Join(b.TempDir(), "kubeconfig")
	config, err := server.User(sandbox.CelfedUser, user.SystemPrivilegedGroup)
	must(b, err)
	must(b, controlplane.WriteKubeconfig(kubeconfig, "hub", map[string]*rest.Config{"hub": config}))
	hub.process = startProcess(b, program, "hub", "--kubeconfig", kubeconfig, "--dedicated", "--single-replica",
		"--webhook-path-overlap=24h", // the path that connect finds must last
		"--controllers", controllers, "--profile-address", *profileAddress)
	var failure error
	err = wait.PollUntilContextTimeout(b.Context(), 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		failure = hub.connect(ctx, server)
		return failure == nil, nil
	})
	must(b, errors.Join(err, failure))
	return hub, requests
}

// install stores the policies as ValidationPolicies, and returns them compiled.
func (book rulebook) install(b *testing.B, server *controlplane.Server) *policies.Set {
	b.Helper()
	var inputs policies.Inputs
	for _, native := range book.policies {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(book.asValidationPolicy(b, server, native))
		must(b, err)
		document := &unstructured.Unstructured{Object: fields}
		document.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ValidationPolicy"))
		must(b, server.Client.Create(b.Context(), document))
		policy, err := policies.Compile(document)
		must(b, err)
		inputs.Policies = append(inputs.Policies, policy)
	}
	return policies.NewSet(inputs)
}

func (book rulebook) asValidationPolicy(b *testing.B, server *controlplane.Server, native *admissionregistrationv1.ValidatingAdmissionPolicy) *v1alpha1.ValidationPolicy {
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

// write makes a request of a case, with the managedFields that the server gives its object. Every other one is an update.
func (book rulebook) write(b *testing.B, server *controlplane.Server, i int) policies.Request {
	b.Helper()
	request := policies.Request{
		Operation: v1alpha1.OperationCreate, Resource: book.resources[i], Object: book.cases[i].Stored.DeepCopy(), Namespace: book.namespace(i),
		User: authenticationv1.UserInfo{Username: "someone", Groups: []string{"developers", user.AllAuthenticated}},
	}
	if request.Namespace != nil && request.Namespace.Name != corev1.NamespaceDefault {
		must(b, client.IgnoreAlreadyExists(server.Client.Create(b.Context(), request.Namespace.DeepCopy())))
	}
	tried := book.cases[i].Object.DeepCopy()
	tried.SetNamespace(request.Object.GetNamespace())
	must(b, server.Client.Create(b.Context(), tried, client.DryRunAll, client.FieldOwner("kubectl-create")))
	request.Object.SetManagedFields(tried.GetManagedFields())
	request.Object.SetCreationTimestamp(tried.GetCreationTimestamp())

	options := "CreateOptions"
	if i%2 == 1 {
		request.Object.SetResourceVersion(fmt.Sprint(1000 + i))
		request.Operation, request.OldObject, options = v1alpha1.OperationUpdate, request.Object.DeepCopy(), "UpdateOptions"
		request.OldObject.SetAnnotations(map[string]string{"example.com/revision": "1"})
	}
	request.Options.Raw = fmt.Appendf(nil, `{"kind":%q,"apiVersion":"meta.k8s.io/v1","fieldManager":"kubectl-create","fieldValidation":"Strict"}`, options)
	return request
}

func asReview(b *testing.B, r policies.Request) []byte {
	b.Helper()
	kind, resource := metav1.GroupVersionKind(r.Object.GroupVersionKind()), metav1.GroupVersionResource(r.Resource)
	request := &admissionv1.AdmissionRequest{
		UID: uuid.NewUUID(), Kind: kind, Resource: resource, RequestKind: &kind, RequestResource: &resource,
		Name: r.Object.GetName(), Namespace: r.Object.GetNamespace(), Operation: admissionv1.Operation(r.Operation),
		UserInfo: r.User, Object: runtime.RawExtension{Object: r.Object}, DryRun: new(false), Options: r.Options,
	}
	if r.OldObject != nil {
		request.OldObject.Object = r.OldObject
	}
	body, err := json.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
	must(b, err)
	return body
}

// connect fails until the hub has said where it is, and gives every verdict right.
func (e *endpoint) connect(ctx context.Context, server *controlplane.Server) error {
	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	if err := server.Client.Get(ctx, client.ObjectKey{Name: webhook.ConfigurationName}, &configuration); err != nil {
		return err
	}
	i := slices.IndexFunc(configuration.Webhooks, func(entry admissionregistrationv1.ValidatingWebhook) bool {
		return strings.HasSuffix(*entry.ClientConfig.URL, "/object")
	})
	if i < 0 {
		return errors.New("the webhook has no entry for objects")
	}
	e.connectTo(*configuration.Webhooks[i].ClientConfig.URL, configuration.Webhooks[i].ClientConfig.CABundle)
	var answer bytes.Buffer
	policyName := regexp.MustCompile(`ValidationPolicy [a-z0-9-]+`)
	for i, r := range e.reviews {
		if err := e.send(ctx, i, &answer); err != nil {
			return err
		}
		named := policyName.FindAllString(answer.String(), -1)
		if slices.Sort(named); len(slices.Compact(named)) != r.failures {
			return fmt.Errorf("want %d policies to fail, got %s", r.failures, &answer)
		}
	}
	return nil
}
