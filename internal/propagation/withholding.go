package propagation

import (
	"time"

	"github.com/celfed/celfed/policies"
)

const (
	// provisionalDelay is how long a state that is about to change goes unreported.
	provisionalDelay = 2 * time.Second
	// Each other object in such a state lengthens that, up to a limit: in a crowd the change takes
	// longer, and writes about the wait would lengthen it further.
	provisionalDelayEach    = 20 * time.Millisecond
	longestProvisionalDelay = 20 * time.Second
	// noNewsFactor multiplies a crowd's delay for a report that corrects nothing, since a Placement
	// without one reads as on its way too.
	noNewsFactor = 6
)

// withholding is a provisional report that has gone unpublished.
type withholding struct {
	since  time.Time
	noNews bool
}

// withhold returns how much longer an object's provisional report goes unpublished. The tracker must be locked.
func (t *tracker) withhold(key policies.Key, noNews bool, now time.Time) time.Duration {
	w, begun := t.withheld[key]
	if !begun || w.noNews && !noNews { // what news there is has only just come
		w.since = now
	}
	t.withheld[key] = withholding{w.since, noNews}
	delay := min(time.Duration(len(t.withheld))*provisionalDelayEach, longestProvisionalDelay)
	if noNews {
		delay *= noNewsFactor
	}
	return w.since.Add(max(provisionalDelay, delay)).Sub(now)
}

// release returns how much longer an object's report is withheld. At zero, the next one waits anew.
func (t *tracker) release(key policies.Key, now time.Time) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w, withheld := t.withheld[key]; withheld {
		if wait := t.withhold(key, w.noNews, now); wait > 0 {
			return wait
		}
		delete(t.withheld, key)
	}
	return 0
}
