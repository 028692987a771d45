package servertest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/webhook"
)

// forbidKey is a policy against one key in the test's ConfigMaps.
func forbidKey(key, more string) string {
	return celfed("ValidationPolicy", "$NS-"+key, fmt.Sprintf(
		`resources: [{kinds: [ConfigMap], namespaces: [$NS]}], validations: [{expression: "!('%s' in object.?data.orValue({}))", message: no %s}], %s`, key, key, more))
}

func TestActions(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	admin.enforce(forbidKey("blue", ""))
	admin.enforce(forbidKey("amber", "action: Warn"))
	audited := admin.enforce(forbidKey("grey", "action: Audit"))

	err := admin.try(configMap("a", "red: x, blue: x"))
	refused(t, err, "2 failures", "-red: no red", "-blue: no blue")
	if !apierrors.IsInvalid(err) {
		t.Errorf("the reason is %s, want Invalid", apierrors.ReasonForError(err))
	}

	must(t, admin.try(configMap("a", "amber: x, grey: x")))
	if got, want := admin.warned(), "ValidationPolicy "+admin.namespace+"-amber: no amber"; got != want {
		t.Errorf("warned %q, want %q", got, want)
	}

	series := `celfed_admission_violations_total{kind="ValidationPolicy",policy="` + audited.GetName() + `",verdict="audited"}`
	if got := running.metric(t, series); got != 1 {
		t.Errorf("%s is %v, want 1", series, got)
	}
	must(t, admin.Delete(t.Context(), audited))
	eventually(t, func() error {
		if running.metric(t, series) != 0 {
			return errors.New("a deleted policy still has a series")
		}
		return nil
	})
}

func TestEachGenerationIsInForceOnceReady(t *testing.T) {
	admin := newAdmin(t)
	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Secret], namespaces: [$NS]}], validations: [{expression: "false"}]`))
	// Each generation needs other webhook rules than the last.
	for _, kind := range []string{"ServiceAccount", "LimitRange", "ResourceQuota", "ConfigMap", "Secret"} {
		must(t, admin.patch(policy, fmt.Sprintf(`{spec: {resources: [{kinds: [%s], namespaces: [%s]}]}}`, kind, admin.namespace)))
		admin.awaitReason(policy, "InForce")
		refused(t, admin.try(`{apiVersion: v1, kind: `+kind+`, metadata: {name: a}}`), "failed expression: false")
	}
}

func TestUnrelatedRequestsStayAway(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	admin.enforce(celfed("ValidationPolicy", "$NS-absent", `resources: [{kinds: [NeverInstalled]}], validations: [{expression: "false"}]`))
	all := func() float64 {
		return running.reviews(t, "object") + running.reviews(t, "advice") + running.reviews(t, "managed")
	}

	before := all()
	admin.create(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}`)
	must(t, admin.try(deployment("a", 1, "a:1")))
	must(t, admin.try(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: kube-system}}`))
	must(t, admin.Delete(t.Context(), admin.create(configMap("a", ""))))
	if got := all() - before; got != 1 {
		t.Errorf("%v requests reached the webhook, want only the ConfigMap's creation", got)
	}
}

func TestPoliciesThatDoNotCompileAreRefused(t *testing.T) {
	admin := newAdmin(t)
	refused(t, admin.try(celfed("ValidationPolicy", "a", `validations: [{expression: "1 +"}, {expression: "nothing"}]`)),
		"spec.validations[0].expression:1:4", "spec.validations[1].expression:1:1")
	refused(t, admin.try(celfed("ReplicaSchedulingPreference", "a", `weight: "size(cluster.lables)"`)), "spec.weight:1:", `"lables"`)
}

// The CRDs' schemas let each of these through.
func TestWhatCannotBeDecodedIsRefusedByItsField(t *testing.T) {
	admin := newAdmin(t)
	for manifest, field := range map[string]string{
		celfed("ReplicaSchedulingPreference", "a", `weight: 3000000000`):                                                                      "spec.weight: must be",
		celfed("MemberCluster", "a", `taints: [{key: a, effect: NoExecute, timeAdded: "2027-03-01t00:00:00z"}]`):                              "spec.taints[0].timeAdded: must be",
		celfed("Placement", "a", `target: {apiVersion: v1, kind: Secret, name: a}, clusters: [{name: a, taintedAt: "2027-03-01t00:00:00z"}]`): "spec.clusters[0].taintedAt: must be",
	} {
		refused(t, admin.try(manifest), "denied the request", field)
	}
}

func TestNamespaceIsSeenFromItsFirstMoment(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [ConfigMap], namespaceSelector: {matchLabels: {frozen: $NS}}}], validations: [{expression: "false"}]`))
	for i := range 5 {
		admin.create(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: $NS-%d, labels: {frozen: $NS}}}`, i))
		refused(t, admin.try(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: $NS-%d}}`, i)), "failed expression")
	}
}

