package offline

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/suite"
)

type testOptions struct {
	files       *inputFlags
	format      *string
	pattern     string
	verbose     bool
	minCoverage int
}

// TestCommand is `celfed test`.
func TestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run policy test suites, with coverage",
		Long: `Test runs every TestSuite in the input. A suite names policies, and states for each of its cases the
verdict, messages, placement or rendered fields that it expects.

Coverage lists each validation that was never seen both passing and failing.

Exit status: 0 when every case passes; 1 when one fails or coverage is too low; 2 for bad input.`,
		Example: `  # Run every suite under policies/
  celfed test policies/

  # In CI: insist on full coverage, and write a report
  celfed test policies/ --min-coverage 100 -o junit > report.xml`,
	}
	o := testOptions{files: addInputFlags(cmd), format: output.AddFormatFlag(cmd, "text", "json", "junit")}
	o.files.addImageFlag(cmd)
	cmd.Flags().StringVar(&o.pattern, "run", "", "run only the cases whose SUITE/CASE name matches this regular expression")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "list the cases that pass too")
	cmd.Flags().IntVar(&o.minCoverage, "min-coverage", 0, "fail if under this percentage of validations is seen both passing and failing")
	cmd.RunE = o.run
	return cmd
}

func (o *testOptions) run(cmd *cobra.Command, paths []string) error {
	pattern, err := regexp.Compile(o.pattern)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	if o.minCoverage < 0 || o.minCoverage > 100 {
		return errors.New("--min-coverage: must be from 0 to 100")
	}
	documents, problems, err := o.files.read(cmd, paths)
	if err != nil {
		return err
	}
	stop := output.ShowProgress(cmd, "running tests")
	report, more := suite.Run(cmd.Context(), documents, suite.Options{Namespace: o.files.options.Namespace, Now: o.files.now(), Only: pattern, Images: o.files.options.Images})
	stop()
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err := o.files.report(cmd, append(problems, more...).Distinct()); err != nil {
		return err
	}
	if report.Cases == 0 && o.pattern != "" {
		return fmt.Errorf("no test case matches %q", o.pattern)
	} else if report.Cases == 0 {
		return errors.New("the input has no TestSuite")
	}
	if err := o.write(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	if percent := report.Coverage.Percent(); percent < o.minCoverage {
		return output.Failure(fmt.Errorf("coverage is %d%%, under the minimum of %d%%", percent, o.minCoverage))
	}
	return output.Conclude(nil, report.Failed > 0)
}

func (o *testOptions) write(w io.Writer, report *suite.Report) error {
	switch *o.format {
	case "json":
		return output.WriteJSON(w, report)
	case "junit":
		return writeJUnit(w, "celfed test", o.junit(report))
	}
	var text strings.Builder
	colours := output.PaletteFor(w)
	for _, result := range report.Suites {
		o.writeSuite(&text, colours, result)
	}
	fmt.Fprintf(&text, "\n%s: %d passed, %d failed\n", output.Counted(report.Cases, "case"), report.Cases-report.Failed, report.Failed)
	if coverage := report.Coverage; coverage.Validations > 0 && o.pattern == "" {
		fmt.Fprintf(&text, "coverage: %d of %s seen both passing and failing (%d%%)\n", coverage.Covered, output.Counted(coverage.Validations, "validation"), coverage.Percent())
		for _, gap := range coverage.Gaps {
			fmt.Fprintf(&text, "  %s\n", output.Printable(gap.String()))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (o *testOptions) writeSuite(w io.Writer, colours output.Palette, result suite.Result) {
	label := colours.Good("ok  ")
	if slices.ContainsFunc(result.Cases, suite.CaseResult.Failed) {
		label = colours.Bad("FAIL")
	}
	fmt.Fprintf(w, "%s %s (%s, %s)\n", label, output.Printable(result.Name), output.Printable(result.Source.File), output.Counted(len(result.Cases), "case"))
	for _, test := range result.Cases {
		if test.Failed() {
			fmt.Fprintf(w, "  %s %s\n", colours.Bad("FAIL"), output.Printable(test.Name))
		} else if o.verbose {
			fmt.Fprintf(w, "  %s %s\n", colours.Good("ok  "), output.Printable(test.Name))
		}
		for _, line := range mismatchLines(test, colours) {
			fmt.Fprintf(w, "    %s\n", line)
		}
	}
}

func mismatchLines(test suite.CaseResult, colours output.Palette) []string {
	var lines []string
	for _, mismatch := range test.Mismatches {
		lines = append(lines, output.Printable(fmt.Sprintf("%s: %s (-want +got)", mismatch.Source, mismatch.Field)))
		for _, want := range mismatch.Want {
			lines = append(lines, colours.Bad("  - "+output.Printable(want)))
		}
		for _, got := range mismatch.Got {
			lines = append(lines, colours.Good("  + "+output.Printable(got)))
		}
	}
	return lines
}

func (o *testOptions) junit(report *suite.Report) []*junitSuite {
	var suites []*junitSuite
	for _, result := range report.Suites {
		converted := &junitSuite{Name: result.Name}
		for _, test := range result.Cases {
			entry := junitCase{Name: test.Name, ClassName: test.Source.String()}
			if test.Failed() {
				entry.Failure = &junitFailure{
					Type:    "Mismatch",
					Message: fmt.Sprintf("%s: %s differs", test.Mismatches[0].Source, test.Mismatches[0].Field),
					Text:    strings.Join(mismatchLines(test, output.Palette{}), "\n"),
				}
			}
			converted.Cases = append(converted.Cases, entry)
		}
		suites = append(suites, converted)
	}
	if o.minCoverage > 0 {
		suites = append(suites, o.coverageSuite(report.Coverage))
	}
	return suites
}

// coverageSuite keeps a report from being all green when the run fails on coverage.
func (o *testOptions) coverageSuite(coverage suite.Coverage) *junitSuite {
	test := junitCase{Name: fmt.Sprintf("at least %d%%", o.minCoverage), ClassName: "coverage"}
	if coverage.Percent() < o.minCoverage {
		test.Failure = &junitFailure{Type: "Coverage", Message: fmt.Sprintf("coverage is %d%%", coverage.Percent())}
		for _, gap := range coverage.Gaps {
			test.Failure.Text += gap.String() + "\n"
		}
	}
	return &junitSuite{Name: "coverage", Cases: []junitCase{test}}
}
