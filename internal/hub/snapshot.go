package hub

import (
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
}

// snapshot is the store at one moment. It is never changed once published.
type snapshot struct {
	set      *policies.Set
	kinds    served.Kinds
	schemas  *schemas
	policies map[types.UID]storedPolicy
	progress progress
	// inputs holds the revision of everything in set; equal inputs make an equal set.
	inputs map[inputKey]string
	taken  time.Time
	expiry time.Time // when the next exception lapses, if one does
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

// storedPolicy is a policy object and what it compiled to.
type storedPolicy struct {
	object   *unstructured.Unstructured
	policy   *policies.Policy
	problems error
	// since and sinceVersion are when this replica first saw the object's generation.
	since        time.Time
	sinceVersion string
}

// progress gives, for each policy kind, the highest resourceVersion that something has taken in. A watch
// delivers a kind's changes in order, so it has every earlier change too.
type progress map[string]string

func (p progress) includes(kind, version string) bool {
	order, err := resourceversion.CompareResourceVersion(p[kind], version)
	return err == nil && order >= 0
}

// advance returns the snapshot that follows s, which may be nil. It compiles only the policies whose
// generation changed, and keeps the set itself unless an input changed or an exception lapsed.
func (s *snapshot) advance(stored storedObjects, now time.Time) *snapshot {
	if s == nil {
		s = &snapshot{}
	}
	next := &snapshot{taken: now, kinds: stored.kinds, policies: map[types.UID]storedPolicy{}, progress: progress{}, inputs: stored.revisions()}
	for _, obj := range stored.policies {
		entry, known := s.policies[obj.GetUID()]
		if !known || entry.object.GetGeneration() != obj.GetGeneration() {
			entry = storedPolicy{since: now, sinceVersion: obj.GetResourceVersion()}
			entry.policy, entry.problems = policies.Compile(obj)
		}
		entry.object = obj
		next.policies[obj.GetUID()] = entry
		if !next.progress.includes(obj.GetKind(), obj.GetResourceVersion()) {
			next.progress[obj.GetKind()] = obj.GetResourceVersion()
		}
	}

	if next.schemas = s.schemas; s.schemas == nil || !sameTypes(s, next) {
		next.schemas = &schemas{kinds: stored.kinds, crds: stored.crds}
	}

	lapsed := !s.expiry.IsZero() && !now.Before(s.expiry)
	if s.set != nil && !lapsed && maps.Equal(s.inputs, next.inputs) {
		next.set, next.expiry = s.set, s.expiry
		return next
	}
	next.set = policies.NewSet(policies.Inputs{
		Policies:   next.compiled(),
		CRDs:       stored.crds,
		Params:     stored.params,
		ParamScope: stored.paramScope,
		Discovered: stored.discovered,
		HashKey:    stored.hashKey,
	})
	if expiry, ok := next.set.NextExpiry(now); ok {
		next.expiry = expiry
	}
	return next
}

// sameTypes reports whether two snapshots have the same kinds, CRDs and FederatedTypes.
func sameTypes(a, b *snapshot) bool {
	types := func(s *snapshot) map[inputKey]string {
		inputs := maps.Clone(s.inputs)
		maps.DeleteFunc(inputs, func(key inputKey, _ string) bool {
			return key.kind != crdInput && !policies.KindOf(key.kind).Has(policies.DescribesType)
		})
		return inputs
	}
	sameVersions := func(a, b served.Kind) bool { return slices.Equal(a.Versions, b.Versions) }
	return maps.EqualFunc(a.kinds, b.kinds, sameVersions) && maps.Equal(types(a), types(b))
}

func (s *snapshot) compiled() []*policies.Policy {
	var compiled []*policies.Policy
	for _, entry := range s.policies {
		compiled = append(compiled, entry.policy)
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
