package library_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
)

// comparison judges workloads by a library policy and by Kubernetes' own checks for the same level.
type comparison struct {
	level           api.Level
	library         *input.Input
	upstream        policy.Evaluator
	allowed, denied int
}

func atEachLevel(t *testing.T, run func(*testing.T, *comparison)) {
	upstream, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []api.Level{api.LevelBaseline, api.LevelRestricted} {
		t.Run(string(level), func(t *testing.T) {
			c := &comparison{level: level, library: load(t, "pod-security-"+string(level)+".yaml"), upstream: upstream}
			run(t, c)
			t.Logf("%d allowed, %d denied", c.allowed, c.denied)
		})
	}
}

// compare wants as many broken controls on both sides, which is stricter than equal verdicts.
func (c *comparison) compare(t *testing.T, workload *unstructured.Unstructured, pod *corev1.PodTemplateSpec) {
	t.Helper()
	var want []string
	for _, result := range c.upstream.EvaluatePod(api.LevelVersion{Level: c.level, Version: api.LatestVersion()}, &pod.ObjectMeta, &pod.Spec) {
		if !result.Allowed {
			want = append(want, result.ForbiddenReason)
		}
	}
	var got []string
	for _, v := range c.library.Set.Validate(t.Context(), c.library.Request(&manifest.Document{Object: workload}, time.Time{})) {
		if v.Errored || strings.HasPrefix(v.Message, "failed expression") {
			t.Fatal(v)
		}
		// Upstream has one check for the capabilities that are added and those that are not dropped.
		if !aboutCapabilities(v.Message) || !slices.ContainsFunc(got, aboutCapabilities) {
			got = append(got, v.Message)
		}
	}
	if len(got) != len(want) {
		text, _ := workload.MarshalJSON()
		t.Fatalf("the library finds %q\nKubernetes finds %q\nin %s", got, want, text)
	}
	if len(want) == 0 {
		c.allowed++
	} else {
		c.denied++
	}
}

func aboutCapabilities(message string) bool {
	return strings.HasPrefix(message, "securityContext.capabilities")
}

func TestPodSecurityAgreesWithKubernetesOnGeneratedPods(t *testing.T) {
	const pods = 3000
	atEachLevel(t, func(t *testing.T, c *comparison) {
		g := generator{rand.New(rand.NewPCG(3, 7))}
		for range pods {
			pod := g.pod()
			object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(g.workload(pod))
			if err != nil {
				t.Fatal(err)
			}
			c.compare(t, &unstructured.Unstructured{Object: object}, &pod)
		}
		if min(c.allowed, c.denied) < pods/10 {
			t.Error("the generated pods lean too far to one verdict")
		}
	})
}

func TestPodSecurityAgreesWithKubernetesOnTheCorpus(t *testing.T) {
	corpus := os.Getenv("CELFED_CORPUS")
	if corpus == "" {
		t.Skip("CELFED_CORPUS is not set")
	}
	atEachLevel(t, func(t *testing.T, c *comparison) {
		file, err := os.Open(filepath.Join(corpus, "kubescape", "cases.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		for lines := json.NewDecoder(file); lines.More(); {
			var line struct{ Stored unstructured.Unstructured }
			if err := lines.Decode(&line); err != nil {
				t.Fatal(err)
			}
			line.Stored.SetNamespace("shop")
			if pod := podOf(t, &line.Stored); pod != nil {
				c.compare(t, &line.Stored, pod)
			}
		}
		if c.denied == 0 {
			t.Error("no workload of the corpus was denied")
		}
	})
}

// podOf returns nil for an object that is no workload.
func podOf(t *testing.T, object *unstructured.Unstructured) *corev1.PodTemplateSpec {
	for _, path := range [][]string{{}, {"spec", "template"}, {"spec", "jobTemplate", "spec", "template"}} {
		fields, _, _ := unstructured.NestedMap(object.Object, path...)
		if _, found, _ := unstructured.NestedSlice(fields, "spec", "containers"); found {
			pod := &corev1.PodTemplateSpec{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, pod); err != nil {
				t.Fatal(err)
			}
			return pod
		}
	}
	return nil
}
