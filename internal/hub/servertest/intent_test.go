package servertest

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	webTarget    = `{apiVersion: apps/v1, kind: Deployment, name: web}`
	secretTarget = `{apiVersion: v1, kind: Secret, name: key}`
	ownFleet     = `clusters: {selector: {matchLabels: {fleet: $NS}}}`
	addLabel     = `rules: [{patch: [{op: add, path: /metadata/labels/a, value: b}]}, {imageRegistry: mirror.example.com}]`
	editSpec     = `rules: [{merge: {spec: {a: b}}}]`
)

var euOnly = celfed("Guardrail", "$NS-eu",
	`resources: [{workloads: true, namespaces: [$NS]}], validations: [{expression: "cluster.labels.region == 'eu'", message: stay in the EU}]`)

// tenant returns a user who may write celfed's kinds in a namespace, and has these cluster roles or rules there.
func tenant(admin *user, namespace, name string, grants ...string) *user {
	admin.t.Helper()
	for i, grant := range append(grants, `{apiGroups: [celfed.io], resources: ["*"], verbs: ["*"]}`) {
		role := fmt.Sprintf("$NS-%s-%d", name, i)
		if strings.HasPrefix(grant, "{") {
			admin.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ` + role + `}, rules: [` + grant + `]}`)
			grant = role
		}
		kind := "RoleBinding, metadata: {namespace: " + namespace + ", "
		if namespace == "" {
			kind = "ClusterRoleBinding, metadata: {"
		}
		admin.create(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: %sname: %s}, roleRef: {kind: ClusterRole, name: %q}, subjects: [{kind: User, name: $NS-%s}]}`, kind, role, grant, name))
	}
	config, err := server.User(admin.namespace + "-" + name)
	must(admin.t, err)
	u := admin.as(config)
	// The API server learns of bindings in order, and this is the last.
	eventually(admin.t, func() error {
		return u.List(admin.t.Context(), &v1alpha1.PlacementList{}, client.InNamespace(strings.ReplaceAll(namespace, "$NS", admin.namespace)))
	})
	return u
}

