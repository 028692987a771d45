package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/cli"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

const (
	toTwoMembers = `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: default}, spec: {clusters: {names: [member-1, member-2]}}}`
	threeToOne   = `{apiVersion: celfed.io/v1alpha1, kind: ReplicaSchedulingPreference, metadata: {name: split}, spec: {perCluster: {member-1: {weight: 3}}}}`
	labelledHere = `{apiVersion: celfed.io/v1alpha1, kind: OverridePolicy, metadata: {name: here},
      spec: {rules: [{patch: [{op: add, path: /metadata/labels/here, expression: cluster.name}]}]}}`
	kiosk = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: kiosk}, spec: {replicas: 4, selector: {matchLabels: {app: kiosk}},
      template: {metadata: {labels: {app: kiosk}}, spec: {containers: [{name: kiosk, image: "registry.example.com/kiosk:1"}]}}}}`

	copyStates = "{range .status.clusters[*]}{.name}={.state} {end}"
)

func TestAHelmChartArrives(t *testing.T) {
	t.Parallel()
	program, err := controlplane.Find("helm")
	if err != nil {
		t.Skip(err)
	}
	s, home := fleet.Scenario(t), t.TempDir()
	helm := func(args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, append(args, "--kubeconfig", fleet.Kubeconfig(), "--kube-context", sandbox.HubName, "-n", s.Namespace)...)
		cmd.Env = []string{"HOME=" + home}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("helm %s: %v\n%s", args[0], err, output)
		}
	}
	s.Apply(toTwoMembers)
	helm("install", "kiosk", "testdata/chart")
	for _, object := range []string{"deployment/kiosk", "service/kiosk", "serviceaccount/kiosk", "configmap/kiosk-1"} {
		s.Eventually(s.Copies(object, ""), "member-1 member-2")
	}

	helm("upgrade", "kiosk", "testdata/chart", "--set", "tag=2")
	s.Eventually(s.On("member-2", "deployment/kiosk", "{.spec.template.spec.containers[0].image}"), "registry.example.com/kiosk:2")
	s.Eventually(s.Copies("configmap/kiosk-2", ""), "member-1 member-2")
	s.Eventually(s.Copies("configmap/kiosk-1", ""), "")
	s.Eventually(s.Copies("secret/sh.helm.release.v1.kiosk.v1", ""), "")

	helm("uninstall", "kiosk")
	s.Eventually(s.Copies("namespace/$NS", ""), "")
}

// defineKind installs a CRD with a scale subresource on the hub and the members, and federates it.
func defineKind(s *harness.Scenario, group string) {
	for _, cluster := range []string{sandbox.HubName, "member-1", "member-2"} {
		s.ApplyOn(cluster, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pools.`+group+`}, spec: {
          group: `+group+`, scope: Namespaced, names: {kind: Pool, plural: pools}, versions: [{name: v1, served: true, storage: true,
            subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
		s.Eventually(s.On(cluster, "customresourcedefinition/pools."+group, harness.Condition("Established")), "True")
	}
	federateKind(s, group, true)
}

func federateKind(s *harness.Scenario, group string, enabled bool) {
	s.Apply(fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: pools.%s}, spec: {
      target: {group: %[1]s, version: v1, kind: Pool}, enabled: %t, strip: [{path: /spec/hubOnly}], status: "{}"}}`, group, enabled))
	s.InForce("federatedtype/pools." + group)
}

