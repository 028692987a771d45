package propagation

import (
	"cmp"
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// noTimeout has the old copy stand in for as long as it takes.
const noTimeout time.Duration = math.MaxInt64

// handOver makes before it breaks: while some sites grow and others shrink or leave, the latter wait
// until the growth is healthy. It returns when that wait times out, if it does. Growth that was never written
// is not given up on: the donors go on standing in for it.
//
// A growing site is marked in its status entry, because once its copy is written nothing else tells
// it from one that merely is not healthy, which a plain scale-down does not wait for.
func (s *situation) handOver() (timeout time.Time) {
	donors := slices.DeleteFunc(slices.Clone(s.sites), func(at *site) bool { return !s.givesUp(at) })
	if len(donors) == 0 || s.runsToEnd { // a Job in two places would do its work twice
		return timeout
	}
	lastResort := !s.divided && slices.ContainsFunc(donors, s.serves) &&
		!slices.ContainsFunc(s.sites, func(at *site) bool { return at.want != nil && s.serves(at) })

	var awaited *site
	for _, at := range s.sites {
		if at.want == nil || at.hold != "" || s.givesUp(at) || s.hasTakenOver(at) {
			continue
		}
		if at.before.HandoverSince == nil && !at.grows() && !lastResort {
			continue
		}
		if at.step.staged && at.seen.Copy == nil {
			awaited = at // its time does not run before its turn
			continue
		}
		at.step.handoverSince = at.before.HandoverSince
		// The time starts again with a write that comes late, or the copy would have none to get healthy.
		if at.step.handoverSince == nil || at.grows() && at.shortfall() == 0 {
			at.step.handoverSince = s.stamp()
		}
		if s.handoverTimeout == noTimeout {
			awaited = at
		} else if end := after(at.step.handoverSince, s.handoverTimeout); end.After(s.now) {
			awaited, timeout = at, earliest(timeout, end)
		}
	}
	if awaited == nil {
		s.standIn(donors)
		return timeout
	}
	for _, at := range donors {
		at.linger(math.MaxInt32, "waits for its replacement on "+awaited.name+" to become healthy")
	}
	return timeout
}

// standIn has donors keep what has found nowhere to go: the replicas that other members have not
// taken, or a full copy while none of the chosen members has one.
func (s *situation) standIn(donors []*site) {
	var (
		lacking *site
		missing int64
		housed  = s.key.IsNamespace() // it stays for its contents, if at all
	)
	for _, at := range s.sites {
		if short := at.shortfall(); short > 0 {
			lacking, missing = cmp.Or(lacking, at), missing+int64(short)
		}
		exists, _ := at.runs()
		housed = housed || !s.divided && at.want != nil && exists
	}
	for _, at := range donors {
		if housed || missing <= 0 {
			return
		}
		kept := at.linger(int32(min(missing, math.MaxInt32)), "stands in for "+lacking.name+", which has not taken its share")
		if s.divided {
			missing -= int64(kept)
		}
	}
}

// runs reports whether the member has a copy, and with what count. One that is out of sight is
// taken to be as it last was.
func (at *site) runs() (exists bool, count *int32) {
	switch has := at.seen.Copy; {
	case at.seen.Contact != applier.Watching:
		return at.before.Revision != "", at.before.Replicas
	case has == nil || has.Terminating:
		return false, nil
	default:
		return true, has.Replicas
	}
}

// shortfall is how many of its replicas have not been written to the site. A copy without a count is one.
func (at *site) shortfall() int32 {
	switch exists, count := at.runs(); {
	case at.want == nil:
		return 0
	case !exists:
		return ptr.Deref(at.want.Replicas, 1)
	case !at.want.Autoscaled && fewer(count, at.want.Replicas):
		return *at.want.Replicas - *count
	default:
		return 0
	}
}

// givesUp reports whether the site is to lose its copy or some of its share, in good order. A full
// copy that shrinks hands nothing over.
func (s *situation) givesUp(at *site) bool {
	exists, count := at.runs()
	if !exists || at.evicted || at.hold != "" {
		return false
	}
	return at.want == nil || s.divided && !at.want.Autoscaled && fewer(at.want.Replicas, count)
}

// grows reports whether the site is to gain a copy or replicas. It also asks the status, which
// changes only together with the mark: so a restart just after the write does not lose the handover.
func (at *site) grows() bool {
	has := at.seen.Copy
	switch {
	case isIdle(at.want.Replicas):
		return false
	case at.before.Revision == "" || has == nil && at.seen.Contact == applier.Watching:
		return true
	case at.want.Autoscaled:
		return false
	default:
		return fewer(at.before.Replicas, at.want.Replicas) || has != nil && fewer(has.Replicas, at.want.Replicas)
	}
}

func fewer(a, b *int32) bool { return a != nil && b != nil && *a < *b }

func (s *situation) hasTakenOver(at *site) bool {
	if at.seen.Outcome == applier.Shared {
		return true
	}
	return s.serves(at) && ptr.Equal(at.seen.Copy.Replicas, at.want.Replicas) && at.before.State != v1alpha1.CopyDrifted
}

// linger keeps a leaving donor's copy whole, and up to extra replicas above the share of one that
// only shrinks, which a new revision still reaches. It returns how many replicas that saves.
func (at *site) linger(extra int32, why string) int32 {
	switch {
	case at.step.action == applier.Leave:
		return 0
	case at.want == nil:
		at.step = step{waits: why}
		return ptr.Deref(at.seen.Copy.Replicas, 1)
	default:
		extra = min(extra, *at.seen.Copy.Replicas-*at.want.Replicas)
		at.step.replicas, at.step.waits = new(*at.want.Replicas+extra), cmp.Or(at.step.waits, why)
		return extra
	}
}
