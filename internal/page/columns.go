package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/impact"
)

// load is what a plan puts on one member.
type load struct {
	copies   int
	replicas int64
	requests map[corev1.ResourceName]float64
}

func loadsOf(e *explain.Explainer) map[string]load {
	loads := map[string]load{}
	for _, decision := range e.Plan.Decisions {
		var full int32
		if d, t := e.Input.Lookup(decision.Key), e.Input.Set.Type(decision.Key.GroupKind()); d != nil && t != nil {
			if n, has := t.Replicas(d.Object); has {
				full = n
			}
		}
		demand := cmp.Or(decision.Placement.Spec.Demand, &v1alpha1.Demand{})
		for _, share := range decision.Shares() {
			l := loads[share.Name]
			if l.requests == nil {
				l.requests = map[corev1.ResourceName]float64{}
			}
			replicas, pods := full, demand.Replicas
			if share.Replicas != nil {
				replicas, pods = *share.Replicas, *share.Replicas
			}
			l.copies, l.replicas = l.copies+1, l.replicas+int64(replicas)
			for _, part := range demand.Pods() {
				for name, quantity := range part.Requests {
					l.requests[name] += float64(pods) * float64(part.Count) * quantity.AsApproximateFloat64()
				}
			}
			loads[share.Name] = l
		}
	}
	return loads
}

// addColumns takes the loads before a change too, if there is one.
func (p *Page) addColumns(members []*v1alpha1.MemberCluster, loads, before map[string]load) {
	if before == nil {
		before = loads
	}
	for _, member := range members {
		is, was := loads[member.Name], before[member.Name]
		c := column{Name: member.Name, Labels: member.Labels, Replicas: is.replicas, Load: impact.Step(was.replicas, is.replicas)}
		if !engine.NewCluster(member).Ready() {
			c.State = "not ready"
		} else if member.Spec.Paused {
			c.State = "paused"
		}
		placed := []explain.Line{{Label: c.Load, Text: "replicas"}, {Label: impact.Step(was.copies, is.copies), Text: "copies of objects"}}
		var capacity, labels, taints []explain.Line
		c.Meters, capacity = metersOf(&member.Status, is)
		for _, key := range slices.Sorted(maps.Keys(member.Labels)) {
			labels = append(labels, explain.Line{Code: true, Text: key + "=" + member.Labels[key]})
		}
		for _, taint := range member.Spec.Taints {
			taints = append(taints, explain.Line{Code: true, Text: taint.ToString()})
		}
		c.Detail = p.block(slices.Concat(
			explain.Section("Placed here", placed), explain.Section("Capacity", capacity), explain.Section("Labels", labels), explain.Section("Taints", taints),
		))
		p.Columns = append(p.Columns, c)
	}
	slices.SortFunc(p.Columns, func(a, b column) int { return strings.Compare(a.Name, b.Name) })
}

func metersOf(status *v1alpha1.MemberClusterStatus, l load) (meters []meter, lines []explain.Line) {
	for _, resource := range []struct {
		name corev1.ResourceName
		unit string
		size float64
	}{{corev1.ResourceCPU, "cores", 1}, {corev1.ResourceMemory, "GiB", 1 << 30}} {
		allocatable, requested := status.Allocatable[resource.name], status.Requested[resource.name]
		total, placed, reported := allocatable.AsApproximateFloat64(), l.requests[resource.name], requested.AsApproximateFloat64()
		if total <= 0 {
			continue
		}
		meters = append(meters, meter{string(resource.name), fraction(placed, total), fraction(reported, total)})
		lines = append(lines, explain.Line{Label: string(resource.name), Text: fmt.Sprintf("these copies request %.4g of %.4g %s; the member reports %.4g requested",
			placed/resource.size, total/resource.size, resource.unit, reported/resource.size)})
	}
	return meters, lines
}

// fraction is finite, as JSON needs, however large the quantities.
func fraction(part, total float64) float64 {
	const most = 9.99
	if share := part / total; share < most {
		return share
	}
	return most
}