func TestCustomKindsWithEqualAndLongNames(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	name := strings.Repeat("n", 253)
	groups := []string{"left." + s.Namespace + ".example.com", "right." + s.Namespace + ".example.com"}
	pool := func(group string, size int) string {
		return fmt.Sprintf(`{apiVersion: %s/v1, kind: Pool, metadata: {name: %s}, spec: {size: %d, hubOnly: x}}`, group, name, size)
	}
	left, right := "pools."+groups[0]+"/"+name, "pools."+groups[1]+"/"+name
	defineKind(s, groups[0])
	defineKind(s, groups[1])
	s.Apply(toTwoMembers, threeToOne, labelledHere)
	s.InForce("replicaschedulingpreference/split")
	s.Apply(pool(groups[0], 4), pool(groups[1], 8))
	s.Eventually(s.Copies(left, "{.spec}"), `member-1={"size":3} member-2={"size":1}`)
	s.Eventually(s.Copies(right, "{.spec.size}"), "member-1=6 member-2=2")

	for _, member := range []string{"member-1", "member-2"} {
		s.Kubectl("--context", member, "patch", right, "--subresource=status", "--type=merge", "--patch", `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`)
	}
	s.Kubectl("wait", right, "--for=condition=Ready", "--timeout=90s")

	federateKind(s, groups[0], false)
	s.Apply(pool(groups[0], 40), pool(groups[1], 12))
	s.Eventually(s.Copies(right, "{.spec.size}"), "member-1=9 member-2=3")
	s.Consistently(s.Copies(left, "{.spec.size}"), "member-1=3 member-2=1", time.Second)
	federateKind(s, groups[0], true)
	s.Eventually(s.Copies(left, "{.spec.size}"), "member-1=30 member-2=10")

	s.Kubectl("delete", left)
	s.Eventually(s.Copies(left, ""), "")
	s.Eventually(s.Copies(right, ""), "member-1 member-2")
}

func TestACustomWorkloadBringsWhatItNeeds(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	group := s.Namespace + ".example.com"
	defineKind(s, group)
	s.Apply(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: pools.`+group+`}, spec: {
      target: {group: `+group+`, version: v1, kind: Pool}, podSpecPath: /spec/worker, health: {healthy: "object.status.phase == 'Serving'"},
      dependencies: "[{'apiVersion': 'v1', 'kind': 'Secret', 'name': string(object.spec.licence)}]"}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: pools}, spec: {resources: [{kinds: [Pool]}], clusters: {names: [member-2]}}}`)
	s.InForce("federatedtype/pools." + group)
	pool := "pools." + group + "/workers"
	s.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: licence}}`, `{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}}`,
		`{apiVersion: `+group+`/v1, kind: Pool, metadata: {name: workers}, spec: {licence: licence,
          worker: {containers: [{name: a, image: "a:1", envFrom: [{configMapRef: {name: tuning}}]}]}}}`)
	s.Eventually(s.Placement(pool, copyStates), "member-2=Progressing ")
	s.Eventually(s.Copies("secret/licence", ""), "member-2")
	s.Eventually(s.Copies("configmap/tuning", ""), "member-2")
	s.Kubectl("--context=member-2", "patch", pool, "--subresource=status", "--type=merge", "--patch", `{"status": {"phase": "Serving"}}`)
	s.Eventually(s.Placement(pool, harness.Condition("Healthy")), "True")

	s.Kubectl("delete", pool)
	s.Eventually(s.Copies("secret/licence", ""), "")
}

func TestRequiresKeepsAnObjectFromShippingAtFullSize(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(toTwoMembers, strings.Replace(kiosk, "{name: kiosk}", "{name: kiosk, annotations: {celfed.io/requires: ReplicaSchedulingPreference/split}}", 1))
	s.Eventually(s.Placement("deployment/kiosk", harness.Condition("Scheduled")+" "+harness.Condition("Delivered")), "False False")
	s.Apply(threeToOne)
	s.Eventually(s.Copies("deployment/kiosk", "{.spec.replicas}@{.metadata.generation}"), "member-1=3@1 member-2=1@1")
}

