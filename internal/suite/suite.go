// Package suite runs TestSuite documents: it loads what each names, decides with the code that `check`
// and `plan` use, and compares the outcome with what the suite expects.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/spelling"
	"github.com/celfed/celfed/policies"
)

// Options hold what suites fall back on.
type Options struct {
	Namespace string
	Now       time.Time
	// Only, if set, selects cases by SUITE/CASE.
	Only *regexp.Regexp
	// Images, if set, answers for the images that a suite does not state.
	Images policies.Images
	// Observe, if set, sees the input and the request of each case.
	Observe func(name string, in *input.Input, request *policies.Request)
}

// Report is the outcome of a run.
type Report struct {
	Suites   []Result `json:"suites"`
	Cases    int      `json:"cases"`
	Failed   int      `json:"failed"`
	Coverage Coverage `json:"coverage"`
}

// Result is the outcome of one suite.
type Result struct {
	Name   string            `json:"name"`
	Source manifest.Position `json:"source"`
	Cases  []CaseResult      `json:"cases"`
}

// CaseResult is the outcome of one case.
type CaseResult struct {
	Name       string            `json:"name"`
	Source     manifest.Position `json:"source"`
	Mismatches []Mismatch        `json:"mismatches,omitempty"`
}

// Failed reports whether any expectation was not met.
func (c CaseResult) Failed() bool { return len(c.Mismatches) > 0 }

// Mismatch is one expectation that was not met.
type Mismatch struct {
	Source manifest.Position `json:"source"`
	Field  string            `json:"field"`
	Want   []string          `json:"want"`
	Got    []string          `json:"got"`
}

// Run runs the suites among the documents. The other documents count for coverage, so that a policy
// without tests shows. If a problem is an error, the report is incomplete.
func Run(ctx context.Context, documents []*manifest.Document, options Options) (*Report, manifest.Problems) {
	report, seen := &Report{}, newTally()
	empty, problems := input.Load(nil, input.Options{})
	for _, d := range documents {
		if !input.IsSuite(d) {
			if isMistypedSuite(d) { // its cases would go unrun, and the run would pass
				problems = append(problems, d.Errorf("kind", "a suite has apiVersion %s and kind %s", v1alpha1.GroupVersion, input.SuiteKind))
			}
			continue
		}
		r := runner{document: d, options: options, seen: seen}
		result := r.run(ctx, empty, documents)
		problems = append(problems, r.problems...)
		if len(result.Cases) > 0 {
			report.Suites = append(report.Suites, result)
		}
		for _, test := range result.Cases {
			report.Cases++
			if test.Failed() {
				report.Failed++
			}
		}
	}
	problems = append(problems, seen.addUntested(empty, documents)...)
	report.Coverage = seen.coverage()
	return report, problems.Distinct()
}

// isMistypedSuite passes over other tools' kinds of the same name.
func isMistypedSuite(d *manifest.Document) bool {
	near := func(typed, name string) bool {
		return typed == name || spelling.DidYouMean(typed, []string{name}) != ""
	}
	group, _, _ := strings.Cut(d.Object.GetAPIVersion(), "/")
	return near(d.Object.GetKind(), input.SuiteKind) && (near(group, v1alpha1.Group) || !strings.Contains(group, "."))
}

// runner runs one suite.
type runner struct {
	document *manifest.Document
	suite    testSuite
	options  Options
	seen     *tally
	// written is what the suite loads for all its cases, as it was written.
	written  []*manifest.Document
	problems manifest.Problems
}

func (r *runner) run(ctx context.Context, empty *input.Input, all []*manifest.Document) Result {
	if !r.accept(r.document.Decode(&r.suite)) || !r.accept(append(r.validate(), r.validateImages()...)) {
		return Result{}
	}
	result := Result{Name: r.suite.Metadata.Name, Source: r.document.Position}
	inSameFile := slices.DeleteFunc(slices.Clone(all), func(d *manifest.Document) bool { return d.File != r.document.File })
	named, problems := r.gather(ctx, "spec", r.suite.Spec.scenario)
	r.written = slices.Concat(inSameFile, named)
	base, more := empty.With(r.written, r.loadOptions())
	if !r.accept(append(problems, more...)) {
		return result
	}
	r.seen.add(base)
	for i, test := range r.suite.Spec.Cases {
		if ctx.Err() == nil && (r.options.Only == nil || r.options.Only.MatchString(result.Name+"/"+test.Name)) {
			c := caseRunner{runner: r, testCase: test, field: caseField(i)}
			result.Cases = append(result.Cases, c.run(ctx, base))
		}
	}
	return result
}

func (r *runner) loadOptions() input.Options {
	return input.Options{Namespace: cmp.Or(r.suite.Spec.Namespace, r.options.Namespace)}
}

// accept records problems, and reports whether the work can go on.
func (r *runner) accept(problems manifest.Problems) bool {
	r.problems = append(r.problems, problems...)
	return problems.Err() == nil
}

// gather reads the files and objects of the scenario that is written at field.
func (r *runner) gather(ctx context.Context, field string, s scenario) ([]*manifest.Document, manifest.Problems) {
	var paths []string
	for _, path := range s.Files {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.document.File), path)
		}
		paths = append(paths, path)
	}
	documents, problems := manifest.Read(ctx, paths, nil)
	for i, problem := range problems {
		if index := slices.Index(paths, problem.File); index >= 0 && problem.Line == 0 && !problem.Warning {
			problems[i] = r.document.Errorf(fmt.Sprintf("%s.files[%d]", field, index), "%v", problem)
		}
	}
	for i, content := range s.Objects {
		d := r.document.Embedded(fmt.Sprintf("%s.objects[%d]", field, i), content)
		if untyped := d.CheckType(); len(untyped) > 0 {
			problems = append(problems, untyped...)
		} else {
			documents = append(documents, d)
		}
	}
	return documents, problems
}

func caseField(index int) string { return fmt.Sprintf("spec.cases[%d]", index) }
