package propagation_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	recreating = onEast + ", onImmutableChange: Recreate"
	uid        = "metadata.uid"

	account = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: puller}, imagePullSecrets: [{name: vendor}]}`
	pod     = `{apiVersion: v1, kind: Pod, metadata: {name: solo}, spec: {nodeSelector: {disk: fast}, tolerations: [{key: ours, operator: Exists}],
		containers: [{name: solo, image: "solo:1", args: [serve]}]}}`
	tolerant = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {tolerations: [{key: ours, effect: NoSchedule}],
			containers: [{name: web, image: "web:1", securityContext: {capabilities: {drop: [NET_RAW]}}}]}}}}`
)

func (s *scene) toJSON(text string) []byte {
	s.Helper()
	body, err := yaml.ToJSON([]byte("---\n" + strings.ReplaceAll(text, "\t", " ")))
	s.must(err)
	return body
}

func (s *scene) patch(on *server, like *object, operations string) {
	s.Helper()
	s.must(on.Client.Patch(s.Context(), like.DeepCopy(), client.RawPatch(types.JSONPatchType, s.toJSON(operations))))
}

// relabel changes nothing but a label of a source, and waits until east has it.
func (s *scene) relabel(source *object, value string) {
	s.Helper()
	s.edit(hub, source, `metadata: {labels: {edition: `+value+`}}`)
	s.await(east, source, "metadata.labels.edition", value)
}

// admitWith gives east a webhook that patches the scene's Pods and Jobs, until the returned function is called.
func (s *scene) admitWith(operation registrationv1.OperationType, operations string) (stop func()) {
	s.Helper()
	patch := s.toJSON(operations)
	var called, stopped atomic.Bool
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) != nil {
			return
		}
		called.Store(true)
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if review.Request.Kind.Kind != "ConfigMap" && !stopped.Load() {
			review.Response.Patch, review.Response.PatchType = patch, new(admissionv1.PatchTypeJSONPatch)
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	s.Cleanup(webhook.Close)
	rule := func(operation registrationv1.OperationType, resources ...string) registrationv1.RuleWithOperations {
		return registrationv1.RuleWithOperations{
			Operations: []registrationv1.OperationType{operation},
			Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"v1"}, Resources: resources},
		}
	}
	config := &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: s.ns},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "member.example.com", SideEffects: new(registrationv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &webhook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw}),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": s.ns}},
			Rules:             []registrationv1.RuleWithOperations{rule(operation, "pods", "jobs"), rule(registrationv1.Create, "configmaps")},
		}},
	}
	s.await(east, s.namespace, "kind", "Namespace")
	s.must(east.Client.Create(s.Context(), config))
	s.Cleanup(func() { _ = east.Client.Delete(context.Background(), config) })
	s.eventually(func() string {
		if err := east.Client.Create(s.Context(), s.parse(settings), client.DryRunAll); err != nil || !called.Load() {
			return "the webhook is not called yet"
		}
		return ""
	})
	return func() { stopped.Store(true) }
}

// forgetAccount leaves a copy on east with a Record that tells nothing of its fields and lists.
func (s *scene) forgetAccount(source *object) {
	s.Helper()
	var record map[string]any
	s.must(json.Unmarshal([]byte(s.get(east, source).GetAnnotations()[v1alpha1.CopyAnnotation]), &record))
	delete(record, "spec")
	delete(record, "listed")
	text, err := json.Marshal(record)
	s.must(err)
	s.edit(east, source, `metadata: {annotations: {`+v1alpha1.CopyAnnotation+`: '`+string(text)+`'}}`)
}

func TestWhatAMemberAddsToASharedListStays(t *testing.T) {
	for name, accounted := range map[string]bool{"written as shared": true, "shared later": false} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			const secrets = "imagePullSecrets"
			puller := s.deliver(account, onEast)
			if !accounted {
				s.forgetAccount(puller)
			}
			s.patch(east, puller, `[{op: add, path: /imagePullSecrets/0, value: {name: local}}]`)
			s.eventually(func() string {
				if record := s.get(east, puller).GetAnnotations()[v1alpha1.CopyAnnotation]; !strings.Contains(record, `"listed"`) {
					return "the record is " + record
				}
				return ""
			})
			s.edit(hub, puller, `imagePullSecrets: [{name: second}, {name: third}]`)
			s.await(east, puller, secrets, "[map[name:local] map[name:second] map[name:third]]")
			s.relabel(puller, "two")
			s.expect(east, puller, secrets, "[map[name:local] map[name:second] map[name:third]]")

			s.edit(east, puller, `imagePullSecrets: [{name: third}, {name: local}]`)
			s.await(east, puller, secrets, "[map[name:second] map[name:local] map[name:third]]")

			s.edit(hub, puller, `imagePullSecrets: null`)
			s.await(east, puller, secrets, "[map[name:local]]")
			s.relabel(puller, "three")
			s.expect(east, puller, secrets, "[map[name:local]]")
		})
	}
}

