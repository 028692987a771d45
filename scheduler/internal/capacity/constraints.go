package capacity

import (
	"encoding/json"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/celfed/celfed/api/v1alpha1"
)

// constraints say which Nodes a Pod can be given.
type constraints struct {
	key         key
	tolerations []corev1.Toleration
	selector    []requirement
	terms       [][]requirement // a Node must meet one, if there are any
	// shunned is how many Nodes it rules out by name.
	shunned float64
}

// requirement is one test of a Node. Each stands alone, since a report may know some labels and not others.
type requirement struct {
	label string // empty for the Node's name
	shuns bool   // it only rules out some Nodes by name
	test  *nodeaffinity.LazyErrorNodeSelector
}

// verdict is whether the Nodes of a pool suit a Pod.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

// constraintsOf returns nil if the shape has none.
func constraintsOf(shape *v1alpha1.PodShape) *constraints {
	if len(shape.NodeSelector)+len(shape.NodeAffinity)+len(shape.Tolerations) == 0 {
		return nil
	}
	id, _ := json.Marshal(v1alpha1.PodShape{NodeSelector: shape.NodeSelector, NodeAffinity: shape.NodeAffinity, Tolerations: shape.Tolerations}) // it always encodes
	c := &constraints{key: keyOf(string(id)), tolerations: shape.Tolerations}
	for label, value := range shape.NodeSelector {
		c.selector = append(c.selector, c.require(label, corev1.NodeSelectorRequirement{Key: label, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}))
	}
	for _, term := range shape.NodeAffinity {
		var all []requirement
		for _, expression := range term.MatchExpressions {
			all = append(all, c.require(expression.Key, expression))
		}
		for _, field := range term.MatchFields {
			all = append(all, c.require("", field))
		}
		c.terms = append(c.terms, all)
	}
	return c
}

func (c *constraints) require(label string, written corev1.NodeSelectorRequirement) requirement {
	r := requirement{label: label, shuns: written.Operator == corev1.NodeSelectorOpNotIn && (label == "" || label == corev1.LabelHostname)}
	if r.shuns {
		c.shunned += float64(len(written.Values))
	}
	term := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{written}}
	r.test = nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	return r
}

func (c *constraints) tolerate(p *pool) bool {
	_, repelled := corev1helpers.FindMatchingUntoleratedTaint(logr.Discard(), p.node.Spec.Taints, c.tolerations, func(taint *corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule
	}, false)
	return !repelled
}

// choose gives the verdict of the selector and the affinity. With unnamed, it holds for all but the shunned Nodes.
func (c *constraints) choose(p *pool) (v verdict, unnamed bool) {
	if p.unlabelled {
		return yes, false
	}
	meets := func(all []requirement) verdict {
		v := yes
		for _, r := range all {
			switch {
			case p.knows(r.label):
				if matched, _ := r.test.Match(&p.node); !matched { // one that does not parse matches nothing
					return no
				}
			case r.shuns:
				unnamed = true
			default:
				v = maybe
			}
		}
		return v
	}
	best := yes
	if len(c.terms) > 0 {
		best = no
	}
	for _, term := range c.terms {
		if len(term) > 0 {
			best = max(best, meets(term))
		}
	}
	v = min(best, meets(c.selector))
	return v, unnamed
}

// knows reports whether all of the pool's Nodes have a label as its example does, or lack it.
func (p *pool) knows(label string) bool {
	if _, stated := p.node.Labels[label]; stated {
		return true
	}
	return label != "" && !slices.Contains(p.unknown, label) && !slices.Contains(p.unknown, v1alpha1.AnyLabel)
}

// poolSet has a bit for each of a report's pools.
type poolSet uint64

func (s poolSet) has(pool int) bool { return s>>pool&1 != 0 }

// choice is the pools that some constraints leave. Each set includes the next.
type choice struct {
	tolerated, possible, sure poolSet
	shunned                   float64 // Nodes among the sure ones
}

func (r *Report) choiceOf(c *constraints) *choice {
	if c == nil {
		return &r.untainted
	}
	return r.choices.get(c.key, func() choice { return r.choose(c) })
}

func (r *Report) choose(c *constraints) (found choice) {
	for i := range r.pools {
		p, bit := &r.pools[i], poolSet(1)<<i
		if !c.tolerate(p) {
			continue
		}
		found.tolerated |= bit
		v, unnamed := c.choose(p)
		if v >= maybe {
			found.possible |= bit
		}
		if v == yes {
			found.sure |= bit
		}
		if v == yes && unnamed {
			found.shunned = c.shunned
		}
	}
	return found
}
