package impact

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/policies"
)

// pairing is all that a member's diff depends on, so members that agree in it are compared once.
type pairing struct {
	before, after string
	divided       bool
}

// diffs compares the copies of the members that have one on both sides and would be written to.
func diffs(was, is *side) []Diff {
	// A decision that was not made in full keeps the old hash, and then nothing is written.
	if was.source == nil || is.source == nil || is.decision.Skip || !is.decision.HandWritten && is.spec.SourceHash != is.source.Hash() {
		return nil
	}
	var all []Diff
	before, after := was.patches(), is.patches()
	sameSource := reflect.DeepEqual(was.source.Stripped(), is.source.Stripped())
	const none = -1
	byPairing, byChanges := map[pairing]int{}, map[string]int{fmt.Sprint([]explain.Change(nil)): none}
	for _, share := range is.sorted() {
		pair := pairing{before[share.Name], after[share.Name], share.Replicas != nil}
		if _, had := was.shares[share.Name]; !had || share.Hold != "" || sameSource && pair.before+pair.after == "" {
			continue
		}
		at, known := byPairing[pair]
		if !known {
			changes := changesOn(share, was, is, sameSource)
			if at, known = byChanges[fmt.Sprint(changes)]; !known {
				at, all = len(all), append(all, Diff{Changes: changes})
			}
			byPairing[pair], byChanges[fmt.Sprint(changes)] = at, at
		}
		if at != none {
			all[at].Clusters = append(all[at].Clusters, share.Name)
		}
	}
	return all
}

// patches tells for each member which entries of the Override name it.
func (s *side) patches() map[string]string {
	byCluster := map[string]string{}
	for i, group := range s.decision.Patches() {
		for _, name := range group.Clusters {
			byCluster[name] += strconv.Itoa(i) + " "
		}
	}
	return byCluster
}

func changesOn(share v1alpha1.ClusterShare, was, is *side, sameSource bool) []explain.Change {
	before, after := policies.PatchFor(was.decision.Patches(), share.Name), policies.PatchFor(is.decision.Patches(), share.Name)
	if sameSource && reflect.DeepEqual(before, after) {
		return nil
	}
	old, errOld := was.source.Patched(before)
	next, errNext := is.source.Patched(after)
	if errOld != nil || errNext != nil {
		return nil // the gate holds such a copy
	}
	// With one share on both sides, the counts make no difference.
	return explain.Diff(old.For(share), next.For(share))
}
