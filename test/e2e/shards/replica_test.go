// Package shards tests a hub whose scheduling and propagation are divided among replicas.
package shards

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

const shards = 3

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: sandbox.MemberNames(2), Pull: []string{"member-2"}}
	opts.Hub.Controllers = []string{hub.Admission, hub.Membership}
	os.Exit(fleet.Run(m, opts))
}

// replica is a celfed that does nothing but take shards.
type replica struct {
	metrics string
	stop    func()
}

func startReplica(t *testing.T) *replica {
	t.Helper()
	config, err := fleet.Hub.User(sandbox.CelfedUser)
	if err != nil {
		t.Fatal(err)
	}
	address, release, err := controlplane.ReserveAddress()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	options := hub.Options{Dedicated: true, Shards: shards, Controllers: []string{hub.Scheduler, hub.Propagation}, MetricsAddress: address}
	options.HandoverTimeout.Duration, options.QuietPeriod.Duration = time.Second, 50*time.Millisecond

	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := hub.Run(ctx, config, options); err != nil {
			t.Error(err)
		}
	})
	r := &replica{metrics: options.MetricsAddress, stop: func() { cancel(); running.Wait() }}
	t.Cleanup(r.stop)
	return r
}

var placementsMetric = regexp.MustCompile(`(?m)^celfed_placements\{shard="(\d+)"\} (\d+)$`)

// cached shows how many Placements each running shard has in memory, as "0=4 1=4 2=4".
func cached(replicas ...*replica) harness.View {
	return func() (string, error) {
		var found []string
		for _, r := range replicas {
			response, err := http.Get("http://" + r.metrics + "/metrics")
			if err != nil {
				return "", err
			}
			text, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err != nil {
				return "", err
			}
			for _, match := range placementsMetric.FindAllStringSubmatch(string(text), -1) {
				found = append(found, match[1]+"="+match[2])
			}
		}
		slices.Sort(found)
		return strings.Join(found, " "), nil
	}
}

// taken shows how many shards each replica runs, in rising order.
func taken(replicas ...*replica) harness.View {
	return func() (string, error) {
		var counts []int
		for _, r := range replicas {
			own, err := cached(r)()
			if err != nil {
				return "", err
			}
			counts = append(counts, strings.Count(own, "="))
		}
		slices.Sort(counts)
		return fmt.Sprint(counts), nil
	}
}

// tenants returns a scenario in each shard, in the shards' order.
func tenants(t *testing.T) []*harness.Scenario {
	found := make([]*harness.Scenario, shards)
	for slices.Contains(found, nil) {
		s := fleet.Scenario(t)
		found[shard.Of(s.Namespace, shards).Index] = s
	}
	return found
}
