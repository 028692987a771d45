package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	// released is a namespace whose objects go to the members in their order here, and to the second on approval.
	released = "released"

	releaseInterval = 6 * time.Second
	brokenImage     = "example.com/broken:"
)

var (
	stages          = []string{members[0], pullMember, members[1]}
	releasedSources = []ref{{hubName, "configmaps", released, "settings"}, {hubName, "deployments", released, "web"}}
)

func (r ref) isReleased() bool {
	return r.namespace == released || r == namespaceRef(released).on(r.cluster)
}

func isBroken(v version) bool {
	return slices.ContainsFunc(v.items("spec", "template", "spec", "containers"), func(c version) bool { return strings.HasPrefix(c.text("image"), brokenImage) })
}

func isRolledOut(v version) bool {
	return v.GetKind() != "Deployment" || v.number("status", "observedGeneration") == v.GetGeneration() && v.number("status", "availableReplicas") > 0
}

// release returns the edits of the next one. Each has a stamp of its own, which tells its copies from the others'.
func release(image string) (edits []edit) {
	for _, source := range releasedSources {
		edits = append(edits, edit{ref: source, content: contentOf(ref{resource: source.resource, name: source.name}, 0, image+"$NOW", 1)})
	}
	return edits
}

func firstRelease() []edit {
	policy := edit{ref: ref{hubName, "clusterplacementpolicies", "", released}, content: fmt.Sprintf(`spec: {resources: [{namespaces: [%s], kinds: [ConfigMap, Deployment]}],
		rollout: {onFailure: Undo, stages: [{name: canary, clusters: {names: [%s]}}, {name: production, clusters: {names: [%s]}, approval: true}]}}`, released, stages[0], stages[1])}
	return append([]edit{{ref: namespaceRef(released)}, policy}, release("example.com/sound:")...)
}

// ship applies a release now and then, and every third is broken.
func (w *workload) ship(ctx context.Context, stop <-chan struct{}) {
	for turn := 1; ; turn++ {
		for _, e := range release([]string{brokenImage, "example.com/sound:", "example.com/sound:"}[turn%3]) {
			_ = w.send(ctx, e) // the history tells what became of it
		}
		select {
		case <-stop:
			return
		case <-time.After(releaseInterval):
		}
	}
}

// attend plays the members' controllers, and the person who approves. What fails is tried again.
func (w *workload) attend(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, 200*time.Millisecond) {
		turn, cancel := context.WithTimeout(ctx, editTimeout)
		for _, member := range stages {
			w.reportHealth(turn, releasedSources[1].on(member))
		}
		for _, source := range releasedSources {
			w.approve(turn, source)
		}
		cancel()
	}
}

func (w *workload) reportHealth(ctx context.Context, name ref) {
	has := w.history.latest(name)
	if !has.exists() || has.number("status", "observedGeneration") == has.GetGeneration() {
		return
	}
	status := `"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1,
		"conditions": [{"type": "Available", "status": "True"}, {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]`
	if isBroken(has) {
		status = `"readyReplicas": 0, "availableReplicas": 0, "conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]`
	}
	patch := fmt.Appendf(nil, `{"metadata": {"resourceVersion": "%d"}, "status": {"observedGeneration": %d, %s}}`, has.revision, has.GetGeneration(), status)
	_ = w.plane.Server(name.cluster).Client.Status().Patch(ctx, has.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}

func (w *workload) approve(ctx context.Context, source ref) {
	placement, hub := w.history.latest(placementOf(source)), w.plane.Server(hubName).Client
	if !placement.exists() || !slices.ContainsFunc(placement.items("status", "rollout", "stages"), func(stage version) bool { return stage.text("asks") == "Approve" }) {
		return
	}
	self, revision := &authenticationv1.SelfSubjectReview{}, placement.text("status", "rollout", "revision")
	if hub.Create(ctx, self) == nil {
		_ = hub.Create(ctx, &v1alpha1.RolloutAction{ObjectMeta: metav1.ObjectMeta{Namespace: released, Name: "approve-" + revision}, Spec: v1alpha1.RolloutActionSpec{
			Target: v1alpha1.Target{APIVersion: apiVersions[source.resource], Kind: kinds[source.resource], Name: source.name},
			Action: v1alpha1.ActionApprove, Revision: revision, Stage: "production", ClusterPolicy: released, By: self.Status.UserInfo.Username,
		}})
	}
}

// judgeStages is the sixth check: no cluster gets a revision before the earlier stage has proved it, or without its approval.
func (r record) judgeStages(f *findings) {
	for _, source := range releasedSources {
		for i, member := range stages[1:] {
			name := source.on(member)
			for _, written := range r[name] {
				if !written.exists() {
					f.breaks(staged, "revision %d deleted %s", written.revision, name)
					continue
				}
				f.stagedWrites++
				proves := func(v version) bool {
					return v.stamp(sentAfter) == written.stamp(sentAfter) && isRolledOut(v) && !isBroken(v)
				}
				if !r[source.on(stages[i])].until(written.revision).some(proves) {
					f.breaks(staged, "revision %d wrote %s, which %s had not proved", written.revision, name, stages[i])
				}
				if !r.wasApproved(source, written) {
					f.breaks(staged, "revision %d wrote %s, which nobody had approved", written.revision, name)
				}
			}
		}
	}
}

// wasApproved finds a copy's revision by what the Placement said of a copy with the same content.
func (r record) wasApproved(source ref, written version) bool {
	var own struct{ Revision string }
	_ = json.Unmarshal([]byte(written.text("metadata", "annotations", v1alpha1.CopyAnnotation)), &own) // without one, nothing matches
	return r[placementOf(source)].some(func(placement version) bool {
		return slices.ContainsFunc(placement.items("status", "clusters"), func(entry version) bool {
			approval := ref{hubName, "rolloutactions", released, "approve-" + entry.text("revisionID")}
			return entry.text("revision") == own.Revision && len(r[approval].until(written.revision)) > 0
		})
	})
}

// compareReleased requires the last release on every member, or else one sound release if that is broken.
func (r record) compareReleased(f *findings) {
	undone := isBroken(r[releasedSources[1]].last())
	for _, source := range releasedSources {
		want := r[source].last()
		if first := r[source.on(stages[0])].last(); undone && first.exists() {
			want = first
		}
		for _, member := range stages {
			if has := r[source.on(member)].last(); !has.exists() || has.stamp(sentAfter) != want.stamp(sentAfter) || isBroken(has) || !isRolledOut(has) {
				f.breaks(converged, "%s does not run the release that it should; %s", source.on(member), r.status(source))
			}
		}
	}
}