func TestTheHubsLastElementGoesFromAListThatTheMemberHasWritten(t *testing.T) {
	s := parallelScene(t)
	puller := s.deliver(account, onEast)
	s.patch(east, puller, `[{op: add, path: /imagePullSecrets/-, value: {name: local}}]`)
	s.patch(east, puller, `[{op: remove, path: /imagePullSecrets/1}]`)
	s.edit(hub, puller, `imagePullSecrets: null`)
	s.await(east, puller, "imagePullSecrets", unset)
}

func TestAnAdditionToASharedListIsNoDrift(t *testing.T) {
	s := parallelScene(t)
	puller := s.deliver(account, onEast+", onDrift: Report")
	s.edit(east, puller, `imagePullSecrets: [{name: local}]`)
	s.awaitState(puller, "east", v1alpha1.CopyDrifted, "differs in imagePullSecrets")
	s.edit(east, puller, `imagePullSecrets: [{name: local}, {name: vendor}]`)
	s.awaitState(puller, "east", v1alpha1.CopyHealthy, "")
}

func TestDriftThatLoosensIsRepaired(t *testing.T) {
	const (
		tolerations = "/spec/template/spec/tolerations"
		theirs      = `{op: add, path: ` + tolerations + `/-, value: {key: theirs}}`
		both        = "[map[effect:NoSchedule key:ours] map[key:theirs]]"
		dropped     = "/spec/template/spec/containers/0/securityContext/capabilities/drop"
		role        = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`
		fence       = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: fence}, spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}]}}`
	)
	for name, test := range map[string]struct{ source, edit, path, want string }{
		"a widened toleration":       {tolerant, `[` + theirs + `, {op: remove, path: ` + tolerations + `/0/effect}]`, tolerations, both},
		"a wider twin":               {tolerant, `[` + theirs + `, {op: add, path: ` + tolerations + `/-, value: {key: ours}}]`, tolerations, both},
		"a toleration of all taints": {tolerant, `[` + theirs + `, {op: add, path: ` + tolerations + `/-, value: {operator: Exists}}]`, tolerations, both},
		"a capability not dropped":   {tolerant, `[{op: replace, path: ` + dropped + `, value: [MKNOD]}]`, dropped, "[MKNOD NET_RAW]"},
		"a rule of a role":           {role, `[{op: add, path: /rules/-, value: {apiGroups: [""], resources: [secrets], verbs: [get]}}]`, "/rules/1", unset},
		"a way in":                   {fence, `[{op: add, path: /spec/ingress/-, value: {ports: [{port: 22}]}}]`, "/spec/ingress/1", unset},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			source := s.deliver(test.source, onEast)
			s.patch(east, source, test.edit)
			s.await(east, source, strings.ReplaceAll(test.path[1:], "/", "."), test.want)
		})
	}
}

