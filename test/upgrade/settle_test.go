package upgrade

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// marker names the scenario's ConfigMap that settle edits, and its namespace.
const marker = "marker"

// restless matches the keys that change in a settled fleet, or with the marker.
var restless = regexp.MustCompile(`^(leases|masterleases|celfed\.io/(hubs|agents))/|` + marker)

// settle waits until celfed has nothing left to do. Loaded statuses look settled before it has read
// them, so the condition is that the hub is idle, and then an edit reaches both members and is
// reported while nothing else is written on any cluster.
func (f *fleet) settle(t *testing.T) {
	t.Helper()
	f.eventually(t, func() error {
		since := f.revision(t)
		f.runWorkloads(t)
		if err := errors.Join(f.checkIdle(t), f.checkReported(t)); err != nil {
			return err
		}
		f.sendMarker(t)
		for _, cluster := range clusters {
			written, err := f.etcd.Get(t.Context(), prefixOf(cluster), clientv3.WithPrefix(), clientv3.WithKeysOnly(), clientv3.WithMinModRev(since+1))
			must(t, err)
			for _, pair := range written.Kvs {
				if key := strings.TrimPrefix(string(pair.Key), prefixOf(cluster)); !restless.MatchString(key) {
					return fmt.Errorf("%s is still being written on %s", key, cluster)
				}
			}
		}
		return f.checkIdle(t)
	})
}

func (f *fleet) sendMarker(t *testing.T) {
	t.Helper()
	revisions := func() (all []string) {
		if p := f.stored(t, hub, "celfed.io/placements/"+marker+"/").placements(t)["ConfigMap marker/marker"]; p != nil {
			for _, entry := range p.Status.Clusters {
				all = append(all, entry.Revision)
			}
		}
		return all
	}
	before := revisions()
	source := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: marker, Name: marker}}
	edit := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"data": {"round": %q}}`, rand.Text()))
	must(t, f.plane.Server(hub).Client.Patch(t.Context(), source, edit))
	f.eventually(t, func() error {
		now := revisions()
		if len(now) < len(members) || slices.ContainsFunc(now, func(revision string) bool { return revision == "" || slices.Contains(before, revision) }) {
			return errors.New("an edit of the marker has not reached both members")
		}
		return nil
	})
}

var (
	backlog   = regexp.MustCompile(`(?m)^celfed_\w+_queue_depth\S* [^0].*`)
	decisions = regexp.MustCompile(`(?m)^celfed_scheduler_decision_duration_seconds_count\S* (\d+)`)
)

// checkIdle passes when this run of the hub has made a decision for each Placement, and its queues are empty.
func (f *fleet) checkIdle(t *testing.T) error {
	metrics, err := get("http://" + f.metricsAddress + "/metrics")
	must(t, err)
	made := 0
	if match := decisions.FindStringSubmatch(metrics); match != nil {
		made, err = strconv.Atoi(match[1])
		must(t, err)
	}
	if due := len(f.placements(t)); made < due {
		return fmt.Errorf("the hub has made %d of %d decisions", made, due)
	}
	if line := backlog.FindString(metrics); line != "" {
		return errors.New(line)
	}
	return nil
}

// checkReported passes when each Placement's status is about its current decision, and none is about to change.
func (f *fleet) checkReported(t *testing.T) error {
	for target, p := range f.placements(t) {
		delivered := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionDelivered)
		if delivered == nil || delivered.ObservedGeneration != p.Generation || delivered.Reason == "AwaitingDecision" {
			return fmt.Errorf("the decision for %s is not carried out: %v", target, delivered)
		}
		for _, entry := range p.Status.Clusters {
			if entry.State == v1alpha1.CopyUnreachable || entry.State == v1alpha1.CopyWithdrawing {
				return fmt.Errorf("%s is %s on %s: %s", target, entry.State, entry.Name, entry.Message)
			}
		}
	}
	return nil
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}
