package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

// The reasons of a policy's Ready condition.
const (
	reasonInForce      = "InForce"
	reasonPending      = "Pending"
	reasonInvalid      = "Invalid"
	reasonExpired      = "Expired"
	reasonNotServed    = "KindNotServed"
	reasonAdmissionOff = "AdmissionOff"
)

const (
	// pendingGrace saves a write for the usual policy, which is in force before anyone asks why it is not.
	pendingGrace = 3 * time.Second
	// maxConditionMessage is well under the API's limit.
	maxConditionMessage = 8 << 10
)

// follower is something that must have a policy before that is Ready: a replica, or the webhook's rules.
type follower struct {
	progress progress
	awaiting string // why a policy that it lacks is not Ready
}

// statusWriter writes the Ready condition and the warnings of every policy, on the leader.
type statusWriter struct {
	*hub
	checks      typeChecks
	unfederated *unfederated
}

func (h *hub) setupPolicyStatus() error {
	w := &statusWriter{hub: h, unfederated: &unfederated{hub: h}}
	return builder.ControllerManagedBy(h.manager).Named("policy-status").
		WithOptions(controller.Options{RateLimiter: promptRetries()}).
		WatchesRawSource(h.policies.snapshots()).
		WatchesRawSource(w.unfederated).
		Complete(worker.Reconciler(w))
}

func (w *statusWriter) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	current := w.policies.published.Load()
	if current == nil {
		return reconcile.Result{}, nil
	}
	w.checks.follow(current)
	var (
		result    reconcile.Result
		errs      []error
		followers = w.followers(ctx)
	)
	for _, entry := range current.policies {
		if entry.object.GroupVersionKind().Group != v1alpha1.Group {
			continue // the API server keeps the status of its own policies
		}
		stored := statusOf(entry.object)
		ready, err := w.readiness(current, entry, stored, followers)
		if err != nil {
			return result, err
		}
		if ready.Reason == reasonPending {
			waited := time.Since(entry.since)
			if again := min(max(waited/4, 20*time.Millisecond), time.Second); result.RequeueAfter == 0 || again < result.RequeueAfter {
				result.RequeueAfter = again
			}
			if waited < pendingGrace {
				continue
			}
		}
		status := v1alpha1.PolicyStatus{ObservedGeneration: entry.object.GetGeneration(), Conditions: slices.Clone(stored.Conditions), Warnings: w.warnings(current, entry)}
		ready.Type, ready.ObservedGeneration = v1alpha1.ConditionReady, entry.object.GetGeneration()
		meta.SetStatusCondition(&status.Conditions, ready)
		w.unfederated.setCondition(&status.Conditions, entry.policy)
		if !equality.Semantic.DeepEqual(status, stored) {
			errs = append(errs, w.write(ctx, entry.object, status))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return reconcile.Result{}, err
	}
	return result, nil
}

// followers returns a function that looks them up once, if a policy is waiting for them at all.
func (w *statusWriter) followers(ctx context.Context) func() ([]follower, error) {
	return sync.OnceValues(func() ([]follower, error) {
		var all []follower
		if w.admission != nil {
			all = append(all, *w.admission.configuration.rules.Load())
		}
		replicas, err := liveReplicas(ctx, w.live)
		for _, lease := range replicas {
			all = append(all, followerOf(lease))
		}
		return all, err
	})
}

func (w *statusWriter) readiness(current *snapshot, entry storedPolicy, stored v1alpha1.PolicyStatus, followers func() ([]follower, error)) (metav1.Condition, error) {
	kind := entry.object.GetKind()
	if reason, message := current.obstacle(entry); reason != "" {
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: reason, Message: truncate.Message(message, maxConditionMessage)}, nil
	}
	if entry.policy.Has(policies.NeedsWebhook) && w.admission == nil {
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: reasonAdmissionOff, Message: "celfed runs without its admission webhook"}, nil
	}
	inForce := metav1.Condition{Status: metav1.ConditionTrue, Reason: reasonInForce}
	// A replica that starts later catches up before it judges, so a generation stays in force.
	if was := meta.FindStatusCondition(stored.Conditions, v1alpha1.ConditionReady); was != nil &&
		was.Status == metav1.ConditionTrue && was.ObservedGeneration == entry.object.GetGeneration() {
		return inForce, nil
	}
	all, err := followers()
	for _, f := range all {
		if !f.progress.includes(kind, entry.sinceVersion) {
			return metav1.Condition{Status: metav1.ConditionFalse, Reason: reasonPending, Message: truncate.Message(f.awaiting, maxConditionMessage)}, err
		}
	}
	return inForce, err
}

// obstacle says what in the policy itself, or in what the hub serves, keeps it from being in force.
func (s *snapshot) obstacle(entry storedPolicy) (reason, message string) {
	if entry.problems != nil {
		return reasonInvalid, entry.problems.Error()
	}
	text := func(path ...string) string {
		value, _, _ := unstructured.NestedString(entry.object.Object, path...)
		return value
	}
	switch {
	case entry.policy.Has(policies.Expires):
		if expires, err := time.Parse(time.RFC3339, text("spec", "expires")); err == nil && !s.taken.Before(expires) {
			return reasonExpired, "it expired at " + text("spec", "expires")
		}
	case entry.policy.Has(policies.DescribesType):
		target := schema.GroupVersionKind{Group: text("spec", "target", "group"), Version: text("spec", "target", "version"), Kind: text("spec", "target", "kind")}
		if _, ok := s.kinds.Resource(target); !ok {
			return reasonNotServed, fmt.Sprintf("the hub does not serve %s in %s", target.Kind, target.GroupVersion())
		}
	}
	return "", ""
}

func statusOf(obj *unstructured.Unstructured) v1alpha1.PolicyStatus {
	var status v1alpha1.PolicyStatus
	if content, ok := obj.Object["status"].(map[string]any); ok {
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(content, &status) // what cannot be read is written anew
	}
	return status
}

// write leaves the audit's part of the status alone. A policy that changed meanwhile is judged again.
func (w *statusWriter) write(ctx context.Context, policy *unstructured.Unstructured, status v1alpha1.PolicyStatus) error {
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": policy.GetResourceVersion()},
		"status":   map[string]any{"observedGeneration": status.ObservedGeneration, "conditions": status.Conditions, "warnings": status.Warnings},
	})
	if err != nil {
		return err
	}
	err = w.live.Status().Patch(ctx, policy.DeepCopy(), client.RawPatch(types.MergePatchType, patch), client.FieldOwner("celfed-policy-status"))
	if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return fmt.Errorf("writing the status of %s %s: %w", policy.GetKind(), policy.GetName(), err)
	}
	return nil
}
