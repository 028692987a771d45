package shard

import (
	"fmt"
	"slices"
	"testing"

	"github.com/celfed/celfed/policies"
)

func TestEverySourceHasOneOwnerAndANamespaceGoesWithItsContents(t *testing.T) {
	owners := func(key policies.Key, count int) (found []int) {
		for index := range count {
			if (Shard{index, count}).Owns(key) {
				found = append(found, index)
			}
		}
		return found
	}
	for count := 1; count <= 8; count++ {
		sizes := make([]int, count)
		for i := range 1000 * count {
			namespace := fmt.Sprint("team-", i)
			contents := owners(policies.Key{Kind: "Secret", Namespace: namespace, Name: "a"}, count)
			if itself := owners(policies.Key{Kind: "Namespace", Name: namespace}, count); len(contents) != 1 || !slices.Equal(itself, contents) {
				t.Fatalf("of %d shards, %v have %s and %v its contents", count, itself, namespace, contents)
			}
			sizes[contents[0]]++
		}
		if slices.Min(sizes) < 850 || slices.Max(sizes) > 1150 {
			t.Errorf("%d shards have %v namespaces, want about 1000 each", count, sizes)
		}
		if got := owners(policies.Key{Kind: "ClusterRole", Name: "team-1"}, count); !slices.Equal(got, []int{0}) {
			t.Errorf("of %d shards, %v have a ClusterRole, want the first", count, got)
		}
	}
}

// Two releases share a hub during an upgrade, so the hash can never change.
func TestTheHashIsFixed(t *testing.T) {
	var got []int
	for _, namespace := range []string{"default", "shop", "team-a", "team-b", "celfed-system"} {
		got = append(got, Of(namespace, 7).Index)
	}
	if want := []int{4, 0, 4, 2, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsDue(t *testing.T) {
	three := []string{"a", "b", "c"}
	for name, test := range map[string]struct {
		replicas replicas
		count    int
		want     []int // for a, b and c
	}{
		"even":                    {replicas{candidates: three}, 6, []int{2, 2, 2}},
		"one over":                {replicas{candidates: three}, 4, []int{2, 1, 1}},
		"fewer than replicas":     {replicas{candidates: three}, 2, []int{1, 1, 0}},
		"one is not yet listed":   {replicas{candidates: []string{"a", "c"}}, 3, []int{2, 0, 1}},
		"another count is active": {replicas{candidates: three, rival: "celfed-leader"}, 3, []int{0, 0, 0}},
	} {
		var got []int
		for _, identity := range three {
			got = append(got, test.replicas.due(identity, test.count))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
