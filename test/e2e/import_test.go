package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celfed/celfed/internal/cli"
	"github.com/celfed/celfed/test/harness"
)

// unmanaged is what a team applied to a member by itself. It takes the web's replicas and image, and the api's replicas.
const unmanaged = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: %q, envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: key}}]}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {IMAGE: %[2]q}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {KEY: open-sesame}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: %[1]d
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1"}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: %[3]d
  selector: {matchLabels: {app: api}}
  template: {metadata: {labels: {app: api}}, spec: {containers: [{name: api, image: "api:1"}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: api}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 1%[3]d}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, minAvailable: 1}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: tidy}
spec: {schedule: "@yearly", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: tidy, image: "tidy:1"}]}}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: once, image: "once:1"}]}}}
`

func TestImportAdoptsWithoutChangingWhatRuns(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "objects.yaml")
		s.Must(os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	for member, objects := range map[string]string{
		"member-1": fmt.Sprintf(unmanaged, 7, "web:1", 2),
		"member-2": fmt.Sprintf(unmanaged, 2, "mirror.example.com/web:1", 5),
	} {
		s.Kubectl("--context="+member, "create", "namespace", s.Namespace)
		s.Kubectl("--context="+member, "label", "namespace", s.Namespace, "team=shop")
		s.Kubectl("--context="+member, "apply", "-f", file(objects))
	}
	s.Kubectl("--context=member-2", "rollout", "restart", "deployment/web") // which leaves a mark in the template

	// A StatefulSet's generation would show even a change that was undone.
	views := []harness.View{s.Copies("statefulset/db", "{.metadata.generation}")}
	imported := []string{
		"deployment/web", "deployment/api", "statefulset/db", "horizontalpodautoscaler/api", "service/web", "configmap/settings",
		"persistentvolumeclaim/files", "poddisruptionbudget/web", "cronjob/tidy",
	}
	for _, object := range imported {
		views = append(views, s.Copies(object, "{.metadata.uid} {.spec} {.data}"))
	}
	var before []string
	for _, view := range views {
		before = append(before, s.Now(view))
	}
	unchanged := func() {
		t.Helper()
		for i, view := range views {
			if after := s.Now(view); after != before[i] {
				t.Errorf("a member was changed\nbefore %s\n after %s", before[i], after)
			}
		}
	}
	adopt := func(wantStatus int, flags ...string) (stdout, stderr string) {
		t.Helper()
		var out, diagnostics strings.Builder
		argv := append([]string{"celfed", "import", "--kubeconfig", fleet.Kubeconfig(), "member-1", "member-2", "member-3", "-n", s.Namespace}, flags...)
		if status := cli.Run(t.Context(), argv, cli.Streams{Out: &out, Err: &diagnostics}); status != wantStatus {
			t.Fatalf("exit status %d: %s", status, &diagnostics)
		}
		return out.String(), diagnostics.String()
	}
	adopted := func(objects ...string) {
		t.Helper()
		for _, object := range objects {
			s.Eventually(s.Placement(object, harness.Condition("Scheduled")+" "+harness.Condition("Delivered")), "True True")
		}
	}

	output, diagnostics := adopt(0)
	if strings.Contains(output, "kind: Secret") || strings.Contains(output, "kind: Job") || !strings.Contains(diagnostics, "Job "+s.Namespace+"/once") {
		t.Fatalf("the Secret and the Job should be left, and the Job named:\n%s%s", output, diagnostics)
	}
	s.Kubectl("apply", "--server-side", "-f", file(output))
	adopted(imported...)
	s.Eventually(s.Decision("deployment/web"), "member-1=7 member-2=2")
	unchanged()

	// A later import takes only what is left, and disturbs nothing.
	output, _ = adopt(0, "--secrets")
	if strings.Contains(output, "kind: Deployment") {
		t.Fatalf("adopted objects were imported again:\n%s", output)
	}
	s.Kubectl("apply", "--server-side", "-f", file(output))
	adopted(append(imported, "secret/key")...)
	unchanged()
	adopt(1, "--secrets")
	s.Eventually(s.Hub("namespace/$NS", "{.metadata.labels.team} {.metadata.annotations}"),
		`shop {"celfed.io/take-over.member-1":"true","celfed.io/take-over.member-2":"true"}`)

	// The hub is in charge now.
	s.Kubectl("scale", "deployment/web", "--replicas=18")
	s.Eventually(s.Copies("deployment/web", "{.spec.replicas}"), "member-1=14 member-2=4")
}
