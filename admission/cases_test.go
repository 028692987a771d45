package admission_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// testCase is described in testdata/admission/README.md.
type testCase struct {
	Name      string                     `json:"case"`
	Object    *unstructured.Unstructured `json:"object"`
	OldObject *unstructured.Unstructured `json:"oldObject"`
	Existing  bool                       `json:"existing"`
	Now       time.Time                  `json:"now"`
	Answer
}

type Answer struct {
	Denials  []string `json:"denials"`
	Warnings []string `json:"warnings"`
	Audited  []string `json:"audited"`
}

func TestCases(t *testing.T) {
	files, _ := filepath.Glob("../testdata/admission/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			set, cases := readCases(t, file)
			for _, c := range cases {
				if diff := cmp.Diff(c.Answer, admit(t, set, c), cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%s (-want +got):\n%s", c.Name, diff)
				}
			}
		})
	}
}

func admit(t *testing.T, set *policies.Set, c testCase) (got Answer) {
	request := policies.Request{Operation: v1alpha1.OperationUpdate, Object: c.Object, OldObject: c.OldObject, Now: c.Now}
	if c.OldObject == nil {
		request.Operation = v1alpha1.OperationCreate
	} else if c.Object == nil {
		request.Operation = v1alpha1.OperationDelete
	}
	verdict, err := admission.Admit(t.Context(), admission.Request{Request: request, Policies: set, Existing: c.Existing})
	must(t, err)

	got.Warnings = verdict.Warnings
	for _, denial := range verdict.Denials {
		got.Denials = append(got.Denials, strings.TrimPrefix(denial.Field+": "+denial.Message, ": "))
	}
	for _, v := range verdict.Violations {
		if v.Action == v1alpha1.ActionAudit {
			got.Audited = append(got.Audited, v.String())
		}
	}
	return got
}

func readCases(t *testing.T, file string) (*policies.Set, []testCase) {
	data, err := os.ReadFile(file)
	must(t, err)
	var inputs policies.Inputs
	var cases []testCase
	for reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) && len(cases) > 0 {
			return policies.NewSet(inputs), cases
		}
		must(t, err)

		object := &unstructured.Unstructured{}
		must(t, yaml.Unmarshal(document, &object.Object))
		switch {
		case object.Object["case"] != nil:
			var c testCase
			must(t, yaml.UnmarshalStrict(document, &c))
			cases = append(cases, c)
		case policies.IsPolicy(object.GroupVersionKind().GroupKind()):
			policy, err := policies.Compile(object)
			if (err != nil) != (policy.Name == "broken") {
				t.Fatalf("%s: compile error: %v", policy, err)
			}
			inputs.Policies = append(inputs.Policies, policy)
		default:
			inputs.Params = append(inputs.Params, object)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
