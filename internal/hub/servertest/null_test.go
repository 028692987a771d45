package servertest

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

func TestANullInAMergeIsRefusedFromEveryClient(t *testing.T) {
	admin := newAdmin(t)
	kubectl, err := controlplane.Find("kubectl")
	must(t, err)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, controlplane.WriteKubeconfig(kubeconfig, "hub", map[string]*rest.Config{"hub": server.Config()}))
	write := func(verb, nodeSelector string) error {
		cmd := exec.CommandContext(t.Context(), kubectl, append(strings.Fields(verb), "--kubeconfig", kubeconfig, "--cache-dir", filepath.Dir(kubeconfig), "-n", admin.namespace, "-f", "-")...)
		cmd.Stdin = strings.NewReader("---\n" + celfed("OverridePolicy", "no-pool", `resources: [{kinds: [Pod]}], rules: [{merge: {spec: {`+nodeSelector+`}}}]`))
		if output, err := cmd.CombinedOutput(); err != nil {
			return errors.New(string(output))
		}
		return nil
	}
	const field, advice = "spec.rules[0].merge.spec.nodeSelector", "write {$patch: delete}"
	for _, verb := range []string{"create", "apply", "apply --server-side"} {
		refused(t, write(verb, "nodeSelector: null"), field, advice)
	}
	must(t, write("apply", ""))
	refused(t, write("apply", "nodeSelector: null"), field, advice)

	must(t, write("apply", "nodeSelector: {$patch: delete}"))
	stored := admin.parse(celfed("OverridePolicy", "no-pool", ""))
	admin.awaitReason(stored, "InForce")
	text, err := json.Marshal(stored.Object["spec"])
	must(t, err)
	must(t, says(string(text), `"nodeSelector":{"$patch":"delete"}`))
}
