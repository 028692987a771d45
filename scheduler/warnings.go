package scheduler

import (
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// warnOfRulings reports the failed validations that let copies through, and the edits that they go without.
func (d *decider) warnOfRulings(rulings ...gate.Result) {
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

// warnOfFullRanges is for an autoscaler, whose maximum is rarely meant for each member.
func (d *decider) warnOfFullRanges(shares []v1alpha1.ClusterShare) {
	if d.autoscaler != nil && d.intent.Preference == nil && len(shares) > 1 && shares[0].Replicas == nil {
		d.warnf("may scale to %d on each of %d clusters; a ReplicaSchedulingPreference makes that the maximum of the fleet",
			d.autoscaler.MaxReplicas, len(shares))
	}
}
