package servertest

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

func TestAnExistingHubShowsWhatStaysOnIt(t *testing.T) {
	admin := newAdmin(t)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, controlplane.WriteKubeconfig(kubeconfig, "hub", map[string]*rest.Config{"hub": server.Config()}))
	status := func() string {
		var out bytes.Buffer
		cli.Run(t.Context(), []string{"celfed", "status", "--all", "--kubeconfig", kubeconfig}, cli.Streams{Out: &out, Err: &out})
		return out.String()
	}
	const release = `labels: {app.kubernetes.io/instance: $NS}`
	admin.create(member("a", "eu"))
	admin.create(member("b", "eu"))
	admin.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: $NS, ` + release + `}}`)
	admin.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-add-on, ` + release + `}}`)
	admin.create(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: $NS-add-on, ` + release + `}}`)
	admin.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-hubs-own}}`)
	policy := admin.enforce(celfed("PlacementPolicy", "all", ownFleet))
	admin.create(mice)
	eventually(t, func() error { return admin.try(mouse(1)) })
	admin.create(mouse(1))

	federated := func() string {
		if found := meta.FindStatusCondition(statusOf[v1alpha1.PolicyStatus](admin, policy).Conditions, v1alpha1.ConditionFederated); found != nil {
			return found.Message
		}
		return ""
	}
	selected := fmt.Sprintf("Mouse.%s.example.com %[1]s/a", admin.namespace)
	eventually(t, func() error { return says(federated(), selected, "FederatedType") })
	eventually(t, func() error {
		return says(status(), selected, "ClusterRole "+admin.namespace+"-add-on: no placement policy", "ValidatingWebhookConfiguration "+admin.namespace+"-add-on: the kind")
	})
	if text := status(); strings.Contains(text, "hubs-own") {
		t.Errorf("the hub's own objects are listed:\n%s", text)
	}

	admin.enforce(celfed("FederatedType", "mice.$NS.example.com", `target: {group: $NS.example.com, version: v1, kind: Mouse}`))
	awaitPlacements(admin, 2)
	eventually(t, func() error {
		if message := federated(); message != "" {
			return fmt.Errorf("the policy still says: %s", message)
		}
		return nil
	})
}
