package mcs

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	mcsv1 "sigs.k8s.io/mcs-api/pkg/apis/v1beta1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet/mirror"
)

// exportOn has no ServiceExport if the member has none.
func exportOn(m mirror.Member, key types.NamespacedName) export {
	e := export{ServiceExport: mirror.Get[mcsv1.ServiceExport](m, key.Namespace, key.Name), cluster: m.Name}
	if e.ServiceExport != nil {
		e.service, e.slices = mirror.Get[corev1.Service](m, key.Namespace, key.Name), mirror.SlicesOf(m, key.Namespace, key.Name)
	}
	return e
}

// invalid is empty for an export that counts. An import's own Service cannot be exported: that
// would pass endpoints on under another name and member.
func (e export) invalid() mcsv1.ServiceExportConditionReason {
	switch {
	case e.service == nil:
		return mcsv1.ServiceExportReasonNoService
	case e.service.Spec.Type == corev1.ServiceTypeExternalName, e.service.Labels[v1alpha1.ImportedByLabel] != "", v1alpha1.IsReservedNamespace(e.Namespace):
		return mcsv1.ServiceExportReasonInvalidServiceType
	}
	return ""
}

func (r *round) conditions(e export, obstacles []string) []metav1.Condition {
	valid := mcsv1.NewServiceExportCondition(mcsv1.ServiceExportConditionValid, metav1.ConditionTrue, mcsv1.ServiceExportReasonValid, "")
	ready := mcsv1.NewServiceExportCondition(mcsv1.ServiceExportConditionReady, metav1.ConditionTrue, mcsv1.ServiceExportReasonExported, "")
	conflict := mcsv1.NewServiceExportCondition(mcsv1.ServiceExportConditionConflict, metav1.ConditionFalse, mcsv1.ServiceExportReasonNoConflicts, "")
	switch reason := e.invalid(); {
	case reason != "":
		valid.Status, valid.Reason, valid.Message = metav1.ConditionFalse, string(reason), "it needs a Service of the same name that is neither an ExternalName nor an import's, outside kube-* and celfed's namespaces"
		ready.Status, ready.Reason = metav1.ConditionFalse, string(mcsv1.ServiceExportReasonFailed)
	case r.service == nil: // it became valid during this round
		ready.Status, ready.Reason = metav1.ConditionFalse, string(mcsv1.ServiceExportReasonPending)
	default:
		if len(obstacles) > 0 {
			ready.Message = fmt.Sprintf("not imported by %.2000s", strings.Join(obstacles, "; "))
		}
		if len(r.service.conflicts) > 0 {
			conflict.Status, conflict.Reason = metav1.ConditionTrue, strings.Join(r.service.conflicts, ",")
			conflict.Message = "the exports differ; the oldest, on " + r.service.exports[0].cluster + ", decides"
		}
	}
	return []metav1.Condition{valid, ready, conflict}
}

// report returns the write for the conditions of a member's ServiceExport, if they need one and are celfed's to write.
func (r *round) report(m mirror.Member, obstacles []string) []v1alpha1.MirrorWrite {
	e := exportOn(m, r.key)
	if e.ServiceExport == nil || m.Spec.Paused || r.whyLeft[m.Name]() != "" {
		return nil
	}
	conditions, changed := slices.Clone(e.Status.Conditions), false
	for _, condition := range r.conditions(e, obstacles) {
		condition.ObservedGeneration = e.Generation
		changed = meta.SetStatusCondition(&conditions, condition) || changed
	}
	if !changed {
		return nil
	}
	return []v1alpha1.MirrorWrite{statusWrite(e.ServiceExport, map[string]any{"conditions": conditions})}
}

func writeTo(object client.Object) v1alpha1.MirrorWrite {
	return v1alpha1.MirrorWrite{Resource: mirror.ResourceOf(object), Namespace: object.GetNamespace(), Name: object.GetName()}
}

func statusWrite(object client.Object, status map[string]any) v1alpha1.MirrorWrite {
	write := writeTo(object)
	write.Status = encoded(map[string]any{"metadata": map[string]string{"resourceVersion": object.GetResourceVersion()}, "status": status})
	return write
}

func encoded(content map[string]any) *runtime.RawExtension {
	data, _ := json.Marshal(content) // API types always encode
	return &runtime.RawExtension{Raw: data}
}
