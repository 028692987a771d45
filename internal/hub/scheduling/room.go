package scheduling

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/scheduler"
)

const (
	// roomInterval bounds how late a shard hears of room that another has freed, or has taken without reading it.
	roomInterval = time.Second
	// roomTimeout is short because every decision of the shard waits meanwhile.
	roomTimeout = 5 * time.Second
)

// roomName is the ConfigMap in which each shard lists its reservations, as gzipped JSON. A decision
// that counts on room is stored only after it has been added there, on condition that the ConfigMap
// is still the one that the decision was made from. So two shards never count on the same room.
var roomName = types.NamespacedName{Namespace: v1alpha1.SystemNamespace, Name: "celfed-reservations"}

// errRoomUnknown is a shard that has yet to say what it reserves.
var errRoomUnknown = errors.New("not every shard has listed its reservations")

// reserve makes a decision's room safe to count on. It needs c.mu.
func (c *controller) reserve(ctx context.Context, decision *scheduler.Decision) error {
	if c.Shard.IsWhole() || !c.ledger.TakesRoom(*decision) {
		return nil
	}
	for index := range c.Shard.Count {
		if other := (shard.Shard{Index: index, Count: c.Shard.Count}); other != c.Shard && c.room.BinaryData[other.String()] == nil {
			return errRoomUnknown
		}
	}
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	err := c.writeRoom(ctx, decision)
	if isRace(err) {
		return errors.Join(err, c.readRoom(ctx))
	}
	return err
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
	c.mu.Lock()
	defer c.mu.Unlock()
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
	if !maps.EqualFunc(others, c.othersIn(c.room), bytes.Equal) {
		var all []scheduler.Reservation
		for name, packed := range others {
			reservations, err := unpack(packed)
			if err != nil {
				// Its shard writes it anew, and until then nothing counts on room.
				delete(stored.BinaryData, name)
			}
			all = append(all, reservations...)
		}
		c.enqueue(priorityFleet, c.ledger.Respect(all)...)
	}
	c.room = stored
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
	own, err := pack(c.ledger.Reservations(c.fleet, pending))
	if err != nil || pending == nil && bytes.Equal(own, c.room.BinaryData[c.Shard.String()]) {
		return err
	}
	next := corev1.ConfigMap{ObjectMeta: *c.room.ObjectMeta.DeepCopy(), BinaryData: c.othersIn(c.room)}
	next.BinaryData[c.Shard.String()] = own
	if next.ResourceVersion == "" {
		err = c.hub.Create(ctx, &next, fieldOwner)
	} else {
		err = c.hub.Update(ctx, &next, fieldOwner)
	}
	if err != nil {
		return fmt.Errorf("writing the shards' reservations: %w", err)
	}
	c.room = next
	return nil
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
