package membership

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	members "github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

// works lists a member's Works for the scenario's namespace.
func (o *operator) works(member string) []v1alpha1.Work {
	o.t.Helper()
	var list v1alpha1.WorkList
	o.Must(fleet.Hub.Client.List(o.ctx, &list, client.InNamespace(members.Namespace(member))))
	return slices.DeleteFunc(list.Items, func(work v1alpha1.Work) bool { return work.Spec.Target.Namespace != o.Namespace })
}

// orders shows them as "name=Action".
func (o *operator) orders(member string) harness.View {
	return func() (string, error) {
		var orders []string
		for _, work := range o.works(member) {
			orders = append(orders, work.Spec.Target.Name+"="+work.Spec.Action)
		}
		return strings.Join(orders, " "), nil
	}
}

func (o *operator) setStatus(member, object, status string) {
	o.t.Helper()
	o.Kubectl("--context", member, "patch", object, "--subresource=status", "--type=merge", "--patch", `{"status": `+status+`}`)
}

// becomeHealthy does what a member's controllers would for a Deployment of four replicas.
func (o *operator) becomeHealthy(member, deployment string) {
	o.t.Helper()
	o.setStatus(member, deployment, `{"observedGeneration": `+o.Now(o.On(member, deployment, "{.metadata.generation}"))+`,
		"replicas": 4, "updatedReplicas": 4, "readyReplicas": 4, "availableReplicas": 4,
		"conditions": [{"type": "Available", "status": "True"}, {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]}`)
}

func TestARolloutGoesThroughPullMembersInStages(t *testing.T) {
	o := begin(t)
	o.join("pull")
	o.Apply(strings.Replace(everywhere, "spec: {}", "spec: {rollout: {stages: [{name: canary, clusters: {names: [steady]}}]}}", 1))
	images := o.Copies("deployment/web", "{.spec.template.spec.containers[0].image}")
	for before, image := "", 1; image <= 2; image++ {
		now := fmt.Sprint("registry.example.com/web:", image)
		o.Apply(strings.Replace(web, "registry.example.com/web:1", now, 1))
		o.Eventually(images, before+"steady="+now)
		o.Eventually(o.state("deployment/web", steady), "Progressing")
		o.Consistently(images, before+"steady="+now, time.Second)
		o.becomeHealthy(steady, "deployment/web")
		before = "spare=" + now + " "
		o.Eventually(images, before+"steady="+now)
	}
}

func TestAPullMemberReportsHealthAndRepairsDrift(t *testing.T) {
	o := beside(t)
	o.Apply(only(steady), web, configMap("settings", "a"))
	o.Eventually(o.state("deployment/web", steady), "Progressing")
	o.becomeHealthy(steady, "deployment/web")
	o.Eventually(o.state("deployment/web", steady), "Healthy")
	o.Eventually(o.Hub("deployment/web", "{.status.readyReplicas}"), "4")

	edit := []string{"--context", steady, "patch", "configmap/settings", "--patch", `{"data": {"value": "edited"}}`}
	o.Kubectl(edit...)
	o.Eventually(o.Copies("configmap/settings", "{.data.value}"), "steady=a")

	o.Kubectl("patch", "placementpolicy/all", "--type=merge", "--patch", `{"spec": {"onDrift": "Report"}}`)
	o.Eventually(func() (string, error) { return fmt.Sprint(o.works(steady)[0].Spec.ReportDrift), nil }, "true")
	o.Kubectl(edit...)
	o.Eventually(o.state("configmap/settings", steady), "Drifted")

	o.Kubectl("delete", "deployment/web", "configmap/settings")
	o.Eventually(o.Copies("deployment/web", ""), "")
	o.Eventually(o.orders(steady), "")
}

func TestAPullMemberReportsCapacityAndUnschedulablePods(t *testing.T) {
	o := beside(t)
	o.ApplyOn(steady, `{apiVersion: v1, kind: Node, metadata: {name: only, labels: {topology.kubernetes.io/region: north}},
  status: {allocatable: {cpu: "8", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}}`)
	o.Eventually(o.Hub("membercluster/steady", "{.status.allocatable.cpu} {.status.properties.region}"), "8 north")

	o.Apply(only(steady), "{apiVersion: v1, kind: Pod, metadata: {name: stuck}, spec: {containers: [{name: main, image: registry.example.com/main:1}]}}")
	o.Eventually(o.Copies("pod/stuck", ""), "steady")
	o.setStatus(steady, "pod/stuck", `{"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": "`+time.Now().UTC().Format(time.RFC3339)+`"}]}`)
	o.Eventually(o.Hub("membercluster/steady", "{.status.unschedulable[*].name}"), "stuck")
}

