package fleet

import (
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestHeartbeat(t *testing.T) {
	// A reading is a Lease's renewTime, by the agent's clock, and when the hub reads it, in seconds.
	type reading struct{ renewed, at int64 }
	for name, c := range map[string]struct {
		wasReady bool
		lasts    int32
		seen     []reading
		want     string
	}{
		"a restart trusts a ready member for a while": {true, 20, []reading{{5, 100}, {5, 119}}, ReasonHealthy},
		"but not for ever":                            {true, 20, []reading{{5, 100}, {5, 121}}, ReasonAgentSilent},
		"a restart revives no silent member":          {false, 20, []reading{{100, 100}}, ReasonAgentSilent},
		"a clock that runs backwards is a beat":       {false, 20, []reading{{50, 100}, {40, 110}}, ReasonHealthy},
		"a clock in the future buys no time":          {false, 20, []reading{{1, 100}, {9999, 110}, {9999, 131}}, ReasonAgentSilent},
		"nor does a long Lease":                       {true, 86400, []reading{{5, 100}, {5, 401}}, ReasonAgentSilent},
	} {
		var h heartbeat
		h.latest.Conditions = []metav1.Condition{readyCondition(nil)}
		var now time.Time
		for _, s := range c.seen {
			now = time.Unix(s.at, 0)
			h.hear(coordinationv1.LeaseSpec{RenewTime: new(metav1.NewMicroTime(time.Unix(s.renewed, 0))), LeaseDurationSeconds: &c.lasts}, c.wasReady, now)
		}
		if got := h.ready(true, now).Reason; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyARenewalIsTakenFromTheWatch(t *testing.T) {
	stored := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "beat"}}
	create(t, hub, stored)
	var watched *coordinationv1.Lease
	r := leaseReader{watched: func(client.ObjectKey) *coordinationv1.Lease { return watched }, live: hub.Client}
	const later = "99999999999"
	for _, step := range []struct{ name, watched, want string }{
		{"before the watch has it", "", stored.ResourceVersion},
		{"a watch that is behind", "1", stored.ResourceVersion},
		{"a renewal", later, later},
		{"a watch that hangs", later, stored.ResourceVersion},
		{"one that is ahead of a restored hub", later, stored.ResourceVersion},
	} {
		if step.watched != "" {
			watched = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{ResourceVersion: step.watched}}
		}
		lease, err := r.read(t.Context(), client.ObjectKeyFromObject(stored))
		must(t, err)
		if lease.ResourceVersion != step.want {
			t.Errorf("%s: read the version %s, want %s", step.name, lease.ResourceVersion, step.want)
		}
	}
}
