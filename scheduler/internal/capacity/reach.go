package capacity

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// reach is what a report has for one shape of Pod, before anything is reserved.
type reach struct {
	// alone is how many fit, if the object has none there yet.
	alone int64
	*choice
	// slots is how many the Nodes can take, each Pod being on one Node.
	slots float64
	// nodes is how many Nodes can take one, and fewest is the least that one of those can.
	nodes, fewest float64
	// domains is how many can be kept apart by zones and the like.
	domains float64
}

func (r *Report) reachOf(p *pod) *reach {
	return r.reaches.get(p.key, func() reach {
		found := r.count(p, r.choiceOf(p.where))
		n := min(found.slots, found.domains, p.needs.withinTotal(func(name corev1.ResourceName) float64 { return r.freeIn(found.sure, name) }))
		if p.apart.OnePerNode != "" {
			n = min(n, found.nodes)
		}
		found.alone = int64(n)
		return found
	})
}

func (r *Report) count(p *pod, chosen *choice) reach {
	found := reach{choice: chosen, fewest: Unlimited, domains: Unlimited}
	var roomy poolSet
	var most float64
	var buffer [64]float64
	for i, each := range r.perNode(p, buffer[:0]) {
		group := &r.groups[i]
		if each < 1 || !chosen.sure.has(group.pool) {
			continue
		}
		found.slots, found.nodes, roomy = found.slots+group.count*each, found.nodes+group.count, roomy|1<<group.pool
		if each < found.fewest {
			found.fewest = each
		}
		if each > most {
			most = each
		}
		if r.pools[group.pool].uncounted {
			found.nodes = Unlimited
		}
	}
	// Which Nodes have those names is not known, so they are taken to be the roomiest.
	found.slots, found.nodes = max(found.slots-chosen.shunned*most, 0), max(found.nodes-chosen.shunned, 0)
	for _, topology := range p.apart.Topologies {
		found.domains = min(found.domains, max(r.domains(roomy, topology)-chosen.shunned, 1))
	}
	return found
}

// perNode appends how many of the Pod fit on a Node of each group.
func (r *Report) perNode(p *pod, each []float64) []float64 {
	for range r.groups {
		each = append(each, Unlimited)
	}
	for _, need := range p.needs {
		at := slices.IndexFunc(r.columns, func(c column) bool { return c.name == need.name })
		if at < 0 {
			clear(each)
			break
		}
		for i, free := range r.columns[at].free {
			if n := free / need.units; n < each[i] {
				each[i] = math.Floor(n)
			}
		}
	}
	return each
}

// domains counts the values of a label among some pools.
func (r *Report) domains(among poolSet, label string) float64 {
	values := sets.New[string]()
	for i := range r.pools {
		switch p := &r.pools[i]; {
		case !among.has(i):
		case p.unlabelled:
			return Unlimited
		case p.knows(label):
			values.Insert(p.node.Labels[label])
		}
	}
	return float64(len(values))
}

func (r *Report) freeIn(among poolSet, name corev1.ResourceName) (free float64) {
	for i := range r.pools {
		if among.has(i) {
			free += r.pools[i].free.of(name)
		}
	}
	return free
}

// whenEmpty returns the most of a Pod that some pools could hold, were nothing else on them.
func (r *Report) whenEmpty(p *pod, among poolSet) float64 {
	return p.stated.withinTotal(func(name corev1.ResourceName) (total float64) {
		for i := range r.pools {
			if among.has(i) {
				total += r.pools[i].allocatable.of(name)
			}
		}
		return total
	})
}

func (r *Report) nodesIn(among poolSet) (nodes float64) {
	for i := range r.pools {
		switch p := &r.pools[i]; {
		case !among.has(i):
		case p.uncounted:
			return Unlimited
		default:
			nodes += p.nodes
		}
	}
	return nodes
}
