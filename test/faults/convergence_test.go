package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli"
)

// plan is what `celfed plan --render` makes of the hub.
type plan struct {
	placements, copies map[ref]version
}

// planned leaves out the ValidationPolicies: a plan would deny what was admitted before they were in
// force, and no override here changes what they read.
var planned = []string{"memberclusters", "guardrails", "placements", "overrides"}

func (r record) plan(ctx context.Context) (*plan, error) {
	var input, output, diagnostics bytes.Buffer
	for name, all := range r {
		if now := all.last(); now.exists() && name.cluster == hubName && !hasOwnCheck(name, now) && (name.isTenants() || slices.Contains(planned, name.resource)) {
			if err := json.NewEncoder(&input).Encode(now.Object); err != nil {
				return nil, err
			}
		}
	}
	dir, err := os.MkdirTemp("", "celfed-render-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	streams := cli.Streams{In: &input, Out: &output, Err: &diagnostics}
	if status := cli.Run(ctx, []string{"celfed", "plan", "-f", "-", "-o", "json", "--render", dir}, streams); status > 1 {
		return nil, fmt.Errorf("celfed plan exited with %d:\n%s", status, &diagnostics)
	}
	var decisions unstructured.UnstructuredList
	if err := decisions.UnmarshalJSON(output.Bytes()); err != nil {
		return nil, err
	}
	p := &plan{placements: map[ref]version{}, copies: map[ref]version{}}
	for _, decision := range decisions.Items {
		if decision.GetKind() == "Placement" {
			p.placements[ref{hubName, "placements", decision.GetNamespace(), decision.GetName()}] = version{Unstructured: &decision}
		}
	}
	return p, p.readCopies(dir)
}

func (p *plan) readCopies(dir string) error {
	files, err := filepath.Glob(filepath.Join(dir, "*", "*", "*.yaml"))
	for _, file := range files {
		obj := &unstructured.Unstructured{}
		text, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, yaml.Unmarshal(text, obj))
		member := filepath.Base(filepath.Dir(filepath.Dir(file)))
		p.copies[ref{member, strings.ToLower(obj.GetKind()) + "s", obj.GetNamespace(), obj.GetName()}] = version{Unstructured: obj}
	}
	return err
}

// settle is the fourth check. It waits for the members to equal the plan.
func (d *deployment) settle(ctx context.Context, f *findings, patience time.Duration) error {
	for deadline := time.Now().Add(patience); ; pause(ctx, 400*time.Millisecond) {
		r, err := d.history.read(ctx)
		if err != nil {
			return err
		}
		p, err := r.plan(ctx)
		if err != nil {
			return err
		}
		delete(f.broken, converged)
		r.compareHub(f, p)
		r.compareMembers(f, p)
		r.compareHostile(f)
		r.compareReleased(f)
		if len(f.broken[converged]) == 0 || time.Now().After(deadline) {
			return nil
		}
	}
}

func (r record) compareHub(f *findings, p *plan) {
	for name, all := range r {
		now := all.last()
		switch {
		case !now.exists(), hasOwnCheck(name, now):
		case now.GetDeletionTimestamp() != nil:
			f.breaks(converged, "%s is still being deleted", name)
		case kinds[name.resource] != "" && name.resource != "placements" && now.GroupVersionKind().Group == v1alpha1.Group && !isReady(now):
			conditions, _, _ := unstructured.NestedSlice(now.Object, "status", "conditions")
			f.breaks(converged, "%s is not Ready: %v", name, conditions)
		case name.resource == "placements" && p.placements[name].exists():
			if diff := cmp.Diff(p.placements[name].Object["spec"], withoutKeyedHashes(now), cmpopts.EquateEmpty()); diff != "" && !lingers(now, p.placements[name]) {
				f.breaks(converged, "%s differs from the plan's:\n%s", name, diff)
			}
		case name.resource == "placements" && !r.hasCopies(targetOf(name, now)):
			f.breaks(converged, "%s is left over", name)
		case name.resource == "overrides" && !r[ref{hubName, "placements", name.namespace, name.name}].last().exists():
			f.breaks(converged, "%s is left over", name)
		case name.resource == "works":
			obj := ref{pullMember, strings.ToLower(now.text("spec", "target", "kind")) + "s", now.text("spec", "target", "namespace"), now.text("spec", "target", "name")}
			if !r[obj].last().exists() && !p.lists(obj) {
				f.breaks(converged, "%s is left over", name)
			}
		}
	}
	for name := range p.placements {
		if !r[name].last().exists() {
			f.breaks(converged, "%s is missing", name)
		}
	}
}

// hasOwnCheck is true of what is in the hostile or the released namespace, or is about something there.
func hasOwnCheck(name ref, v version) bool {
	return name.isHostile() || name.isReleased() || slices.ContainsFunc([]string{hostile, released}, func(namespace string) bool {
		return v.text("spec", "target", "namespace") == namespace || v.text("spec", "target", "name") == namespace
	})
}

