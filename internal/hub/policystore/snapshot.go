package policystore

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies"
)

// storedObjects is what a policy set is made from.
type storedObjects struct {
	kinds      served.Kinds
	policies   []*unstructured.Unstructured
	params     []*unstructured.Unstructured
	unreadable []schema.GroupVersionResource // parameters that cannot be listed
	crds       []*apiextensionsv1.CustomResourceDefinition
	discovered []schema.GroupVersionKind
	hashKey    []byte
	images     policies.Images
	// index gives a new set's lookups their objects, and rebind asks for a new set on their account.
	index  func(next *Snapshot, set *policies.Set, lookup *policies.Lookup) (*policies.Index, error)
	rebind bool
}

// Snapshot is the store at one moment. It is never changed once published.
type Snapshot struct {
	Set      *policies.Set
	Kinds    served.Kinds
	Schemas  *Schemas
	Policies map[types.UID]Entry
	Progress Progress
	Taken    time.Time
	// Edit is how Set differs from the one before it, in the snapshot that first has it.
	Edit *policies.Edit

	// inputs holds the revision of everything in Set; equal inputs make an equal set.
	inputs map[inputKey]string
	expiry time.Time // when the next exception lapses, if one does
	// lookups changes when an index is made anew, or starts or stops failing.
	lookups int
}

// inputKey identifies one thing that went into a set.
type inputKey struct {
	kind schema.GroupKind // a policy's, or one of those below
	id   string
}

var (
	crdInput        = schema.GroupKind{Kind: "CustomResourceDefinition"}
	paramInput      = schema.GroupKind{Kind: "parameter"}
	discoveredInput = schema.GroupKind{Kind: "discovered"}
)

// Entry is a policy object and what it compiled to.
type Entry struct {
	Object   *unstructured.Unstructured
	Policy   *policies.Policy
	Problems error
	// Since and SinceVersion are when this replica first saw the object's generation.
	Since        time.Time
	SinceVersion string
}

// Progress gives, for each policy kind, the highest resourceVersion that something has taken in. A watch
// delivers a kind's changes in order, so it has every earlier change too.
type Progress map[string]string

func (p Progress) Includes(kind, version string) bool {
	order, err := resourceversion.CompareResourceVersion(p[kind], version)
	return err == nil && order >= 0
}

// unsyncedKey is in a Progress, beside the kinds, for each policy whose lookups fail.
func unsyncedKey(policy types.UID) string { return "unsynced/" + string(policy) }

// Has reports whether a policy's generation is taken in, with all that it looks up.
func (p Progress) Has(entry Entry) bool {
	_, unsynced := p[unsyncedKey(entry.Object.GetUID())]
	return !unsynced && p.Includes(entry.Object.GetKind(), entry.SinceVersion)
}

// noteLookups completes a snapshot before it is published.
func (s *Snapshot) noteLookups(revision int) {
	if revision != s.lookups {
		s.lookups, s.Edit = revision, nil
	}
	for uid, entry := range s.Policies {
		if s.Set.Unsynced(entry.Policy) != nil {
			s.Progress[unsyncedKey(uid)] = ""
		}
	}
}

// Consumer is something that must have a policy before that is Ready: a replica, or the webhook's rules.
type Consumer struct {
	Progress Progress
	Awaiting string // why a policy that it lacks is not Ready
}

