//go:build unix

package bench

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/corpus"
	"github.com/celfed/celfed/internal/reference"
	"github.com/celfed/celfed/policies"
)

// BenchmarkAdmit judges one decoded object of the corpus by its 40 policies, messages included.
func BenchmarkAdmit(b *testing.B) {
	compareAdmission(b, newRulebook(b))
}

// BenchmarkAdmitWithoutParams leaves out the policies that take parameters, on which upstream is unusually slow.
func BenchmarkAdmitWithoutParams(b *testing.B) {
	book := newRulebook(b)
	book.policies = slices.DeleteFunc(book.policies, func(p *admissionregistrationv1.ValidatingAdmissionPolicy) bool { return p.Spec.ParamKind != nil })
	compareAdmission(b, book)
}

func compareAdmission(b *testing.B, book rulebook) {
	b.Helper()
	b.Run("upstream", func(b *testing.B) { book.measure(b, book.upstream()) })
	b.Run("celfed", func(b *testing.B) { book.measure(b, book.celfed(b)) })
}

// BenchmarkAdmitAmong5000 adds policies that differ from every request in one respect.
// Half are ValidationPolicies, and half ValidatingAdmissionPolicies.
func BenchmarkAdmitAmong5000(b *testing.B) {
	const everything = `apiGroups: ["*"], apiVersions: ["*"], operations: ["*"]`
	book := newRulebook(b)
	b.Run("none", func(b *testing.B) { book.measure(b, book.celfed(b)) })
	for _, other := range []struct{ respect, resources, constraints, bound string }{
		{"kind", `kinds: [%s]`, `resources: [%s]}]`, ``},
		{"namespace", `namespaces: [%s]`, `resources: ["*"], scope: Namespaced}]`, `namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}`},
		{"name", `names: [%s]`, `resources: ["*"], resourceNames: [%s]}]`, ``},
		{"label", `selector: {matchLabels: {team: %s}}`, `resources: ["*"]}], objectSelector: {matchLabels: {team: %s}}`, ``},
	} {
		b.Run(other.respect, func(b *testing.B) {
			const never = `validations: [{expression: "object.kind == ''"}]`
			var others []*unstructured.Unstructured
			for i := range 2500 {
				for _, document := range []string{
					`{apiVersion: celfed.io/v1alpha1, kind: ValidationPolicy, metadata: {name: %s}, spec: {resources: [{` + other.resources + `}], ` + never + `}}`,
					`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %s},
					  spec: {matchConstraints: {resourceRules: [{` + everything + `, ` + other.constraints + `}, ` + never + `}}`,
					`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %s},
					  spec: {policyName: %s, validationActions: [Deny], matchResources: {` + other.bound + `}}}`,
				} {
					others = append(others, decodeYAML(b, strings.NewReplacer("%s", fmt.Sprint("other-", i), "\t", " ").Replace(document)))
				}
			}
			book.measure(b, book.celfed(b, others...))
		})
	}
}

// rulebook is the corpus, decoded.
type rulebook struct {
	policies  []*admissionregistrationv1.ValidatingAdmissionPolicy
	bindings  []*unstructured.Unstructured
	params    *unstructured.Unstructured
	cases     []corpus.Case
	resources []schema.GroupVersionResource
}

func newRulebook(b *testing.B) rulebook {
	b.Helper()
	book := rulebook{cases: corpus.Cases(b)}
	for _, document := range corpus.Documents(b) {
		switch document.GetKind() {
		case "ValidatingAdmissionPolicy":
			policy := &admissionregistrationv1.ValidatingAdmissionPolicy{}
			must(b, runtime.DefaultUnstructuredConverter.FromUnstructured(document.Object, policy))
			book.policies = append(book.policies, policy)
		case "ValidatingAdmissionPolicyBinding":
			book.bindings = append(book.bindings, document)
		case "ControlConfiguration":
			book.params = document
		}
	}
	// So that a short run meets a fair sample.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(book.cases), func(i, j int) { book.cases[i], book.cases[j] = book.cases[j], book.cases[i] })
	for _, c := range book.cases {
		resource, _ := meta.UnsafeGuessKindToResource(c.Stored.GroupVersionKind())
		book.resources = append(book.resources, resource)
	}
	return book
}

