package input

import (
	"cmp"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/window"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Options say how documents are loaded.
type Options struct {
	// Namespace is given to namespaced objects that name none. It defaults to "default".
	Namespace string
	// EachAlone is for a caller that judges every object on its own. Ordinary objects may then share
	// an identity without a warning, and the errors of those in Input.Refused are left to the caller.
	EachAlone bool
	// Images, if set, answers for registries from now on. At first, none is asked.
	Images policies.Images
}

// entry is a document and what loading made of it.
type entry struct {
	document *manifest.Document
	// namespace is the one that the document itself names.
	namespace string
	// written is the object before it was prepared.
	written map[string]any
	// sent is the object before it was mutated, if it was.
	sent *unstructured.Unstructured
	// mutate is set if the object's mutation has been put off. See [Input.MutatedFor].
	mutate   func() *unstructured.Unstructured
	policy   *policies.Policy
	typed    apiruntime.Object
	problems manifest.Problems
}

// Load prepares and compiles documents, in whatever order they come, and finds all their problems.
// The documents are not changed. If a problem is an error, the Input lacks what it concerns.
func Load(documents []*manifest.Document, options Options) (*Input, manifest.Problems) {
	return (&Input{Catalog: manifest.NewCatalog(), discovery: &federated.Discovery{Dedicated: true}}).With(documents, options)
}

// With returns the input as it would be after applying more documents, which replace those of the same
// identity. Only they are prepared and compiled, and only their problems are returned.
func (in *Input) With(documents []*manifest.Document, options Options) (*Input, manifest.Problems) {
	next := &Input{Catalog: in.Catalog.Clone(), byKey: map[policies.Key]*entry{}, discovery: in.discovery, discovered: in.discovered, unread: in.unread}
	next.images = cmp.Or(options.Images, in.images)
	added := prepare(next.Catalog, documents, options)
	for _, e := range added {
		next.add(e, options)
	}
	kept := slices.DeleteFunc(slices.Clone(in.entries), func(e *entry) bool { return next.byKey[e.document.Key()] != nil })
	for _, e := range kept {
		next.byKey[e.document.Key()] = e
	}
	next.entries = append(kept, next.entries...)
	next.matchNative(added)
	next.sort()
	next.refuseQuantities(added)
	next.lint(added)
	return next, problemsOf(added, options)
}

// prepare does CRDs first, since other documents may be of their kinds.
func prepare(catalog *manifest.Catalog, documents []*manifest.Document, options Options) []*entry {
	var entries []*entry
	for _, d := range documents {
		if !IsSuite(d) && (!d.Rendered || options.EachAlone) { // a copy can be judged, but is no source
			entries = append(entries, &entry{document: new(*d), namespace: d.Object.GetNamespace(), written: d.Object.Object})
		}
	}
	for _, e := range entries {
		if e.document.IsCRD() {
			if e.prepare(catalog, options); e.problems.Err() == nil {
				e.problems = append(e.problems, catalog.AddCRD(e.document)...)
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, e := range entries {
		if !e.document.IsCRD() {
			group.Go(func() error { e.prepare(catalog, options); return nil })
		}
	}
	_ = group.Wait() // problems are in the entries
	return entries
}

func (e *entry) prepare(catalog *manifest.Catalog, options Options) {
	d := e.document
	e.problems = catalog.Prepare(d, manifest.Options{Namespace: options.Namespace})
	if policies.IsPolicy(d.Object.GroupVersionKind().GroupKind()) {
		e.compile()
	}
	if e.typed = newTyped(d); e.typed != nil && e.problems.Err() == nil {
		for _, problem := range decoding.Into(e.typed, "", d.Object.Object) {
			e.problems = append(e.problems, d.Errorf(problem.Field, "%s", problem.Message))
		}
	}
	if p, isPlacement := e.typed.(*v1alpha1.Placement); isPlacement && e.problems.Err() == nil {
		for _, problem := range window.Check(p.Spec.Rollout) {
			e.problems = append(e.problems, d.Errorf(problem.Field, "%s", problem.Message))
		}
	}
}

// compile runs even after schema errors, so that one run shows all mistakes, but does not repeat them.
func (e *entry) compile() {
	schemaErrors := slices.DeleteFunc(slices.Clone(e.problems), func(p manifest.Problem) bool { return p.Warning })
	var err error
	e.policy, err = policies.Compile(e.document.Object)
	found, isList := errors.AsType[policies.Problems](err)
	if err != nil && !isList {
		found = policies.Problems{{Message: err.Error()}}
	}
	for _, problem := range append(found, admission.NullsInMerges(e.written)...) {
		if len(schemaErrors) > 0 && problem.Line == 0 {
			continue
		}
		e.problems = append(e.problems, manifest.Problem{Position: e.document.At(problem.Field), Subject: e.document.Subject(), Message: problem.Error()})
	}
	slices.SortStableFunc(e.problems, func(a, b manifest.Problem) int { return a.Line - b.Line })
}

func newTyped(d *manifest.Document) apiruntime.Object {
	switch kind := d.Object.GroupVersionKind(); {
	case d.IsCRD():
		return &apiextensionsv1.CustomResourceDefinition{}
	case isNamespace(d):
		return &corev1.Namespace{}
	case kind == v1alpha1.GroupVersion.WithKind("MemberCluster"):
		return &v1alpha1.MemberCluster{}
	case kind == v1alpha1.GroupVersion.WithKind("MemberQuota"):
		return &v1alpha1.MemberQuota{}
	case kind == v1alpha1.GroupVersion.WithKind("Placement"):
		return &v1alpha1.Placement{}
	case kind == v1alpha1.GroupVersion.WithKind("Override"):
		return &v1alpha1.Override{}
	case kind == v1alpha1.GroupVersion.WithKind("RolloutAction"):
		return &v1alpha1.RolloutAction{}
	default:
		return nil
	}
}

// add takes in a prepared entry. Of two ordinary objects with one identity the later wins, as it would
// under kubectl apply. Two policies or clusters that differ are an error: file order must not decide.
func (in *Input) add(e *entry, options Options) {
	d := e.document
	if e.problems.Err() != nil {
		if isOrdinary(d) {
			in.Refused = append(in.Refused, Refusal{Document: d, Problems: e.problems})
		}
		return
	}
	switch earlier := in.byKey[d.Key()]; {
	case earlier == nil, reflect.DeepEqual(earlier.document.Object, d.Object), strings.HasSuffix(d.Object.GetName(), manifest.GeneratedSuffix):
	case isReprint(earlier, e), earlier.document.Rendered:
	case d.Rendered:
		in.entries = append(in.entries, e)
		return
	case !isOrdinary(d):
		e.problems = append(e.problems, d.Errorf("", "is also defined, differently, at %s", earlier.document.Position))
		return
	case !options.EachAlone || in.IsContext(d):
		e.problems = append(e.problems, d.Warnf("", "replaces the one at %s", earlier.document.Position))
	}
	in.entries = append(in.entries, e)
	in.byKey[d.Key()] = e
}

// sort fills the exported fields from the entries.
func (in *Input) sort() {
	inputs := policies.Inputs{ParamScope: in.paramScope, Index: in.index, Manifests: map[policies.Key]map[string]any{}}
	in.namespaces = map[string]*corev1.Namespace{}
	for _, e := range in.entries {
		d := e.document
		in.Documents = append(in.Documents, d)
		if in.byKey[d.Key()] != e {
			continue
		}
		inputs.Objects = append(inputs.Objects, d.Object)
		if e.policy != nil {
			inputs.Policies = append(inputs.Policies, e.policy)
		} else if isOrdinary(d) {
			in.Objects = append(in.Objects, d)
			inputs.Params = append(inputs.Params, d.Object)
			inputs.Manifests[policies.KeyOf(d.Object)] = e.written
		}
		switch typed := e.typed.(type) {
		case *apiextensionsv1.CustomResourceDefinition:
			inputs.CRDs = append(inputs.CRDs, typed)
		case *corev1.Namespace:
			in.namespaces[typed.Name] = typed
		case *v1alpha1.MemberCluster:
			in.Clusters = append(in.Clusters, typed)
		case *v1alpha1.MemberQuota:
			in.Quotas = append(in.Quotas, *typed)
		case *v1alpha1.Placement:
			in.Placements = append(in.Placements, typed)
		case *v1alpha1.Override:
			in.Overrides = append(in.Overrides, typed)
		case *v1alpha1.RolloutAction:
			in.Actions = append(in.Actions, typed)
		}
	}
	inputs.Discovered = in.discover(inputs.CRDs)
	inputs.Images = cmp.Or[policies.Images](in.images, policies.NoRegistries{})
	in.Set = policies.NewSet(inputs)
}

// problemsOf lists the entries' problems, and says only once that a kind is unknown.
func problemsOf(entries []*entry, options Options) manifest.Problems {
	var problems manifest.Problems
	guessed := map[schema.GroupVersionKind]bool{}
	for _, e := range entries {
		d := e.document
		for _, problem := range e.problems {
			if d.Resource.Guessed && problem.Warning && (problem.Field == "kind" || problem.Field == "apiVersion") {
				if guessed[d.Object.GroupVersionKind()] {
					continue
				}
				guessed[d.Object.GroupVersionKind()] = true
			}
			if problem.Warning || !options.EachAlone || !isOrdinary(d) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}
