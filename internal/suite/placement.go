package suite

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// comparePlan compares the decision for the object under test, as a plan of the case's whole input would make it.
func (c *caseRunner) comparePlan(ctx context.Context, in *input.Input, subject *manifest.Document, verdict admission.Verdict) {
	// A denied object goes nowhere, which must not pass for the work of a placement policy or Guardrail.
	if c.Expect.Allowed == nil && !verdict.Allowed() {
		c.mismatch("allowed", []string{"true, since the case expects a placement"}, describeDenials(verdict.Violations))
		return
	}
	decision, copies, err := c.plan(ctx, in, subject)
	if err != nil {
		c.accept(manifest.Problems{c.document.Errorf(c.field, "%v", err)})
		return
	}
	placement := decision.Placement
	c.compareClusters(placement)
	c.compareHeld(placement)
	if want, got := c.Expect.Unplaced, placement.Status.Unplaced; want != nil && *want != got {
		c.mismatch("unplaced", []string{fmt.Sprint(*want)}, []string{fmt.Sprint(got)})
	}
	c.compareRejected(decision)
	c.compareRendered(copies, subject.Key().IsSecret())
}

// plan gives an empty Placement for an object that has none.
func (c *caseRunner) plan(ctx context.Context, in *input.Input, subject *manifest.Document) (scheduler.Decision, map[string]*unstructured.Unstructured, error) {
	key := policies.KeyOf(subject.Object)
	focus := input.Focus{Only: &key, Reasons: func(other policies.Key) []string {
		if other != key {
			return nil
		}
		return slices.Collect(maps.Keys(c.Expect.Rejected))
	}}
	plan, err := in.Plan(ctx, c.now(), focus)
	if err != nil {
		return scheduler.Decision{}, nil, err
	}
	for _, decision := range plan.Decisions {
		if decision.Key == key {
			copies, err := plan.Copies(ctx, decision)
			return decision, copies, err
		}
	}
	return scheduler.Decision{Placement: &v1alpha1.Placement{}}, nil, nil
}

func (c *caseRunner) compareClusters(placement *v1alpha1.Placement) {
	want := c.Expect.Clusters
	if want == nil {
		return
	}
	got := map[string]*int32{}
	for _, share := range placement.Spec.Clusters {
		got[share.Name] = share.Replicas
	}
	if !maps.EqualFunc(want, got, func(want, got *int32) bool { return want == nil || (got != nil && *want == *got) }) {
		lines := []string{describeShares(got)}
		for _, rejection := range placement.Status.Rejected {
			lines = append(lines, fmt.Sprintf("(%s rejected: %s)", strings.Join(rejection.Clusters, ", "), describeRejection(rejection)))
		}
		c.mismatch("clusters", []string{describeShares(want)}, lines)
	}
}

func describeShares(shares map[string]*int32) string {
	names := slices.Sorted(maps.Keys(shares))
	for i, name := range names {
		if replicas := shares[name]; replicas != nil {
			names[i] = fmt.Sprintf("%s: %d", name, *replicas)
		}
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (c *caseRunner) compareHeld(placement *v1alpha1.Placement) {
	var got []string
	for _, share := range placement.Spec.Clusters {
		if share.Hold != "" {
			got = append(got, share.Name)
		}
	}
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(c.Expect.Held)); c.Expect.Held != nil && !slices.Equal(want, got) {
		c.mismatch("held", []string{"[" + strings.Join(want, ", ") + "]"}, []string{"[" + strings.Join(got, ", ") + "]"})
	}
}

// compareRejected reads the trace, since a status names only the first few clusters of each reason.
func (c *caseRunner) compareRejected(decision scheduler.Decision) {
	for _, cluster := range slices.Sorted(maps.Keys(c.Expect.Rejected)) {
		want, got := c.Expect.Rejected[cluster], "(not rejected)"
		at := slices.IndexFunc(decision.Trace, func(t scheduler.ClusterTrace) bool { return t.Name == cluster && t.Share == nil && t.Stage != "" })
		if at >= 0 {
			t := decision.Trace[at]
			rejection := v1alpha1.Rejection{Stage: t.Stage, Rule: t.Rule, Message: t.Message}
			if unsetOr(want.Stage, rejection.Stage) && unsetOr(want.Rule, rejection.Rule) && want.accepts(rejection.Message) {
				continue
			}
			got = describeRejection(rejection)
		}
		c.mismatch("rejected."+cluster, []string{want.String()}, []string{got})
	}
}

func (e expectedRejection) String() string {
	return flow("stage", string(e.Stage), "rule", e.Rule, "message", quoted(e.Message), "messageContains", quoted(e.MessageContains))
}

func describeRejection(r v1alpha1.Rejection) string {
	return expectedRejection{Stage: r.Stage, Rule: r.Rule, expectedMessage: expectedMessage{Message: r.Message}}.String()
}

func (c *caseRunner) compareRendered(copies map[string]*unstructured.Unstructured, secret bool) {
	for _, cluster := range slices.Sorted(maps.Keys(c.Expect.Rendered)) {
		field := "rendered." + cluster
		if copies[cluster] == nil {
			c.mismatch(field, []string{"a copy"}, []string{"none"})
			continue
		}
		for _, found := range differences(field, c.Expect.Rendered[cluster], copies[cluster].Object) {
			hidden := secret && !strings.HasPrefix(found.field, field+".metadata.labels")
			c.mismatch(found.field, describeValue(found.want, hidden), describeValue(found.got, hidden))
		}
	}
}
