package scheduling

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const (
	// roomInterval bounds how late a shard hears of room that another has freed, or has taken without reading it.
	roomInterval = time.Second
	// roomTimeout is short because the decisions that take room wait meanwhile.
	roomTimeout = 5 * time.Second
	// roomAttempts is how many writes one decision gets before it goes back to the queue.
	roomAttempts = 3
)

// roomName is the ConfigMap in which each shard lists its reservations, as gzipped JSON. A decision
// that counts on room is recorded only if the last write there listed that room, and was conditional on
// the version that the decision was made from. So two shards never count on the same room.
var roomName = types.NamespacedName{Namespace: v1alpha1.SystemNamespace, Name: "celfed-reservations"}

// errRoomUnknown is a shard that has yet to say what it reserves.
var errRoomUnknown = errors.New("not every shard has listed its reservations")

var errRoomContested = errors.New("the room kept changing while it was being reserved")

// room is this shard's view of the ConfigMap.
type room struct {
	// turn is taken to read or write it, since two conditional writes would only fail each other. Events,
	// and decisions that take no room, go on meanwhile.
	turn   *semaphore.Weighted
	stored corev1.ConfigMap // as last read or written
}

// lacksRoom reports whether a decision takes room other than a listed one's. It needs c.mu.
func (c *controller) lacksRoom(decision scheduler.Decision, listed *scheduler.Decision) bool {
	if c.Shard.IsWhole() || !c.ledger.TakesRoom(decision) {
		return false
	}
	return listed == nil || !equality.Semantic.DeepEqual(c.ledger.Reservations(c.fleet, &decision), c.ledger.Reservations(c.fleet, listed))
}

// recordWithRoom lists the room that a decision wants, and then decides again, since the ledger may
// have changed during the write. It goes on until the two agree.
func (c *controller) recordWithRoom(ctx context.Context, propose proposal, wanted scheduler.Decision) (scheduler.Decision, []policies.Key, error) {
	if err := c.room.turn.Acquire(ctx, 1); err != nil {
		return wanted, nil, err
	}
	defer c.room.turn.Release(1)
	for range roomAttempts {
		listed, err := c.reserve(ctx, wanted)
		if err != nil {
			return wanted, nil, err
		}
		var again attempt
		if c.locked(func() { again = c.try(propose, listed) }); !again.lacksRoom {
			return again.decision, again.affected, nil
		}
		wanted = again.decision
	}
	return wanted, nil, errRoomContested
}

// reserve returns the decision once its room is listed. If another shard wrote first it returns nil, and
// the ledger has learnt what that one reserves.
func (c *controller) reserve(ctx context.Context, wanted scheduler.Decision) (listed *scheduler.Decision, _ error) {
	if len(c.othersIn(c.room.stored)) < c.Shard.Count-1 {
		return nil, errRoomUnknown
	}
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	err := c.writeRoom(ctx, &wanted)
	if isRace(err) {
		return nil, c.readRoom(ctx)
	}
	return &wanted, err
}

func (c *controller) followRoom(ctx context.Context) {
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot keep the reservations up to date")
		}
	}
	if c.Shard.IsWhole() {
		report(c.forgetRoom(ctx))
		return
	}
	worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
		report(c.shareRoom(ctx))
		return wait.Jitter(roomInterval, 0.2)
	})
}

// shareRoom tells the other shards what this one reserves, and learns what they do.
func (c *controller) shareRoom(ctx context.Context) error {
	if err := c.room.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.room.turn.Release(1)
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	if err := c.readRoom(ctx); err != nil {
		return err
	}
	if err := c.writeRoom(ctx, nil); !isRace(err) {
		return err
	}
	return nil // it is written the next time
}

func (c *controller) readRoom(ctx context.Context) error {
	stored := corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: roomName.Namespace, Name: roomName.Name}}
	if err := c.live.Get(ctx, roomName, &stored); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the shards' reservations: %w", err)
	}
	others := c.othersIn(stored)
	if !maps.EqualFunc(others, c.othersIn(c.room.stored), bytes.Equal) {
		var all []scheduler.Reservation
		for name, packed := range others {
			reservations, err := unpack(packed)
			if err != nil {
				// Its shard writes it anew, and until then nothing counts on room.
				delete(stored.BinaryData, name)
			}
			all = append(all, reservations...)
		}
		c.locked(func() { c.enqueue(priorityFleet, c.ledger.Respect(all)...) })
	}
	c.room.stored = stored
	return nil
}

// othersIn leaves out this shard, and what is left from another number of shards.
func (c *controller) othersIn(room corev1.ConfigMap) map[string][]byte {
	others := map[string][]byte{}
	for index := range c.Shard.Count {
		name := shard.Shard{Index: index, Count: c.Shard.Count}.String()
		if packed := room.BinaryData[name]; packed != nil && index != c.Shard.Index {
			others[name] = packed
		}
	}
	return others
}

func (c *controller) writeRoom(ctx context.Context, pending *scheduler.Decision) error {
	var reservations []scheduler.Reservation
	c.locked(func() {
		// What a pending decision would give up stays listed, since it may never be recorded.
		if reservations = c.ledger.Reservations(c.fleet, nil); pending != nil {
			reservations = covering(reservations, c.ledger.Reservations(c.fleet, pending))
		}
	})
	own, err := pack(reservations)
	if err != nil || pending == nil && bytes.Equal(own, c.room.stored.BinaryData[c.Shard.String()]) {
		return err
	}
	next := corev1.ConfigMap{ObjectMeta: *c.room.stored.ObjectMeta.DeepCopy(), BinaryData: c.othersIn(c.room.stored)}
	next.BinaryData[c.Shard.String()] = own
	if next.ResourceVersion == "" {
		err = c.hub.Create(ctx, &next, fieldOwner)
	} else {
		err = c.hub.Update(ctx, &next, fieldOwner)
	}
	if err != nil {
		return fmt.Errorf("writing the shards' reservations: %w", err)
	}
	c.room.stored = next
	return nil
}

// covering raises some reservations until they cover others too.
func covering(all, others []scheduler.Reservation) []scheduler.Reservation {
	for _, other := range others {
		i := slices.IndexFunc(all, func(r scheduler.Reservation) bool { return equality.Semantic.DeepEqual(r.PodShape, other.PodShape) })
		if i < 0 {
			all = append(all, other)
			continue
		}
		for member, count := range other.Pods {
			all[i].Pods[member] = max(all[i].Pods[member], count)
		}
	}
	return all
}

// forgetRoom removes what shards once reserved, which would be out of date if they came back.
func (c *controller) forgetRoom(ctx context.Context) error {
	var stale corev1.ConfigMap
	err := c.live.Get(ctx, roomName, &stale)
	if err == nil {
		err = c.hub.Delete(ctx, &stale)
	}
	return client.IgnoreNotFound(err)
}

func pack(reservations []scheduler.Reservation) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(reservations), zipper.Close())
	return packed.Bytes(), err
}

func unpack(packed []byte) (reservations []scheduler.Reservation, err error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(unzipper).Decode(&reservations)
	}
	return reservations, err
}
