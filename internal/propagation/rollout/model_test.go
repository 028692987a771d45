package rollout_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

type shares map[string]int32

// model plays the members for the planner: every step takes effect at once, and a copy that is
// written is Progressing until the test says otherwise.
type model struct {
	t *testing.T
	rollout.Plan
	revision string
	shares   shares
	adjust   func(*rollout.Cluster) // changes a cluster before it is planned

	copies  map[string]*applier.Copy
	ordered map[string]string
	down    map[string]bool
	refuses map[string]bool
	status  []v1alpha1.CopyStatus
	wake    time.Time
}

var modelled = []string{"a", "b", "c", "d"}

// newModel starts from a fleet where revision v1 is healthy.
func newModel(t *testing.T, start shares) *model {
	m := &model{
		t: t, revision: "v1", shares: start,
		Plan: rollout.Plan{
			Key: policies.Key{Group: "apps", Kind: "Deployment", Name: "web"},
			Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), HandoverTimeout: 5 * time.Minute, Divided: true,
		},
		copies: map[string]*applier.Copy{}, ordered: map[string]string{}, down: map[string]bool{}, refuses: map[string]bool{},
	}
	m.settle()
	m.become(v1alpha1.CopyHealthy, slices.Collect(maps.Keys(start))...)
	return m
}

func (m *model) observe(name string) applier.Observation {
	if m.down[name] {
		return applier.Observation{Contact: applier.Unreachable, Message: "down"}
	}
	seen := applier.Observation{Contact: applier.Watching, Ordered: m.ordered[name], Checked: true}
	if has := m.copies[name]; has != nil {
		seen.Copy = new(*has)
	}
	if seen.Ordered != "" {
		seen.Outcome = applier.Done
		if m.refuses[name] {
			seen.Outcome = applier.Refused
		}
	}
	return seen
}

func (m *model) round() {
	m.Clusters, m.Unsure = nil, false
	for _, name := range modelled {
		at := &rollout.Cluster{Name: name, Seen: m.observe(name)}
		if i := slices.IndexFunc(m.status, func(e v1alpha1.CopyStatus) bool { return e.Name == name }); i >= 0 {
			at.Before = m.status[i]
		}
		if count, listed := m.shares[name]; listed {
			at.Want = &applier.Record{Revision: m.revision, Replicas: &count}
		}
		if m.adjust != nil {
			m.adjust(at)
		}
		m.Clusters = append(m.Clusters, at)
	}
	if m.Release != nil {
		m.Release.Revision = m.revision
	}
	m.wake = m.Compute()
	for _, at := range m.Clusters {
		retried := m.ordered[at.Name] != "" && at.Before.State == v1alpha1.CopyRefused
		m.carryOut(at)
		if !retried { // a retry succeeds between two rounds
			at.Seen = m.observe(at.Name)
		}
	}
	m.status = status.Entries(&m.Plan)
}

func (m *model) carryOut(at *rollout.Cluster) {
	delete(m.ordered, at.Name)
	var record applier.Record
	switch at.Step.Action {
	case applier.Leave:
		return
	case applier.Delete, applier.Release:
		delete(m.copies, at.Name)
		return
	case applier.Apply:
		record, m.ordered[at.Name] = *at.Ordered(), at.Ordered().Revision
	case applier.Amend:
		record = m.copies[at.Name].Record
	}
	if m.refuses[at.Name] {
		return
	}
	record.Replicas = at.Step.Replicas
	if has := m.copies[at.Name]; has == nil || !reflect.DeepEqual(has.Record, record) {
		m.copies[at.Name] = &applier.Copy{Record: record, Health: federated.Health{State: v1alpha1.CopyProgressing}}
	}
}

// settle plans until nothing changes, which it must soon.
func (m *model) settle() {
	m.t.Helper()
	for range 10 {
		fleet, status := m.fleet(), m.status
		m.round()
		if m.fleet() == fleet && reflect.DeepEqual(m.status, status) {
			return
		}
	}
	m.t.Fatalf("the plan does not settle: %s", m.fleet())
}

func (m *model) decide(revision string, next shares) {
	m.t.Helper()
	m.revision, m.shares = revision, next
	m.settle()
}

func (m *model) become(state v1alpha1.CopyState, names ...string) {
	m.t.Helper()
	for _, name := range names {
		m.copies[name].Health.State = state
	}
	m.settle()
}

func (m *model) pass(d time.Duration) {
	m.t.Helper()
	m.Now = m.Now.Add(d)
	m.settle()
}

func (m *model) fleet() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m.copies)) {
		parts = append(parts, fmt.Sprintf("%s=%s×%d", name, m.copies[name].Revision, *m.copies[name].Replicas))
	}
	return strings.Join(parts, " ")
}

func (m *model) expect(fleet string) {
	m.t.Helper()
	if got := m.fleet(); got != fleet {
		m.t.Fatalf("the fleet runs %q, want %q\nstatus: %+v", got, fleet, m.status)
	}
}

func (m *model) expectEntry(name string, state v1alpha1.CopyState, message string) {
	m.t.Helper()
	for _, entry := range m.status {
		if entry.Name == name && entry.State == state && strings.Contains(entry.Message, message) {
			return
		}
	}
	m.t.Fatalf("no entry says that %s is %s with %q: %+v", name, state, message, m.status)
}