func TestAPullMemberReportsPoolsQuotasAndRefusedPods(t *testing.T) {
	o := beside(t)
	o.ApplyOn(steady, `{apiVersion: v1, kind: Node, metadata: {name: gpus}, spec: {taints: [{key: gpu, effect: NoSchedule}]},
  status: {allocatable: {cpu: "8", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}}`)
	o.Eventually(o.Hub("membercluster/steady", "{.status.pools[*].taints[*].key}"), "gpu")

	o.Apply(only(steady), web)
	o.Eventually(o.Copies("deployment/web", ""), "steady")
	o.ApplyOn(steady, "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: '1'}}}")
	o.Eventually(o.Hub("memberquota/steady", "{.spec.resourceQuotas[*].hard.pods}"), "1")

	o.setStatus(steady, "deployment/web", `{"observedGeneration": 1, "replicas": 1, "conditions": [{"type": "ReplicaFailure", "status": "True"}]}`)
	o.Eventually(o.Placement("deployment/web", "{.status.clusters[*].uncreated.count}"), "3")
	o.Kubectl("--context", steady, "delete", "resourcequota/team")
	o.Eventually(o.Hub("memberquota/steady", ""), harness.Absent)
}

func TestSecretDataIsNeverInAWork(t *testing.T) {
	o := beside(t)
	for _, value := range []string{"first-value", "second-value"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		o.Apply(only(steady), "{apiVersion: v1, kind: Secret, metadata: {name: key}, type: example.com/key, stringData: {key: "+value+"}}")
		o.Eventually(o.Copies("secret/key", "{.type} {.data.key}"), "steady=example.com/key "+encoded)
		o.Eventually(o.state("secret/key", steady), "Healthy")
		if stored := o.Kubectl("get", "works", "--all-namespaces", "--output=json"); strings.Contains(stored, value) || strings.Contains(stored, encoded) {
			t.Errorf("a Work holds %s", value)
		}
	}
	holder := o.In(members.Namespace(steady)).Hub("secret/"+o.works(steady)[0].Spec.SecretRef.Name, "")
	o.Consistently(holder, "", 100*time.Millisecond)
	output, _ := o.Celfed("get", "secrets", "--all-namespaces")
	o.expect(output, "serves no Secrets")
	o.Kubectl("delete", "secret/key")
	o.Eventually(o.Copies("secret/key", ""), "")
	o.Eventually(holder, harness.Absent)
}

func TestAWorkThatTheHubRefusesLeavesNoSecretData(t *testing.T) {
	o := beside(t)
	o.Apply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: no-work}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [works, configmaps]}]},
  validations: [{expression: "!object.metadata.name.startsWith('unstored')"}]}}`,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: no-work},
  spec: {policyName: no-work, validationActions: [Deny]}}`)
	o.Eventually(func() (string, error) {
		_, err := o.TryKubectl("create", "configmap", "unstored", "--dry-run=server")
		return fmt.Sprint("refused: ", err != nil), nil
	}, "refused: true")

	o.Apply(only(steady), "{apiVersion: v1, kind: Secret, metadata: {name: unstored}, stringData: {key: value}}")
	o.Eventually(o.state("secret/unstored", steady), "Refused")
	o.Kubectl("delete", "secret/unstored")
	o.Eventually(func() (string, error) {
		names, err := o.In(members.Namespace(steady)).TryKubectl("get", "secrets", "--output=name")
		return fmt.Sprint("data kept: ", strings.Contains(names, "unstored")), err
	}, "data kept: false")
}

