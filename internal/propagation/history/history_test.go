package history

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/policies"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func (h History) got(hash string) History {
	return h.With(Revision{Hashes: policies.RevisionHashes{All: hash}}, noon)
}

func (h History) proven(hash string) History {
	h = h.got(hash)
	h[0].ProvenAs, h[0].Delivered = h[0].Number, true
	return h
}

func (h History) String() string {
	var parts []string
	for _, r := range h {
		parts = append(parts, r.ID+":"+strconv.FormatInt(r.Number, 10))
	}
	return strings.Join(parts, " ")
}

func TestARevisionThatReturnsKeepsItsIDAndProof(t *testing.T) {
	h := History{}.proven("a").proven("b").got("a")
	if h.String() != "a:3 b:2" || h.Stable().ID != "a" || h.Before().ID != "b" {
		t.Errorf("the history is %s, with %s stable", h, h.Stable().ID)
	}
}

func TestWhatWasUndoneIsNotGoneBackTo(t *testing.T) {
	h := History{}.proven("a").proven("b").proven("c")
	h[0].Undone = &Undone{To: "a"}
	if h = h.got("d"); h.Stable().ID != "a" {
		t.Errorf("%s is stable, although the clusters went back to a", h.Stable().ID)
	}
	if h = h.got("c"); h[0].IsProven() {
		t.Error("c counts as proven when it returns")
	}
}

func TestOneHashCannotBorrowAnothersID(t *testing.T) {
	if h := (History{}).got("good0123456789").got("evil0123456789"); h[0].ID == h[1].ID {
		t.Errorf("both are %s", h[0].ID)
	}
}

func TestTrimmingKeepsWhatIsProvenOrInUse(t *testing.T) {
	h := History{}.proven("a").got("b")
	for i := range 12 {
		h = h.got(strconv.Itoa(i)).Trimmed(func(id string) bool { return id == "b" })
	}
	if want := "11:14 10:13 9:12 8:11 7:10 6:9 5:8 4:7 b:2 a:1"; h.String() != want {
		t.Errorf("kept %s, want %s", h, want)
	}
}

func TestChangesJoinABatchUntilThereIsAGap(t *testing.T) {
	s, gap := &Store{latest: map[string]batch{}}, 10*time.Second
	first := s.Join("shop", noon, gap)
	for seconds := 9; seconds < 70; seconds += 9 {
		if joined := s.Join("shop", noon.Add(time.Duration(seconds)*time.Second), gap); (joined == first) != (seconds <= 60) {
			t.Errorf("after %d s, a change is in batch %s, and the first in %s", seconds, joined, first)
		}
	}
	if s.Join("news", noon, gap) == first || s.Join("news", noon.Add(11*time.Second), gap) == s.Join("news", noon.Add(22*time.Second), gap) {
		t.Error("changes that are apart share a batch")
	}
}

func TestOnlyAFixOfWhatOthersWaitForJoinsTheirBatch(t *testing.T) {
	for undone, want := range map[*Undone]int{nil: 0, {ByHand: true}: 0, {Spreads: true}: 1} {
		h := History{}.proven("a")
		if h[0].Batches, h[0].Undone = []string{"monday"}, undone; len(h.got("b")[0].Batches) != want {
			t.Errorf("after %+v, the next revision is in %v", undone, h.got("b")[0].Batches)
		}
	}
}
