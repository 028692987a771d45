package scheduling

import (
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// placements is the latest known state of each Placement, whether a watch or the answer to a write
// brought it. Deciding from a stale one would move replicas, and deciding from none would forget
// where they run. It is safe to share, and what it holds is read-only.
type placements struct {
	mu       sync.Mutex
	byName   map[types.NamespacedName]*v1alpha1.Placement
	byTarget map[policies.Key][]types.NamespacedName
	// departed is the last state of each Placement that someone else deleted, until it is replaced.
	departed map[policies.Key]*v1alpha1.Placement
	// deleting is those that the controller deletes itself, until the watch shows them gone.
	deleting map[types.UID]bool
}

func newPlacements() *placements {
	return &placements{
		byName:   map[types.NamespacedName]*v1alpha1.Placement{},
		byTarget: map[policies.Key][]types.NamespacedName{},
		departed: map[policies.Key]*v1alpha1.Placement{},
		deleting: map[types.UID]bool{},
	}
}

func (p *placements) all() []*v1alpha1.Placement {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.byName))
}

func (p *placements) named(name types.NamespacedName) *v1alpha1.Placement {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byName[name]
}

// of returns the Placements that target a source. Where there is none but there was one, it
// returns that as a generated Placement which is yet to be created.
func (p *placements) of(key policies.Key) []*v1alpha1.Placement {
	p.mu.Lock()
	defer p.mu.Unlock()
	var found []*v1alpha1.Placement
	for _, name := range p.byTarget[key] {
		if placement := p.byName[name]; !p.deleting[placement.UID] {
			found = append(found, placement)
		}
	}
	if len(found) > 0 {
		delete(p.departed, key)
	} else if departed := p.departed[key]; departed != nil {
		found = append(found, departed)
	}
	return found
}

// put takes a state unless a later one is known.
func (p *placements) put(placement *v1alpha1.Placement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	name := client.ObjectKeyFromObject(placement)
	if known := p.byName[name]; known != nil {
		if order, err := resourceversion.CompareResourceVersion(known.ResourceVersion, placement.ResourceVersion); err == nil && order > 0 {
			return
		}
		p.unlink(known)
	}
	key := scheduler.TargetKey(placement)
	p.byName[name], p.byTarget[key] = placement, append(p.byTarget[key], name)
}

// remove takes the news that a Placement is gone.
func (p *placements) remove(placement *v1alpha1.Placement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	expected := p.deleting[placement.UID]
	delete(p.deleting, placement.UID)
	known := p.byName[client.ObjectKeyFromObject(placement)]
	if known == nil || known.UID != placement.UID {
		return
	}
	p.unlink(known)
	if key := scheduler.TargetKey(known); !expected {
		name := key.PlacementName()
		p.departed[key] = &v1alpha1.Placement{
			ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name, Labels: map[string]string{v1alpha1.ManagedByLabel: ""}},
			Spec:       known.Spec,
			Status:     v1alpha1.PlacementStatus{Clusters: known.Status.Clusters},
		}
		p.departed[key].Spec.Charges = known.Charges() // not those that a person may have put in the spec
		if known.IsHandWritten() {
			p.departed[key].Spec.SourceHash = "" // nor one that makes it pass for a decision from before its kind had a type
		}
	}
}

func (p *placements) unlink(placement *v1alpha1.Placement) {
	name, key := client.ObjectKeyFromObject(placement), scheduler.TargetKey(placement)
	delete(p.byName, name)
	p.byTarget[key] = slices.DeleteFunc(p.byTarget[key], func(other types.NamespacedName) bool { return other == name })
	if len(p.byTarget[key]) == 0 {
		delete(p.byTarget, key)
	}
}

// willDelete marks a Placement as deleted by the controller, or takes that back.
func (p *placements) willDelete(placement *v1alpha1.Placement, will bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if will {
		p.deleting[placement.UID] = true
	} else {
		delete(p.deleting, placement.UID)
	}
}

// settled says that a source's decision is stored, so a departed Placement that it was made from is
// no longer needed. One that departed since is kept.
func (p *placements) settled(key policies.Key, decidedFrom []*v1alpha1.Placement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(decidedFrom, p.departed[key]) {
		delete(p.departed, key)
	}
}