func TestTheGateStandsBeforeAWork(t *testing.T) {
	o := beside(t)
	o.Apply(only(steady), configMap("held", "a"))
	o.Eventually(o.state("configmap/held", steady), "Healthy")
	// Admission can only warn of a Placement whose source does not exist yet.
	o.Apply("{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: by-hand}, spec: {target: {apiVersion: v1, kind: ConfigMap, name: refused}, clusters: [{name: steady}]}}",
		`{apiVersion: celfed.io/v1alpha1, kind: Guardrail, metadata: {name: not-steady},
  spec: {resources: [{namespaces: [$NS], kinds: [ConfigMap]}], validations: [{expression: "cluster.name != 'steady'", message: not here}]}}`)
	o.InForce("guardrail/not-steady")
	o.Apply(configMap("held", "b"), configMap("refused", "a"))

	o.Eventually(o.state("configmap/refused", steady), "Refused")
	o.Eventually(o.state("configmap/held", steady), "Held")
	o.Eventually(o.orders(steady), "held=")
	o.Consistently(o.Copies("configmap/held", "{.data.value}"), "steady=a", 500*time.Millisecond)

	work := o.works(steady)[0]
	work.Spec.Action = "Delete"
	if err := fleet.Hub.Client.Update(o.ctx, &work); err == nil || !strings.Contains(err.Error(), "denied") {
		t.Errorf("editing a Work by hand: %v", err)
	}
}

func TestNeitherALostWorkNorARestartTouchesACopy(t *testing.T) {
	o := begin(t)
	o.Apply(only(steady), configMap("kept", "a"), `{apiVersion: batch/v1, kind: Job, metadata: {name: once},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: once, image: registry.example.com/once:1}]}}}}`)
	o.Eventually(o.state("configmap/kept", steady), "Healthy")
	o.Eventually(o.state("job/once", steady), "Progressing")
	o.setStatus(steady, "job/once", `{"succeeded": 1, "startTime": "2020-01-01T00:00:00Z", "completionTime": "2020-01-01T00:01:00Z",
		"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`)
	o.Eventually(o.state("job/once", steady), "Completed")
	writes := o.Writes(steady)

	lost := o.works(steady)[0]
	o.In(lost.Namespace).Kubectl("delete", "work", lost.Name, "--as", sandbox.CelfedUser)
	o.Eventually(o.In(lost.Namespace).Hub("work/"+lost.Name, "{.spec.action} {.status.outcome}"), "Apply Done")

	fleet.StopAgent(steady)
	o.Kubectl("--context", steady, "delete", "job/once")
	o.Must(fleet.StartAgent(o.ctx, steady))
	o.RestartControllers()
	o.Eventually(o.In(lost.Namespace).Hub("work/"+o.works(steady)[1].Name, "{.status.outcome}"), "Gone")
	o.Consistently(o.state("job/once", steady), "Completed", time.Second)
	if now := o.Writes(steady); !slices.Equal(now, writes) {
		t.Errorf("the writes to the member were %v, and are %v", writes, now)
	}
}

// line is a TCP relay on loopback that can be cut.
type line struct {
	net.Listener
	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

func newLine(t *testing.T, to string) *line {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &line{Listener: listener}
	t.Cleanup(func() {
		l.Close()
		l.set(true)
	})
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			l.relay(near, to)
		}
	}()
	return l
}

func (l *line) relay(near net.Conn, to string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut {
		near.Close()
		return
	}
	far, err := net.Dial("tcp", to)
	if err != nil {
		near.Close()
		return
	}
	l.open = append(l.open, near, far)
	go io.Copy(near, far) //nolint:errcheck // it ends when the line is cut
	go io.Copy(far, near) //nolint:errcheck // likewise
}

func (l *line) set(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = cut
	for _, conn := range l.open {
		conn.Close()
	}
	l.open = nil
}

func TestACutOffAgentKeepsWhatRunsAndAppliesNoStaleOrder(t *testing.T) {
	o := begin(t)
	toHub := newLine(t, strings.TrimPrefix(fleet.Hub.Config().Host, "https://"))
	o.join("pull", "--hub-server", "https://"+toHub.Addr().String())
	impatient := strings.Replace(everywhere, "spec: {}", "spec: {tolerations: [{key: celfed.io/unready, operator: Exists, tolerationSeconds: 0}]}", 1)
	o.Apply(impatient, divided, web, configMap("revoked", "a"))
	o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=2")
	o.Eventually(o.state("configmap/revoked", spare), "Healthy")
	writes := len(o.Writes(spare))

	toHub.set(true)
	// The Work still says Apply, which would put the copy back.
	o.Kubectl("--context", spare, "delete", "configmap/revoked")
	o.Kubectl("delete", "configmap/revoked")
	o.Eventually(o.Hub("membercluster/spare", `{.status.conditions[?(@.type=="Ready")].reason} `+harness.Condition("Joined")), "AgentSilent True")
	o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=4")

	toHub.set(false)
	o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=2")
	o.Eventually(o.orders(spare), "web=Apply")
	for _, write := range o.Writes(spare)[writes:] {
		if strings.Contains(write, "revoked") {
			t.Errorf("the agent did %q", write)
		}
	}
}