func TestAClusterThatIsRemovedAndAddedBackGetsEverything(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(toTwoMembers, kiosk)
	s.Eventually(s.Copies("deployment/kiosk", ""), "member-1 member-2")
	s.Kubectl("--context=member-2", "patch", "namespace", s.Namespace, "--patch", `{"metadata": {"finalizers": ["example.com/wait"]}}`)
	toFirstMember(s)
	s.Eventually(s.On("member-2", "namespace/$NS", "{.status.phase}"), "Terminating")
	s.Apply(toTwoMembers)
	s.Eventually(s.Placement("deployment/kiosk", copyStates), "member-1=Progressing member-2=Pending ")
	s.Kubectl("--context=member-2", "patch", "namespace", s.Namespace, "--patch", `{"metadata": {"finalizers": null}}`)
	s.Eventually(s.Copies("deployment/kiosk", ""), "member-1 member-2")
}

func TestAClusterWidePolicysStagesApply(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(toTwoMembers, `{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: $NS}, spec: {
      resources: [{namespaces: [$NS]}], rollout: {stages: [{name: canary, clusters: {expression: "cluster.name == 'member-2'"}}]}}}`)
	s.InForce("clusterplacementpolicy/$NS", "placementpolicy/default")
	s.Apply(kiosk)
	s.Eventually(s.Placement("deployment/kiosk", copyStates), "member-1=Pending member-2=Progressing ")
	s.Eventually(s.Copies("deployment/kiosk", ""), "member-2")
}

func TestARejectionIsAnEventOnTheSource(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(toTwoMembers, `{apiVersion: celfed.io/v1alpha1, kind: Guardrail, metadata: {name: $NS}, spec: {
      resources: [{namespaces: [$NS], kinds: [Deployment]}], validations: [{expression: "cluster.name != 'member-2'", message: not there}]}}`)
	s.InForce("guardrail/$NS")
	s.Apply(kiosk)
	s.Eventually(func() (string, error) {
		return s.TryKubectl("get", "events", "-o", "jsonpath={range .items[*]}{.involvedObject.name} {.reason} {.message};{end}")
	}, "kiosk Rejected member-2: Guardrail "+s.Namespace+": not there;")
}

func TestPinOutlivesThePolicies(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	pin := func(wantStatus int, want string, args ...string) {
		t.Helper()
		var output bytes.Buffer
		argv := append([]string{"celfed", "pin", "--kubeconfig", fleet.Kubeconfig(), "--context", sandbox.HubName, "-n", s.Namespace}, args...)
		if status := cli.Run(t.Context(), argv, cli.Streams{Out: &output, Err: &output}); status != wantStatus || !strings.Contains(output.String(), want) {
			t.Fatalf("pin %s: status %d, want %d and %q:\n%s", args, status, wantStatus, want, &output)
		}
	}
	s.Apply(toTwoMembers, threeToOne, labelledHere)
	s.InForce("replicaschedulingpreference/split", "overridepolicy/here")
	s.Apply(kiosk, `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}`)
	const seen = "{.metadata.labels.here}/{.spec.replicas}"
	s.Eventually(s.Copies("deployment/kiosk", seen), "member-1=member-1/3 member-2=member-2/1")
	s.Eventually(s.Copies("secret/login", seen), "member-1=member-1/ member-2=member-2/")
	before := s.Writes("member-1")

	pin(2, "not KIND/NAME", "kiosk")
	pin(2, "no kind", "kiosks/kiosk")
	pin(1, "no decision to pin", "deployment/missing")
	pin(1, "choose another", "deployment/kiosk", "--name", "kiosk-0123abcd")
	pin(0, "kind: Override", "deploy/kiosk", "--dry-run")
	pin(0, "pinned by Placement kiosk-deployment-pinned", "deploy/kiosk")
	pin(0, "already pinned", "Deployment/kiosk")
	pin(0, "pinned by Placement login-secret-pinned", "secret/login")

	s.Kubectl("delete", "replicaschedulingpreference/split", "overridepolicy/here")
	s.Eventually(func() (string, error) {
		return s.TryKubectl("get", "placements", "-o", `jsonpath={range .items[*]}{.metadata.name}=`+harness.Condition("Delivered")+` {end}`)
	}, "kiosk-deployment-pinned=True login-secret-pinned=True")
	if after := s.Writes("member-1"); !slices.Equal(before, after) {
		t.Errorf("pinning wrote to a member: %q", after[len(before):])
	}

	s.Kubectl("delete", "placement/kiosk-deployment-pinned", "override/kiosk-deployment-pinned")
	s.Eventually(s.Copies("deployment/kiosk", seen), "member-1=/3 member-2=/1")
}

