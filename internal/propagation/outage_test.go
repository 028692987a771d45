package propagation_test

import (
	"fmt"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// The tests of this file disturb the whole fleet, so they do not run in parallel.

func TestASettledFleetIsNotWrittenToAfterARestart(t *testing.T) {
	s := emptyScene(t)
	s.create(west, `{apiVersion: v1, kind: Namespace, metadata: {name: `+s.ns+`}}`)
	s.create(west, widget)
	s.allow(west, "true")
	s.place(s.namespace, onBoth)

	config := s.deliver(settings, onBoth)
	web := s.deliver(deployment, `clusters: [{name: east, replicas: 3}, {name: west, replicas: 1}], `+needsSettings)
	s.deliver(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`, onBoth)
	s.deliver(repeatedKeys, onEast)
	s.rollOut(east, web)
	s.rollOut(west, web)
	s.awaitCondition(config, v1alpha1.ConditionHealthy, "Healthy")
	s.awaitCondition(web, v1alpha1.ConditionHealthy, "Healthy")
	s.await(hub, web, "status.observedGeneration", "1")

	report := s.deliver(job, onEast)
	s.setStatus(east, report, finished)
	s.remove(east, report)
	s.awaitCondition(report, v1alpha1.ConditionHealthy, "Healthy")
	s.await(hub, report, "status.succeeded", "1")

	secret := s.deliver(`{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: b}}`, onBoth+", onDrift: Report")
	s.edit(east, secret, `stringData: {a: c}`)
	s.remove(west, secret)
	s.awaitEvent(secret, "east: differs")
	s.awaitEvent(secret, "west: deleted")

	thing := s.create(hub, widget)
	s.place(thing, onBoth)
	s.awaitEvent(thing, "Conflict west")
	waiting := s.create(hub, `{apiVersion: two.example.com/v1, kind: Widget, metadata: {name: staged}}`)
	s.place(waiting, onBoth+", "+eastFirst)
	s.awaitState(waiting, "east", v1alpha1.CopyProgressing, "")
	s.awaitState(waiting, "west", v1alpha1.CopyPending, "canary")
	s.awaitState(thing, "east", v1alpha1.CopyProgressing, "")

	all := func() []string { return slices.Concat(s.writes(hub), s.writes(east), s.writes(west)) }
	s.outlastStatusDelays()
	before := all()
	s.must(running.stop())
	s.must(running.start())
	s.outlastStatusDelays()
	if diff := cmp.Diff(before, all()); diff != "" {
		t.Errorf("writes after the restart:\n%s", diff)
	}
}

// outlastStatusDelays waits for a status of the sort that is published last.
func (s *scene) outlastStatusDelays() {
	s.flush()
	other := emptyScene(s.TB)
	config := other.create(hub, settings)
	other.place(config, onEast)
	other.awaitState(config, "east", v1alpha1.CopyPending, "waits for Namespace")
}

func TestWhatChangedWhileStoppedIsCaughtUpWith(t *testing.T) {
	s := newScene(t)
	config, thing, web := s.deliver(settings, onEast), s.deliver(widget, onEast), s.deliver(deployment, onEast)
	report, early := s.deliver(job, onEast), s.deliver(`{apiVersion: batch/v1, kind: Job, metadata: {name: early}, spec: {template: {spec: {
		restartPolicy: Never, containers: [{name: early, image: early}]}}}}`, onBoth)
	s.setStatus(east, early, finished)
	s.remove(east, early)
	s.awaitState(early, "east", v1alpha1.CopyCompleted, "")
	s.await(hub, early, "status.succeeded", "1")

	s.must(running.stop())
	s.edit(east, config, `data: {colour: null}`)
	s.setImage(east, web, "web:edited")
	s.remove(hub, thing)
	s.must(hub.Client.Delete(t.Context(), s.placement(thing)))
	s.setStatus(east, report, finished)
	s.remove(east, report)
	s.setStatus(west, early, finished)
	s.must(running.start())

	s.await(east, config, "data.colour", "blue")
	s.await(east, web, image, "web:1")
	s.awaitGone(east, thing)
	s.awaitState(report, "east", v1alpha1.CopyCompleted, "not run again")
	s.expect(east, report, "kind", absent)
	s.await(hub, early, "status.completionTime", "2030-01-01T00:01:00Z")
	s.expect(hub, early, "status.succeeded", "2")
}

func TestCopiesThatOutlastTheirPlacementGoUnlessAPersonPlacedTheSameSource(t *testing.T) {
	s := newScene(t)
	renewed, same, late := s.deliver(deployment, onEast), s.deliver(widget, onEast), s.create(hub, settings)
	// To a hub that has withdrawn everything, a write that lands late looks like this copy.
	source, err := inForce.Current().Source(t.Context(), s.get(hub, late), &corev1.Namespace{}, time.Now())
	s.must(err)
	s.write("Placement", late, `labels: {celfed.io/managed-by: `+hubID+`}`, fmt.Sprintf(`%s, sourceHash: %q`, onEast, source.Hash()))
	s.await(east, late, managedBy, hubID)

	s.must(running.stop())
	for _, source := range []*object{renewed, same, late} {
		s.must(hub.Client.Delete(t.Context(), s.placement(source)))
	}
	s.remove(hub, renewed)
	s.create(hub, deployment)
	s.must(running.start())

	s.awaitGone(east, renewed)
	s.awaitGone(east, late)
	s.flush()
	s.expect(east, same, managedBy, hubID)
}

func TestAPausedMemberGetsNoWrites(t *testing.T) {
	s := newScene(t)
	config, thing := s.deliver(settings, onBoth), s.deliver(widget, onBoth)
	member := s.parse(`{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: west}}`)
	s.edit(hub, member, `spec: {paused: true}`)
	web := s.create(hub, deployment)
	s.place(web, onBoth)
	s.awaitState(web, "west", v1alpha1.CopyPending, "paused")

	before := s.writes(west)
	s.edit(west, config, `data: {colour: green}`)
	s.remove(hub, thing)
	s.awaitGone(east, thing)
	s.awaitState(thing, "west", v1alpha1.CopyWithdrawing, "paused")
	if diff := cmp.Diff(before, s.writes(west)); diff != "" {
		t.Error(diff)
	}
	s.edit(hub, member, `spec: {paused: false}`)
	s.await(west, config, "data.colour", "blue")
	s.await(west, web, "kind", "Deployment")
	s.awaitGone(west, thing)
}

func TestADeadMemberDelaysNoOtherAndIsTidiedOnItsReturn(t *testing.T) {
	s := newScene(t)
	config, thing, web := s.deliver(settings, onBoth), s.deliver(widget, onBoth), s.deliver(deployment, onBoth)
	west.Stop()
	s.awaitState(config, "west", v1alpha1.CopyUnreachable, "")
	s.edit(hub, config, `data: {colour: red}`)
	s.remove(hub, thing)
	s.must(hub.Client.Delete(t.Context(), s.placement(thing)))
	s.place(web, onEast)
	s.await(east, config, "data.colour", "red")
	s.awaitGone(east, thing)
	s.awaitState(web, "west", v1alpha1.CopyWithdrawing, "waits for the member")

	s.must(west.Start(t.Context()))
	s.await(west, config, "data.colour", "red")
	s.awaitGone(west, thing)
	s.awaitGone(west, web)
	s.flush()
}

// Its watches go on working, so no new listing brings the copy back to mind.
func TestASourceDeletedWhileAMemberFailsItsProbesLeavesNoOrphan(t *testing.T) {
	s := newScene(t)
	config := s.deliver(settings, onBoth)
	s.setWestReady("False")
	s.awaitState(config, "west", v1alpha1.CopyUnreachable, "not Ready")
	s.remove(hub, config)
	s.must(hub.Client.Delete(t.Context(), s.placement(config)))
	s.awaitGone(east, config)
	s.setWestReady("True")
	s.awaitGone(west, config)
}

func TestASilentMemberDelaysNoOther(t *testing.T) {
	s := parallelScene(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0") // it never accepts, so requests hang
	s.must(err)
	defer listener.Close()
	secret := s.create(hub, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: celfed-system, name: silent}, stringData: {server: "https://%s", token: none}}`, listener.Addr()))
	member := s.create(hub, `{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: silent}}`)
	defer s.remove(hub, secret)
	defer s.remove(hub, member)
	config := s.create(hub, settings)
	s.place(config, `clusters: [{name: east}, {name: silent}, {name: unknown}]`)
	s.awaitState(config, "east", v1alpha1.CopyHealthy, "")
	s.awaitState(config, "unknown", v1alpha1.CopyUnreachable, "no MemberCluster")
}

