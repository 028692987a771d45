package policies_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	storedDeployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: u}, spec: {
	  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}},
	  template: {spec: {containers: [{name: web, image: "web:1", imagePullPolicy: IfNotPresent}]}}}}`

	webContainer = "/spec/template/spec/containers/0"
	toLatest     = `{patch: [{op: replace, path: ` + webContainer + `/image, value: web}]}`
	toRecreate   = `{merge: {spec: {strategy: {type: Recreate}}}}`

	newImage, newPullPolicy = "replace " + webContainer + `/image "web"`, "replace " + webContainer + `/imagePullPolicy "Always"`
	newType, noRolling      = `replace /spec/strategy/type "Recreate"`, "remove /spec/strategy/rollingUpdate"
)

func replacing(path, value string) []v1alpha1.PatchOperation {
	return []v1alpha1.PatchOperation{{Op: v1alpha1.PatchReplace, Path: path, Value: &apiextensionsv1.JSON{Raw: fmt.Appendf(nil, "%q", value)}}}
}

func TestDefaultsAcrossPoliciesAndDecisions(t *testing.T) {
	for name, tc := range map[string]struct {
		tenants, platforms, also string
		delivered                []v1alpha1.PatchOperation
		edited                   bool
		want                     []string
	}{
		"a patch can test and replace a default": {
			tenants: `{patch: [{op: test, path: ` + webContainer + `/imagePullPolicy, value: IfNotPresent}, {op: replace, path: /spec/strategy/rollingUpdate/maxSurge, value: 1}]}, ` + toLatest,
			want:    []string{"replace /spec/strategy/rollingUpdate/maxSurge 1", newImage, newPullPolicy},
		},
		"an earlier policy can hold a default": {
			tenants:   `{patch: [{op: replace, path: ` + webContainer + `/imagePullPolicy, value: IfNotPresent}]}`,
			platforms: toLatest,
			want:      []string{newImage},
		},
		"a later label keeps the new defaults": {
			tenants: toRecreate, platforms: `{merge: {metadata: {labels: {a: b}}}}`,
			want: []string{`add /metadata/labels {"a":"b"}`, noRolling, newType},
		},
		"a later policy can mend a copy": {tenants: `{merge: {spec: {replicas: -1}}}`, platforms: `{merge: {spec: {replicas: 2}}}`, want: []string{"add /spec/replicas 2"}},
		"the policy that broke it is named": {
			tenants: `{merge: {spec: {replicas: -1}}}`, platforms: toLatest,
			want: []string{"OverridePolicy shop/t: a member would refuse the copy: spec.replicas: must not be negative"},
		},
		"a tenant answers for the defaults too": {
			tenants: toLatest,
			also: `ValidationPolicy v {operations: [UPDATE], validations: [{expression:
			  "containers[0].imagePullPolicy == oldObject.spec.template.spec.containers[0].imagePullPolicy"}]}`,
		},
		"a running copy keeps its defaults":    {tenants: toLatest, delivered: replacing(webContainer+"/image", "web"), want: []string{newImage}},
		"until its source changes":             {tenants: toLatest, delivered: replacing(webContainer+"/image", "web"), edited: true, want: []string{newImage, newPullPolicy}},
		"or its overrides do":                  {tenants: toLatest, delivered: replacing(webContainer+"/image", "web:2"), want: []string{newImage, newPullPolicy}},
		"a refused copy gets new ones at once": {tenants: toRecreate, delivered: replacing("/spec/strategy/type", "Recreate"), want: []string{noRolling, newType}},
	} {
		t.Run(name, func(t *testing.T) {
			texts := []string{"OverridePolicy shop/t {rules: [" + tc.tenants + "]}"}
			if tc.platforms != "" {
				texts = append(texts, "ClusterOverridePolicy p {rules: ["+tc.platforms+"]}")
			}
			if tc.also != "" {
				texts = append(texts, tc.also)
			}
			src, previous := sourceOf(t, setOf(t, texts), storedDeployment), &v1alpha1.Placement{}
			previous.Labels = map[string]string{v1alpha1.ManagedByLabel: "hub"}
			if !tc.edited {
				previous.Spec.SourceHash = src.Hash()
			}
			src.Continue(previous, []v1alpha1.ClusterPatch{{Clusters: []string{"eu-1"}, Patch: tc.delivered}})
			if diff := cmp.Diff(tc.want, describePatch(renderFor(t, src, clusterIn("eu-1", "eu")))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestDefaultsOfAPinnedCopy(t *testing.T) {
	for name, tc := range map[string]struct {
		patch    []v1alpha1.PatchOperation
		policies []string
		want     []string
	}{
		"a cluster-wide override is checked": {
			policies: []string{"ClusterOverridePolicy p {rules: [{merge: {spec: {replicas: -1}}}]}"},
			want:     []string{"with the cluster-wide overrides, a member would refuse the copy: spec.replicas: must not be negative"},
		},
		"its patch is exact":             {patch: replacing(webContainer+"/image", "web"), want: []string{newImage}},
		"unless a member would refuse":   {patch: replacing("/spec/strategy/type", "Recreate"), want: []string{noRolling, newType}},
		"cluster-wide overrides as ever": {policies: []string{"ClusterOverridePolicy p {rules: [" + toLatest + "]}"}, want: []string{newImage, newPullPolicy}},
	} {
		t.Run(name, func(t *testing.T) {
			src := sourceOf(t, setOf(t, tc.policies), storedDeployment)
			got := describePatch(src.Pinned(t.Context(), tc.patch, v1alpha1.ClusterShare{}, clusterIn("eu-1", "eu")))
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
