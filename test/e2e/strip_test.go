package e2e

import (
	"fmt"
	"testing"

	"github.com/celfed/celfed/test/harness"
)

// toFirstMember places all of the namespace, and returns when that is in force.
func toFirstMember(s *harness.Scenario) {
	s.Apply(`{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: default}, spec: {clusters: {names: [member-1]}, withdrawAfter: 0s}}`)
	s.InForce("placementpolicy/default")
}

// ownedByCelfed shows fields of what celfed applied, so that what the member filled in does not count.
func ownedByCelfed(s *harness.Scenario, object, fields string) harness.View {
	return s.On("member-1", object, `{.metadata.managedFields[?(@.manager=="celfed")].fieldsV1`+fields+`}`)
}

func TestHubMetadataIsStripped(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	toFirstMember(s)
	owner := s.Now(s.Hub("namespace/$NS", "{.metadata.uid}"))
	s.Apply(`
apiVersion: v1
kind: ConfigMap
metadata:
  name: tracked
  finalizers: [example.com/wait]
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: $NS, uid: ` + owner + `}]
  labels: {app: shop, kustomize.toolkit.fluxcd.io/name: apps, helm.toolkit.fluxcd.io/name: shop, argocd.argoproj.io/instance: shop}
  annotations: {note: kept, argocd.argoproj.io/tracking-id: shop, deployment.kubernetes.io/revision: "3"}`)
	s.Eventually(ownedByCelfed(s, "configmap/tracked", ".f:metadata"),
		`{"f:annotations":{"f:celfed.io/copy":{},"f:note":{}},"f:labels":{"f:app":{},"f:celfed.io/managed-by":{}}}`)

	// A source that is being deleted is gone, whatever holds it on the hub.
	s.Kubectl("delete", "configmap/tracked", "--wait=false")
	s.Eventually(s.Copies("configmap/tracked", ""), "")
	s.Kubectl("patch", "configmap/tracked", "--patch", `{"metadata": {"finalizers": null}}`)
}

func TestWhatTheHubAllocatedIsStripped(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	toFirstMember(s)
	s.Apply(
		`{apiVersion: v1, kind: Service, metadata: {name: allocated}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: chosen}, spec: {type: NodePort, clusterIP: 10.96.0.77,
           ports: [{name: a, port: 80, nodePort: 30077}, {name: b, port: 81}]}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: web}}}`,
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, secrets: [{name: robot-token-x7k2p}, {name: licence}]}`,
		`{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}}`,
	)
	const port = `.f:spec.f:ports.*.f:nodePort`
	for _, field := range []string{".f:spec.f:clusterIP", ".f:spec.f:clusterIPs", ".f:spec.f:ipFamilies", ".f:spec.f:healthCheckNodePort", port} {
		s.Eventually(ownedByCelfed(s, "service/allocated", field), "")
	}
	s.Eventually(s.On("member-1", "service/chosen", "{.spec.clusterIP} {.spec.ports[0].nodePort}"), "10.96.0.77 30077")
	s.Eventually(ownedByCelfed(s, "service/chosen", ".f:spec.f:clusterIP"), "{}")
	s.Eventually(ownedByCelfed(s, "service/chosen", port), "{}") // of one port, not of both
	s.Eventually(s.On("member-1", "service/headless", "{.spec.clusterIP}"), "None")
	s.Eventually(s.On("member-1", "serviceaccount/robot", "{.secrets[*].name}"), "licence")

	s.Eventually(s.Copies("job/once", ""), "member-1")
	s.Eventually(s.On("member-1", "job/once", "{.spec.selector.matchLabels.*}"), s.Now(s.On("member-1", "job/once", "{.metadata.uid}")))

	// An edit on the hub leaves the member's own allocations in place.
	allocations := s.On("member-1", "service/allocated", "{.spec.clusterIP} {.spec.ports[0].nodePort} {.spec.healthCheckNodePort}")
	before := s.Now(allocations)
	s.Kubectl("label", "service/allocated", "edited=yes")
	s.Eventually(s.On("member-1", "service/allocated", "{.metadata.labels.edited}"), "yes")
	s.Eventually(allocations, before)
}

func TestAClaimsBindingIsStripped(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	toFirstMember(s)
	const claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}}`
	s.Apply(fmt.Sprintf(claim, "bound", ""), fmt.Sprintf(claim, "chosen", "volumeName: mine"))
	s.Kubectl("patch", "pvc/bound", "--field-manager=kube-controller-manager", "--patch",
		`{"metadata": {"labels": {"bound": "yes"}, "annotations": {"pv.kubernetes.io/bind-completed": "yes", "pv.kubernetes.io/bound-by-controller": "yes"}}, "spec": {"volumeName": "hubs"}}`)
	s.Eventually(s.On("member-1", "persistentvolumeclaim/bound", "{.metadata.labels.bound}{.spec.volumeName}"), "yes")
	s.Eventually(ownedByCelfed(s, "persistentvolumeclaim/bound", ".f:metadata.f:annotations"), `{"f:celfed.io/copy":{}}`)
	s.Eventually(s.On("member-1", "persistentvolumeclaim/chosen", "{.spec.volumeName}"), "mine")
}

