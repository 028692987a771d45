package servertest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/hub/webhook"
)

func TestOutageFailsClosedAndCanBeRepaired(t *testing.T) {
	admin := newAdmin(t)
	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `operations: [CREATE, UPDATE, DELETE], validations: [{expression: "false", message: frozen}]`))
	var broken client.Object
	restart(t, asCelfed, nil, func() {
		refused(t, admin.try(configMap("a", "")), "failed calling webhook")
		refused(t, admin.try(celfed("PlacementPolicy", "a", "")), "failed calling webhook")
		for _, repair := range []string{
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: kube-system}}`,
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: celfed-system}}`,
			`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}}`,
			celfed("PolicyException", "a", "policies: [a]"),
		} {
			must(t, admin.try(repair))
		}
		// Have the next replica upgrade a CRD, which a policy on everything must not prevent.
		crd := admin.parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: guardrails.celfed.io}}`)
		must(t, admin.patch(crd, `{metadata: {annotations: {celfed.io/schema-hash: older}}, spec: {names: {categories: [older]}}}`))
		broken = admin.create(celfed("Guardrail", "$NS", `resources: [{namespaces: [$NS]}], validations: [{expression: "cluster.lables"}]`))
	})
	refused(t, admin.try(configMap("a", "")), "frozen")
	must(t, says(admin.awaitReason(admin.parse(celfed("Guardrail", broken.GetName(), "")), "Invalid"), "spec.validations[0].expression:1:"))
	crd := admin.parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: guardrails.celfed.io}}`)
	must(t, admin.Get(t.Context(), client.ObjectKeyFromObject(crd), crd))
	must(t, says(fmt.Sprint(crd.Object["spec"]), "categories:[celfed]"))

	must(t, admin.Delete(t.Context(), policy))
	eventually(t, func() error { return admin.try(configMap("a", "")) })
}

// settle returns once the leader has taken in all that came before, and audited it.
func settle(admin *user, name string) {
	marker := admin.enforce(celfed("ValidationPolicy", "$NS-"+name, `resources: [{kinds: [ConfigMap], names: [absent]}], validations: [{expression: "true"}]`))
	awaitCounts(admin, marker, v1alpha1.AuditCounts{})
}

func TestRestartWritesNothing(t *testing.T) {
	admin := newAdmin(t)
	bad := admin.create(configMap("bad", "red: x"))
	admin.create(configMap("excused", "red: x"))
	policy := admin.enforce(forbidKey("red", ""))
	exception := admin.enforce(celfed("PolicyException", "$NS", `policies: [$NS-red], resources: [{names: [excused]}]`))
	settle(admin, "before")
	awaitCounts(admin, policy, v1alpha1.AuditCounts{Fail: 1, Excused: 1})
	awaitUses(admin, exception, "ConfigMap "+admin.namespace+"/excused")
	awaitResults(admin, bad, "fail ValidationPolicy $NS-red: no red")

	var seen int
	restart(t, asCelfed, nil, func() {
		prolongOverlap(t) // or the next leader would draw new paths
		writes, err := server.Writes()
		must(t, err)
		seen = len(writes)
	})
	settle(admin, "after")
	writes, err := server.Writes()
	must(t, err)
	for _, w := range writes[seen:] {
		heartbeat := w.Resource == "leases" || w.Resource == "events" && w.Namespace == v1alpha1.SystemNamespace
		ours := w.Namespace == admin.namespace || w.Namespace == "" || w.Resource == "secrets"
		if w.User == celfedUser && ours && !heartbeat && !strings.HasSuffix(w.Resource, "reviews") && w.Name != admin.namespace+"-after" {
			t.Errorf("after the restart: %+v", w)
		}
	}
}

// valve is a way to the API server whose answers can be held back.
type valve struct{ sync.RWMutex }

func (v *valve) config(t *testing.T) *rest.Config {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	config := rest.CopyConfig(asCelfed)
	target, err := url.Parse(config.Host)
	must(t, err)
	config.Host = "https://" + listener.Addr().String()
	go forward(listener, func() string { return target.Host }, func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(writerFunc(func(data []byte) (int, error) {
			v.RLock()
			defer v.RUnlock()
			return to.Write(data)
		}), from)
	})
	return config
}

type writerFunc func([]byte) (int, error)

func (write writerFunc) Write(data []byte) (int, error) { return write(data) }

func TestTwoReplicas(t *testing.T) {
	admin := newAdmin(t)
	var link valve
	second, err := startReplica(link.config(t), nil)
	must(t, err)
	t.Cleanup(func() { restart(t, asCelfed, nil, second.stop) })
	eventually(t, func() error { _, err := httpGet(second.options.HealthAddress, "/readyz"); return err })

	// A policy is not Ready while one replica has not heard of it.
	service.remove(second.options.Webhook.Address)
	link.Lock()
	open := sync.OnceFunc(link.Unlock)
	defer open()
	policy := admin.create(forbidKey("red", ""))
	eventually(t, func() error { return says(admin.awaitReason(policy, "Pending"), "the replica that holds Lease") })
	open()
	admin.awaitReason(policy, "InForce")

	// The second serves at once when the leader goes, and then leads.
	service.add(second.options.Webhook.Address)
	running.stop()
	refused(t, admin.try(configMap("a", "red: x")), "no red")
	if second.reviews(t, "object") == 0 {
		t.Error("the second replica did not answer")
	}
	admin.enforce(forbidKey("blue", ""))
}

