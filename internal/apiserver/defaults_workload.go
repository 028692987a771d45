package apiserver

import (
	"maps"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const revisionHistoryLimit = 10

func defaultWorkload(part any) {
	switch p := part.(type) {
	case *appsv1.DeploymentSpec:
		defaultDeployment(p)
	case *appsv1.StatefulSetSpec:
		defaultStatefulSet(p)
	case *appsv1.DaemonSet:
		defaultDaemonSet(p)
	case *appsv1.ReplicaSetSpec:
		orPointer(&p.Replicas, 1)
	case *corev1.ReplicationController:
		orPointer(&p.Spec.Replicas, 1)
		if p.Spec.Template != nil {
			orLabels(&p.Labels, p.Spec.Template.Labels)
			orLabels(&p.Spec.Selector, p.Spec.Template.Labels)
		}
	case *batchv1.Job:
		defaultJob(p)
	case *batchv1.PodFailurePolicyOnPodConditionsPattern:
		orValue(&p.Status, "True")
	case *batchv1.CronJobSpec:
		orValue(&p.ConcurrencyPolicy, "Allow")
		orPointer(&p.Suspend, false)
		orPointer(&p.SuccessfulJobsHistoryLimit, 3)
		orPointer(&p.FailedJobsHistoryLimit, 1)
	case *autoscalingv1.HorizontalPodAutoscalerSpec:
		orPointer(&p.MinReplicas, 1)
		orPointer(&p.TargetCPUUtilizationPercentage, defaultCPUUtilization)
	case *autoscalingv2.HorizontalPodAutoscalerSpec:
		defaultAutoscaler(p)
	}
}

func orLabels(labels *map[string]string, from map[string]string) {
	if len(*labels) == 0 {
		*labels = maps.Clone(from)
	}
}

func defaultDeployment(spec *appsv1.DeploymentSpec) {
	orPointer(&spec.Replicas, 1)
	orPointer(&spec.RevisionHistoryLimit, revisionHistoryLimit)
	orPointer(&spec.ProgressDeadlineSeconds, 600)
	strategy := &spec.Strategy
	orValue(&strategy.Type, "RollingUpdate")
	if strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		orPointer(&strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
		orPointer(&strategy.RollingUpdate.MaxUnavailable, intstr.FromString("25%"))
		orPointer(&strategy.RollingUpdate.MaxSurge, intstr.FromString("25%"))
	}
}

func defaultStatefulSet(spec *appsv1.StatefulSetSpec) {
	orPointer(&spec.Replicas, 1)
	orPointer(&spec.RevisionHistoryLimit, revisionHistoryLimit)
	orValue(&spec.PodManagementPolicy, "OrderedReady")
	orPointer(&spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	orValue(&spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, "Retain")
	orValue(&spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, "Retain")
	strategy := &spec.UpdateStrategy
	if strategy.Type == "" {
		strategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
		orPointer(&strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	}
	if strategy.RollingUpdate != nil {
		orPointer(&strategy.RollingUpdate.Partition, 0)
	}
	for i := range spec.VolumeClaimTemplates {
		spec.VolumeClaimTemplates[i].TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
	}
}

func defaultDaemonSet(set *appsv1.DaemonSet) {
	if !metav1.HasAnnotation(set.ObjectMeta, appsv1.DeprecatedTemplateGeneration) {
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, appsv1.DeprecatedTemplateGeneration, "1")
	}
	orPointer(&set.Spec.RevisionHistoryLimit, revisionHistoryLimit)
	strategy := &set.Spec.UpdateStrategy
	orValue(&strategy.Type, "RollingUpdate")
	if strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		orPointer(&strategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
		orPointer(&strategy.RollingUpdate.MaxUnavailable, intstr.FromInt32(1))
		orPointer(&strategy.RollingUpdate.MaxSurge, intstr.FromInt32(0))
	}
}

// defaultJob is for a Job alone: a CronJob's template gets none of this.
func defaultJob(job *batchv1.Job) {
	spec := &job.Spec
	orLabels(&job.Labels, spec.Template.Labels)
	if spec.Parallelism == nil {
		orPointer(&spec.Completions, 1)
	}
	orPointer(&spec.Parallelism, 1)
	if spec.BackoffLimitPerIndex != nil {
		orPointer(&spec.BackoffLimit, math.MaxInt32)
	}
	orPointer(&spec.BackoffLimit, 6)
	if spec.PodFailurePolicy != nil {
		orPointer(&spec.PodReplacementPolicy, "Failed")
	}
	orPointer(&spec.PodReplacementPolicy, "TerminatingOrFailed")
	orPointer(&spec.CompletionMode, "NonIndexed")
	orPointer(&spec.Suspend, false)
	orPointer(&spec.ManualSelector, false)
}

const defaultCPUUtilization = 80

func defaultAutoscaler(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	orPointer(&spec.MinReplicas, 1)
	if len(spec.Metrics) == 0 {
		target := autoscalingv2.MetricTarget{Type: "Utilization", AverageUtilization: new(int32(defaultCPUUtilization))}
		spec.Metrics = []autoscalingv2.MetricSpec{{Type: "Resource", Resource: &autoscalingv2.ResourceMetricSource{Name: "cpu", Target: target}}}
	}
	if spec.Behavior == nil {
		return
	}
	fourPods := autoscalingv2.HPAScalingPolicy{Type: "Pods", Value: 4, PeriodSeconds: 15}
	allPods := autoscalingv2.HPAScalingPolicy{Type: "Percent", Value: 100, PeriodSeconds: 15}
	defaultScalingRules(&spec.Behavior.ScaleDown, allPods)
	defaultScalingRules(&spec.Behavior.ScaleUp, fourPods, allPods)
	orPointer(&spec.Behavior.ScaleUp.StabilizationWindowSeconds, 0)
}

func defaultScalingRules(rules **autoscalingv2.HPAScalingRules, policies ...autoscalingv2.HPAScalingPolicy) {
	orPointer(rules, autoscalingv2.HPAScalingRules{})
	orPointer(&(*rules).SelectPolicy, "Max")
	if (*rules).Policies == nil {
		(*rules).Policies = policies
	}
}
