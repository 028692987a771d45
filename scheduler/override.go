package scheduler

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// overrides groups the members by patch. A held member keeps the one that it had.
func (d *decider) overrides() []v1alpha1.ClusterPatch {
	var all []v1alpha1.ClusterPatch
	position := map[string]int{}
	byVariant := map[*variant]string{}
	for _, c := range d.placed {
		var patch, own []v1alpha1.PatchOperation
		var text string
		switch {
		case c.state == held:
			patch = policies.PatchFor(d.previousOverrides, c.name)
			text = textOf(patch)
		case c.state == chosen && len(c.copy.Patch) > 0:
			if patch, own, text = c.copy.Patch, c.copy.own, byVariant[c.copy]; text == "" {
				text = textOf(slices.Concat(patch, own))
				byVariant[c.copy] = text
			}
		}
		if len(patch) == 0 {
			continue
		}
		at, ok := position[text]
		if !ok {
			at, position[text] = len(all), len(all)
			all = append(all, v1alpha1.ClusterPatch{Patch: patch, Own: own})
		}
		all[at].Clusters = append(all[at].Clusters, c.name)
	}
	return all
}

// textOf is equal for equal patches.
func textOf(patch []v1alpha1.PatchOperation) string {
	var text strings.Builder
	for _, op := range patch {
		text.WriteString(string(op.Op) + "\x00" + op.Path + "\x00" + op.From + "\x00")
		if op.Value != nil {
			text.Write(op.Value.Raw)
		}
		text.WriteByte(0)
	}
	return text.String()
}

// Override returns the Override of a generated Placement, or nil if nothing differs. The patches of
// a Secret are data too, so they come in a Secret of the same name, which the Override refers to.
func (d Decision) Override() (*v1alpha1.Override, *corev1.Secret, error) {
	if d.Placement == nil || d.HandWritten || len(d.Overrides) == 0 {
		return nil, nil, nil
	}
	metadata := metav1.ObjectMeta{
		Namespace: d.Placement.Namespace, Name: d.Placement.Name,
		Labels: map[string]string{v1alpha1.ManagedByLabel: d.Placement.Labels[v1alpha1.ManagedByLabel]},
	}
	override := &v1alpha1.Override{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Override"},
		ObjectMeta: metadata,
		Spec:       v1alpha1.OverrideSpec{Target: d.Placement.Spec.Target},
	}
	if !d.Key.IsSecret() {
		override.Spec.Overrides = d.Overrides
		return override, nil, nil
	}
	data, err := json.Marshal(d.Overrides)
	if err != nil {
		return nil, nil, fmt.Errorf("the overrides of %s are not valid JSON", d.Key) // err could quote them
	}
	override.Spec.SecretRef = &v1alpha1.SecretReference{Name: metadata.Name}
	return override, &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: *metadata.DeepCopy(),
		Data:       map[string][]byte{v1alpha1.OverridesSecretKey: data, v1alpha1.OverrideHashKey: []byte(d.Placement.Spec.OverrideHash)},
	}, nil
}