func TestAPinLeavesClusterWideOverridesToThePlatform(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tolerate := func(key string) string {
		return "rules: [{patch: [{op: add, path: /spec/template/spec/tolerations/-, value: {key: " + key + ", operator: Exists}}]}]"
	}
	tolerations := s.Copies("deployment/web", "{.spec.template.spec.tolerations[*].key}")
	s.Apply(platformPolicy("ClusterOverridePolicy", "Deployment", tolerate("old")), webDeployment(1),
		tenantPolicy("OverridePolicy", "{resources: [{kinds: [Deployment]}], rules: [{merge: {spec: {template: {spec: {tolerations: [{key: own, operator: Exists}]}}}}}]}"),
		tenantPolicy("PlacementPolicy", "{resources: [{kinds: [Deployment]}], clusters: {names: [member-1]}}"))
	s.Eventually(tolerations, "member-1=own old")

	var output bytes.Buffer
	argv := []string{"celfed", "pin", "--kubeconfig", fleet.Kubeconfig(), "--context", sandbox.HubName, "-n", s.Namespace, "deployment/web"}
	if status := cli.Run(t.Context(), argv, cli.Streams{Out: &output, Err: &output}); status != 0 {
		t.Fatal(&output)
	}
	s.Eventually(s.Placement("deployment/web", scheduledReason), "HandWritten")
	s.Apply(platformPolicy("ClusterOverridePolicy", "Deployment", tolerate("new")))
	s.Eventually(tolerations, "member-1=own new")
}

func TestASettledFleetMakesNoWritesAcrossARestart(t *testing.T) {
	s := fleet.Scenario(t)
	group := s.Namespace + ".example.com"
	defineKind(s, group)
	s.Apply(toTwoMembers, threeToOne, labelledHere, tenantPolicy("ReplicaSchedulingPreference", "{resources: [{kinds: [Job]}]}"))
	s.InForce("replicaschedulingpreference/split", "overridepolicy/here", "replicaschedulingpreference/replicaschedulingpreference")
	s.Apply(kiosk,
		`{apiVersion: `+group+`/v1, kind: Pool, metadata: {name: kiosk}, spec: {size: 4}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: kiosk}, spec: {type: NodePort, ports: [{port: 80}]}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: kiosk}, stringData: {password: hunter2}}`,
		`{apiVersion: batch/v1, kind: Job, metadata: {name: kiosk}, spec: {completions: 4, parallelism: 4,
           template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}}`,
	)
	for _, object := range []string{"deployment/kiosk", "pools." + group + "/kiosk", "service/kiosk", "secret/kiosk", "job/kiosk", "namespace/$NS"} {
		s.Eventually(s.Placement(object, harness.Condition("Delivered")), "True")
	}
	writes := func() (string, error) {
		return strings.Join(slices.Concat(s.Writes(sandbox.HubName), s.Writes("member-1"), s.Writes("member-2")), "\n"), nil
	}
	// Longer than any status is put off.
	const quiet = 3 * time.Second
	settled, since := "", time.Now()
	s.Eventually(func() (string, error) {
		if now := s.Now(writes); now != settled {
			settled, since = now, time.Now()
		}
		return fmt.Sprint("settled: ", time.Since(since) > quiet), nil
	}, "settled: true")
	s.RestartControllers()
	other := fleet.Scenario(t)
	other.Apply(toTwoMembers, kiosk)
	other.Eventually(other.Placement("deployment/kiosk", harness.Condition("Delivered")), "True")
	s.Consistently(writes, settled, quiet)
}
