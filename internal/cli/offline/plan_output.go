package offline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// eachPlanItem visits the Placements and Overrides one by one, since those of a large fleet would not
// fit in memory twice. The Secret that holds a Secret's overrides is left out.
func eachPlanItem(plan *input.Plan, visit func(item any) error) error {
	for _, decision := range plan.Decisions {
		items := []any{decision.Placement}
		override, err := plan.OverrideOf(decision)
		if err != nil {
			return err
		}
		if override != nil {
			items = append(items, override)
		}
		for _, superseded := range decision.Superseded {
			items = append(items, superseded)
		}
		for _, item := range items {
			if err := visit(item); err != nil {
				return err
			}
		}
	}
	return nil
}

func writePlanJSON(w io.Writer, plan *input.Plan, rollouts []plannedRollout) error {
	const indent = "    "
	var item bytes.Buffer
	encoder := json.NewEncoder(&item)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")

	fmt.Fprint(w, "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [")
	separator := "\n"
	write := func(value any) error {
		item.Reset()
		if err := encoder.Encode(value); err != nil {
			return err
		}
		_, err := fmt.Fprintf(w, "%s%s%s", separator, indent, bytes.TrimSpace(item.Bytes()))
		separator = ",\n"
		return err
	}
	err := eachPlanItem(plan, write)
	if len(rollouts) > 0 {
		fmt.Fprint(w, "\n  ],\n  \"rollouts\": [")
		separator = "\n"
	}
	for _, rollout := range rollouts {
		err = cmp.Or(err, write(rollout))
	}
	fmt.Fprint(w, "\n  ]\n}\n")
	return err
}

func writePlanYAML(w io.Writer, plan *input.Plan) error {
	shares := shareTexts{}
	return eachPlanItem(plan, func(value any) error {
		document, err := shares.marshal(value)
		if err == nil {
			_, err = fmt.Fprintf(w, "---\n%s", document)
		}
		return err
	})
}

type planRow struct {
	key                     policies.Key
	clusters, status, notes string
	failing                 bool
}

func writePlanTable(w io.Writer, colours output.Palette, plan *input.Plan) error {
	rows := planRows(plan)
	if len(rows) == 0 {
		return nil
	}
	table := output.NewTable(w)
	fmt.Fprintf(table, "NAMESPACE\tOBJECT\t%s\tCLUSTERS\tNOTES\n", colours.Plain("STATUS"))
	for _, row := range rows {
		paint := colours.Good
		if row.failing {
			paint = colours.Bad
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s", output.Printable(cmp.Or(row.key.Namespace, "-")), output.Printable(row.key.Kind+"/"+row.key.Name),
			paint(row.status), output.Printable(row.clusters))
		fmt.Fprintf(table, "\t%s\n", output.Printable(cmp.Or(row.notes, "-")))
	}
	return table.Flush()
}

func planRows(plan *input.Plan) []planRow {
	var rows []planRow
	for _, use := range plan.Quotas {
		key := policies.Key{Group: v1alpha1.Group, Kind: use.Quota.Kind, Namespace: use.Quota.Namespace, Name: use.Quota.Name}
		rows = append(rows, planRow{key: key, status: "InForce", clusters: "-", notes: scheduler.UsageSummary(use.Quota, use.Used)})
	}
	denied := map[policies.Key]int{}
	for _, admission := range plan.Admissions {
		var denials []string
		for _, violation := range admission.Verdict.Violations {
			if violation.Denies() {
				denials = append(denials, violation.String())
			}
		}
		if len(denials) > 0 {
			key := policies.KeyOf(admission.Document.Object)
			denied[key] = len(rows)
			rows = append(rows, planRow{key, "none", "Denied", strings.Join(denials, "; "), true})
		}
	}
	for _, decision := range plan.Decisions {
		if at, ok := denied[decision.Key]; ok {
			rows[at].clusters = describeShares(decision.Placement.Spec.Clusters) + " (as before)"
			continue
		}
		rows = append(rows, decisionRow(decision, decision.Placement))
		for _, superseded := range decision.Superseded {
			rows = append(rows, decisionRow(decision, superseded))
		}
	}
	slices.SortStableFunc(rows, func(a, b planRow) int { return a.key.Compare(b.key) })
	return rows
}

func decisionRow(decision scheduler.Decision, p *v1alpha1.Placement) planRow {
	row := planRow{key: decision.Key, clusters: describeShares(p.Spec.Clusters)}
	if decision.Skip {
		row.status, row.notes = "Unchanged", "the kind is not federated"
		return row
	}
	condition := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled)
	row.status, row.failing = condition.Reason, condition.Status != metav1.ConditionTrue

	var notes []string
	if condition.Message != "" {
		notes = append(notes, condition.Message)
	}
	// The gate's rejections surprise; the others are what the policy asked for.
	for _, rejection := range p.Status.Rejected {
		if stage := rejection.Stage; !row.failing && (stage == v1alpha1.StageRender || stage == v1alpha1.StageGuardrail || stage == v1alpha1.StageValidation) {
			notes = append(notes, fmt.Sprintf("not %s: %s: %s",
				output.SomeOf(rejection.Clusters, int(rejection.Count), ", "), strings.TrimSpace(string(stage)+" "+rejection.Rule), rejection.Message))
		}
	}
	if evicted := p.Spec.Evicted; len(evicted) > 0 {
		notes = append(notes, "evicted from "+output.SomeOf(evicted, len(evicted), ", "))
	}
	if len(notes) == 0 && len(decision.Patches()) > 0 {
		notes = append(notes, "with overrides")
	}
	row.notes = strings.Join(notes, "; ")
	return row
}

func describeShares(shares []v1alpha1.ClusterShare) string {
	if len(shares) == 0 {
		return "none"
	}
	var parts []string
	for _, share := range shares[:min(len(shares), output.MostListed)] {
		parts = append(parts, share.String())
	}
	return output.SomeOf(parts, len(shares), " ")
}
