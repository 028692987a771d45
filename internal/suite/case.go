package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// caseRunner runs one case.
type caseRunner struct {
	*runner
	testCase
	// field is where the case is written in the suite.
	field      string
	mismatches []Mismatch
}

func (c *caseRunner) run(ctx context.Context, base *input.Input) CaseResult {
	if in, subject, original := c.load(ctx, base); subject != nil {
		c.seen.add(in)
		in = in.MutatedFor(ctx, c.now(), func(d *manifest.Document) bool { return d.Key() == subject.Key() })
		subject = in.Documents[len(in.Documents)-1]
		in, refused := in.Generate(ctx, c.now())
		c.accept(refused)
		ctx = policies.WithObserver(ctx, c.seen.observe)
		if request := c.request(in, subject, original); request != nil {
			if c.options.Observe != nil {
				c.options.Observe(c.Name, in, request)
			}
			verdict := in.Admit(ctx, request)
			c.compareVerdict(verdict)
			c.compareMutated(request, verdict)
			c.compareGenerated(in, subject)
			if c.Expect.needsPlan() {
				c.comparePlan(ctx, in, subject, verdict)
			}
		}
	}
	return CaseResult{Name: c.Name, Source: c.document.At(c.field), Mismatches: c.mismatches}
}

// load returns the case's input, the object under test as loaded, and that object as written before
// its patch. The objects are nil after an error.
func (c *caseRunner) load(ctx context.Context, base *input.Input) (in *input.Input, subject, original *manifest.Document) {
	own, problems := c.gather(ctx, c.field, c.scenario)
	if !c.accept(problems) {
		return nil, nil, nil
	}
	if len(own) > 0 {
		if base, problems = base.With(own, c.loadOptions()); !c.accept(problems) {
			return nil, nil, nil
		}
	}
	if original = c.original(slices.Concat(c.written, own)); original == nil || !c.accept(original.CheckType()) {
		return nil, nil, nil
	}
	patched, err := patch(original.Object, c.Patch)
	if err != nil {
		c.accept(manifest.Problems{c.document.Errorf(c.field+".patch", "%v", err)})
		return nil, nil, nil
	}
	changed := original
	if c.Patch != nil {
		changed = c.document.Embedded(c.field+".patch", patched.Object)
	}
	options := c.loadOptions()
	options.Images = c.images()
	if in, problems = base.With([]*manifest.Document{changed}, options); !c.accept(problems) {
		return nil, nil, nil
	}
	if input.IsSuite(changed) {
		c.accept(manifest.Problems{changed.Errorf("", "cannot be the object under test")})
		return nil, nil, nil
	}
	return in, in.Documents[len(in.Documents)-1], original
}

// original finds the object under test as it is written.
func (c *caseRunner) original(loaded []*manifest.Document) *manifest.Document {
	field, s := c.field, c.scenario
	if s.Object == nil && s.Target == "" {
		field, s = "spec", c.suite.Spec.scenario
	}
	if s.Object != nil {
		return c.document.Embedded(field+".object", s.Object)
	}
	var found *manifest.Document
	namespaceOf := func(d *manifest.Document) string { return cmp.Or(d.Object.GetNamespace(), c.loadOptions().Namespace) }
	for _, d := range loaded {
		kind, rest, _ := strings.Cut(s.Target, "/")
		if name := d.Object.GetName(); !strings.EqualFold(kind, d.Object.GetKind()) || (rest != name && rest != namespaceOf(d)+"/"+name) {
			continue
		}
		if found != nil && namespaceOf(found) != namespaceOf(d) {
			c.accept(manifest.Problems{c.document.Errorf(field+".target", "%q is in several namespaces; write KIND/NAMESPACE/NAME", s.Target)})
			return nil
		}
		found = d
	}
	if found == nil {
		c.accept(manifest.Problems{c.document.Errorf(field+".target", "no loaded object is %q (write KIND/NAME or KIND/NAMESPACE/NAME)", s.Target)})
	}
	return found
}

// patch works as kubectl patch does: strategically on built-in kinds, and as a JSON merge patch on others.
func patch(original *unstructured.Unstructured, changes object) (*unstructured.Unstructured, error) {
	if changes == nil {
		return original, nil
	}
	before, err := original.MarshalJSON()
	if err != nil {
		return nil, err
	}
	difference, err := json.Marshal(changes)
	if err != nil {
		return nil, err
	}
	var after []byte
	if typed, unknown := scheme.Scheme.New(original.GroupVersionKind()); unknown == nil {
		after, err = strategicpatch.StrategicMergePatch(before, difference, typed)
	} else {
		after, err = jsonpatch.MergePatch(before, difference)
	}
	if err != nil {
		return nil, err
	}
	patched := &unstructured.Unstructured{}
	return patched, patched.UnmarshalJSON(after)
}

func (c *caseRunner) now() time.Time {
	if stated := cmp.Or(c.Now, c.suite.Spec.Now); stated != nil {
		return stated.Time
	}
	return c.options.Now
}

// request is nil after an error.
func (c *caseRunner) request(in *input.Input, subject, original *manifest.Document) *policies.Request {
	request := in.Request(subject, c.now())
	if c.OldObject != nil {
		original = c.document.Embedded(c.field+".oldObject", c.OldObject)
	}
	switch {
	case c.Connect != nil:
		if err := request.Connect(subject.Key(), c.Connect.Subresource, c.Connect.Options); err != nil {
			c.accept(manifest.Problems{c.document.Errorf(c.field+".connect", "%v", err)})
			return nil
		}
	case c.Operation == v1alpha1.OperationDelete:
		request = in.DeleteRequest(subject, c.now())
	case c.Operation == v1alpha1.OperationUpdate || c.OldObject != nil:
		if !c.accept(original.CheckType()) {
			return nil
		}
		old, problems := in.Stored(original, c.loadOptions())
		if old.Key() != subject.Key() {
			problems = append(problems, old.Errorf("", "an update cannot make it %s", subject.Subject()))
		}
		if !c.accept(problems) {
			return nil
		}
		request = in.UpdateRequest(subject, old, c.now())
	}
	if user := cmp.Or(c.User, c.suite.Spec.User); user != nil {
		request.User = input.User(user.Username, user.Groups)
	}
	return request
}

// mismatch records that the expectation at a field under `expect` was not met.
func (c *caseRunner) mismatch(field string, want, got []string) {
	c.mismatches = append(c.mismatches, Mismatch{Source: c.document.At(c.field + ".expect." + field), Field: field, Want: want, Got: got})
}
