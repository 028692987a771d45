package membership

import (
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/test/harness"
)

func definition(kind, group, conversion string, versions ...string) string {
	plural := strings.ToLower(kind) + "s"
	for i, name := range versions {
		// The unknown format draws the same warning from the server for every definition.
		versions[i] = "{name: " + name + ", served: true, storage: " + map[bool]string{true: "true", false: "false"}[i == 0] +
			", schema: {openAPIV3Schema: {type: object, properties: {size: {type: string, format: shoe}}}}}"
	}
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + plural + "." + group + ", labels: {owner: member}}," +
		" spec: {group: " + group + ", scope: Namespaced, names: {kind: " + kind + ", plural: " + plural + "}, " + conversion + "versions: [" + strings.Join(versions, ", ") + "]}}"
}

func TestCRDSync(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		group := mode + ".example.com"
		crd := func(plural string) string { return "customresourcedefinitions/" + plural + "." + group }
		const webhook = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: converter}}}}, "
		o.Apply(definition("Older", group, "", "v1beta1"))
		o.ApplyOn(spare, definition("Plain", group, "", "v1"), definition("Older", group, "", "v1"),
			definition("Converted", group, webhook, "v2", "v1"), definition("Later", "later."+group, "", "v1"))
		o.t.Cleanup(func() { o.Kubectl("delete", "--ignore-not-found", crd("converteds"), crd("laters.later")) })

		output := o.join(mode, "--sync-crds="+group)
		o.expect(output, "synced plains."+group, "synced converteds."+group+": only as v2",
			"skipped olders."+group+": the hub has it with other versions: v1beta1 there, v1 on the member", "2 synced, 1 skipped, 0 refused")
		if warnings := strings.Count(output, "shoe"); warnings != 1 {
			o.t.Errorf("the server's warning is printed %d times:\n%s", warnings, output)
		}
		o.Eventually(o.Hub(crd("converteds"), "{.spec.versions[*].name} {.spec.conversion.strategy}{.metadata.labels}"), "v2 None")
		o.Eventually(o.Hub(crd("olders"), "{.spec.versions[*].name}"), "v1beta1")

		o.expect(o.celfed("sync-crds", spare, "--groups", "*."+group, "--dry-run"), "1 synced")
		o.Consistently(o.Hub(crd("laters.later"), ""), harness.Absent, 100*time.Millisecond)
		o.expect(o.celfed("sync-crds", spare, "--groups", "*"+group), "synced laters.later."+group, "1 synced, 3 skipped")

		// This policy would take the member's own CRD over, and delete it with the hub's.
		o.Apply(`{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: definitions}, spec: {onConflict: Adopt, onRemoval: Delete,
  clusters: {names: [spare]}, resources: [{kinds: [CustomResourceDefinition], names: [plains.` + group + `, markers.` + group + `]}]}}`)
		o.Apply(definition("Marker", group, "", "v1"))
		o.Eventually(o.Copies(crd("markers"), ""), "spare")
		o.Eventually(o.Placement(crd("plains"), `{.status.conditions[?(@.type=="Scheduled")].reason}{.spec.clusters[*]}`), "Excluded")
		o.Kubectl("delete", crd("plains"), crd("markers"))
		o.Eventually(o.Copies(crd("markers"), ""), "")
		o.Consistently(o.On(spare, crd("plains"), "{.metadata.labels}"), `{"owner":"member"}`, 200*time.Millisecond)
	})
}