func TestWhatAdmissionMadeOfACopyIsNoImmutableChange(t *testing.T) {
	const (
		admission = `[{op: add, path: /spec/tolerations/0, value: {key: theirs, operator: Exists}}, {op: add, path: /spec/nodeSelector/pool, value: theirs},
			{op: add, path: /spec/containers/0/args/-, value: --traced}, {op: add, path: /spec/containers/0, value: {name: mesh, image: mesh}}]`
		ofJobs   = `[{op: add, path: /spec/template/spec/tolerations/-, value: {key: theirs, operator: Exists}}, {op: replace, path: /spec/template/spec/containers/0/image, value: mirrored}]`
		tolerant = `{apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {template: {spec: {restartPolicy: Never,
			tolerations: [{key: ours, operator: Exists}], containers: [{name: report, image: "report:1"}]}}}}`
		repeating = `{apiVersion: v1, kind: Pod, metadata: {name: solo}, spec: {nodeSelector: {disk: fast}, tolerations: [{key: ours, operator: Exists}],
			containers: [{name: solo, image: "solo:1", args: [serve], env: [{name: A, value: a}, {name: A, value: b}]}]}}`
	)
	for name, test := range map[string]struct {
		source, admission, path string
		stops, unaccounted      bool
	}{
		"a Pod":                          {source: pod, admission: admission, path: "spec"},
		"whose admission has changed":    {source: pod, admission: admission, path: "spec", stops: true},
		"whose Record has no account":    {source: pod, admission: admission, path: "spec", unaccounted: true},
		"that is written without apply":  {source: repeating, admission: admission, path: "spec"},
		"a Job":                          {source: tolerant, admission: ofJobs, path: "spec.template"},
		"a Job whose Record has no part": {source: tolerant, admission: ofJobs, path: "spec.template", unaccounted: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			stop := s.admitWith(registrationv1.Create, test.admission)
			source := s.deliver(test.source, recreating)
			before := s.get(east, source)
			if !strings.Contains(field(before, test.path), "theirs") {
				t.Fatalf("admission left it as %s", field(before, test.path))
			}
			if test.stops {
				stop()
			}
			if test.unaccounted {
				s.forgetAccount(source)
			}
			for _, edition := range []string{"two", "three"} {
				s.relabel(source, edition)
				s.expect(east, source, uid, field(before, uid))
				s.expect(east, source, test.path, field(before, test.path))
			}
			s.awaitCondition(source, v1alpha1.ConditionDelivered, "Delivered")
		})
	}
}

func TestAPodThatAdmissionChangedTakesTheHubsChanges(t *testing.T) {
	s := parallelScene(t)
	s.admitWith(registrationv1.Create, `[{op: add, path: /spec/tolerations/0, value: {key: theirs, operator: Exists}},
		{op: add, path: /spec/containers/0/args/-, value: --traced}, {op: add, path: /spec/containers/0/resources, value: {requests: {cpu: 1m}}}]`)
	solo := s.deliver(pod, recreating)
	first := field(s.get(east, solo), uid)
	s.relabel(solo, "two")
	s.patch(hub, solo, `[{op: replace, path: /spec/containers/0/image, value: "solo:2"}, {op: add, path: /spec/tolerations/1, value: {key: late, operator: Exists}}]`)
	s.await(east, solo, "spec.containers.0.image", "solo:2")
	s.expect(east, solo, uid, first)
	if got := field(s.get(east, solo), "spec.tolerations"); !strings.Contains(got, "late") || !strings.Contains(got, "theirs") {
		t.Errorf("tolerations = %s, want the hub's new one and the member's", got)
	}

	// One field is changed and one is new, and a Pod can take neither.
	s.write("Override", solo, "", `overrides: [{clusters: [east], patch: [{op: replace, path: /spec/containers/0/args/0, value: idle}]}]`)
	s.await(east, solo, "spec.containers.0.args", "[idle --traced]")
	s.write("Override", solo, "", `overrides: [{clusters: [east], patch: [{op: replace, path: /spec/containers/0/args/0, value: idle}, {op: add, path: /spec/hostname, value: named}]}]`)
	s.await(east, solo, "spec.hostname", "named")
}

func TestDriftThatCannotBeUndoneIsReportedAndRecreatesNothing(t *testing.T) {
	s := parallelScene(t)
	solo := s.deliver(`{apiVersion: v1, kind: Pod, metadata: {name: solo}, spec: {schedulingGates: [{name: queue}], containers: [{name: solo, image: "solo:1"}]}}`, recreating)
	first := field(s.get(east, solo), uid)
	s.edit(east, solo, `spec: {schedulingGates: null}`)
	const message = "differs in spec.schedulingGates, which the member does not allow to be changed back"
	s.awaitState(solo, "east", v1alpha1.CopyDrifted, message)
	s.patch(east, solo, `[{op: replace, path: /spec/containers/0/image, value: other}]`)
	s.await(east, solo, "spec.containers.0.image", "solo:1")
	s.patch(hub, solo, `[{op: replace, path: /spec/containers/0/image, value: "solo:2"}]`)
	s.await(east, solo, "spec.containers.0.image", "solo:2")
	s.awaitState(solo, "east", v1alpha1.CopyDrifted, message)
	s.expect(east, solo, uid, first)
}

