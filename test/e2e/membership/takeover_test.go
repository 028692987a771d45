package membership

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/test/harness"
)

const (
	ownNamespace = `{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}`
	ownSecret    = `{apiVersion: v1, kind: Secret, metadata: {name: payroll}}`
	enforced     = `{.metadata.labels.pod-security\.kubernetes\.io/enforce}`
	managedBy    = `{.metadata.labels.celfed\.io/managed-by}`
)

// asTenant gives a user the stock edit role and the chart's tenant role in the namespace, and returns its kubectl.
func (o *operator) asTenant() func(args ...string) (string, error) {
	o.t.Helper()
	o.Kubectl("create", "role", "policies", "--verb=*", "--resource=placementpolicies.celfed.io,placements.celfed.io")
	o.Kubectl("create", "rolebinding", "policies", "--role=policies", "--user=tenant")
	o.Kubectl("create", "rolebinding", "edit", "--clusterrole=edit", "--user=tenant")
	kubectl := func(args ...string) (string, error) { return o.TryKubectl(append(args, "--as=tenant")...) }
	o.Eventually(func() (string, error) { return kubectl("auth", "can-i", "create", "configmaps") }, "yes")
	return kubectl
}

// command waits until an object's copy on spare is in a state, and returns the kubectl arguments in its message.
func (o *operator) command(object, state string) []string {
	o.t.Helper()
	o.Eventually(o.state(object, spare), state)
	message := o.Now(o.Placement(object, `{.status.clusters[?(@.name=="spare")].message}`))
	_, args, found := strings.Cut(message, ": kubectl ")
	if !found {
		o.t.Fatalf("%s: no command in %q", object, message)
	}
	return strings.Fields(args)
}

func (o *operator) restart(mode string, meanwhile func()) {
	o.t.Helper()
	fleet.StopAgent(spare)
	o.StopControllers()
	meanwhile()
	o.StartControllers()
	if mode == "pull" {
		o.Must(fleet.StartAgent(o.ctx, spare))
	}
}

const configMapsOnly = `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: all}, spec: {resources: [{kinds: [ConfigMap]}], onConflict: Adopt}}`

func TestAMembersOwnNamespaceWaitsForAnAdministrator(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		o.join(mode)
		o.ApplyOn(spare, ownNamespace, ownSecret, configMap("settings", "theirs"))
		o.ApplyOn(steady, ownNamespace)
		o.Kubectl("label", "namespace", o.Namespace, "pod-security.kubernetes.io/enforce=restricted")
		tenant := o.asTenant()
		o.Apply(configMapsOnly, `{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: by-hand},
  spec: {target: {apiVersion: v1, kind: Secret, name: pinned}, clusters: [{name: spare}], onConflict: Adopt}}`)
		for _, args := range []string{"create configmap settings --from-literal=value=mine", "create secret generic pinned"} {
			_, err := tenant(strings.Fields(args)...)
			o.Must(err)
		}

		allow := o.command("namespace/$NS", "Conflict")
		for _, object := range []string{"configmap/settings", "secret/pinned"} {
			if told := o.command(object, "Conflict"); !slices.Equal(told, allow) {
				o.t.Errorf("%s says %v, and its Namespace %v", object, told, allow)
			}
			o.Eventually(o.Placement(object, harness.Condition("Healthy")), "False")
		}
		o.Eventually(o.state("configmap/settings", steady), "Healthy")
		output, status := o.Celfed("status", "--all")
		if o.expect(output, "Namespace "+o.Namespace+" Conflict", strings.Join(allow, " ")); status != 1 {
			o.t.Errorf("celfed status exits with %d", status)
		}
		if output, _ := tenant(allow...); !strings.Contains(output, "forbidden") {
			o.t.Errorf("the tenant runs the command: %s", output)
		}

		o.restart(mode, func() {})
		o.Apply(configMap("later", "a"))
		o.command("configmap/later", "Conflict")
		o.Eventually(o.Copies("namespace/$NS", enforced), "spare= steady=restricted")
		o.Eventually(o.orders(spare), "")
		if writes := o.Writes(spare); len(writes) > 0 {
			o.t.Errorf("celfed wrote %v", writes)
		}

		o.Kubectl(allow...)
		o.Eventually(o.Copies("configmap/settings", "{.data.value}"), "spare=mine steady=mine")
		o.Eventually(o.Copies("namespace/$NS", enforced), "spare=restricted steady=restricted")
		for _, object := range []string{"namespace/$NS", "configmap/settings", "secret/pinned"} {
			o.Eventually(o.Placement(object, harness.Condition("Healthy")), "True")
		}

		o.Kubectl("delete", "configmap/settings", "configmap/later", "secret/pinned")
		o.Eventually(o.Copies("namespace/$NS", managedBy+"{.status.phase}"), "spare=Active steady=Active")
	})
}

func TestAMembersOwnNamespaceThatHasCopiesKeepsWorking(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		o.join(mode)
		o.Kubectl("label", "namespace", o.Namespace, "pod-security.kubernetes.io/enforce=restricted")
		o.Apply(only(spare), configMap("settings", "a"))
		o.Eventually(o.state("configmap/settings", spare), "Healthy")
		o.ApplyOn(spare, ownSecret)
		copied := o.Copies("configmap/settings", "{.metadata.resourceVersion}")
		before := o.Now(copied)
		o.restart(mode, func() {
			o.Kubectl("--context", spare, "patch", "namespace", o.Namespace, "--type=merge", "--patch", `{"metadata": {"labels": null, "annotations": null}}`)
		})

		allow := o.command("namespace/$NS", "Drifted")
		o.Apply(configMap("later", "a"))
		o.Eventually(o.state("configmap/later", spare), "Healthy")
		o.Consistently(copied, before, time.Second)

		// They can all move away and come back.
		o.Apply(only(steady))
		o.Eventually(o.On(spare, "namespace/$NS", managedBy), "")
		o.Apply(only(spare))
		o.Eventually(o.Copies("configmap/later", ""), "spare")
		o.command("namespace/$NS", "Drifted")
		o.Eventually(o.On(spare, "namespace/$NS", enforced), "")

		o.Kubectl(allow...)
		o.Eventually(o.On(spare, "namespace/$NS", enforced), "restricted")
		o.Eventually(o.state("namespace/$NS", spare), "Healthy")
	})
}

func TestALimitedRoleEntersWhatWasNamedOrMade(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		made, unseen := &operator{fleet.Scenario(o.t), o.t, o.ctx}, &operator{fleet.Scenario(o.t), o.t, o.ctx}
		o.ApplyOn(spare, ownNamespace, ownSecret)
		o.join(mode, "--namespaces", o.Namespace, "--types", "configmaps")
		o.Apply(only(spare), configMap("settings", "a"))
		o.Eventually(o.state("configmap/settings", spare), "Healthy")

		// A role for some types cannot tell that a namespace is empty.
		o.join(mode, "--namespaces", "*")
		unseen.ApplyOn(spare, ownNamespace)
		unseen.Apply(only(spare), configMap("settings", "a"))
		unseen.Kubectl(unseen.command("configmap/settings", "Conflict")...)
		unseen.Eventually(unseen.state("configmap/settings", spare), "Healthy")

		made.Apply(only(spare), configMap("settings", "a"))
		made.Eventually(made.state("configmap/settings", spare), "Healthy")
		made.Apply(only(steady))
		made.Eventually(made.On(spare, "namespace/$NS", managedBy), "")
		made.Apply(only(spare))
		made.Eventually(made.Copies("configmap/settings", ""), "spare")
	})
}
