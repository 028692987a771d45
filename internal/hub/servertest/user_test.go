package servertest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// user works in one test's namespace, which manifests call $NS.
type user struct {
	client.Client
	t         *testing.T
	namespace string

	mu       sync.Mutex
	warnings []string
}

// newAdmin gives a test its own namespace, and an administrator to work there.
func newAdmin(t *testing.T) *user {
	u := newUser(t, server.Config())
	namespace := u.parse(`{apiVersion: v1, kind: Namespace, metadata: {generateName: test-}}`)
	must(t, u.Create(t.Context(), namespace))
	u.namespace = namespace.GetName()
	return u
}

func newUser(t *testing.T, config *rest.Config) *user {
	u := &user{t: t}
	config = rest.CopyConfig(config)
	config.WarningHandler, config.WarningHandlerWithContext = nil, u
	var err error
	u.Client, err = controlplane.NewClient(config)
	must(t, err)
	return u
}

// as returns another user in the same namespace.
func (u *user) as(config *rest.Config) *user {
	other := newUser(u.t, config)
	other.namespace = u.namespace
	return other
}

func (u *user) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.warnings = append(u.warnings, text)
}

// warned returns the warnings since it was last called.
func (u *user) warned() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	all := strings.Join(u.warnings, "\n")
	u.warnings = nil
	return all
}

func (u *user) parse(manifest string) *unstructured.Unstructured {
	u.t.Helper()
	obj := &unstructured.Unstructured{}
	must(u.t, yaml.Unmarshal([]byte(strings.NewReplacer("$NS", u.namespace, "\t", " ").Replace(manifest)), obj))
	if namespaced, _ := u.IsObjectNamespaced(obj); namespaced && obj.GetNamespace() == "" {
		obj.SetNamespace(u.namespace)
	}
	return obj
}

// try sends a manifest through admission, and stores nothing.
func (u *user) try(manifest string) error {
	return u.Create(u.t.Context(), u.parse(manifest), client.DryRunAll)
}

// create stores an object until the test ends.
func (u *user) create(manifest string) *unstructured.Unstructured {
	u.t.Helper()
	obj := u.parse(manifest)
	must(u.t, u.Create(u.t.Context(), obj))
	u.t.Cleanup(func() { _ = server.Client.Delete(context.Background(), obj) })
	return obj
}

// enforce creates a policy, and returns when it is Ready.
func (u *user) enforce(manifest string) *unstructured.Unstructured {
	u.t.Helper()
	policy := u.create(manifest)
	if created, err := kstatus.Compute(policy); err != nil || created.Status != kstatus.InProgressStatus {
		u.t.Fatalf("%s is %+v as it is created, with the error %v", policy.GetName(), created, err)
	}
	u.awaitReason(policy, "InForce")
	return policy
}

// awaitReason waits for a policy's Ready condition, and returns its message.
func (u *user) awaitReason(policy *unstructured.Unstructured, reason string) (message string) {
	u.t.Helper()
	eventually(u.t, func() error {
		status := statusOf[v1alpha1.PolicyStatus](u, policy)
		ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || status.ObservedGeneration != policy.GetGeneration() || ready.Reason != reason || ready.ObservedGeneration != policy.GetGeneration() || (ready.Status == "True") != (reason == "InForce") {
			return fmt.Errorf("%s is %+v, want %s", policy.GetName(), ready, reason)
		}
		message = ready.Message
		return nil
	})
	return message
}

func statusOf[Status any](u *user, obj *unstructured.Unstructured) (status Status) {
	u.t.Helper()
	must(u.t, server.Client.Get(u.t.Context(), client.ObjectKeyFromObject(obj), obj))
	content, _ := obj.Object["status"].(map[string]any)
	must(u.t, runtime.DefaultUnstructuredConverter.FromUnstructured(content, &status))
	return status
}

func (u *user) patch(obj *unstructured.Unstructured, merge string) error {
	return u.Patch(u.t.Context(), obj, mergePatch(merge))
}

func mergePatch(merge string) client.Patch {
	data, err := yaml.YAMLToJSON([]byte(merge))
	if err != nil {
		panic(err)
	}
	return client.RawPatch(types.MergePatchType, data)
}

func celfed(kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}`, kind, name, spec)
}

func configMap(name, data string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}`, name, data)
}

func deployment(name string, replicas int, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: %d, selector: {matchLabels: {app: a}},
		template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: %q}]}}}}`, name, replicas, image)
}

func member(name, region string) string {
	return fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: $NS-%s, labels: {region: %s, fleet: $NS}}}`, name, region)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refused wants an error that says all these things.
func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("the request was admitted, want a refusal with %q", parts)
	}
	must(t, says(err.Error(), parts...))
}

func says(text string, parts ...string) error {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return fmt.Errorf("want %q in:\n%s", part, text)
		}
	}
	return nil
}

func eventually(t *testing.T, check func() error) {
	t.Helper()
	for end := time.Now().Add(deadline); ; time.Sleep(25 * time.Millisecond) {
		if err := check(); err == nil || time.Now().After(end) {
			must(t, err)
			return
		}
	}
}

func httpGet(address, path string) (string, error) {
	response, err := (&http.Client{Timeout: 10 * time.Second}).Get("http://" + address + path)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}

// metric sums a replica's series that start so.
func (r *replica) metric(t *testing.T, start string) (sum float64) {
	t.Helper()
	page, err := httpGet(r.options.MetricsAddress, "/metrics")
	must(t, err)
	for _, match := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(start)+`.* (\S+)$`).FindAllStringSubmatch(page, -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		must(t, err)
		sum += value
	}
	return sum
}

// reviews counts the requests that have reached the webhook for one check.
func (r *replica) reviews(t *testing.T, check string) float64 {
	t.Helper()
	return r.metric(t, `celfed_admission_duration_seconds_count{check="`+check+`"`)
}

func strategicPatch(patch string) client.Patch {
	return client.RawPatch(types.StrategicMergePatchType, []byte(patch))
}