// withoutKeyedHashes returns a Placement's spec as a plan has it.
func withoutKeyedHashes(placement version) map[string]any {
	spec, _, _ := unstructured.NestedMap(placement.Object, "spec")
	if placement.text("spec", "target", "kind") == "Secret" {
		delete(spec, "sourceHash")
		delete(spec, "overrideHash")
	}
	return spec
}

// lingers reports whether a dependency stays for an old copy, which a plan takes to have gone at once.
// compareMembers judges whether it may.
func lingers(live, planned version) bool {
	return slices.ContainsFunc(live.items("spec", "clusters"), func(share version) bool {
		return share.flag("forDependants") && !shareOf(planned, share.text("name")).exists()
	})
}

func targetOf(name ref, placement version) ref {
	target := ref{hubName, strings.ToLower(placement.text("spec", "target", "kind")) + "s", name.namespace, placement.text("spec", "target", "name")}
	if target.resource == "namespaces" {
		target.namespace = ""
	}
	return target
}

func isCopy(v version) bool {
	return v.exists() && !isForeign(v) && v.label(v1alpha1.ManagedByLabel) != ""
}

func (r record) hasCopies(source ref) bool {
	return slices.ContainsFunc(members, func(member string) bool { return isCopy(r[source.on(member)].last()) })
}

func (p *plan) share(name ref) version {
	if placement := p.placements[placementOf(name)]; placement.exists() {
		return shareOf(placement, name.cluster)
	}
	return version{}
}

func (p *plan) lists(name ref) bool { return p.share(name).exists() }

func (p *plan) holds(name ref) bool { return p.lists(name) && p.share(name).text("hold") != "" }

func (r record) compareMembers(f *findings, p *plan) {
	f.compared, f.setAside = 0, 0
	for name, want := range p.copies {
		switch has := r[name].last(); {
		case !has.exists():
			f.breaks(converged, "%s is missing; %s", name, r.status(name))
		case isForeign(has):
		default:
			f.compared++
			wanted, got := essence(want), essence(has)
			if r.standsIn(p, name) && has.number("spec", "replicas") > want.number("spec", "replicas") {
				_ = unstructured.SetNestedField(got, want.number("spec", "replicas"), "spec", "replicas") // spec is a map
			}
			if diff := cmp.Diff(wanted, got, cmpopts.EquateEmpty()); diff != "" {
				f.breaks(converged, "%s differs from the plan's; %s:\n%s", name, r.status(name), diff)
			}
		}
	}
	for name, all := range r {
		has := all.last()
		switch {
		case name.cluster == hubName || !name.isTenants() || !has.exists() || isForeign(has) || p.copies[name].exists():
		case r.isSetAside(p, name):
			f.setAside++
		case name.resource != "namespaces" || isCopy(has): // a Namespace is released if celfed may not look into it
			f.breaks(converged, "%s is an orphan; %s", name, r.status(name))
		}
	}
}

// essence leaves out what a member's API server, and celfed's own record, add to a copy.
func essence(v version) map[string]any {
	labels, annotations := v.GetLabels(), v.GetAnnotations()
	delete(labels, "kubernetes.io/metadata.name")
	delete(annotations, v1alpha1.CopyAnnotation)
	fields := v.DeepCopy().Object
	kept := map[string]any{"labels": labels, "annotations": annotations, "data": fields["data"]}
	if v.GetKind() == "Deployment" {
		kept["spec"] = fields["spec"]
	}
	return kept
}

// isSetAside reports whether a copy is held, or stays for one that is.
func (r record) isSetAside(p *plan, name ref) bool {
	if p.holds(name) || r.standsIn(p, name) {
		return true
	}
	for other, all := range r {
		if other.cluster != name.cluster || !isCopy(all.last()) || p.copies[other].exists() && name.resource != "namespaces" {
			continue
		}
		inside := name.resource == "namespaces" && other.namespace == name.name
		beside := other.resource == "deployments" && name.resource != "deployments" && other.namespace == name.namespace
		uses := name.name == map[string]string{"web": "settings", "api": "token"}[other.name]
		if inside || beside && (uses && p.holds(other) || r.standsIn(p, other)) {
			return true
		}
	}
	return false
}

// standsIn reports whether another member is held short of its share, which a move then never takes from this one.
func (r record) standsIn(p *plan, name ref) bool {
	return slices.ContainsFunc(members, func(member string) bool {
		other := name.on(member)
		if other == name || !p.holds(other) {
			return false
		}
		has := r[other].last()
		want := p.share(other).number("replicas")
		if source := r[name.on(hubName)].last(); p.share(other).Object["replicas"] == nil && source.exists() {
			want = source.number("spec", "replicas")
		}
		return !has.exists() || has.number("spec", "replicas") < want
	})
}

// status is what the live Placement says of a copy.
func (r record) status(name ref) string {
	placement := r[placementOf(name)].last()
	if !placement.exists() {
		return "it has no Placement"
	}
	var entries []map[string]any
	for _, entry := range placement.items("status", "clusters") {
		entries = append(entries, entry.Object)
	}
	return fmt.Sprintf("its Placement has %v and says %v", placement.Object["spec"].(map[string]any)["clusters"], entries)
}