func TestAuthorsNeedAccessToWhatTheySelect(t *testing.T) {
	admin := newAdmin(t)
	// No controller manager runs to aggregate these into view, edit and admin.
	const view, edit, manage = "system:aggregate-to-view", "system:aggregate-to-edit", "system:aggregate-to-admin"
	viewer, editor, owner := tenant(admin, "$NS", "viewer", view), tenant(admin, "$NS", "editor", view, edit), tenant(admin, "$NS", "owner", view, edit, manage)
	keyholder := tenant(admin, "$NS", "keyholder", `{apiGroups: [""], resources: [secrets], resourceNames: [key], verbs: [get]}`)
	platform := tenant(admin, "", "platform", view)
	system := tenant(admin, v1alpha1.SystemNamespace, "system", `{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}`)
	system.namespace = v1alpha1.SystemNamespace

	for _, c := range []struct {
		name       string
		author     *user
		kind, spec string
		lacks      string // empty: admitted
	}{
		{"edit places a whole namespace", editor, "PlacementPolicy", ``, ""},
		{"edit labels a whole namespace", editor, "OverridePolicy", addLabel, ""},
		{"edit overrides deployments", editor, "OverridePolicy", `resources: [{kinds: [Deployment]}], ` + editSpec, ""},
		{"edit sets a total", editor, "ReplicaSchedulingPreference", `totalReplicas: 3`, ""},
		{"edit pins a secret", editor, "Placement", `target: ` + secretTarget, ""},
		{"edit names roles", editor, "PlacementPolicy", `resources: [{kinds: [Role]}]`, "may not get roles.rbac.authorization.k8s.io"},
		{"admin places a whole namespace", owner, "PlacementPolicy", ``, ""},
		{"admin could raise its quota", owner, "OverridePolicy", editSpec, "resourcequotas"},
		{"admin could widen a role", owner, "OverridePolicy", `resources: [{kinds: [Role]}], ` + editSpec, "may not escalate roles"},
		{"admin could rebind", owner, "Override", `target: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, name: a}`, "may not bind clusterroles"},
		{"view places a whole namespace", viewer, "PlacementPolicy", ``, "may not get secrets in namespace"},
		{"view drags secrets along", viewer, "PlacementPolicy", `resources: [{kinds: [Deployment]}]`, "set spec.dependencies to false"},
		{"view leaves dependencies", viewer, "PlacementPolicy", `resources: [{kinds: [Deployment]}], dependencies: false`, ""},
		{"view excludes secrets", viewer, "PlacementPolicy", `exclude: [{kinds: [Secret]}], dependencies: false`, ""},
		{"a built-in kind counts although there is none", keyholder, "PlacementPolicy", `resources: [{apiGroups: [networking.k8s.io]}]`, "networkpolicies"},
		{"view excludes one secret", viewer, "PlacementPolicy", `exclude: [{kinds: [Secret], names: [key]}], dependencies: false`, "may not get secrets"},
		{"view follows a secret", viewer, "PlacementPolicy", `resources: [{kinds: [ConfigMap]}], follow: {kind: Secret, name: key}`, "secrets/key"},
		{"view overrides", viewer, "OverridePolicy", `resources: [{kinds: [ConfigMap]}], ` + addLabel, "may not update configmaps"},
		{"view divides", viewer, "ReplicaSchedulingPreference", ``, ""},
		{"view sets a total", viewer, "ReplicaSchedulingPreference", `totalReplicas: 3, targetRef: ` + webTarget, "may not update deployments.apps/web"},
		{"view pins a secret", viewer, "Placement", `target: ` + secretTarget, "may not get secrets/key"},
		{"view lists a secret as a dependency", viewer, "Placement", `target: ` + webTarget + `, dependencies: [` + secretTarget + `]`, "secrets/key"},
		{"view writes an Override", viewer, "Override", `target: ` + webTarget, "may not update deployments.apps/web"},
		{"one secret by name", keyholder, "PlacementPolicy", `resources: [{kinds: [Secret], names: [key]}]`, ""},
		{"another secret by name", keyholder, "PlacementPolicy", `resources: [{kinds: [Secret], names: [key, other]}]`, "may not get secrets/other in"},
		{"cluster-wide config maps", platform, "ClusterPlacementPolicy", `resources: [{kinds: [ConfigMap]}]`, ""},
		{"cluster-wide secrets", platform, "ClusterPlacementPolicy", `resources: [{kinds: [Secret]}]`, "secrets across the cluster"},
		{"secrets of a named namespace", platform, "ClusterPlacementPolicy", `resources: [{kinds: [Secret], namespaces: [shop]}]`, "secrets in namespace shop"},
		{"celfed-system does not reach the cluster", system, "Placement", `target: {apiVersion: v1, kind: PersistentVolume, name: a}`, "persistentvolumes/a across the cluster"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := c.author.try(celfed(c.kind, "a", c.spec)); c.lacks == "" {
				must(t, err)
			} else {
				refused(t, err, c.lacks)
			}
		})
	}

	t.Run("metadata is anyone's to edit", func(t *testing.T) {
		policy := admin.create(celfed("PlacementPolicy", "theirs", `propagate: false`))
		must(t, viewer.patch(policy, `{metadata: {labels: {a: b}}}`))
		refused(t, viewer.patch(policy, `{spec: {propagate: true}}`), "may not get secrets")
	})

	t.Run("a custom kind counts once the namespace has one", func(t *testing.T) {
		admin.create(mice)
		admin.enforce(celfed("FederatedType", "mice.$NS.example.com", `target: {group: $NS.example.com, version: v1, kind: Mouse}`))
		eventually(t, func() error { return admin.try(mouse(1)) })
		must(t, editor.try(celfed("PlacementPolicy", "a", ``)))
		admin.create(mouse(1))
		refused(t, editor.try(celfed("PlacementPolicy", "a", ``)), "may not get mice.")
	})

	t.Run("the authorizer variable", func(t *testing.T) {
		admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [ConfigMap], namespaces: [$NS]}], validations: [
			{expression: "authorizer.group('rbac.authorization.k8s.io').resource('roles').namespace(request.namespace).check('create').allowed()", message: owners only}]`))
		must(t, owner.try(configMap("a", "")))
		refused(t, editor.try(configMap("a", "")), "owners only")
	})
}

func TestHandWrittenDecisionsPassTheGate(t *testing.T) {
	admin := newAdmin(t)
	admin.create(member("eu", "eu"))
	admin.create(member("us", "us"))
	admin.enforce(euOnly)
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Deployment], namespaces: [$NS]}], validations: [
		{expression: "object.spec.replicas <= 3", message: too many}, {expression: "containers.all(c, c.image != 'shell')", message: no shells}]`))
	placement := func(name, clusters string) string {
		return celfed("Placement", name, `target: `+webTarget+`, clusters: [`+clusters+`]`)
	}
	override := func(path string) string {
		return celfed("Override", "web", `target: `+webTarget+`, overrides: [{clusters: [$NS-eu], patch: [{op: replace, path: `+path+`, value: shell}]}]`)
	}

	must(t, admin.try(placement("web", "{name: $NS-us}")))
	must(t, says(admin.warned(), "there is no Deployment web yet"))

	admin.create(deployment("web", 2, "web:1"))
	refused(t, admin.try(placement("web", "{name: $NS-eu}, {name: $NS-us}")), "-us: Guardrail", "stay in the EU")
	refused(t, admin.try(placement("web", "{name: $NS-eu, replicas: 50}")), "too many")
	refused(t, admin.try(placement("web", "{name: $NS-eu, replicas: 50, maxReplicas: 1}")), "too many")
	refused(t, admin.try(celfed("Override", "web", `target: `+webTarget+`, secretRef: {name: a}`)), "only the overrides of a Secret")
	refused(t, admin.try(placement("other-secret-0123abcd", "")), "kept for what celfed generates")
	refused(t, admin.try(celfed("Placement", "a", `target: {apiVersion: v1, kind: Namespace, name: $NS}`)), "belongs in celfed-system")
	refused(t, admin.try(override("/spec/template/spec/containers/0/image")), "no shells")

	admin.create(placement("web", "{name: $NS-eu}, {name: nowhere}"))
	must(t, says(admin.warned(), "there is no MemberCluster nowhere"))
	refused(t, admin.try(override("/spec/template/spec/containers/0/image")), "no shells")
	refused(t, admin.try(override("/spec/absent/field")), "-eu: ")
	refused(t, admin.try(celfed("Override", "web", `target: {apiVersion: v1, kind: ConfigMap, name: mine}`)), "must have one target")
	must(t, admin.try(override("/spec/template/spec/containers/0/name")))
}