func TestAnAgentReachesOnlyItsOwnNamespace(t *testing.T) {
	o := begin(t)
	o.join("pull", "--label", "region=us")
	o.Apply(everywhere, configMap("shared", "a"))
	o.Eventually(o.state("configmap/shared", spare), "Healthy")
	o.Eventually(o.state("configmap/shared", steady), "Healthy")

	var secret corev1.Secret
	own, other := members.Namespace(spare), members.Namespace(steady)
	o.Must(fleet.Server(spare).Client.Get(o.ctx, client.ObjectKey{Namespace: own, Name: members.HubSecretName}, &secret))
	config, err := members.Credentials(&secret)
	o.Must(err)
	agent, err := members.NewClient(config)
	o.Must(err)
	o.Must(agent.List(o.ctx, &v1alpha1.WorkList{}, client.InNamespace(own)))

	in := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name}
	}
	relabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"region": "eu"}}}`))
	itself, mine, theirs := &v1alpha1.MemberCluster{ObjectMeta: in("", spare)}, &o.works(spare)[0], &o.works(steady)[0]
	for what, err := range map[string]error{
		"label itself":             agent.Patch(o.ctx, itself, relabel),
		"write its member status":  agent.Status().Patch(o.ctx, itself, relabel),
		"list the members":         agent.List(o.ctx, &v1alpha1.MemberClusterList{}),
		"write its own orders":     agent.Patch(o.ctx, mine, relabel),
		"delete its own orders":    agent.Delete(o.ctx, mine),
		"write its own spec":       agent.Patch(o.ctx, &v1alpha1.Agent{ObjectMeta: in(own, "agent")}, relabel),
		"label its namespace":      agent.Patch(o.ctx, &corev1.Namespace{ObjectMeta: in("", own)}, relabel),
		"create a Secret":          agent.Create(o.ctx, &corev1.Secret{ObjectMeta: in(own, "new")}),
		"list all Works":           agent.List(o.ctx, &v1alpha1.WorkList{}),
		"read another's Work":      agent.Get(o.ctx, client.ObjectKeyFromObject(theirs), &v1alpha1.Work{}),
		"report on another's Work": agent.Status().Patch(o.ctx, theirs, relabel),
		"report for another":       agent.Status().Patch(o.ctx, &v1alpha1.Agent{ObjectMeta: in(other, "agent")}, relabel),
		"beat for another":         agent.Patch(o.ctx, &coordinationv1.Lease{ObjectMeta: in(other, "agent")}, relabel),
		"read another's Secret":    agent.Get(o.ctx, client.ObjectKey{Namespace: other, Name: "any"}, &corev1.Secret{}),
		"read the hub's Secrets":   agent.List(o.ctx, &corev1.SecretList{}, client.InNamespace(v1alpha1.SystemNamespace)),
		"read Placements":          agent.List(o.ctx, &v1alpha1.PlacementList{}, client.InNamespace(o.Namespace)),
		"get another's token":      members.Token{Member: steady, From: time.Now(), Lifetime: time.Hour}.Issue(o.ctx, agent, &secret),
	} {
		if !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), `User "system:serviceaccount:`+own+`:celfed" cannot`) {
			t.Errorf("asked to %s, the hub answers: %v", what, err)
		}
	}

	// There its role would count on every member.
	throughFleet, err := members.NewClient(fleet.FleetAPI(config))
	o.Must(err)
	o.expect(fmt.Sprint(throughFleet.Get(o.ctx, client.ObjectKey{Namespace: own, Name: "any"}, &corev1.Secret{})), "agent may not use the fleet API")
}
