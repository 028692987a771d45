package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox"
)

// Scenario is one test's use of the fleet. Its methods end the test if they fail, and what they
// change is undone when the test ends.
type Scenario struct {
	// Namespace exists on the hub, and is the default of every method. $NS in a manifest stands for it.
	Namespace string
	// User is who kubectl runs as. It is empty for the administrator. See As.
	User string

	t     *testing.T
	fleet *Fleet
	ctx   context.Context // lasts through the test's clean-up
}

// Scenario creates a namespace for the test.
func (f *Fleet) Scenario(t *testing.T) *Scenario {
	t.Helper()
	if f.skip != nil {
		t.Skip(f.skip)
	}
	s := &Scenario{Namespace: fmt.Sprintf("test-%03d", f.scenarios.Add(1)), t: t, fleet: f, ctx: context.WithoutCancel(t.Context())}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
	s.Must(f.Hub.Client.Create(s.ctx, namespace))
	t.Cleanup(func() { s.Must(client.IgnoreNotFound(f.Hub.Client.Delete(s.ctx, namespace))) })
	return s
}

// In returns the same scenario with another default namespace, which it does not create.
func (s *Scenario) In(namespace string) *Scenario {
	other := *s
	other.Namespace = namespace
	return &other
}

// As returns the same scenario for a user who has a stock role (view, edit or admin) in its namespace on the hub.
// Whatever runs kubectl does so as that user, on any cluster. Views stay the administrator's.
func (s *Scenario) As(role string) *Scenario {
	s.t.Helper()
	tenant := *s
	tenant.User = s.Namespace + "-" + role
	s.Must(client.IgnoreAlreadyExists(s.fleet.Hub.Client.Create(s.ctx, &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: role},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: tenant.User}},
	})))
	s.Eventually(func() (string, error) { return tenant.TryKubectl("auth", "can-i", "list", "placements.celfed.io") }, "yes")
	return &tenant
}

// Must ends the test on an error.
func (s *Scenario) Must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Apply runs kubectl apply on the hub with YAML documents, and returns what it printed, warnings included.
func (s *Scenario) Apply(documents ...string) string {
	s.t.Helper()
	return s.ApplyOn(sandbox.HubName, documents...)
}

// ApplyOn is Apply for any cluster.
func (s *Scenario) ApplyOn(cluster string, documents ...string) string {
	s.t.Helper()
	output, err := s.apply(cluster, documents)
	s.Must(err)
	return output
}

// TryApply is Apply for what may be refused. The error includes the output.
func (s *Scenario) TryApply(documents ...string) (string, error) {
	return s.apply(sandbox.HubName, documents)
}

func (s *Scenario) apply(cluster string, documents []string) (string, error) {
	manifest := strings.ReplaceAll(strings.Join(documents, "\n---\n"), "$NS", s.Namespace)
	s.t.Cleanup(func() { s.Must(s.deleteOutsiders(s.fleet.Server(cluster).Client, manifest)) })
	return s.kubectl(manifest, []string{"apply", "--context", cluster, "-f", "-"})
}

// deleteOutsiders deletes the objects of a manifest that will not go with the test's namespace, except the fleet's own members.
func (s *Scenario) deleteOutsiders(cluster client.Client, manifest string) error {
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifest), 4096)
	var objects []*unstructured.Unstructured
	for {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if object.GetName() != "" && (object.GetKind() != "MemberCluster" || s.fleet.Server(object.GetName()) == nil) {
			objects = append(objects, object)
		}
	}
	for _, object := range slices.Backward(objects) {
		namespaced, err := cluster.IsObjectNamespaced(object)
		if err == nil && (!namespaced || object.GetNamespace() != "") {
			err = cluster.Delete(s.ctx, object)
		}
		if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return err
		}
	}
	return nil
}

// Kubectl runs the real kubectl and returns what it printed. It talks to the hub unless given --context.
func (s *Scenario) Kubectl(args ...string) string {
	s.t.Helper()
	output, err := s.TryKubectl(args...)
	s.Must(err)
	return output
}

// TryKubectl is Kubectl for what may fail. The error includes the output.
func (s *Scenario) TryKubectl(args ...string) (string, error) { return s.kubectl("", args) }