func TestAMemberThatLeavesTheFleetKeepsItsCopiesAndLosesItsEntry(t *testing.T) {
	s := newScene(t)
	config := s.deliver(settings, onBoth)
	const member = `{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: west}}`
	s.remove(hub, s.parse(member))
	s.awaitState(config, "west", v1alpha1.CopyUnreachable, "no MemberCluster")
	s.place(config, onEast)
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "Delivered")
	if entries := s.placement(config).Status.Clusters; len(entries) != 1 {
		t.Errorf("entries = %+v, want only east's", entries)
	}
	s.expect(west, config, managedBy, hubID)
	s.create(hub, member)
	s.awaitGone(west, config)
}

func TestRotatedCredentialsAreTakenUp(t *testing.T) {
	s := newScene(t)
	config := s.deliver(settings, onWest)
	secret := s.parse(`{apiVersion: v1, kind: Secret, metadata: {namespace: celfed-system, name: west}}`)
	s.deliver(`{apiVersion: v1, kind: Secret, metadata: {name: any}}`, onWest) // so that Secrets are watched
	good := s.get(hub, secret)
	s.edit(hub, secret, `{data: {tls.crt: null, tls.key: null}, stringData: {token: expired}}`)
	s.awaitState(config, "west", v1alpha1.CopyUnreachable, "")
	good.SetResourceVersion("")
	s.must(hub.Client.Update(t.Context(), good))
	s.awaitState(config, "west", v1alpha1.CopyHealthy, "")
}

