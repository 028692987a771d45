// Package offline holds the commands that run the engine on files and change no cluster: check, plan, test, eval
// and convert, and explain and impact, which can also read a hub.
package offline

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
)

// inputFlags are the flags of every verb that works on files.
type inputFlags struct {
	paths   []string
	options input.Options
	clock   instant
	strict  bool
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	f := &inputFlags{clock: instant{time.Now()}}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.paths, "filename", "f", nil, "file, directory tree, or - for standard input (repeatable; bare paths work too)")
	flags.StringVarP(&f.options.Namespace, "namespace", "n", "default", "namespace of the objects that name none")
	flags.Var(&f.clock, "now", "the time to decide at, such as 2027-03-01 or 2027-03-01T12:00:00Z (default: the clock's)")
	flags.BoolVar(&f.strict, "strict", false, "treat warnings about the input as errors")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", cobra.NoFileCompletions))
	return f
}

// now is the one time at which the whole run is decided.
func (f *inputFlags) now() time.Time { return f.clock.Time }

// load reads and compiles -f and the bare paths. It prints the warnings, and its error holds every mistake.
func (f *inputFlags) load(cmd *cobra.Command, paths []string) (*input.Input, error) {
	return f.loadFor(cmd, paths, func(*manifest.Document) bool { return true })
}

// loadFor is load for a verb that looks at only some documents as they would be stored.
func (f *inputFlags) loadFor(cmd *cobra.Command, paths []string, wanted func(*manifest.Document) bool) (*input.Input, error) {
	documents, problems, err := f.read(cmd, paths)
	if err != nil {
		return nil, err
	}
	stop := output.ShowProgress(cmd, "loading "+output.Counted(len(documents), "document"))
	in, more := input.Load(documents, f.options)
	if more.Err() == nil {
		var refused manifest.Problems
		in, refused = in.MutatedFor(cmd.Context(), f.now(), wanted).Generate(cmd.Context(), f.now())
		more = append(more, refused...)
	}
	stop()
	if err := f.report(cmd, append(problems, more...)); err != nil {
		if f.options.EachAlone {
			err = errors.Join(err, refusals(in))
		}
		return nil, err
	}
	return in, nil
}

// loadIfAny is load for a verb that can do without files.
func (f *inputFlags) loadIfAny(cmd *cobra.Command, paths []string) (*input.Input, error) {
	if len(f.paths)+len(paths) > 0 {
		return f.load(cmd, paths)
	}
	in, _ := input.Load(nil, f.options)
	return in, nil
}

// Load reads files, if there are any, for a command of another folder.
func Load(cmd *cobra.Command, paths []string) (*input.Input, error) {
	return new(inputFlags).loadIfAny(cmd, paths)
}

// read returns the documents of -f and the bare paths as they are written.
func (f *inputFlags) read(cmd *cobra.Command, paths []string) ([]*manifest.Document, manifest.Problems, error) {
	if f.options.Namespace != "" && len(validation.ValidateNamespaceName(f.options.Namespace, false)) > 0 {
		return nil, nil, fmt.Errorf("--namespace: %q is not a valid namespace name", f.options.Namespace)
	}
	paths = slices.Concat(f.paths, paths)
	if len(paths) == 0 {
		return nil, nil, output.SeeHelp(cmd, errors.New("no input: name a file, a directory or -"))
	}
	if !slices.Contains(paths, "-") { // someone may be typing
		defer output.ShowProgress(cmd, "reading files")()
	}
	documents, problems := manifest.Read(cmd.Context(), paths, cmd.InOrStdin())
	return documents, problems, cmd.Context().Err()
}

// report prints the warnings among problems, and returns the errors.
func (f *inputFlags) report(cmd *cobra.Command, problems manifest.Problems) error {
	for i := range problems {
		problems[i].Warning = problems[i].Warning && !f.strict
	}
	for _, warning := range problems.Warnings() {
		output.Warnf(cmd.ErrOrStderr(), "%v", warning)
	}
	return problems.Err()
}

func refusals(in *input.Input) error {
	var problems manifest.Problems
	for _, refusal := range in.Refused {
		problems = append(problems, refusal.Problems...)
	}
	return problems.Err()
}

// needsArgument asks for the argument that comes before the paths.
func needsArgument(request string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return output.SeeHelp(cmd, errors.New(request))
		}
		return nil
	}
}

// instant is a flag that takes a date or an RFC 3339 time.
type instant struct{ time.Time }

func (*instant) Type() string   { return "time" }
func (*instant) String() string { return "" }

func (i *instant) Set(text string) error {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			i.Time = parsed
			return nil
		}
	}
	return errors.New("must be like 2027-03-01 or 2027-03-01T12:00:00Z")
}