func (s *Scenario) kubectl(stdin string, args []string) (string, error) {
	// The namespace is the context's rather than a flag, which kubectl would hold every manifest to.
	defaults := filepath.Join(s.fleet.dir, "kubeconfig-"+s.Namespace+"-"+s.User)
	if err := s.writeKubeconfig(defaults); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(s.ctx, s.fleet.kubectl, args...)
	cmd.Env = []string{"KUBECONFIG=" + defaults, "HOME=" + s.fleet.dir, "PATH=" + os.Getenv("PATH")}
	cmd.Stdin = strings.NewReader(stdin)
	printed, err := cmd.CombinedOutput()
	output := strings.TrimSpace(string(printed))
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return output, err
}

func (s *Scenario) writeKubeconfig(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	config, err := clientcmd.LoadFromFile(s.fleet.Kubeconfig())
	if err != nil {
		return err
	}
	for name, context := range config.Contexts {
		context.Namespace = s.Namespace
		if s.User == "" {
			continue
		}
		// A certificate, since the fleet API knows no impersonation. That API takes the hub's users.
		user, err := cmp.Or(s.fleet.Server(name), s.fleet.Hub).User(s.User)
		if err != nil {
			return err
		}
		config.AuthInfos[context.AuthInfo] = &clientcmdapi.AuthInfo{ClientCertificateData: user.CertData, ClientKeyData: user.KeyData}
	}
	return clientcmd.WriteToFile(*config, path)
}

// Label changes a member's labels as kubectl label does: key=value sets one, and key- removes it.
func (s *Scenario) Label(member string, changes ...string) {
	s.t.Helper()
	s.EditMember(member, func(m *v1alpha1.MemberCluster) {
		for _, change := range changes {
			if key, value, sets := strings.Cut(change, "="); sets {
				metav1.SetMetaDataLabel(&m.ObjectMeta, key, value)
			} else {
				delete(m.Labels, strings.TrimSuffix(change, "-"))
			}
		}
	})
}

// EditMember changes a MemberCluster's labels or spec.
func (s *Scenario) EditMember(name string, edit func(*v1alpha1.MemberCluster)) {
	s.t.Helper()
	before := s.patchMember(name, edit)
	s.t.Cleanup(func() {
		s.patchMember(name, func(m *v1alpha1.MemberCluster) { m.Labels, m.Spec = before.Labels, before.Spec })
	})
}

func (s *Scenario) patchMember(name string, edit func(*v1alpha1.MemberCluster)) *v1alpha1.MemberCluster {
	s.t.Helper()
	before := &v1alpha1.MemberCluster{}
	s.Must(s.fleet.Hub.Client.Get(s.ctx, client.ObjectKey{Name: name}, before))
	after := before.DeepCopy()
	edit(after)
	s.Must(s.fleet.Hub.Client.Patch(s.ctx, after, client.MergeFrom(before)))
	return before
}

// StopMember kills the API servers of one or more members at once, and waits until the hub finds them unready.
func (s *Scenario) StopMember(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.fleet.Server(name).Stop()
		s.t.Cleanup(func() { s.StartMember(name) })
	}
	for _, name := range names {
		s.Eventually(s.Hub("membercluster/"+name, Condition(v1alpha1.ConditionReady)), "False")
	}
}

// StartMember brings a stopped member back with its data, and waits until the hub finds it Ready.
func (s *Scenario) StartMember(name string) {
	s.t.Helper()
	s.Must(s.fleet.Server(name).Start(s.ctx))
	s.Must(s.fleet.AwaitReady(s.ctx, name))
}

// StopControllers stops celfed. Its webhook goes with it, so writes that the webhook judges fail meanwhile.
func (s *Scenario) StopControllers() {
	s.t.Helper()
	s.Must(s.fleet.StopControllers())
	s.t.Cleanup(s.StartControllers)
}

// StartControllers starts celfed again, with nothing remembered.
func (s *Scenario) StartControllers() {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	s.Must(s.fleet.StartControllers(ctx))
}

// RestartControllers stops and starts celfed.
func (s *Scenario) RestartControllers() {
	s.t.Helper()
	s.StopControllers()
	s.StartControllers()
}
