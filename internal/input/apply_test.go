package input_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

func TestAChangeIsMergedAsKubectlAppliesIt(t *testing.T) {
	plane, err := controlplane.Start(t.Context(), controlplane.Options{}, "hub")
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	program, err := controlplane.Find("kubectl")
	must(t, err)
	dir := t.TempDir()
	must(t, controlplane.WriteKubeconfig(filepath.Join(dir, "config"), "hub", map[string]*rest.Config{"hub": plane.Server("hub").Config()}))
	parse := func(text string) []*manifest.Document {
		documents, problems := manifest.Parse("f", []byte(text))
		must(t, problems.Err())
		return documents
	}
	kubectl := func(stdin string, args ...string) *manifest.Document {
		cmd := exec.CommandContext(t.Context(), program, append(args, "--kubeconfig", filepath.Join(dir, "config"), "--cache-dir", dir, "-o", "json", "--show-managed-fields")...)
		cmd.Stdin, cmd.Stderr = strings.NewReader("---\n"+stdin), t.Output()
		output, err := cmd.Output()
		must(t, err)
		return &manifest.Document{Object: parse(string(output))[0].Object}
	}

	deployment := func(strategy, podSpec string) string {
		return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {strategy: {` + strategy + `},
  selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {` + podSpec + `}}}}`
	}
	for _, tc := range []struct{ object, first, othersPatch, second string }{
		{
			"deployment/web",
			deployment("", `containers: [{name: web, image: "web:1", env: [{name: OLD, value: a}]}, {name: gone, image: gone}]`),
			`{"spec": {"template": {"spec": {"containers": [{"name": "proxy", "image": "proxy"}, {"name": "web", "env": [{"name": "ADDED", "value": "b"}]}]}}}}`,
			deployment("type: Recreate", `containers: [{name: web, image: web, env: [{name: NEW, value: c}]}]`),
		},
		{
			"service/web",
			`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: a, port: 80}]}}`,
			`{"spec": {"ports": [{"name": "added", "port": 81}]}}`,
			`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: a, port: 80, targetPort: 8080}]}}`,
		},
	} {
		kubectl(tc.first, "apply", "-f", "-")
		live := kubectl("", "patch", tc.object, "-p", tc.othersPatch)
		live.Resource, _ = manifest.NewCatalog().Lookup(live.Object.GroupVersionKind())
		in, problems := input.Existing([]*manifest.Document{live})
		must(t, problems.Err())
		predicted, _, problems := in.Apply(t.Context(), input.Change{Apply: parse(tc.second)})
		must(t, problems.Err())
		if diff := cmp.Diff(kubectl(tc.second, "apply", "-f", "-").Object.Object["spec"], predicted.Objects[0].Object.Object["spec"]); diff != "" {
			t.Errorf("%s: -kubectl +celfed:\n%s", tc.object, diff)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
