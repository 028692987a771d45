package upgrade

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// runWorkloads stands in for the members' controller managers, which are not always installed:
// every Deployment becomes available, and every Job succeeds.
func (f *fleet) runWorkloads(t *testing.T) {
	for _, member := range members {
		api := f.plane.Server(member).Client
		report := func(object, before client.Object) {
			must(t, client.IgnoreNotFound(api.Status().Patch(t.Context(), object, client.MergeFrom(before), client.FieldOwner("kube-controller-manager"))))
		}
		var deployments appsv1.DeploymentList
		must(t, api.List(t.Context(), &deployments))
		for _, d := range deployments.Items {
			if d.Status.ObservedGeneration != d.Generation {
				report(available(d), &d)
			}
		}
		var jobs batchv1.JobList
		must(t, api.List(t.Context(), &jobs))
		for _, job := range jobs.Items {
			if job.Status.CompletionTime == nil {
				report(succeeded(job), &job)
			}
		}
	}
}

func available(d appsv1.Deployment) *appsv1.Deployment {
	n := *d.Spec.Replicas
	d.Status = appsv1.DeploymentStatus{
		ObservedGeneration: d.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n,
		Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue},
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"},
		},
	}
	return &d
}

func succeeded(job batchv1.Job) *batchv1.Job {
	now := metav1.Now()
	job.Status = batchv1.JobStatus{
		StartTime: &now, CompletionTime: &now, Succeeded: 1,
		Conditions: []batchv1.JobCondition{
			{Type: batchv1.JobSuccessCriteriaMet, Status: corev1.ConditionTrue},
			{Type: batchv1.JobComplete, Status: corev1.ConditionTrue},
		},
	}
	return &job
}
