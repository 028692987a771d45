package policies_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/policies"
)

const gameCRD = `{spec: {group: example.com, names: {kind: Game, plural: games}, versions: [{name: v1,
  subresources: {scale: {specReplicasPath: .spec.size}},
  schema: {openAPIV3Schema: {properties: {spec: {properties: {maps: {x-kubernetes-list-map-keys: [id]},
    rooms: {x-kubernetes-list-map-keys: [id, floor], items: {properties: {floor: {default: 1}}}}}}}}}}]}}`

func TestRender(t *testing.T) {
	const containers = "/spec/template/spec/containers"
	withImages := func(images ...string) string {
		return strings.Replace(webDeployment, `{name: web, image: "example.com/web:1"}`, `{image: "`+strings.Join(images, `"}, {image: "`)+`"}`, 1)
	}
	for name, tc := range map[string]struct {
		rule, object, also string
		want               []string
	}{
		"add creates parents": {
			rule: `{patch: [{op: add, path: /metadata/annotations/a.io~1b, expression: cluster.name}, {op: add, path: /spec/template/spec/tolerations/-, value: {key: k}}]}`,
			want: []string{`add /metadata/annotations {"a.io/b":"eu-1"}`, `add /spec/template/spec/tolerations [{"key":"k"}]`},
		},
		"add does not invent list elements": {
			rule: `{patch: [{op: add, path: ` + containers + `/1/env, value: []}]}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0].patch[0]: " + containers + "/1 does not exist"},
		},
		"another cluster's rule": {rule: `{clusters: {names: [us-1]}, imageRegistry: mirror.example.com}`},
		"no net change":          {rule: `{patch: [{op: replace, path: /spec/replicas, expression: "dyn(4.0)"}]}`},
		"a missing key in a value is an error": {
			rule: `{patch: [{op: add, path: /spec/x, expression: cluster.labels.zone}]}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0].patch[0].expression: no such key: zone"},
		},
		"merge by list keys": {
			rule: `{merge: {metadata: {labels: {app: null}}, spec: {template: {spec: {containers: [{name: web, env: [{name: TZ, value: UTC}]}, {name: proxy, image: p}]}}}}}`,
			want: []string{"remove /metadata/labels/app", "add " + containers + `/0/env [{"name":"TZ","value":"UTC"}]`, "add " + containers + `/- {"image":"p","name":"proxy"}`},
		},
		"merge by a CRD's list keys": {
			also:   `FederatedType games.example.com {target: {group: example.com, version: v1, kind: Game}}`,
			object: `{apiVersion: example.com/v1, kind: Game, metadata: {name: g, namespace: shop}, spec: {maps: [{id: 1}, {id: 2}], tags: [a, b]}}`,
			rule:   `{merge: {spec: {maps: [{id: 2, dark: true}], tags: [c]}}}`,
			want:   []string{"add /spec/maps/1/dark true", `replace /spec/tags ["c"]`},
		},
		"an omitted list key takes its default": {
			object: `{apiVersion: v1, kind: Service, metadata: {name: dns, namespace: shop},
			  spec: {ports: [{name: u, port: 53, protocol: UDP}, {name: t, port: 53, protocol: TCP}, {name: v, port: 54, protocol: UDP}]}}`,
			rule: `{merge: {spec: {ports: [{port: 53, targetPort: 5354}, {port: 54, $patch: delete}]}}}`,
			want: []string{"add /spec/ports/1/targetPort 5354"},
		},
		"an omitted list key takes its CRD's default": {
			also:   `FederatedType games.example.com {target: {group: example.com, version: v1, kind: Game}}`,
			object: `{apiVersion: example.com/v1, kind: Game, metadata: {name: g, namespace: shop}, spec: {rooms: [{id: 1, floor: 2}, {id: 1, floor: 1}]}}`,
			rule:   `{merge: {spec: {rooms: [{id: 1, dark: true}]}}}`,
			want:   []string{"add /spec/rooms/1/dark true"},
		},
		"a list key's default holds in a pod spec that has none": {
			also:   `FederatedType games.example.com {target: {group: example.com, version: v1, kind: Game}, podSpecPath: /spec/pod}`,
			object: `{apiVersion: example.com/v1, kind: Game, metadata: {name: g, namespace: shop}, spec: {pod: {containers: [{name: c, ports: [{containerPort: 1}]}]}}}`,
			rule:   `{merge: {spec: {pod: {containers: [{name: c, ports: [{containerPort: 1, protocol: TCP}]}]}}}}`,
			want:   []string{`add /spec/pod/containers/0/ports/0/protocol "TCP"`},
		},
		"a list key without a default is needed": {
			rule: `{merge: {spec: {template: {spec: {containers: [{name: web, ports: [{protocol: UDP}]}]}}}}}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0].merge: " + containers + `/*/ports: an element lacks its key "containerPort"`},
		},
		"removal, also of what is not there": {
			rule: `{merge: {metadata: {labels: {app: {$patch: delete}}}, spec: {replicas: {$patch: delete}, template: {spec: {affinity: {nodeAffinity: {$patch: delete}}}}}}}`,
			want: []string{"remove /metadata/labels/app", "remove /spec/replicas"},
		},
		"a copy that a member would refuse": {
			rule: `{merge: {spec: {template: {spec: {containers: [{name: wbe, args: [a]}]}}}}}`,
			want: []string{"OverridePolicy shop/o: a member would refuse the copy: spec.template.spec.containers[1].image: is required"},
		},
		"a value of the wrong type": {
			rule: `{merge: {spec: {minReadySeconds: 1, paused: "yes", revisionHistoryLimit: 2}}}`,
			want: []string{"OverridePolicy shop/o: a member would refuse the copy: spec.paused: must be true or false"},
		},
		"imageRegistry in a volume": {
			object: strings.Replace(webDeployment, "containers:", "volumes: [{name: m, image: {reference: Models/m}}], containers:", 1),
			rule:   `{imageRegistry: example.com}`,
			want:   []string{`replace /spec/template/spec/volumes/0/image/reference "example.com/m"`},
		},
		"imageRegistry": {
			object: withImages("nginx", "team/app:1", "localhost:5000/a/b:1@sha256:00", "mirror.example.com/eu/x"),
			rule:   `{imageRegistry: mirror.example.com/eu/}`,
			want: []string{
				"replace " + containers + `/0/image "mirror.example.com/eu/nginx"`,
				"replace " + containers + `/1/image "mirror.example.com/eu/team/app:1"`,
				"replace " + containers + `/2/image "mirror.example.com/eu/a/b:1@sha256:00"`,
			},
		},
		"identity": {
			rule: `{merge: {metadata: {namespace: other}}}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0]: an override cannot change /metadata/namespace"},
		},
		"celfed's annotations, inside a whole map": {
			rule: `{patch: [{op: add, path: /metadata/annotations, value: {celfed.io/on-removal: Keep}}]}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0]: an override cannot change /metadata/annotations/celfed.io~1on-removal"},
		},
		"a label that is not text": {
			rule: `{patch: [{op: add, path: /metadata/labels/size, value: 1}]}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0]: /metadata/labels/size must be a string"},
		},
		"an undivided count": {rule: `{merge: {spec: {replicas: 9}}}`, want: []string{"replace /spec/replicas 9"}},
		"a divided count": {
			also: `ReplicaSchedulingPreference shop/p {}`,
			rule: `{merge: {spec: {replicas: 9}}}`,
			want: []string{"OverridePolicy shop/o: spec.rules[0]: an override cannot change /spec/replicas, which a preference divides or a Placement sets"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var crd apiextensionsv1.CustomResourceDefinition
			if err := yaml.Unmarshal([]byte(gameCRD), &crd); err != nil {
				t.Fatal(err)
			}
			set := setOf(t, []string{"OverridePolicy shop/o {rules: [" + tc.rule + "]}", cmp.Or(tc.also, "PlacementPolicy shop/p {}")}, &crd)
			object := cmp.Or(tc.object, webDeployment)
			src := sourceOf(t, set, object)
			rendered, err := renderFor(t, src, clusterIn("eu-1", "eu"))
			if diff := gocmp.Diff(tc.want, describePatch(rendered, err)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if diff := gocmp.Diff(parseObject(t, object), src.Object); diff != "" {
				t.Errorf("the source was changed:\n%s", diff)
			}
			if err != nil {
				return
			}
			rebuilt, err := sourceOf(t, set, object).Patched(rendered.Patch)
			if err != nil {
				t.Fatal(err)
			}
			if diff := gocmp.Diff(rendered.Object, rebuilt.Object); diff != "" {
				t.Errorf("the stored patch gives another object:\n%s", diff)
			}
		})
	}
}

func describePatch(rendered *policies.Copy, err error) []string {
	if err != nil {
		return []string{err.Error()}
	}
	var lines []string
	for _, op := range rendered.Patch {
		line := fmt.Sprint(op.Op, " ", op.Path)
		if op.Value != nil {
			line += " " + string(op.Value.Raw)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEqualEditsShareOneCopy(t *testing.T) {
	set := setOf(t, []string{`OverridePolicy shop/o {rules: [{patch: [{op: add, path: /metadata/labels/region, expression: cluster.labels.region}]}]}`})
	src := sourceOf(t, set, webDeployment)
	eu1, _ := renderFor(t, src, clusterIn("eu-1", "eu"))
	eu2, _ := renderFor(t, src, clusterIn("eu-2", "eu"))
	us1, _ := renderFor(t, src, clusterIn("us-1", "us"))
	if eu1 != eu2 || eu1 == us1 {
		t.Errorf("copies: eu-1 %p, eu-2 %p, us-1 %p", eu1, eu2, us1)
	}
}

func TestDependenciesComeFromTheRenderedCopy(t *testing.T) {
	set := setOf(t, []string{`OverridePolicy shop/o {rules: [{merge: {spec: {template: {spec: {
	  serviceAccountName: default, imagePullSecrets: [{name: pull}],
	  volumes: [{name: a, configMap: {name: settings}}, {name: b, persistentVolumeClaim: {claimName: data}}],
	  containers: [{name: web, envFrom: [{configMapRef: {name: settings}}]}]}}}}}]}`})
	rendered, err := renderFor(t, sourceOf(t, set, webDeployment), clusterIn("eu-1", "eu"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := rendered.Dependencies(t.Context())
	if want := "[{v1 ConfigMap settings} {v1 PersistentVolumeClaim data} {v1 Secret pull}]"; fmt.Sprint(got) != want || err != nil {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}
