// Package admission is celfed's validating webhook: an AdmissionReview in, a verdict out.
//
// One Handler serves several checks, each at its own path, because they need different entries in
// the webhook configuration: some must refuse requests during an outage, and some must not.
package admission

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// Check is one job of the webhook. It is served at "/" and its name.
type Check string

const (
	// CheckObject runs the ValidationPolicies.
	CheckObject Check = "object"
	// CheckPolicy refuses a policy that does not compile, and says what deleting one would do. Of celfed's
	// other kinds it refuses what cannot be decoded.
	CheckPolicy Check = "policy"
	// CheckIntent is for celfed's kinds that tenants write. It adds to CheckPolicy and CheckObject the
	// author's permissions and, for a Placement or an Override, the Guardrails.
	CheckIntent Check = "intent"
	// CheckManaged refuses writes to objects that carry the celfed.io/managed-by label. The webhook
	// configuration keeps celfed's own writes away from it.
	CheckManaged Check = "managed"
	// CheckAdvice warns of placements that are legal and rarely meant. It never refuses.
	CheckAdvice Check = "advice"
	// CheckProbe refuses everything with ProbeAnswer, which shows that the API server calls the webhook.
	CheckProbe Check = "probe"
)

// ProbeAnswer is the message of CheckProbe's refusal.
const ProbeAnswer = "celfed answers"

// Options connects a Handler to its hub. All but Observe are required.
type Options struct {
	// Policies returns the current set. While it returns nil, reviews get status 503.
	Policies func() *policies.Set
	// Catalog returns the hub's kinds and their schemas, which policies are type-checked against.
	Catalog func() policies.Catalog
	// Cache reads Namespaces, CustomResourceDefinitions and MemberClusters. What it lacks is read live.
	Cache client.Reader
	// Live reads any object from the API server.
	Live client.Reader
	// Mapper knows the hub's kinds.
	Mapper meta.RESTMapper
	// Authorizer answers for the authors of requests, in celfed's own checks and in CEL.
	Authorizer authorizer.UnconditionalAuthorizer
	// Observe is told of every request.
	Observe func(Outcome)
}

// Outcome is what became of one request.
type Outcome struct {
	Check      Check
	Result     Result
	Violations []policies.Violation
	Duration   time.Duration
}

// Result sums up an Outcome.
type Result string

// The results.
const (
	Allowed Result = "allowed"
	Denied  Result = "denied"
	Errored Result = "error" // the review was malformed, or could not be judged
)

// Handler answers AdmissionReviews of version admission.k8s.io/v1. It is safe to share.
type Handler struct {
	options Options
	checks  map[Check]func(context.Context, *review) error
	fleet   atomic.Pointer[listedFleet]
}

// NewHandler returns a Handler that serves every Check.
func NewHandler(options Options) *Handler {
	h := &Handler{options: options}
	h.fleet.Store(&listedFleet{Fleet: scheduler.NewFleet(nil)})
	h.checks = map[Check]func(context.Context, *review) error{
		CheckObject:  h.checkObject,
		CheckPolicy:  h.checkPolicy,
		CheckIntent:  h.checkIntent,
		CheckManaged: h.checkManaged,
		CheckAdvice:  h.advise,
		CheckProbe:   answerProbe,
	}
	return h
}

func answerProbe(_ context.Context, r *review) error { //nolint:unparam // every check has this signature
	r.deny(metav1.StatusReasonForbidden, "", ProbeAnswer)
	return nil
}

// ServeHTTP judges one review by the Check that the path names.
func (h *Handler) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	check := Check(strings.TrimPrefix(req.URL.Path, "/"))
	if h.checks[check] == nil {
		http.NotFound(w, req)
		return
	}
	start := time.Now()
	outcome := h.serve(w, req, check)
	if h.options.Observe != nil {
		outcome.Check, outcome.Duration = check, time.Since(start)
		h.options.Observe(outcome)
	}
}

// serve answers with an HTTP error where it has no verdict, so that the entry's failurePolicy decides.
func (h *Handler) serve(w http.ResponseWriter, req *http.Request, check Check) Outcome {
	request, refusal := readRequest(w, req)
	if refusal != nil {
		writeError(w, refusal.code, refusal.message)
		return Outcome{Result: Errored}
	}
	r := &review{request: request, policies: h.options.Policies(), now: time.Now()}
	if r.policies == nil {
		writeError(w, http.StatusServiceUnavailable, "this replica of celfed does not have the current policies yet")
		return Outcome{Result: Errored}
	}
	if !r.onlyRemovesFinalizers() {
		ctx, cancel := beforeCallerGivesUp(req)
		defer cancel()
		// What a check makes of being cut short is no verdict: a policy may ignore its own errors.
		if err := cmp.Or(h.checks[check](ctx, r), ctx.Err()); err != nil {
			writeError(w, http.StatusInternalServerError, "celfed cannot judge the request: "+err.Error())
			return Outcome{Result: Errored}
		}
	}
	writeResponse(w, r.response())
	if len(r.denials) > 0 {
		return Outcome{Result: Denied, Violations: r.violations}
	}
	return Outcome{Result: Allowed, Violations: r.violations}
}

// namespace returns a read-only Namespace, or nil for no name. One that was created a moment ago
// is not in the cache yet.
func (h *Handler) namespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	if name == "" {
		return nil, nil
	}
	namespace := &corev1.Namespace{}
	if err := h.getCachedOrLive(ctx, name, namespace); err != nil {
		return nil, fmt.Errorf("reading namespace %s: %w", name, err)
	}
	return namespace, nil
}

func (h *Handler) getCachedOrLive(ctx context.Context, name string, into client.Object) error {
	if h.options.Cache.Get(ctx, client.ObjectKey{Name: name}, into, client.UnsafeDisableDeepCopy) == nil {
		return nil
	}
	return h.options.Live.Get(ctx, client.ObjectKey{Name: name}, into)
}
