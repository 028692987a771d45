package importer_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheNamespaceHasThePermission(t *testing.T) {
	namespace := func(metadata string) string {
		return `{apiVersion: v1, kind: Namespace, metadata: {name: shop, ` + metadata + `}}`
	}
	members := map[string][]string{
		"a": {deployment(1, "web:1"), namespace(`labels: {team: shop, rack: "1", celfed.io/managed-by: hub}`)},
		"b": {deployment(1, "web:1"), namespace(`labels: {team: shop, rack: "2", celfed.io/managed-by: hub}`)},
		"c": {namespace(`labels: {team: shop}`)}, // nothing is imported from it
	}
	const a, b = "celfed.io/take-over.a", "celfed.io/take-over.b"
	type fields = map[string]any
	for name, c := range map[string]struct {
		hub  string
		want any
	}{
		"new to the hub": {"", fields{"name": "shop", "labels": fields{"team": "shop"}, "annotations": fields{a: "true", b: "true"}}},
		"on the hub": {
			namespace(`uid: "1", labels: {data: personal}, annotations: {celfed.io/take-over.d: "true", kubectl.kubernetes.io/last-applied-configuration: "{}"}`),
			fields{"name": "shop", "labels": fields{"data": "personal"}, "annotations": fields{a: "true", b: "true", "celfed.io/take-over.d": "true"}},
		},
		"allowed already": {namespace(`annotations: {` + a + `: "true", ` + b + `: "true"}`), nil},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := importFrom(t, c.hub, members)
			var got any
			if first, _ := result.Objects[0].(fields); first["kind"] == "Namespace" {
				got = first["metadata"]
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