func TestARefusalThatTheMemberCausesIsNoImmutableChange(t *testing.T) {
	expectRefused := func(s *scene, source *object, first, words string) {
		s.Helper()
		if entry := s.awaitState(source, "east", v1alpha1.CopyRefused, words); strings.Contains(entry.Message, "an immutable field changed") {
			s.Errorf("message = %q", entry.Message)
		}
		s.expect(east, source, uid, first)
	}
	t.Run("its own field is in the way", func(t *testing.T) {
		s := parallelScene(t)
		service := s.deliver(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: web, port: 80}]}}`, recreating)
		first := field(s.get(east, service), uid)
		s.patch(east, service, `[{op: add, path: /spec/ports/-, value: {name: metrics, port: 9000}}]`)
		s.patch(hub, service, `[{op: add, path: /spec/ports/-, value: {name: metrics, port: 9090}}]`)
		expectRefused(s, service, first, "Duplicate value")
	})
	t.Run("its admission spoils every update", func(t *testing.T) {
		s := parallelScene(t)
		solo := s.deliver(pod, recreating)
		first := field(s.get(east, solo), uid)
		s.admitWith(registrationv1.Update, `[{op: add, path: /spec/hostname, value: theirs}]`)
		s.edit(hub, solo, `metadata: {labels: {edition: two}}`)
		expectRefused(s, solo, first, "pod updates may not change")
	})
}

func TestRemovingAParentRemovesWhatTheMemberSetUnderIt(t *testing.T) {
	t.Run("a conversion webhook", func(t *testing.T) {
		s := parallelScene(t)
		group := s.ns + ".example.com"
		s.must(hub.Define(t.Context(), customKind(group, "Gadget", "gadgets")))
		crd := s.parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.` + group + `}}`)
		s.edit(hub, crd, `spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: `+s.ns+`, name: convert}}}}}`)
		s.place(crd, onEast)
		s.await(east, crd, "spec.conversion.strategy", "Webhook")
		bundle, err := json.Marshal(east.Config().CAData)
		s.must(err)
		s.edit(east, crd, `spec: {conversion: {webhook: {clientConfig: {caBundle: `+string(bundle)+`}}}}`)
		s.relabel(crd, "two")
		s.expect(east, crd, "spec.conversion.webhook.clientConfig.caBundle", strings.Trim(string(bundle), `"`))
		s.edit(hub, crd, `spec: {conversion: {strategy: None, webhook: null}}`)
		s.await(east, crd, "spec.conversion", "map[strategy:None]")
	})
	t.Run("parts of a pod template", func(t *testing.T) {
		s := parallelScene(t)
		web := s.deliver(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {ours: a}}, spec: {selector: {matchLabels: {app: web}},
			template: {metadata: {labels: {app: web}, annotations: {ours: a}}, spec: {containers: [
				{name: web, image: "web:1", livenessProbe: {tcpSocket: {port: 80}}, env: [{name: OURS}]}, {name: log, image: log}]}}}}`, recreating)
		first := field(s.get(east, web), uid)
		theirs := s.parse(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {theirs: b}}, spec: {template: {metadata: {annotations: {theirs: b}},
			spec: {containers: [{name: web, livenessProbe: {initialDelaySeconds: 9}, env: [{name: THEIRS}]}, {name: log, workingDir: /theirs}]}}}}`)
		s.must(east.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(theirs), client.FieldOwner("member")))
		s.patch(hub, web, `[{op: remove, path: /spec/template/spec/containers/1}, {op: remove, path: /spec/template/spec/containers/0/livenessProbe},
			{op: remove, path: /spec/template/spec/containers/0/env}, {op: remove, path: /spec/template/metadata/annotations}, {op: remove, path: /metadata/annotations}]`)
		s.await(east, web, "spec.template.spec.containers.1", unset)
		s.expect(east, web, "spec.template.spec.containers.0.livenessProbe", unset)
		s.expect(east, web, "spec.template.spec.containers.0.env", "[map[name:THEIRS]]")
		s.expect(east, web, "spec.template.metadata.annotations", "map[theirs:b]")
		s.expect(east, web, "metadata.annotations.theirs", "b")
		s.expect(east, web, uid, first)
	})
	t.Run("but data is no parent", func(t *testing.T) {
		s := parallelScene(t)
		config := s.deliver(settings, onEast)
		s.edit(east, config, `data: {local: theirs}`)
		s.edit(hub, config, `data: null`)
		s.await(east, config, "data", "map[local:theirs]")
	})
}

func TestACountThatAnAutoscalerRaisedFromZeroStays(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(strings.Replace(deployment, "replicas: 4", "replicas: 0", 1), onEast+", autoscaled: true")
	s.edit(east, web, `spec: {replicas: 7}`)
	s.relabel(web, "two")
	s.expect(east, web, "spec.replicas", "7")
}
