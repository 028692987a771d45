package apiserver

import (
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
)

const onlyWhenRolling = "may be set only when the type is RollingUpdate"

// controller covers what the kinds that keep Pods running have in common.
func (v *validator) controller(replicas *int32, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims ...string) {
	v.notNegative("spec.replicas", replicas)
	v.template("spec.template", template, claims...)
	v.refuseIf(template.Spec.RestartPolicy != corev1.RestartPolicyAlways, "spec.template.spec.restartPolicy", "must be Always")
	if !v.require(selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0, "spec.selector") {
		return
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	v.refuseIf(err != nil, "spec.selector", "is not a valid label selector")
	if err == nil && !parsed.Matches(labels.Set(template.Labels)) && v.require(len(template.Labels) > 0, "spec.template.metadata.labels") {
		v.refuseIf(true, "spec.selector", "does not match the template's labels")
	}
}

func (v *validator) deployment(spec *appsv1.DeploymentSpec) {
	v.controller(spec.Replicas, spec.Selector, &spec.Template)
	v.notNegative("spec.minReadySeconds", &spec.MinReadySeconds)
	v.notNegative("spec.revisionHistoryLimit", spec.RevisionHistoryLimit)
	v.refuseIf(*spec.ProgressDeadlineSeconds <= spec.MinReadySeconds, "spec.progressDeadlineSeconds", "must be greater than minReadySeconds")
	rolling := spec.Strategy.RollingUpdate
	if spec.Strategy.Type != appsv1.RollingUpdateDeploymentStrategyType {
		v.refuseIf(rolling != nil, "spec.strategy.rollingUpdate", onlyWhenRolling)
		return
	}
	isZero := func(amount *intstr.IntOrString) bool { return strings.TrimSuffix(amount.String(), "%") == "0" }
	v.refuseIf(isZero(rolling.MaxSurge) && isZero(rolling.MaxUnavailable), "spec.strategy.rollingUpdate.maxUnavailable", "may not be 0 when maxSurge is 0")
}

func (v *validator) statefulSet(set *appsv1.StatefulSet) {
	v.name(set, validation.IsDNS1123Label)
	var claims []string
	for i := range set.Spec.VolumeClaimTemplates {
		claims = append(claims, set.Spec.VolumeClaimTemplates[i].Name)
	}
	v.controller(set.Spec.Replicas, set.Spec.Selector, &set.Spec.Template, claims...)
	strategy := set.Spec.UpdateStrategy
	v.refuseIf(strategy.Type == appsv1.OnDeleteStatefulSetStrategyType && strategy.RollingUpdate != nil, "spec.updateStrategy.rollingUpdate", onlyWhenRolling)
}

func (v *validator) job(job *batchv1.Job) {
	if !*job.Spec.ManualSelector {
		v.name(job, atMost(validation.DNS1123LabelMaxLength)) // it becomes a label
	}
	v.jobSpec("spec", &job.Spec)
}

func (v *validator) jobSpec(at string, spec *batchv1.JobSpec) {
	v.notNegative(at+".parallelism", spec.Parallelism)
	v.notNegative(at+".completions", spec.Completions)
	v.notNegative(at+".backoffLimit", spec.BackoffLimit)
	v.notNegative(at+".ttlSecondsAfterFinished", spec.TTLSecondsAfterFinished)
	v.template(at+".template", &spec.Template)
	if spec.Template.Spec.RestartPolicy == corev1.RestartPolicyAlways {
		// Always is the default, so it is rarely what somebody wrote.
		v.refusals = append(v.refusals, Refusal{Field: at + ".template.spec.restartPolicy", Message: "must be Never or OnFailure", Missing: true})
	}
}

// maxCronJobName leaves room for the time that ends the name of each Job.
const maxCronJobName = 52

func (v *validator) cronJob(job *batchv1.CronJob) {
	v.name(job, atMost(maxCronJobName))
	v.jobSpec("spec.jobTemplate.spec", &job.Spec.JobTemplate.Spec)
	switch schedule := job.Spec.Schedule; {
	case !v.require(schedule != "", "spec.schedule"):
	case strings.Contains(schedule, "TZ"):
		v.refuseIf(true, "spec.schedule", "cannot name a time zone; use spec.timeZone")
	default:
		_, err := cron.ParseStandard(schedule)
		v.refuseIf(err != nil, "spec.schedule", `must be a schedule of five fields, such as "0 3 * * *"`)
	}
}

func (v *validator) replicaRange(least, most int32) {
	if v.require(most != 0, "spec.maxReplicas") {
		v.refuseIf(most < least, "spec.maxReplicas", "must be at least minReplicas")
	}
	v.notNegative("spec.minReplicas", &least)
}

func atMost(length int) func(string) []string {
	return func(name string) []string {
		if len(name) > length {
			return []string{validation.MaxLenError(length)}
		}
		return nil
	}
}
