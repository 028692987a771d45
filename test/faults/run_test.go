package faults

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	// Most faults wait for this many edits, and as many writes to members, so that they find celfed at work.
	workBetweenFaults = 6
	longestGap        = 6 * time.Second
	findingsShown     = 10
)

func TestPromisesHoldUnderFaults(t *testing.T) {
	var total outcome
	seeds := chosenSeeds(t)
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("To replay: make soak SEEDS=%d FAULTS=%d RACE=%t", seed, *faultsFlag, *raceFlag)
				}
			})
			o := runSeed(t, celfed, seed, *patienceFlag)
			for _, p := range slices.Sorted(maps.Keys(o.broken)) {
				found := slices.Sorted(slices.Values(o.broken[p]))
				t.Errorf("%s, is broken %d times:\n%s", p, len(found), strings.Join(found[:min(len(found), findingsShown)], "\n"))
			}
			if o.copyWrites == 0 || o.admissions == 0 || o.denied == 0 || o.compared == 0 || o.attempts == 0 || o.hostileWrites == 0 || o.stagedWrites == 0 {
				t.Error("a check had nothing to judge")
			}
			t.Log(o)
			total.add(o)
		})
	}
	t.Logf("%d seeds: %v", len(seeds), total)
}

func chosenSeeds(t *testing.T) (seeds []uint64) {
	from, to, isRange := strings.Cut(*seedsFlag, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseUint(from, 10, 32)
	last, lastErr := strconv.ParseUint(to, 10, 32)
	if firstErr != nil || lastErr != nil || last < first || *faultsFlag < 1 {
		t.Fatalf("-seeds %s -faults %d: give a seed or a range such as 1-20, and at least one fault", *seedsFlag, *faultsFlag)
	}
	for seed := first; seed <= last; seed++ {
		seeds = append(seeds, seed)
	}
	return seeds
}

// outcome is what one seed, or several, came to.
type outcome struct {
	findings
	faults, edits, denied, attempts int64
	settling                        time.Duration // the longest
}

func (o *outcome) add(other outcome) {
	o.faults, o.edits, o.denied = o.faults+other.faults, o.edits+other.edits, o.denied+other.denied
	o.copyWrites, o.admissions, o.deletions = o.copyWrites+other.copyWrites, o.admissions+other.admissions, o.deletions+other.deletions
	o.attempts, o.hostileWrites = o.attempts+other.attempts, o.hostileWrites+other.hostileWrites
	o.stagedWrites += other.stagedWrites
	o.compared, o.setAside, o.settling = o.compared+other.compared, o.setAside+other.setAside, max(o.settling, other.settling)
}

func (o outcome) String() string {
	return fmt.Sprintf("%d faults, %d edits; judged %d writes of copies, %d admissions (%d more were denied) and %d deletions; "+
		"settled within %v, with %d copies compared and %d set aside; %d of the tenant's edits were admitted, and %d writes judged; %d writes in later stages",
		o.faults, o.edits, o.copyWrites, o.admissions, o.denied, o.deletions, o.settling.Round(time.Second), o.compared, o.setAside, o.attempts, o.hostileWrites, o.stagedWrites)
}

// runSeed fails the test if it cannot run the checks, and leaves what they find to the caller.
func runSeed(t *testing.T, program string, seed uint64, patience time.Duration) (o outcome) {
	ctx := t.Context()
	var flags []string
	if seed%2 == 0 {
		flags = append(flags, "--shards=3")
	}
	d := shared.deploy(t, program, flags...)
	w := newWorkload(d, seed)
	must(t, w.furnish(ctx))
	must(t, d.settle(ctx, &o.findings, patience))

	// A mutant can differ from the plan at once, and must still show what else it breaks.
	if len(o.broken) == 0 || program != celfed {
		random := rand.New(rand.NewPCG(seed, 2))
		faults := drawFaults(random, *faultsFlag)
		if seed%5 == 0 {
			faults = append(faults, outlastLeases(random))
		}
		stop := make(chan struct{})
		var editing sync.WaitGroup
		editing.Go(func() { w.run(ctx, stop) })
		err := w.suffer(ctx, t, random, faults)
		close(stop)
		editing.Wait()
		must(t, err)

		stopped := time.Now()
		w.note(t, "faults and edits have stopped")
		must(t, d.settle(ctx, &o.findings, patience))
		o.attempts = w.attempts.Load()
		o.faults, o.edits, o.denied, o.settling = int64(len(faults)), w.accepted.Load(), w.denied.Load(), time.Since(stopped)
	}

	r, err := d.history.read(ctx)
	must(t, err)
	r.judge(&o.findings, w.isTampered)
	if len(o.broken) > 0 || *keepFlag {
		must(t, r.write(filepath.Join(d.plane.Dir(), fmt.Sprintf("%d-seed-%d-history.log", d.deployments, seed))))
	}
	return o
}

// suffer starts the faults in order, overlapping where they need nothing in common, and returns when all are over.
func (w *workload) suffer(ctx context.Context, t *testing.T, random *rand.Rand, faults []fault) error {
	var injecting sync.WaitGroup
	errs := make([]error, len(faults))
	inUse := map[string]chan struct{}{}
	for i, f := range faults {
		if !oneIn(random, 4) {
			w.awaitWork(ctx)
		}
		over := make(chan struct{})
		for _, need := range f.needs {
			if earlier := inUse[need]; earlier != nil {
				<-earlier
			}
			inUse[need] = over
		}
		w.note(t, f.what)
		injecting.Go(func() {
			defer close(over)
			defer w.note(t, "  over: "+f.what)
			if err := f.inject(ctx, w.deployment); err != nil {
				errs[i] = fmt.Errorf("%s: %w", f.what, err)
			}
		})
	}
	injecting.Wait()
	w.awaitWork(ctx)
	return errors.Join(errs...)
}

// note logs a moment in the terms of both the processes' logs and the history.
func (w *workload) note(t *testing.T, what string) {
	t.Logf("%s, revision %d: %s", time.Now().Format("15:04:05.000"), w.history.revision.Load(), what)
}

func (w *workload) awaitWork(ctx context.Context) {
	edits, deliveries := w.accepted.Load(), w.history.deliveries.Load()
	done := func() int64 { return min(w.accepted.Load()-edits, w.history.deliveries.Load()-deliveries) }
	for deadline := time.Now().Add(longestGap); done() < workBetweenFaults && time.Now().Before(deadline); {
		pause(ctx, editInterval/2)
	}
}

// write lists every version, a line for each, in etcd's order.
func (r record) write(path string) error {
	var lines []string
	for name, all := range r {
		for _, v := range all {
			content := []byte("deleted\n")
			if v.exists() {
				content, _ = v.MarshalJSON() // it was decoded
			}
			if name.isTenants() || name.isHostile() || name.isReleased() || name.cluster == hubName && name.resource != "secrets" {
				lines = append(lines, fmt.Sprintf("%08d %s %s", v.revision, name, content))
			}
		}
	}
	slices.Sort(lines)
	return os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600)
}