func TestOnlyCelfedWritesWhatItManages(t *testing.T) {
	admin := newAdmin(t)
	self := admin.as(asCelfed)
	labelled := func(id string) string {
		return `{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {celfed.io/managed-by: ` + id + `}}}`
	}
	refused(t, admin.try(labelled(hubID)), "only celfed may write", "remove the label")
	must(t, admin.try(labelled("another-hub")))
	refused(t, admin.try(`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: a, labels: {celfed.io/managed-by: another-hub}}, spec: {target: `+secretTarget+`}}`), "only celfed may write")

	// A person who shares celfed's user is still judged.
	admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Secret, ConfigMap], namespaces: [$NS]}], validations: [{expression: "false", message: frozen}]`))
	refused(t, self.try(`{apiVersion: v1, kind: Secret, metadata: {name: a}}`), "frozen")
	refused(t, self.try(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {celfed.io/managed-by: `+hubID+`}}}`), "frozen")
	refused(t, self.try(celfed("PlacementPolicy", "a", `score: "1 +"`)), "spec.score")

	secret := self.create(labelled(hubID))
	refused(t, admin.Delete(t.Context(), secret), "only celfed may write")
	must(t, admin.Delete(t.Context(), admin.parse(`{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}`)))
	must(t, admin.DeleteAllOf(t.Context(), secret, client.InNamespace(admin.namespace)))
}

// awaitPlacements waits until the scheduler has sent this many of the namespace's objects to two clusters.
func awaitPlacements(u *user, want int) []v1alpha1.Placement {
	u.t.Helper()
	var list v1alpha1.PlacementList
	eventually(u.t, func() error {
		must(u.t, u.List(u.t.Context(), &list, client.InNamespace(u.namespace)))
		got := 0
		for _, placement := range list.Items {
			if len(placement.Spec.Clusters) == 2 {
				got++
			}
		}
		if got != want {
			return fmt.Errorf("%d objects are placed, want %d", got, want)
		}
		return nil
	})
	return list.Items
}

