package rollout

import (
	"cmp"
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// NoTimeout has the old copy stand in for as long as it takes.
const NoTimeout time.Duration = math.MaxInt64

// handOver makes before it breaks: while some clusters grow and others shrink or leave, the latter wait
// until the growth is healthy. It returns when that wait times out, if it does. Growth that was never written
// is not given up on: the donors go on standing in for it.
//
// A growing cluster is marked in its status entry, because once its copy is written nothing else tells
// it from one that merely is not healthy, which a plain scale-down does not wait for.
func (p *Plan) handOver() (timeout time.Time) {
	donors := slices.DeleteFunc(slices.Clone(p.Clusters), func(at *Cluster) bool { return !p.givesUp(at) })
	if len(donors) == 0 || p.RunsToEnd { // a Job in two places would do its work twice
		return timeout
	}
	lastResort := !p.Divided && slices.ContainsFunc(donors, p.Serves) &&
		!slices.ContainsFunc(p.Clusters, func(at *Cluster) bool { return at.Want != nil && p.Serves(at) })

	var awaited *Cluster
	for _, at := range p.Clusters {
		if at.Want == nil || at.Hold != "" || p.givesUp(at) || p.hasTakenOver(at) {
			continue
		}
		if at.Before.HandoverSince == nil && !at.grows() && !lastResort {
			continue
		}
		if at.Step.Staged && at.Seen.Copy == nil && !at.Step.FallsBack {
			awaited = at // its time does not run before its turn
			continue
		}
		at.Step.HandoverSince = at.Before.HandoverSince
		// The time starts again with a write that comes late, or the copy would have none to get healthy.
		if at.Step.HandoverSince == nil || at.grows() && at.shortfall() == 0 {
			at.Step.HandoverSince = p.Stamp()
		}
		if p.HandoverTimeout == NoTimeout {
			awaited = at
		} else if end := after(at.Step.HandoverSince, p.HandoverTimeout); end.After(p.Now) {
			awaited, timeout = at, earliest(timeout, end)
		}
	}
	if awaited == nil {
		p.standIn(donors)
		return timeout
	}
	for _, at := range donors {
		at.linger(math.MaxInt32, "waits for its replacement on "+awaited.Name+" to become healthy")
	}
	return timeout
}

// standIn has donors keep what has found nowhere to go: the replicas that other members have not
// taken, or a full copy while none of the chosen members has one.
func (p *Plan) standIn(donors []*Cluster) {
	var (
		lacking *Cluster
		missing int64
		housed  = p.Key.IsNamespace() // it stays for its contents, if at all
	)
	for _, at := range p.Clusters {
		if short := at.shortfall(); short > 0 {
			lacking, missing = cmp.Or(lacking, at), missing+int64(short)
		}
		exists, _ := at.runs()
		housed = housed || !p.Divided && at.Want != nil && exists
	}
	for _, at := range donors {
		if housed || missing <= 0 {
			return
		}
		kept := at.linger(int32(min(missing, math.MaxInt32)), "stands in for "+lacking.Name+", which has not taken its share")
		if p.Divided {
			missing -= int64(kept)
		}
	}
}

// runs reports whether the member has a copy, and with what count. One that is out of sight is
// taken to be as it last was.
func (at *Cluster) runs() (exists bool, count *int32) {
	switch has := at.Seen.Copy; {
	case at.Seen.Contact != applier.Watching:
		return at.Before.Revision != "", at.Before.Replicas
	case has == nil || has.Terminating:
		return false, nil
	default:
		return true, has.Replicas
	}
}

// shortfall is how many of its replicas have not been written to the cluster. A copy without a count is one.
func (at *Cluster) shortfall() int32 {
	switch exists, count := at.runs(); {
	case at.Want == nil:
		return 0
	case !exists:
		return ptr.Deref(at.Want.Replicas, 1)
	case !at.Want.Autoscaled && fewer(count, at.Want.Replicas):
		return *at.Want.Replicas - *count
	default:
		return 0
	}
}

// givesUp reports whether the cluster is to lose its copy or some of its share, in good order. A full
// copy that shrinks hands nothing over.
func (p *Plan) givesUp(at *Cluster) bool {
	exists, count := at.runs()
	if !exists || at.Evicted || at.Hold != "" {
		return false
	}
	return at.Want == nil || p.Divided && !at.Want.Autoscaled && fewer(at.Want.Replicas, count)
}

// grows reports whether the cluster is to gain a copy or replicas. It also asks the status, which
// changes only together with the mark: so a restart just after the write does not lose the handover.
func (at *Cluster) grows() bool {
	has := at.Seen.Copy
	switch {
	case isIdle(at.Want.Replicas):
		return false
	case at.Before.Revision == "" || has == nil && at.Seen.Contact == applier.Watching:
		return true
	case at.Want.Autoscaled:
		return false
	default:
		return fewer(at.Before.Replicas, at.Want.Replicas) || has != nil && fewer(has.Replicas, at.Want.Replicas)
	}
}

func fewer(a, b *int32) bool { return a != nil && b != nil && *a < *b }

func (p *Plan) hasTakenOver(at *Cluster) bool {
	if at.Seen.Outcome == applier.Shared {
		return true
	}
	return p.Serves(at) && ptr.Equal(at.Seen.Copy.Replicas, at.Want.Replicas) && at.Before.State != v1alpha1.CopyDrifted
}

// linger keeps a leaving donor's copy whole, and up to extra replicas above the share of one that
// only shrinks, which a new revision still reaches. It returns how many replicas that saves.
func (at *Cluster) linger(extra int32, why string) int32 {
	switch {
	case at.Step.Action == applier.Leave:
		return 0
	case at.Want == nil:
		at.Step = Step{Waits: why}
		return ptr.Deref(at.Seen.Copy.Replicas, 1)
	default:
		extra = min(extra, *at.Seen.Copy.Replicas-*at.Want.Replicas)
		at.Step.Replicas, at.Step.Waits = new(*at.Want.Replicas+extra), cmp.Or(at.Step.Waits, why)
		return extra
	}
}
