package webhook

import (
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies"
)

// adviceSeconds keeps a request from waiting long for what is only a warning.
const adviceSeconds = 3

// worthAdvice leaves out what controllers make, which is never placed, and updates that change no decision.
const worthAdvice = `!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))` +
	` && (oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels)`

// adviceEntries sends only what the scheduler can warn of, and only where a placement policy may select it:
// what runs to an end, on a schedule or under an autoscaler, and every workload once there is a Guardrail or a FleetQuota.
func (s Settings) adviceEntries(set *policies.Set, kinds served.Kinds) []registrationv1.ValidatingWebhook {
	if !s.Advise {
		return nil
	}
	var placing []*policies.Policy
	for _, policy := range set.Policies() {
		if policy.Has(policies.Places) {
			placing = append(placing, policy)
		}
	}
	rules, namespaces := ruleSet{}, sets.New[string]()
	for quota := range set.AllQuotas {
		namespaces.Insert(quota.Namespace)
	}
	hasQuotas := namespaces.Len() > 0
	for _, typ := range set.Types() {
		kind, ok := kinds[typ.Kind.GroupKind()]
		if ok && hasQuotas && typ.Enabled && (typ.IsWorkload() || typ.IsAutoscaler()) {
			rules.add(kind.Group, kind.Plural, []string{"scale"}, v1alpha1.OperationCreate, v1alpha1.OperationUpdate)
		}
		if !ok || !typ.RunsToEnd() && kind.Kind != "CronJob" && !typ.IsAutoscaler() && (!set.HasGuardrails() || !typ.IsWorkload()) {
			continue
		}
		for _, policy := range placing {
			// An autoscaler follows its target, whether or not it is selected itself.
			if policy.MaySelect(typ) || typ.IsAutoscaler() {
				rules.add(kind.Group, kind.Plural, nil, v1alpha1.OperationCreate, v1alpha1.OperationUpdate)
				namespaces.Insert(policy.Namespace)
			}
		}
	}
	advice := s.entry("advice", admission.CheckAdvice, registrationv1.Ignore, rules.list()...)
	advice.TimeoutSeconds = new(min(*advice.TimeoutSeconds, adviceSeconds))
	advice.MatchConditions = []registrationv1.MatchCondition{{Name: "worth-advice", Expression: worthAdvice}}
	advice.NamespaceSelector = s.governedNamespaces()
	if !namespaces.Has(metav1.NamespaceAll) {
		advice.NamespaceSelector.MatchExpressions = slices.Insert(advice.NamespaceSelector.MatchExpressions, 0,
			metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: sets.List(namespaces)})
	}
	return []registrationv1.ValidatingWebhook{advice}
}