func TestWarningsBeforeDeletingPolicies(t *testing.T) {
	admin := newAdmin(t)
	admin.create(member("a", "eu"))
	admin.create(member("b", "eu"))
	policy := admin.enforce(celfed("PlacementPolicy", "all", `priority: 1, `+ownFleet))
	before := running.reviews(t, "intent") + running.reviews(t, "managed")
	admin.create(deployment("web", 4, "web:1"))
	admin.create(configMap("a", ""))
	admin.create(configMap("b", ""))
	placement := &awaitPlacements(admin, 3)[0]
	if got := running.reviews(t, "intent") + running.reviews(t, "managed") - before; got != 0 {
		t.Errorf("%v of celfed's own writes reached the webhook", got)
	}
	refused(t, admin.Patch(t.Context(), placement, mergePatch(`{metadata: {labels: null}}`)), "celfed")
	refused(t, admin.Status().Patch(t.Context(), placement, mergePatch(`{status: {summary: forged}}`)), "only celfed may write")

	warningOf := func(obj client.Object) string {
		admin.warned()
		must(t, admin.Delete(t.Context(), obj, client.DryRunAll))
		return admin.warned()
	}
	must(t, says(warningOf(policy), "leaves 3 objects running with no policy"))
	spare := admin.enforce(celfed("PlacementPolicy", "spare", `resources: [{kinds: [ConfigMap]}], `+ownFleet))
	must(t, says(warningOf(policy), "leaves 1 object running", "Deployment web", "leaves 2 objects to other placement policies"))
	if got := warningOf(spare); got != "" {
		t.Errorf("deleting a policy that governs nothing warned %q", got)
	}
	admin.enforce(celfed("PlacementPolicy", "closed", `priority: -1, propagate: false`))
	must(t, says(warningOf(policy), "leaves 3 objects to other placement policies", "withdraw"))
}

func TestMetricsCountWhatIsUnplaced(t *testing.T) {
	admin := newAdmin(t)
	counts := func(want string) {
		t.Helper()
		eventually(t, func() error {
			return says(fmt.Sprintf("<%v %v>", running.metric(t, "celfed_placements_unscheduled"), running.metric(t, "celfed_unplaced_replicas")), want)
		})
	}
	counts("<0 0>")
	admin.enforce(celfed("ReplicaSchedulingPreference", "even", `resources: [{kinds: [Deployment]}]`))
	admin.enforce(celfed("PlacementPolicy", "all", ownFleet))
	admin.create(deployment("web", 4, "web:1"))
	admin.create(configMap("a", ""))
	counts("<2 4>")
	admin.create(member("a", "eu"))
	counts("<0 0>")
}

func TestAdviceOnWhatIsRarelyMeant(t *testing.T) {
	admin, bystander := newAdmin(t), newAdmin(t)
	const job = `{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {restartPolicy: Never,
		containers: [{name: a, image: "a:1", envFrom: [{secretRef: {name: key}}, {configMapRef: {name: later}}]}]}}}}`
	admin.create(member("a", "eu"))
	admin.create(member("b", "us"))
	admin.create(`{apiVersion: v1, kind: Secret, metadata: {name: key}}`)
	admin.enforce(celfed("PlacementPolicy", "all", ownFleet))
	eventually(t, func() error { // until the webhook has both members
		must(t, admin.try(job))
		return says(admin.warned(), "/once: is not placed, since 2 clusters are chosen")
	})

	before := running.reviews(t, "advice")
	must(t, bystander.try(job))
	must(t, admin.try(deployment("web", 1, "web:1")))
	if got := running.reviews(t, "advice") - before; got != 0 {
		t.Errorf("%v requests that need no advice reached the webhook", got)
	}

	admin.create(deployment("web", 1, "web:1"))
	must(t, admin.try(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 9, scaleTargetRef: `+webTarget+`}}`))
	must(t, says(admin.warned(), "/web: may scale to 9 on each of 2 clusters"))

	admin.enforce(strings.Replace(euOnly, "validations:", "action: Warn, validations:", 1))
	must(t, admin.try(deployment("api", 1, "web:1")))
	must(t, says(admin.warned(), "stay in the EU"))
}
