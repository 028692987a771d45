package scheduler

import (
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// warnOfRulings reports the failed validations that let copies through, and the edits that they go without.
func (d *decider) warnOfRulings(rulings ...gate.Ruling) {
	for _, ruling := range rulings {
		if len(d.warnings) >= maxWarnings {
			return
		}
		for _, ignored := range ruling.Copy.Ignored {
			d.warnf("%s", ignored)
		}
		for _, f := range ruling.Findings {
			if f.Exception != "" {
				d.warnf("%s (excused by PolicyException %s)", f, f.Exception)
			} else {
				d.warnf("%s", f)
			}
		}
	}
}

// warnOfOverruled tells a tenant which of their policies count for nothing on the platform's object.
func (d *decider) warnOfOverruled(shares []v1alpha1.ClusterShare) {
	for _, warning := range append([]string{d.tenantsFault}, d.intent.Ignored...) {
		if warning != "" {
			d.warnf("%s", warning)
		}
	}
	if d.overruled != "" && (len(shares) > 0 || d.rule != nil) { // otherwise the condition says it
		d.warnf("%s", d.overruled)
	}
}

// warnOfFullCopies is for the kinds that are rarely meant to be in several places at full size.
func (d *decider) warnOfFullCopies(shares []v1alpha1.ClusterShare) {
	if len(shares) < 2 || shares[0].Replicas != nil {
		return
	}
	switch {
	case d.source.Type.RunsToEnd():
		d.warnf("runs in full on each of %d clusters; divide it with a ReplicaSchedulingPreference, or set `limit: 1`", len(shares))
	case d.Key.Group == "batch" && d.Key.Kind == "CronJob":
		d.warnf("fires on each of %d clusters; set `limit: 1` to have it fire once", len(shares))
	case d.autoscaler != nil:
		d.warnf("may scale to %d on each of %d clusters; a ReplicaSchedulingPreference makes that the maximum of the fleet",
			d.autoscaler.MaxReplicas, len(shares))
	}
}

// changeWarnings are about the step from the previous decision, so they have no place in a status.
func (d *decider) changeWarnings(spec *v1alpha1.PlacementSpec) []string {
	if d.previous == nil || d.preference != nil || len(spec.Clusters) < 2 || spec.Clusters[0].Replicas != nil {
		return nil
	}
	for _, policy := range d.previous.Spec.Policies {
		if policy.Kind == preferenceKind {
			return []string{fmt.Sprintf("without %s %s, each of %d clusters gets all %d replicas", policy.Kind, policy.Name, len(spec.Clusters), d.replicas)}
		}
	}
	return nil
}

const preferenceKind = "ReplicaSchedulingPreference"
