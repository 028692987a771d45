package harness

import (
	"os"
	"os/exec"
	"strings"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// Helm runs the real helm against the hub, as the administrator.
func (s *Scenario) Helm(args ...string) {
	s.t.Helper()
	helm, err := controlplane.Find("helm")
	s.Must(err)
	cmd := exec.CommandContext(s.ctx, helm, append(args, "--namespace", s.Namespace)...)
	cmd.Env = []string{"KUBECONFIG=" + s.fleet.Kubeconfig(), "HOME=" + s.fleet.dir, "PATH=" + os.Getenv("PATH")}
	if printed, err := cmd.CombinedOutput(); err != nil {
		s.failWithState("helm "+strings.Join(args, " "), string(printed), "success", err)
	}
}