// The scheduler deletes an unselected source's Placement when that has no entries, and nothing withdraws a copy after that.
func TestAnUnrecordedCopyOnASilentMemberKeepsItsEntry(t *testing.T) {
	for name, c := range map[string]struct{ status, spec string }{
		"its entry is from before the write": {`clusters: [{name: west, state: Pending}]`, ""},
		"it has no entry":                    {`clusters: []`, ", former: [west]"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			config := s.deliver(settings, onWest)
			s.awaitState(config, "west", v1alpha1.CopyHealthy, "")
			s.must(running.stop())
			key := placementKey(config)
			s.setStatus(hub, s.parse(fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {namespace: %s, name: %s}}`, key.Namespace, key.Name)), c.status)
			s.place(config, nowhere+", unselected: true"+c.spec)
			s.setWestReady("False")
			s.must(running.start())

			s.awaitState(config, "west", v1alpha1.CopyWithdrawing, "waits for the member")
			s.setWestReady("True")
			s.awaitGone(west, config)
		})
	}
}

func (s *scene) setWestReady(status string) {
	s.setStatus(hub, s.parse(`{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: west}}`),
		`conditions: [{type: Ready, status: "`+status+`", reason: Probed, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}]`)
}

func TestAPanicOverOneObjectStopsNoOtherAndIsRetried(t *testing.T) {
	s := parallelScene(t)
	var panics atomic.Int32
	panicking.Store(s.ns, func() { panics.Add(1) })
	source := s.create(hub, settings)
	s.place(source, onBoth)
	// More than there are workers, so that one which died or kept a lock would be missed.
	s.eventually(func() string {
		if n := panics.Load(); n < 6 {
			return fmt.Sprintf("only %d panics", n)
		}
		return ""
	})
	s.flush()
	s.expect(east, source, "kind", absent)

	panicking.Delete(s.ns)
	s.awaitCondition(source, v1alpha1.ConditionDelivered, "Delivered")
}