func TestWhatEachClusterMakesForItselfIsNeverPlaced(t *testing.T) {
	s := fleet.Scenario(t) // not parallel: it enables types, and reaches into kube-public
	const mark = `labels: {test: $NS}`
	for _, kind := range []struct{ name, target string }{
		{"endpoints", "version: v1, kind: Endpoints"}, {"endpointslices.discovery.k8s.io", "group: discovery.k8s.io, version: v1, kind: EndpointSlice"},
		{"events", "version: v1, kind: Event"}, {"leases.coordination.k8s.io", "group: coordination.k8s.io, version: v1, kind: Lease"}, {"nodes", "version: v1, kind: Node"},
	} {
		s.Apply(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: ` + kind.name + `}, spec: {target: {` + kind.target + `}}}`)
		s.InForce("federatedtype/" + kind.name)
	}
	s.Apply(`{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: $NS},
      spec: {resources: [{selector: {matchLabels: {test: $NS}}}], clusters: {names: [member-1]}}}`)
	s.InForce("clusterplacementpolicy/$NS")
	owner := s.Now(s.Hub("namespace/$NS", "{.metadata.uid}"))
	s.Apply(
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: $NS, namespace: kube-public, `+mark+`}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: $NS, namespace: celfed-system, `+mark+`}}`,
		`{apiVersion: v1, kind: Node, metadata: {name: $NS, `+mark+`}}`,
		`{apiVersion: v1, kind: Event, metadata: {name: event, `+mark+`}, involvedObject: {namespace: $NS}}`,
		`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lease, `+mark+`}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, `+mark+`}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: owned, `+mark+`, ownerReferences: [{apiVersion: v1, kind: Namespace, name: $NS, uid: `+owner+`, controller: true}]}}`,
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, `+mark+`}}`,
		`{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: default-token-x7k2p, `+mark+`, annotations: {kubernetes.io/service-account.name: default}}}`,
		`{apiVersion: v1, kind: Secret, type: helm.sh/release.v1, metadata: {name: release, `+mark+`}}`,
		`{apiVersion: v1, kind: Endpoints, metadata: {name: generated, labels: {test: $NS, endpoints.kubernetes.io/managed-by: endpoint-controller}}}`,
		`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4,
           metadata: {name: generated, labels: {test: $NS, endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}}}`,

		`{apiVersion: v1, kind: Endpoints, metadata: {name: written, `+mark+`}}`,
		`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, metadata: {name: written, `+mark+`}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: written, `+mark+`}}`,
	)
	for _, object := range []string{"endpoints/written", "endpointslice/written", "configmap/written"} {
		s.Eventually(s.Copies(object, ""), "member-1")
	}
	s.Eventually(func() (string, error) {
		return s.TryKubectl("--context=member-1", "--warnings-as-errors=false", "get", "-A", "-l", "test="+s.Namespace, "-o", "name",
			"configmaps,nodes,events,leases,serviceaccounts,secrets,endpointslices")
	}, "configmap/written\nendpointslice.discovery.k8s.io/written")
	s.Eventually(s.Copies("endpoints/generated", ""), "")
	s.Eventually(s.Placement("serviceaccount/default", `{.status.conditions[?(@.type=="Scheduled")].reason}`), "Excluded")
}
