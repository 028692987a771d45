// Package fit compares `fit` with what a real API server admits and a real kube-scheduler places, on kwok Nodes.
package fit

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

var seeds = flag.Int("seeds", 8, "how many clusters and Pod shapes to try")

var member *controlplane.Server

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	if err := controlplane.Require("kube-scheduler", "kwok"); err != nil && os.Getenv("CELFED_REQUIRE_PODS") == "" {
		fmt.Println("skipped:", err)
		return
	}
	os.Exit(controlplane.Run(m, []string{"member"}, func(_ context.Context, plane *controlplane.Plane) error {
		member = plane.Server("member")
		kubeconfig := member.Path("admin.kubeconfig")
		if err := controlplane.WriteKubeconfig(kubeconfig, member.Name, map[string]*rest.Config{member.Name: member.Config()}); err != nil {
			return err
		}
		for program, flags := range map[string][]string{
			"kube-scheduler": {"--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=500"},
			"kwok":           {"--manage-all-nodes", "--cidr=10.244.0.0/16"},
		} {
			if _, err := plane.Exec(program, program, append(flags, "--kubeconfig="+kubeconfig)...); err != nil {
				return err
			}
		}
		return nil
	}))
}

func TestFitNeverExceedsWhatIsScheduled(t *testing.T) {
	observer, err := fleet.NewObserver(member.Config(), fleet.ObserverOptions{Timeout: time.Minute})
	must(t, err)
	defer observer.Rest()
	watching := t.Context()
	var promised, scheduled, exact, roomy int64
	var worst, ratios float64 = 1, 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newCase(seed)
			c.build(t)
			fit := c.fit(watching, t, observer)
			actual := c.fill(t, fit)
			t.Logf("%d Nodes, %s: fit %d, scheduled %d", len(c.nodes), strings.Join(c.traits, ", "), fit, actual)
			if fit > actual {
				t.Errorf("fit is %d, and only %d Pods were scheduled", fit, actual)
			}
			if promised, scheduled = promised+fit, scheduled+actual; fit == actual {
				exact++
			}
			if actual > 0 {
				roomy, ratios, worst = roomy+1, ratios+float64(fit)/float64(actual), min(worst, float64(fit)/float64(actual))
			}
		})
	}
	t.Logf("fit counts %d of %d Pods, and is exact for %d seeds. Of the %d with room it counts %.1f%% on average, and %.1f%% at worst.",
		promised, scheduled, exact, roomy, 100*ratios/float64(roomy), 100*worst)
	if promised*100 < scheduled*95 {
		t.Error("that is under 95%")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, done wait.ConditionWithContextFunc) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, 3*time.Minute, true, done); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}

// build makes the cluster, and returns when kube-scheduler knows all of it.
func (c *testCase) build(t *testing.T) {
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		for _, namespace := range []string{c.namespace, metav1.NamespaceDefault} {
			must(t, member.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace), client.GracePeriodSeconds(0)))
		}
		must(t, member.Client.DeleteAllOf(ctx, &corev1.Node{}))
	})
	create := func(object client.Object) {
		must(t, client.IgnoreAlreadyExists(member.Client.Create(t.Context(), object)))
	}
	create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}})
	for _, namespace := range []string{c.namespace, metav1.NamespaceDefault} {
		create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}})
	}
	if c.limits != nil {
		create(c.limits)
	}
	if c.quota != nil {
		status := c.quota.Status // which the quota controller would write
		create(c.quota)
		c.quota.Status = status
		must(t, member.Client.Status().Update(t.Context(), c.quota))
	}
	node, pod := c.sentinel()
	for _, node := range append(c.nodes, node) {
		create(node)
	}
	for _, pod := range append(c.residents, pod) {
		create(pod)
	}
	await(t, "the sentinel to be scheduled", func(ctx context.Context) (bool, error) {
		err := member.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod)
		return pod.Spec.NodeName != "", err
	})
}

// fit has the scheduler decide on the member's own report.
func (c *testCase) fit(watching context.Context, t *testing.T, observer *fleet.Observer) int64 {
	cluster := &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: member.Name}}
	quota := v1alpha1.MemberQuota{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: member.Name}}
	await(t, "a current report", func(context.Context) (bool, error) {
		cluster.Status = observer.Report(watching, v1alpha1.MemberClusterStatus{})
		quotas, _ := observer.Quotas()
		quota.Spec = quotas[c.namespace]
		return c.isShownBy(cluster.Status, quota.Spec), nil
	})
	cluster.Status.Conditions = nil

	policy := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal([]byte(`{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: all}, spec: {score: fit}}`), policy))
	compiled, err := policies.Compile(policy)
	must(t, err)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: "web"},
		Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: c.template.Labels}, Template: c.template},
	})
	must(t, err)
	source := oneObject{&unstructured.Unstructured{Object: fields}}
	decision := scheduler.Decide(t.Context(), scheduler.Input{
		Key: policies.KeyOf(source.object), Objects: source, Trace: true, Policies: policies.NewSet(policies.Inputs{Policies: []*policies.Policy{compiled}}),
		Fleet: scheduler.NewFleet([]*v1alpha1.MemberCluster{cluster}).WithQuotas([]v1alpha1.MemberQuota{quota}),
	})
	if len(decision.Trace) != 1 || decision.Trace[0].Fit == nil {
		t.Fatalf("no fit in %+v", decision)
	}
	return *decision.Trace[0].Fit
}

type oneObject struct{ object *unstructured.Unstructured }

func (oneObject) Referrers(policies.Key) ([]policies.Key, bool) { return nil, true }

func (o oneObject) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if key == policies.KeyOf(o.object) {
		return o.object, true
	}
	return nil, true
}

// fill creates Pods until one is refused or finds no Node, and returns how many found one.
func (c *testCase) fill(t *testing.T, expected int64) (scheduled int64) {
	var created int64
	for batch, refused := expected+1, false; !refused && scheduled == created; batch = 4 + created/20 {
		for range batch {
			if refused = !c.createPod(t, created); refused {
				break
			}
			created++
		}
		await(t, "kube-scheduler to try each Pod", func(ctx context.Context) (bool, error) {
			var pods corev1.PodList
			err := member.Client.List(ctx, &pods, client.InNamespace(c.namespace))
			scheduled = 0
			for _, pod := range pods.Items {
				if pod.Spec.NodeName != "" {
					scheduled++
				} else if len(pod.Status.Conditions) == 0 || pod.Status.Conditions[0].Reason != corev1.PodReasonUnschedulable {
					return false, err
				}
			}
			return true, err
		})
	}
	return scheduled
}

func (c *testCase) createPod(t *testing.T, index int64) (admitted bool) {
	await(t, "the server to know the quota", func(ctx context.Context) (bool, error) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: fmt.Sprint("web-", index), Labels: c.template.Labels}, Spec: *c.template.Spec.DeepCopy()}
		err := member.Client.Create(ctx, pod)
		switch admitted = err == nil; {
		case apierrors.IsConflict(err), err != nil && strings.Contains(err.Error(), "status unknown for quota"):
			return false, nil
		case apierrors.IsForbidden(err), apierrors.IsInvalid(err):
			t.Log(err)
			return true, nil
		}
		return true, err
	})
	return admitted
}
