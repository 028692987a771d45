package upgrade

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

// essence is the part of a member's object that an upgrade must leave alone, as YAML: all but its
// status, the server's bookkeeping and celfed's own keys.
func essence(t *testing.T, object *unstructured.Unstructured) string {
	if object == nil {
		return "absent\n"
	}
	fields := object.DeepCopy().Object
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	for _, keys := range []map[string]string{labels, annotations} {
		maps.DeleteFunc(keys, func(key, _ string) bool { return strings.HasPrefix(key, v1alpha1.KeyPrefix) })
	}
	fields["metadata"] = map[string]any{
		"uid": object.GetUID(), "deletionTimestamp": object.GetDeletionTimestamp(), "labels": fmt.Sprint(labels), "annotations": fmt.Sprint(annotations),
	}
	// A copy stays celfed's, and a foreign object the member's. Only a Namespace may be taken over.
	if object.GetKind() != "Namespace" {
		fields["managedBy"] = object.GetLabels()[v1alpha1.ManagedByLabel]
	}
	delete(fields, "status")
	if data, ok := fields["data"].(map[string]any); ok && object.GetKind() == "Secret" {
		for key, value := range data {
			plain, err := base64.StdEncoding.DecodeString(value.(string))
			must(t, err)
			data[key] = string(plain)
		}
	}
	text, err := yaml.Marshal(fields)
	must(t, err)
	return string(text)
}

// raised is an essence after the one edit that the scenario's objects get.
func raised(essence string) string { return strings.ReplaceAll(essence, "1.0", "2.0") }

func diff(a, b string) string { return cmp.Diff(strings.Split(a, "\n"), strings.Split(b, "\n")) }

// expectUndisturbed checks every version that the members' objects have had since load. Each is as
// recorded, or raised if its key is among the edited.
func (f *fleet) expectUndisturbed(t *testing.T, edited ...string) {
	t.Helper()
	for _, member := range members {
		for key, recorded := range f.recorded[member] {
			// The marker, the agent's credentials and the roles from joining are not the scenario's.
			if recorded.GetNamespace() == marker || strings.Contains(key, "celfed-member-") {
				continue
			}
			want := essence(t, recorded)
			for _, version := range f.history(t, member, key) {
				if got := essence(t, version); got != want && (got != raised(want) || !slices.Contains(edited, key)) {
					t.Errorf("%s was changed on %s (-recorded +stored):\n%s", key, member, diff(want, got))
					break
				}
			}
		}
		for _, prefix := range []string{"deployments/", "jobs/"} {
			for key := range f.stored(t, member, prefix) {
				if f.recorded[member][key] == nil {
					t.Errorf("%s was started on %s", key, member)
				}
			}
		}
	}
}

// awaitRaised waits until both members' copies have the edit, and differ from the recorded ones in nothing else.
func (f *fleet) awaitRaised(t *testing.T, keys ...string) {
	t.Helper()
	f.eventually(t, func() error {
		f.runWorkloads(t)
		for _, member := range members {
			for _, key := range keys {
				if d := diff(raised(essence(t, f.recorded[member][key])), essence(t, f.stored(t, member, key)[key])); d != "" {
					return fmt.Errorf("%s on %s (-want +stored):\n%s", key, member, d)
				}
			}
		}
		return nil
	})
}