func TestDeletesAndFinalizers(t *testing.T) {
	admin := newAdmin(t)
	doomed := admin.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: doomed, finalizers: [example.com/a, example.com/b]}, data: {red: x}}`)
	kept := admin.create(configMap("kept", ""))
	admin.enforce(forbidKey("red", ""))
	admin.enforce(celfed("ValidationPolicy", "$NS-keep",
		`operations: [DELETE], resources: [{kinds: [ConfigMap], namespaces: [$NS]}], validations: [{expression: "oldObject.metadata.name != 'kept'", reason: Forbidden}]`))

	if err := admin.Delete(t.Context(), kept); !apierrors.IsForbidden(err) {
		t.Errorf("deleting gave %v, want Forbidden", err)
	}
	must(t, admin.Delete(t.Context(), doomed))
	refused(t, admin.patch(doomed, `{metadata: {finalizers: [example.com/b]}, data: {more: x}}`), "no red")
	must(t, admin.patch(doomed, `{metadata: {finalizers: [example.com/b]}}`))
	must(t, admin.patch(doomed, `{metadata: {finalizers: null}}`))
	if err := admin.Get(t.Context(), client.ObjectKeyFromObject(doomed), doomed); !apierrors.IsNotFound(err) {
		t.Errorf("reading the deleted object gave %v", err)
	}
}

func TestExceptionTakesEffectAndLapses(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(forbidKey("red", ""))
	refused(t, admin.try(configMap("legacy", "red: x")), "no red")

	exception := admin.enforce(celfed("PolicyException", "$NS", `policies: [$NS-red], resources: [{names: [legacy]}], expires: "2999-01-01T00:00:00Z"`))
	legacy := admin.create(configMap("legacy", "red: x"))
	must(t, says(admin.warned(), "no red (excused by PolicyException "+admin.namespace+")"))
	refused(t, admin.try(configMap("other", "red: x")), "no red")
	awaitUses(admin, exception, "ConfigMap "+admin.namespace+"/legacy")
	awaitResults(admin, legacy, "skip ValidationPolicy $NS-red: no red")

	must(t, admin.patch(exception, fmt.Sprintf(`{spec: {expires: %q}}`, time.Now().Add(3*time.Second).UTC().Format(time.RFC3339))))
	admin.awaitReason(exception, "Expired")
	refused(t, admin.patch(legacy, `{data: {more: x}}`), "no red")
	awaitUses(admin, exception)
	awaitResults(admin, legacy, "fail ValidationPolicy $NS-red: no red")
}

// mice has a plural that cannot be guessed, and keeps its count in an unusual place.
const mice = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.$NS.example.com}, spec: {
	group: $NS.example.com, scope: Namespaced, names: {kind: Mouse, plural: mice},
	versions: [{name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.litter, statusReplicasPath: .status.litter}},
		schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {litter: {type: integer}}}}}}}]}}`

func mouse(litter int) string {
	return fmt.Sprintf(`{apiVersion: $NS.example.com/v1, kind: Mouse, metadata: {name: a, namespace: $NS}, spec: {litter: %d}}`, litter)
}

func TestKindInstalledDuringAnOutage(t *testing.T) {
	admin := newAdmin(t)
	// The policy names no group, so no other test may have had the kind.
	rename := strings.NewReplacer("Mouse", "Goose", "mice", "geese").Replace
	geese, goose := rename(mice), func(litter int) string { return rename(mouse(litter)) }
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Goose]}], validations: [{expression: "object.spec.litter <= 3", message: too many}]`))
	federated := admin.create(celfed("FederatedType", "geese.$NS.example.com", `target: {group: $NS.example.com, version: v1, kind: Goose}`))
	must(t, says(admin.awaitReason(federated, "KindNotServed"), "does not serve Goose"))

	// The rules already cover the kind: with no replica to follow the CRD, its first object does not get in.
	restart(t, asCelfed, nil, func() {
		admin.create(geese)
		var err error
		eventually(t, func() error {
			if err = admin.try(goose(4)); err == nil || strings.Contains(err.Error(), "webhook") {
				return nil
			}
			return err
		})
		refused(t, err, "new-kinds.celfed.io")
	})
	refused(t, admin.try(goose(4)), "too many")

	admin.awaitReason(federated, "InForce")
	eventually(t, func() error {
		var stored registrationv1.ValidatingWebhookConfiguration
		must(t, admin.Get(t.Context(), client.ObjectKey{Name: webhook.ConfigurationName}, &stored))
		return errors.Join(says(fmt.Sprint(stored.Webhooks[0].Rules), "geese/scale"), webhook.Probe(t.Context(), admin, webhook.Revision(stored.Webhooks)))
	})
	stored := admin.create(goose(1))
	refused(t, scale(admin, stored, 4), "too many")
	must(t, scale(admin, stored, 3))
}

func TestKindInstalledWhileRunning(t *testing.T) {
	admin := newAdmin(t)
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{apiGroups: [$NS.example.com], kinds: [Mouse]}], validations: [{expression: "object.spec.litter <= 3", message: too many}]`))
	admin.create(mice)
	eventually(t, func() error {
		err := admin.try(mouse(4))
		if err == nil {
			t.Fatal("the first object of the new kind was admitted")
		}
		return says(err.Error(), "too many")
	})
}

