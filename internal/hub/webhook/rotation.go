package webhook

import (
	"cmp"
	"time"

	"github.com/celfed/celfed/internal/hub/replica"
)

// pathRotation decides when the webhook gets new paths. An API server shows the URL of a call that fails
// to the request's author, so paths count as known after every sign of a failure.
type pathRotation struct {
	overlap time.Duration

	// secret is the key that this leader drew, until a call may have failed. A new leader has none.
	secret Key
	// reachable says that the last probe was answered. Paths drawn before that would be shown at once.
	reachable bool
	// failures is each replica's count of failed calls, as last seen.
	failures map[string]string
	// unguarded says that a replica serves only the open paths, as during an upgrade.
	unguarded bool
}

// observe gives up the secret if a replica has gone, or has counted another failed call.
func (r *pathRotation) observe(replicas []replica.Peer) {
	before := r.failures
	r.failures, r.unguarded = map[string]string{}, false
	for _, peer := range replicas {
		r.failures[peer.Name], r.unguarded = peer.Failures, r.unguarded || !peer.Guarded
		if peer.Failures != cmp.Or(before[peer.Name], "0") {
			r.secret = ""
		}
		delete(before, peer.Name)
	}
	if len(before) > 0 {
		r.secret = ""
	}
}

// next returns the paths to store. A key is not replaced while the one before it is still answered.
func (r *pathRotation) next(stored Paths, now time.Time) Paths {
	key := stored.Key
	switch {
	case r.unguarded:
		key = OpenKey
	case key == "", (key != r.secret || key == OpenKey) && r.reachable && now.After(stored.Until):
		key = NewKey()
	}
	switch stored.Key {
	case key:
		return stored
	case "":
		return Paths{Key: key}
	}
	return Paths{Key: key, Previous: stored.Key, Until: now.Add(r.overlap)}
}
