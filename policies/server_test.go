package policies_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/apiserver"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/policies"
)

// editPool is one kind's entry in testdata/edits.yaml.
type editPool struct {
	Object, Base    map[string]any
	PodSpec         string
	Edits, Explicit []any
}

// The ways in which an object reaches a hub. All but the first leave a record of what its author wrote.
const (
	byCreate = iota
	byClientSideApply
	byServerSideApply
	fromFile
	ways
)

// TestCopiesAreStoredAsEditedManifests has a real server store a rendered copy, and the author's manifest after
// Kubernetes' own patchers have made the same edits. The two must be equal.
func TestCopiesAreStoredAsEditedManifests(t *testing.T) {
	plane, err := controlplane.Start(t.Context(), controlplane.Options{}, "server")
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	server := dryRunner{plane.Server("server").Client}

	var pools struct {
		PodSpec editPool
		Kinds   []editPool
	}
	text, err := os.ReadFile("testdata/edits.yaml")
	must(t, err)
	must(t, yaml.Unmarshal(text, &pools))
	for seed, pool := range pools.Kinds {
		t.Run(pool.Object["kind"].(string), func(t *testing.T) {
			const rounds = 80
			r, compared := rand.New(rand.NewPCG(17, uint64(seed))), 0
			for round := range rounds {
				if server.compare(t, r, pool, pools.PodSpec, round%ways) {
					compared++
				}
			}
			if compared < rounds/2 {
				t.Errorf("the server took only %d of %d pairs, which tests too little", compared, rounds)
			}
		})
	}
}

// mayPassForDefault matches the edits that, after a create, nothing tells from the server's own.
var mayPassForDefault = regexp.MustCompile(`"(imagePullPolicy|serviceAccount)"`)

type dryRunner struct{ client.Client }

// compare returns false if the manifest is invalid, before or after the edits.
func (s dryRunner) compare(t *testing.T, r *rand.Rand, pool, pod editPool, way int) bool {
	t.Helper()
	draw := func(n int, own, ofPods []any) (edits []any) {
		for range n {
			if pool.PodSpec != "" && (len(own) == 0 || r.IntN(2) == 0) {
				edits = append(edits, within(t, pool.PodSpec, ofPods[r.IntN(len(ofPods))]))
			} else if len(own) > 0 {
				edits = append(edits, own[r.IntN(len(own))])
			}
		}
		return edits
	}
	writes := []any{map[string]any{"metadata": map[string]any{"name": "x", "namespace": "default"}}}
	if pool.PodSpec != "" {
		writes = append(writes, within(t, pool.PodSpec, pod.Base))
	}
	writes = append(writes, draw(r.IntN(4), pool.Edits, pod.Edits)...)
	if way == byCreate {
		writes = slices.DeleteFunc(writes, func(edit any) bool { return mayPassForDefault.Match(marshal(t, edit)) })
	} else {
		writes = append(writes, draw(r.IntN(2), pool.Explicit, pod.Explicit)...)
	}
	edits := draw(1+r.IntN(3), pool.Edits, pod.Edits)
	written := patched(t, &unstructured.Unstructured{Object: pool.Object}, writes)
	edited := patched(t, written, edits)
	if edited == nil {
		return false
	}
	onHub, err := s.write(t, written, way)
	want, wantErr := s.write(t, edited, byCreate)
	if err != nil || wantErr != nil {
		return false
	}

	rules := make([]any, len(edits))
	for i, edit := range edits {
		if rules[i] = map[string]any{"merge": edit}; isPatch(edit) {
			rules[i] = map[string]any{"patch": edit}
		}
	}
	spec := `{"rules": ` + strings.ReplaceAll(string(marshal(t, rules)), "null", `{"$patch": "delete"}`) + "}"
	policy := "ClusterOverridePolicy o " + spec
	set := setOf(t, []string{policy})
	if way == fromFile {
		in, problems := input.Load([]*manifest.Document{{Object: written}, {Object: parsePolicy(t, policy)}}, input.Options{})
		must(t, problems.Err())
		set, onHub = in.Set, in.Objects[0].Object
	}
	src, err := set.Source(t.Context(), onHub, nil, today)
	must(t, err)
	circumstances := fmt.Sprintf("way %d\nmanifest %s\noverride %s", way, marshal(t, written), spec)
	rendered, err := renderFor(t, src, clusterIn("eu-1", "eu"))
	if err != nil {
		t.Fatalf("%s\n%v", circumstances, err)
	}
	got, err := s.write(t, rendered.Object, byCreate)
	if err != nil {
		t.Fatalf("%s\nthe server refuses the copy: %v", circumstances, err)
	}
	if diff := cmp.Diff(withoutAllocations(t, set, want), withoutAllocations(t, set, got)); diff != "" {
		t.Fatalf("%s\n-edited manifest +copy:\n%s", circumstances, diff)
	}
	return true
}

func (s dryRunner) write(t *testing.T, written *unstructured.Unstructured, way int) (*unstructured.Unstructured, error) {
	t.Helper()
	object := written.DeepCopy()
	switch way {
	case byServerSideApply:
		return object, s.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.DryRunAll, client.FieldOwner("author"))
	case byClientSideApply:
		must(t, unstructured.SetNestedField(object.Object, string(marshal(t, written)), "metadata", "annotations", corev1.LastAppliedConfigAnnotation))
	}
	return object, s.Create(t.Context(), object, client.DryRunAll)
}

// withoutAllocations is an object without what differs from one create to the next.
func withoutAllocations(t *testing.T, set *policies.Set, stored *unstructured.Unstructured) map[string]any {
	t.Helper()
	src, err := set.Source(t.Context(), stored, nil, today)
	must(t, err)
	object := src.Stripped().DeepCopy().Object
	if stored.GetKind() == "Pod" {
		unstructured.RemoveNestedField(object, "spec", "tolerations") // admission adds them
	}
	return object
}

// within makes an edit of a pod spec into one of an object that has it at a path.
func within(t *testing.T, path string, edit any) any {
	t.Helper()
	if isPatch(edit) {
		must(t, json.Unmarshal(bytes.ReplaceAll(marshal(t, edit), []byte("POD"), []byte(path)), &edit))
		return edit
	}
	for _, field := range slices.Backward(strings.Split(path[1:], "/")) {
		edit = map[string]any{field: edit}
	}
	return edit
}

func isPatch(edit any) bool {
	_, isList := edit.([]any)
	return isList
}

// patched makes edits as kubectl patch does. It returns nil if one does not apply.
func patched(t *testing.T, object *unstructured.Unstructured, edits []any) *unstructured.Unstructured {
	t.Helper()
	if object == nil {
		return nil
	}
	text := marshal(t, object)
	for _, edit := range edits {
		patch, err := jsonpatch.DecodePatch(marshal(t, edit))
		if isPatch(edit) {
			must(t, err)
			text, err = patch.Apply(text)
		} else {
			text, err = strategicpatch.StrategicMergePatch(text, marshal(t, edit), apiserver.New(object.GroupVersionKind()))
		}
		if err != nil {
			return nil
		}
	}
	return parseObject(t, string(text))
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return bytes.TrimSpace(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
