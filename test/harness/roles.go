package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// sandboxRules are what a sandbox needs beyond the chart: it writes its sources' status and switches off the
// members' webhooks, as a dedicated hub does, and no Helm release has made its webhook configuration.
const sandboxRules = `rbac.extraRules=[
	{"apiGroups": ["*"], "resources": ["*/status"], "verbs": ["update"]},
	{"apiGroups": ["admissionregistration.k8s.io"], "resources": ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"], "verbs": ["update"]},
	{"apiGroups": ["admissionregistration.k8s.io"], "resources": ["validatingwebhookconfigurations"], "verbs": ["create"]}]`

// grantChartRoles gives celfed the roles that the chart does, so that every test shows them to be enough.
func grantChartRoles(ctx context.Context, hub *controlplane.Server) error {
	roles, err := renderRoles(ctx)
	if err != nil {
		return err
	}
	err = client.IgnoreAlreadyExists(hub.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.SystemNamespace}}))
	// The ClusterRole goes last, since the sandbox waits only for that one to count.
	for _, role := range slices.Backward(roles) {
		if role.Object["subjects"] != nil {
			role.Object["subjects"] = []any{map[string]any{"kind": "User", "name": sandbox.CelfedUser}}
		}
		err = errors.Join(err, client.IgnoreAlreadyExists(hub.Client.Create(ctx, role)))
	}
	return err
}

func renderRoles(ctx context.Context) (roles []*unstructured.Unstructured, err error) {
	helm, err := controlplane.Find("helm")
	if err != nil {
		return nil, err
	}
	_, here, _, _ := runtime.Caller(0)
	render := exec.CommandContext(ctx, helm, "template", "celfed", filepath.Join(filepath.Dir(here), "../../charts/celfed"),
		"--namespace", v1alpha1.SystemNamespace, "--show-only", "templates/rbac.yaml", "--set-json", sandboxRules,
		"--set", "setup=existing,config.dns.domain=example.com,config.fleetAPI.address=:8443")
	render.Stderr = os.Stderr
	rendered, err := render.Output()
	if err != nil {
		return nil, fmt.Errorf("rendering the chart's roles: %w", err)
	}
	for documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(rendered)); ; {
		role := &unstructured.Unstructured{}
		if err := documents.Decode(role); errors.Is(err, io.EOF) {
			return roles, nil
		} else if err != nil {
			return nil, err
		}
		roles = append(roles, role)
	}
}

var refusal = regexp.MustCompile(`.*is forbidden: User \\*"` + sandbox.CelfedUser + `\\*".*`)

// checkPermitted fails if the log shows that the roles refused celfed anything.
func (f *Fleet) checkPermitted() error {
	log, err := os.ReadFile(f.Log())
	if line := refusal.Find(log); line != nil {
		return fmt.Errorf("the chart's roles lack a permission: %s", line)
	}
	return err
}
