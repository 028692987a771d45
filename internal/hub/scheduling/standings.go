package scheduling

import (
	"maps"
	"time"
)

const (
	// patience is the longest that a decision keeps all others waiting. One that needs more is made aside.
	patience = 50 * time.Millisecond
	// restFactor leaves a tenant whose decisions are costly a fifth of one processor.
	restFactor = 4
	// memory is how long a tenant's decisions are made aside after one that had to be.
	memory = time.Minute
)

// standings has the tenants whose decisions take long.
type standings map[string]standing

type standing struct {
	until time.Time
	// costly says that expressions are the cause. Such a tenant rests after each costly decision, and a quick one proves nothing.
	costly     bool
	restsUntil time.Time
	// pardoned lasts from a pardon to the second costly decision after it, or the first that is not.
	pardoned bool
}

// of reports whether a tenant's decisions are made aside.
func (s standings) of(tenant string, now time.Time) (_ standing, aside bool) {
	if known := s[tenant]; known.until.After(now) {
		return known, true
	}
	return standing{}, false
}

// note follows each decision.
func (s standings) note(tenant string, started, ended time.Time, costly bool) {
	switch took := ended.Sub(started); {
	case costly:
		rested := ended.Add(restFactor * took)
		s[tenant] = standing{until: rested.Add(memory), costly: true, restsUntil: rested, pardoned: s[tenant].pardoned && !s[tenant].costly}
	case s[tenant].costly && s[tenant].until.After(ended):
		return
	case took >= patience:
		s[tenant] = standing{until: ended.Add(memory)}
	default:
		delete(s, tenant)
		return
	}
	maps.DeleteFunc(s, func(_ string, other standing) bool { return !other.until.After(ended) })
}

// pardon ends a rest when the tenant's policies change, and reports whether it did. It does not do so twice in a row, or
// editing a policy again and again would take a whole processor, and let no decision end.
func (s standings) pardon(tenant string) bool {
	known, found := s[tenant]
	if !found || known.pardoned {
		return false
	}
	s[tenant] = standing{until: known.until, pardoned: true}
	return true
}
