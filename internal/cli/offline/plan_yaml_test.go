package offline

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

func TestRememberedSharesGiveTheSameYAML(t *testing.T) {
	texts := shareTexts{}
	for _, text := range []string{"", "yes", "007", strings.Repeat("a long reason ", 20), "a\n  clusters: []\nb", "clusters: []\n", "kept\n\n\n"} {
		for _, shares := range [][]v1alpha1.ClusterShare{
			nil,
			{{Name: "eu-1", Hold: text}},
			{{Name: "eu-1", Replicas: new(int32(2))}, {Name: "eu-2", Hold: text}, {Name: text, Replicas: new(int32(0))}},
			{{Name: "eu-1", Replicas: new(int32(3))}},
		} {
			var p v1alpha1.Placement
			p.Annotations, p.Spec.Clusters, p.Spec.Target.Name = map[string]string{"note": text}, shares, "web"
			want, err := yaml.Marshal(p)
			if err != nil {
				t.Fatal(err)
			}
			got, err := texts.marshal(&p)
			if diff := cmp.Diff(string(want), string(got)); err != nil || diff != "" {
				t.Errorf("with %q: %v\n%s", text, err, diff)
			}
		}
	}
	if len(texts) == 0 {
		t.Error("no share is remembered")
	}
}
