package dns

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/utils/clock"
)

const lookupTimeout = 2 * time.Second

// resolver remembers what load balancers' host names resolve to. It belongs to one goroutine.
type resolver struct {
	clock    clock.PassiveClock
	lifetime time.Duration
	hosts    map[string]resolved
}

type resolved struct {
	addresses []netip.Addr
	at        time.Time
}

// resolve keeps the last answer when a lookup fails.
func (r *resolver) resolve(ctx context.Context, host string) []netip.Addr {
	known := r.hosts[host]
	if r.clock.Since(known.at) < r.lifetime {
		return known.addresses
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host+"."); err == nil {
		known.addresses = addresses
	} else {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot resolve a load balancer's name")
	}
	r.hosts[host] = resolved{known.addresses, r.clock.Now()}
	return known.addresses
}

// forget drops the hosts that have not been asked about for long.
func (r *resolver) forget() {
	maps.DeleteFunc(r.hosts, func(_ string, known resolved) bool { return r.clock.Since(known.at) > 10*r.lifetime })
}
