// Package input turns documents into what a hub would hold: a compiled policy set, a fleet, earlier
// decisions and ordinary objects. Every offline command starts here.
package input

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/policies/generation"
)

// SuiteKind is the kind of a `celfed test` suite. Suites live beside policies, and loading passes them over.
const SuiteKind = "TestSuite"

// Input is loaded documents. It is not changed after Load, and is safe to share.
type Input struct {
	Catalog *manifest.Catalog
	Set     *policies.Set

	// Documents is everything that a server would accept, in the order written and with repeats.
	Documents []*manifest.Document
	// Objects is the ordinary objects, Namespaces and CRDs among them. Of repeats it has the last.
	Objects []*manifest.Document
	// Refused is the ordinary objects that do not fit their schema.
	Refused []Refusal

	Clusters   []*v1alpha1.MemberCluster
	Quotas     []v1alpha1.MemberQuota
	Placements []*v1alpha1.Placement
	Overrides  []*v1alpha1.Override
	Actions    []*v1alpha1.RolloutAction

	entries    []*entry
	byKey      map[policies.Key]*entry
	namespaces map[string]*corev1.Namespace
	parameters map[*manifest.Document]bool
	// parameterKinds has those that a binding refers to.
	parameterKinds map[schema.GroupKind]bool
	images         policies.Images
	// discovery is a dedicated hub's for files, and a live hub's own where that can be read.
	discovery *federated.Discovery
	// discovered is the kinds that a live hub has placed although they have no FederatedType.
	discovered []schema.GroupVersionKind
	unread     []Unread
	// generated is set by Generate.
	generated *generation.Ledger
}

// Refusal is an object that a server would refuse before any policy saw it, and why.
type Refusal struct {
	Document *manifest.Document
	Problems manifest.Problems
}

// Find returns the document with that identity, or nil.
func (in *Input) Find(key policies.Key) *manifest.Document {
	if e := in.byKey[key]; e != nil {
		return e.document
	}
	return nil
}

// Origin returns the document that a policy was compiled from, or nil for a built-in one.
func (in *Input) Origin(policy *policies.Policy) *manifest.Document {
	for _, e := range in.entries {
		if e.policy == policy {
			return e.document
		}
	}
	return nil
}

// Namespace returns the Namespace of that name, a bare one if the input has none, and nil for "".
func (in *Input) Namespace(name string) *corev1.Namespace {
	if namespace := in.namespaces[name]; namespace != nil || name == "" {
		return namespace
	}
	return &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}},
		Spec:       corev1.NamespaceSpec{Finalizers: []corev1.FinalizerName{corev1.FinalizerKubernetes}},
		Status:     corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
	}
}

// IsContext reports whether a document is there to configure the run: a policy, a cluster, an earlier
// decision, a CRD, a Namespace or a policy's parameter.
func (in *Input) IsContext(d *manifest.Document) bool {
	return !isOrdinary(d) || d.IsCRD() || isNamespace(d) || in.parameters[d]
}

// IsSuite reports whether a document is a `celfed test` suite.
func IsSuite(d *manifest.Document) bool {
	return d.Object.GroupVersionKind() == v1alpha1.GroupVersion.WithKind(SuiteKind)
}

func isOrdinary(d *manifest.Document) bool {
	kind := d.Object.GroupVersionKind().GroupKind()
	return kind.Group != v1alpha1.Group && !policies.IsPolicy(kind)
}

func isNamespace(d *manifest.Document) bool {
	return d.Object.GroupVersionKind() == corev1.SchemeGroupVersion.WithKind("Namespace")
}