func scale(u *user, obj *unstructured.Unstructured, replicas int) error {
	body := u.parse(`{apiVersion: autoscaling/v1, kind: Scale}`)
	return u.SubResource("scale").Patch(u.t.Context(), obj, mergePatch(fmt.Sprintf(`{spec: {replicas: %d}}`, replicas)), client.WithSubResourceBody(body))
}

func TestSubresourcesAreJudgedAsTheirParent(t *testing.T) {
	for name, resources := range map[string]string{"named kinds": "workloads: true, ", "any kind": ""} {
		t.Run(name, func(t *testing.T) {
			admin := newAdmin(t)
			web := admin.create(deployment("web", 2, "web:1"))
			admin.create(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)
			pod := admin.create(`{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "a:1", resources: {requests: {cpu: "1"}}}]}}`)
			admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{`+resources+`namespaces: [$NS]}], validations: [
				{expression: "object.kind != 'Deployment' || object.spec.replicas in [1, 2, 3]", message: one to three},
				{expression: "containers.all(c, c.image != 'shell')", message: no shells},
				{expression: "containers.all(c, c.?resources.?requests.?cpu.orValue('1') in ['1', '2'])", message: too large}]`))

			refused(t, scale(admin, web, 4), "one to three")
			refused(t, scale(admin, web, 0), "one to three")
			must(t, scale(admin, web, 3))

			debug := func(image string) error {
				return admin.SubResource("ephemeralcontainers").Patch(t.Context(), pod, mergePatch(`{spec: {ephemeralContainers: [{name: debug, image: `+image+`}]}}`))
			}
			refused(t, debug("shell"), "no shells")
			must(t, debug("tools"))

			resize := func(cpu string) error {
				return admin.SubResource("resize").Patch(t.Context(), pod, strategicPatch(`{"spec": {"containers": [{"name": "a", "resources": {"requests": {"cpu": "`+cpu+`"}}}]}}`))
			}
			refused(t, resize("8"), "too large")
			must(t, resize("2"))
		})
	}
}

func TestPoliciesOnCelfedsOwnKinds(t *testing.T) {
	admin := newAdmin(t)
	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `operations: [CREATE, UPDATE, DELETE], resources: [{apiGroups: [celfed.io]}], validations: [{expression: "false", message: frozen}]`))
	refused(t, admin.try(celfed("PlacementPolicy", "a", "")), "frozen")
	refused(t, admin.try(member("a", "eu")), "frozen")
	must(t, admin.try(celfed("PolicyException", "a", "policies: [a]")))
	must(t, admin.Delete(t.Context(), policy))
	eventually(t, func() error { return admin.try(celfed("PlacementPolicy", "a", "")) })
}

func TestStatusWarnsOfLikelyMistakes(t *testing.T) {
	admin := newAdmin(t)
	awaitWarnings := func(policy *unstructured.Unstructured, want ...string) {
		t.Helper()
		eventually(t, func() error {
			got := statusOf[v1alpha1.PolicyStatus](admin, policy).Warnings
			if len(got) != len(want) {
				return fmt.Errorf("the warnings are %q, want %q", got, want)
			}
			return says(strings.Join(got, "\n"), want...)
		})
	}
	exception := admin.enforce(celfed("PolicyException", "$NS", `policies: [ValidationPolicy/$NS]`))
	awaitWarnings(exception, "there is no policy")

	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Deploymnet], namespaces: [kube-system]}], validations: [{expression: "true"}]`))
	awaitWarnings(policy, `"Deploymnet"`, "writes to kube-system never reach the webhook")
	awaitWarnings(exception)

	admin.warned()
	misspelt := admin.enforce(celfed("ValidationPolicy", "$NS-fields", `resources: [{kinds: [Deployment], namespaces: [$NS]}], validations: [{expression: "object.spec.replcas < 3"}]`))
	must(t, says(admin.warned(), "spec.validations[0].expression:1:", `"replcas"`))
	awaitWarnings(misspelt, `"replcas"`)

	// The schema of a CRD counts from when it is installed.
	custom := admin.enforce(celfed("ValidationPolicy", "$NS-custom", `resources: [{apiGroups: [$NS.example.com], kinds: [Mouse]}], validations: [{expression: "object.spec.liter < 3"}]`))
	awaitWarnings(custom, `"Mouse"`)
	admin.create(mice)
	awaitWarnings(custom, `"liter"`)
	must(t, admin.patch(custom, `{spec: {validations: [{expression: "object.spec.litter < 3"}]}}`))
	awaitWarnings(custom)
}