func TestAuthorityRotatesWithNoFailedRequest(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	const expiry = "celfed_webhook_certificate_expiry_timestamp_seconds"
	first := running.metric(t, expiry)
	if left := time.Until(time.Unix(int64(first), 0)); left < 300*24*time.Hour {
		t.Errorf("the certificate expires in %v", left)
	}
	var secret corev1.Secret
	key := client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: webhook.SecretName}
	must(t, admin.Get(t.Context(), key, &secret))
	oldAuthority := slices.Clone(secret.Data["ca.crt"])

	must(t, admin.Delete(t.Context(), &secret))
	eventually(t, func() error {
		refused(t, admin.try(configMap("a", "red: x")), "no red")
		if running.metric(t, expiry) == first {
			return errors.New("the old certificate is still served")
		}
		return nil
	})
	// New rules make the API server connect anew.
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [LimitRange], namespaces: [$NS]}], validations: [{expression: "true"}]`))
	refused(t, admin.try(configMap("a", "red: x")), "no red")

	var stored registrationv1.ValidatingWebhookConfiguration
	must(t, errors.Join(admin.Get(t.Context(), key, &secret), admin.Get(t.Context(), client.ObjectKey{Name: webhook.ConfigurationName}, &stored)))
	if bundle := stored.Webhooks[0].ClientConfig.CABundle; bytes.Equal(oldAuthority, secret.Data["ca.crt"]) || !bytes.Contains(bundle, secret.Data["ca.crt"]) {
		t.Error("the configuration does not trust a new authority")
	}
}

func TestDeletedConfigurationComesBack(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	stored := admin.parse(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: celfed}}`)
	must(t, admin.Delete(t.Context(), stored))
	eventually(t, func() error { return admin.Get(t.Context(), client.ObjectKeyFromObject(stored), stored) })
	eventually(t, func() error { return says(fmt.Sprint(admin.try(configMap("a", "red: x"))), "no red") })
}

// documentedRoles returns the roles that the manual gives for admission alone.
func documentedRoles(t *testing.T) []string {
	page, err := os.ReadFile("../../../docs/reference/hub.md")
	must(t, err)
	_, section, _ := strings.Cut(string(page), "## Permissions")
	_, block, _ := strings.Cut(section, "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	return strings.Split(block, "---\n")
}

func TestAdmissionAlone(t *testing.T) {
	admin := newAdmin(t)
	for _, manifest := range documentedRoles(t) {
		role := admin.create(manifest)
		admin.create(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: %sBinding, metadata: {name: $NS, namespace: %q},
			roleRef: {kind: %[1]s, name: %[3]s}, subjects: [{kind: User, name: $NS}]}`, role.GetKind(), role.GetNamespace(), role.GetName()))
	}
	limited, err := server.User(admin.namespace)
	must(t, err)
	eventually(t, func() error {
		return admin.as(limited).List(t.Context(), &corev1.SecretList{}, client.InNamespace(v1alpha1.SystemNamespace))
	})
	t.Cleanup(func() { restart(t, asCelfed, nil, nil) })
	restart(t, limited, func(o *hub.Options) {
		o.Controllers, o.Dedicated = []string{hub.Admission}, true
		o.Webhook.ExcludeNamespaces = []string{corev1.NamespaceDefault}
	}, nil)
	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [ConfigMap, Deployment]}], validations: [{expression: "object.kind == 'Deployment'", message: frozen}]`))
	refused(t, admin.try(configMap("a", "")), "frozen")
	must(t, admin.try(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}`))
	refused(t, admin.try(`{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {celfed.io/managed-by: another-hub}}}`), "only celfed may write")
	must(t, scale(admin, admin.create(deployment("web", 1, "web:1")), 2))
	if counts := statusOf[v1alpha1.RulesStatus](admin, policy).Audit; counts != nil {
		t.Errorf("the audit ran: %+v", counts)
	}
}

func TestEveryTypeIsFederatedOnRequest(t *testing.T) {
	admin := newAdmin(t)
	t.Cleanup(func() { restart(t, asCelfed, nil, nil) })
	restart(t, asCelfed, func(o *hub.Options) {
		o.AllTypes = hub.AllTypesOptions{Enabled: new(true), AllTypes: v1alpha1.AllTypes{Include: []string{"*.example.com"}}}
	}, nil)
	admin.create(member("a", "eu"))
	admin.create(member("b", "eu"))
	admin.enforce(celfed("PlacementPolicy", "all", ownFleet))
	admin.create(mice)
	eventually(t, func() error { return admin.try(mouse(1)) })
	admin.create(mouse(1))
	awaitPlacements(admin, 1)
}
