package addons

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celfed/celfed/test/harness"
)

// The Services are headless or missing, so an API server that calls one fails without opening a connection.
const (
	service    = `{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {clusterIP: None, selector: {app: hook}, ports: [{port: 443}]}}`
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: hook}, spec: {selector: {matchLabels: {app: hook}},
      template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: hook, image: "images.example.com/hook:1"}]}}}}`
	conditions = "{range .webhooks[*]}{.name}:{.matchConditions[*].name};{end}"
)

func webhooks(resource string, names ...string) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf(`{name: %s.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: $NS, name: hook}},
          rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [%s], operations: [CREATE, UPDATE]}]}`, name, resource))
	}
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: $NS}, webhooks: [` + strings.Join(entries, ", ") + `]}`
}

func TestAWebhookArrivesOnlyAfterWhatAnswersIt(t *testing.T) {
	s := fleet.Scenario(t)
	const hooks = "mutatingwebhookconfiguration/$NS"
	s.Apply(
		policy("ClusterPlacementPolicy", "$NS", "resources: [{names: [$NS], kinds: [MutatingWebhookConfiguration]}, {namespaces: [$NS]}]"),
		policy("PlacementPolicy", "one", "resources: [{workloads: true}], clusters: {names: [member-1]}"), service, deployment)
	s.Eventually(s.Copies("deployment/hook", ""), "member-1")
	s.Apply(webhooks("podtemplates", "a"))
	s.Eventually(s.Placement(hooks, "{.status.clusters[*].state} {.status.clusters[1].message}"), "Healthy Pending waits for Deployment "+s.Namespace+"/hook")
	s.Eventually(s.Copies(hooks, conditions), "member-1=a.example.com:;")
	s.Kubectl("patch", "placementpolicy/one", "--type=merge", "-p", `{"spec": {"clusters": null}}`)
	s.Eventually(s.Copies(hooks, ""), both)
}

func TestOnlyAWebhookThatCannotAnswerIsSwitchedOffOnTheHub(t *testing.T) {
	s := fleet.Scenario(t)
	const hooks, off = "mutatingwebhookconfiguration/$NS", "a.example.com:celfed.io/members-only;"
	applyOnServer := func(manifest string) {
		file := filepath.Join(t.TempDir(), "manifest.yaml")
		s.Must(os.WriteFile(file, []byte(strings.ReplaceAll("---\n"+manifest, "$NS", s.Namespace)), 0o600))
		s.Kubectl("apply", "--server-side", "-f", file)
	}
	t.Cleanup(func() { s.Kubectl("delete", "mutatingwebhookconfiguration", s.Namespace) })
	s.Apply(service)
	applyOnServer(webhooks("podtemplates", "a", "b"))
	s.Eventually(s.Hub(hooks, conditions), off+"b.example.com:celfed.io/members-only;")
	applyOnServer(webhooks("podtemplates", "a"))
	s.Eventually(s.Hub(hooks, conditions), off)

	t.Log("A policy that selects everything leaves it on the hub.")
	s.Eventually(lacking(t, "plan -f - -n "+s.Namespace, "---\n"+strings.ReplaceAll(webhooks("pods", "a"), "$NS", "x")+"\n---\n"+policy("ClusterPlacementPolicy", "all", ""),
		"not placed: MutatingWebhookConfiguration x: it is placed only by a policy that selects it by kind"), "")

	t.Log("A Service that leads out of the hub makes it the hub's own.")
	s.Kubectl("delete", "service/hook")
	s.Apply(`{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {type: ExternalName, externalName: localhost}}`)
	s.Eventually(s.Hub(hooks, conditions), "a.example.com:;")
}

func TestCelfedStartsPastAWebhookThatRefusesItsWrites(t *testing.T) {
	s := fleet.Scenario(t)
	s.Apply(service)
	s.StopControllers()
	s.Apply(webhooks("configmaps, hubs, leases, selfsubjectreviews", "a"))
	write := outcome(s, "failed calling webhook", "create", "configmap", "probe")
	s.Eventually(write, "refused")
	s.StartControllers()
	s.Eventually(write, "accepted")
}

func refused(t *testing.T, s *harness.Scenario, manifest, phrase string) {
	t.Helper()
	if _, err := s.TryApply(manifest); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Fatalf("got %v, want a refusal with %q", err, phrase)
	}
}

func TestAnAPIServiceIsRefusedWithTheWayToDeliverIt(t *testing.T) {
	s := fleet.Scenario(t)
	const name = "v1.usage.example.com"
	apiService := func(more string) string {
		return `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: ` + name + `},
          spec: {group: usage.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, ` + more + `}}`
	}
	s.Apply(service, deployment, policy("ClusterPlacementPolicy", "$NS", "resources: [{names: ["+name+"]}, {namespaces: [$NS]}]"))
	refused(t, s, apiService("service: {namespace: $NS, name: hook}, insecureSkipTLSVerify: true"), "have a ClusterOverridePolicy add them")

	s.Apply(policy("ClusterOverridePolicy", "$NS", "resources: [{names: ["+name+"]}], rules: [{merge: {spec: {service: {namespace: $NS, name: hook, port: 443}, insecureSkipTLSVerify: true}}}]"))
	s.InForce("clusteroverridepolicy/$NS")
	s.Apply(apiService(""))
	s.Eventually(s.Copies("apiservice/"+name, "{.spec.service.name}"), "member-1=hook member-2=hook")
	s.Eventually(s.Placement("apiservice/"+name, "{.status.clusters[*].state}"), "Progressing Progressing")
	s.Kubectl("api-resources") // fails if a group does not answer
	s.Kubectl("delete", "apiservice/"+name)
	s.Eventually(s.Copies("apiservice/"+name, ""), "")
}

func TestAConversionWebhookReachesMembersIfTheHubNeedsNone(t *testing.T) {
	s := fleet.Scenario(t)
	const name = "dials.conversion.example.com"
	crd := func(storage string) string {
		var versions []string
		for _, version := range []string{"v1beta1", "v1"} {
			versions = append(versions, fmt.Sprintf("{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object}}}", version, version == storage))
		}
		return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ` + name + `},
          spec: {group: conversion.example.com, names: {kind: Dial, plural: dials}, scope: Namespaced, versions: [` + strings.Join(versions, ", ") + `],
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: $NS, name: missing}}}}}}`
	}
	refused(t, s, crd("v1beta1"), "have the hub store and serve only v1beta1")

	s.Apply(crd("v1"), policy("ClusterPlacementPolicy", "$NS", "resources: [{names: ["+name+"]}, {namespaces: [$NS]}]"))
	s.Eventually(s.Copies("customresourcedefinition/"+name, "{.spec.conversion.strategy}"), "member-1=Webhook member-2=Webhook")
	s.Apply(`{apiVersion: conversion.example.com/v1, kind: Dial, metadata: {name: volume}}`)
	s.Eventually(s.Copies(name+"/volume", ""), both)
	refused(t, s, crd("v1beta1"), "could not be listed as v1")

	t.Log("A CRD that is deleted leaves no Placement behind.")
	s.Kubectl("delete", "customresourcedefinition/"+name)
	s.Eventually(func() (string, error) {
		return s.TryKubectl("get", "placements", "-o", "jsonpath={.items[*].spec.target.kind}")
	}, "")
}