// advance returns the snapshot that follows s, which may be nil. It compiles only the policies whose
// generation changed, and keeps the set itself unless an input changed or an exception lapsed.
func (s *Snapshot) advance(stored storedObjects, now time.Time) *Snapshot {
	if s == nil {
		s = &Snapshot{}
	}
	next := &Snapshot{Taken: now, Kinds: stored.kinds, Policies: map[types.UID]Entry{}, Progress: Progress{}, inputs: stored.revisions(), lookups: s.lookups}
	for _, obj := range stored.policies {
		entry, known := s.Policies[obj.GetUID()]
		if !known || entry.Object.GetGeneration() != obj.GetGeneration() {
			entry = Entry{Since: now, SinceVersion: obj.GetResourceVersion()}
			entry.Policy, entry.Problems = policies.Compile(obj)
		}
		entry.Object = obj
		next.Policies[obj.GetUID()] = entry
		if !next.Progress.Includes(obj.GetKind(), obj.GetResourceVersion()) {
			next.Progress[obj.GetKind()] = obj.GetResourceVersion()
		}
	}

	if next.Schemas = s.Schemas; s.Schemas == nil || !sameTypes(s, next) {
		next.Schemas = &Schemas{kinds: stored.kinds, crds: stored.crds}
	}

	lapsed := !s.expiry.IsZero() && !now.Before(s.expiry)
	if s.Set != nil && !lapsed && !stored.rebind && maps.Equal(s.inputs, next.inputs) {
		next.Set, next.expiry = s.Set, s.expiry
		return next
	}
	next.Set = policies.NewSet(policies.Inputs{
		Policies:   next.compiled(),
		CRDs:       stored.crds,
		Params:     stored.params,
		ParamScope: stored.paramScope,
		Discovered: stored.discovered,
		HashKey:    stored.hashKey,
		Images:     stored.images,
		Index: func(set *policies.Set, lookup *policies.Lookup) (*policies.Index, error) {
			return stored.index(next, set, lookup)
		},
	})
	if expiry, ok := next.Set.NextExpiry(now); ok {
		next.expiry = expiry
	}
	if s.Set != nil && !lapsed && !stored.rebind && maps.Equal(s.otherInputs(), next.otherInputs()) {
		next.Edit = next.Set.EditSince(s.Set)
	}
	return next
}

// otherInputs leaves out the policies.
func (s *Snapshot) otherInputs() map[inputKey]string {
	inputs := maps.Clone(s.inputs)
	maps.DeleteFunc(inputs, func(key inputKey, _ string) bool { return policies.IsPolicy(key.kind) })
	return inputs
}

// sameTypes reports whether two snapshots have the same kinds, CRDs and FederatedTypes.
func sameTypes(a, b *Snapshot) bool {
	types := func(s *Snapshot) map[inputKey]string {
		inputs := maps.Clone(s.inputs)
		maps.DeleteFunc(inputs, func(key inputKey, _ string) bool {
			return key.kind != crdInput && !policies.KindOf(key.kind).Has(policies.DescribesType)
		})
		return inputs
	}
	sameVersions := func(a, b served.Kind) bool { return slices.Equal(a.Versions, b.Versions) }
	return maps.EqualFunc(a.Kinds, b.Kinds, sameVersions) && maps.Equal(types(a), types(b))
}

func (s *Snapshot) compiled() []*policies.Policy {
	var compiled []*policies.Policy
	for _, entry := range s.Policies {
		compiled = append(compiled, entry.Policy)
	}
	return compiled
}

func (stored storedObjects) revisions() map[inputKey]string {
	revisions := map[inputKey]string{}
	for _, obj := range stored.policies {
		revisions[inputKey{obj.GroupVersionKind().GroupKind(), string(obj.GetUID())}] = strconv.FormatInt(obj.GetGeneration(), 10)
	}
	for _, obj := range stored.params {
		revisions[inputKey{paramInput, string(obj.GetUID())}] = obj.GetResourceVersion()
	}
	for _, resource := range stored.unreadable {
		revisions[inputKey{paramInput, resource.String()}] = "unreadable"
	}
	for _, crd := range stored.crds {
		// A kind that starts to be served counts as a change, since it can be watched from then on.
		watchable := stored.kinds[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}].Stored
		revisions[inputKey{crdInput, string(crd.UID)}] = strconv.FormatInt(crd.Generation, 10) + strconv.FormatBool(watchable)
	}
	for _, kind := range stored.discovered {
		revisions[inputKey{discoveredInput, kind.GroupKind().String()}] = kind.Version
	}
	return revisions
}

// ValidationRevision digests all that a verdict depends on. Tenants' policies act through Placements and
// Overrides, and CRDs through the kinds that are served.
func (s *Snapshot) ValidationRevision() string {
	inputs := maps.Clone(s.inputs)
	maps.DeleteFunc(inputs, func(key inputKey, _ string) bool {
		return key.kind == crdInput || policies.IsPolicy(key.kind) && !policies.KindOf(key.kind).Has(policies.Audited)
	})
	digest := fnv.New128a()
	fmt.Fprint(digest, inputs, s.expiry.Unix(), s.lookups) // fmt prints maps in key order
	return string(digest.Sum(nil))
}
