package offline

import (
	"bytes"
	"encoding/json"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

// shareTexts holds the YAML of each distinct share, by its JSON. Shares are most of a large plan, few
// of them differ, and YAML is slow to write.
type shareTexts map[string][]byte

// marshal gives what yaml.Marshal does.
func (t shareTexts) marshal(item any) ([]byte, error) {
	placement, ok := item.(*v1alpha1.Placement)
	if !ok || len(placement.Spec.Clusters) == 0 {
		return yaml.Marshal(item)
	}
	rest := *placement
	rest.Spec.Clusters = []v1alpha1.ClusterShare{}
	document, err := yaml.Marshal(rest)
	if err != nil {
		return nil, err
	}
	// The lines of a string are indented further than this.
	before, after, found := bytes.Cut(document, []byte("\n  clusters: []\n"))
	if !found {
		return yaml.Marshal(item)
	}
	parts := [][]byte{before, []byte("\n  clusters:\n")}
	for i := range placement.Spec.Clusters {
		text, err := t.of(&placement.Spec.Clusters[i])
		if err != nil {
			return nil, err
		}
		parts = append(parts, text)
	}
	return slices.Concat(append(parts, after)...), nil
}

func (t shareTexts) of(share *v1alpha1.ClusterShare) ([]byte, error) {
	key, err := json.Marshal(share)
	if text := t[string(key)]; text != nil || err != nil {
		return text, err
	}
	// At its depth in a Placement, which decides where long strings are folded.
	text, err := yaml.Marshal(map[string]any{"spec": map[string]any{"clusters": []any{share}}})
	if err != nil {
		return nil, err
	}
	t[string(key)] = bytes.TrimPrefix(text, []byte("spec:\n  clusters:\n"))
	return t[string(key)], nil
}