func (book rulebook) namespace(i int) *corev1.Namespace {
	name := book.cases[i].Stored.GetNamespace()
	if name == "" {
		return nil
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}}}
}

// evaluator judges the case with that index, and reports each failure.
type evaluator func(ctx context.Context, i int, fail func(policy, message string))

// upstream is given only the policies that match, which are found before the clock starts.
func (book rulebook) upstream() evaluator {
	type matched struct {
		validating.Validator
		name   string
		params runtime.Object
	}
	attributes := func(i int) admission.Attributes {
		return reference.Attributes(book.cases[i].Stored, nil, book.resources[i], "", "someone")
	}
	matching, namespaces := make([][]matched, len(book.cases)), make([]*corev1.Namespace, len(book.cases))
	for _, policy := range book.policies {
		m := matched{name: policy.Name, Validator: reference.Validator(policy)}
		if policy.Spec.ParamKind != nil {
			m.params = book.params
		}
		for i := range book.cases {
			namespaces[i] = book.namespace(i)
			if slices.ContainsFunc(policy.Spec.MatchConstraints.ResourceRules, func(rule admissionregistrationv1.NamedRuleWithOperations) bool {
				return (&rules.Matcher{Rule: rule.RuleWithOperations, Attr: attributes(i)}).Matches()
			}) {
				matching[i] = append(matching[i], m)
			}
		}
	}
	return func(ctx context.Context, i int, fail func(policy, message string)) {
		object := book.cases[i].Stored
		versioned := &admission.VersionedAttributes{Attributes: attributes(i), VersionedKind: object.GroupVersionKind(), VersionedObject: admission.NewLazyObject(object)}
		for _, m := range matching[i] {
			for _, decision := range m.Validate(ctx, book.resources[i], versioned, m.params, namespaces[i], celconfig.RuntimeCELCostBudget, nil).Decisions {
				if decision.Action == validating.ActionDeny {
					fail(m.name, decision.Message)
				}
			}
		}
	}
}

// celfed is given every policy, and does its own matching.
func (book rulebook) celfed(b *testing.B, others ...*unstructured.Unstructured) evaluator {
	b.Helper()
	documents := slices.Concat(book.bindings, others)
	for _, policy := range book.policies {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(policy)
		must(b, err)
		documents = append(documents, &unstructured.Unstructured{Object: fields})
	}
	inputs := policies.Inputs{Params: []*unstructured.Unstructured{book.params}}
	for _, document := range documents {
		policy, err := policies.Compile(document)
		must(b, err)
		inputs.Policies = append(inputs.Policies, policy)
	}
	set, namespaces := policies.NewSet(inputs), make([]*corev1.Namespace, len(book.cases))
	for i := range namespaces {
		namespaces[i] = book.namespace(i)
	}
	return func(ctx context.Context, i int, fail func(policy, message string)) {
		request := &policies.Request{Operation: v1alpha1.OperationCreate, Resource: book.resources[i], Object: book.cases[i].Stored, Namespace: namespaces[i], Native: true}
		for _, v := range set.Validate(ctx, request) {
			fail(v.Policy.Name, v.Message)
		}
	}
}

// measure first checks that the evaluator gives the server's verdicts.
func (book rulebook) measure(b *testing.B, evaluate evaluator) {
	b.Helper()
	for i, c := range book.cases {
		got, want := map[string][]string{}, map[string][]string{}
		evaluate(b.Context(), i, func(policy, message string) { got[policy] = slices.Compact(append(got[policy], message)) })
		for _, policy := range book.policies {
			if messages, failed := c.Violations[policy.Name]; failed {
				want[policy.Name] = messages
			}
		}
		if !maps.EqualFunc(got, want, slices.Equal) {
			b.Fatalf("%s: got %q, want %q", c.ID, got, want)
		}
	}
	b.ReportAllocs()
	goruntime.GC()
	before := processorTime(b)
	for i := 0; b.Loop(); i++ {
		evaluate(b.Context(), i%len(book.cases), func(string, string) {})
	}
	// Unlike the time on the clock, this holds on a busy machine.
	b.ReportMetric(float64(processorTime(b)-before)/float64(b.N), "cpu-ns/op")
}

func processorTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
