//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

// command is a run of celfed, and what it must print.
type command struct {
	program string
	args    []string
	exit    int
	// want is a regular expression, and times is how often the output has it.
	want  string
	times int
}

// run returns the processor time of the process.
func (c command) run(b *testing.B) time.Duration {
	b.Helper()
	process := exec.CommandContext(b.Context(), c.program, c.args...)
	output, err := process.CombinedOutput()
	if found := len(regexp.MustCompile(c.want).FindAllIndex(output, -1)); process.ProcessState.ExitCode() != c.exit || found != c.times {
		b.Fatalf("%s: want exit status %d and %q %d times, got %v and %d times:\n%.4000s", c.args[0], c.exit, c.want, c.times, err, found, output)
	}
	return process.ProcessState.UserTime() + process.ProcessState.SystemTime()
}

func (c command) measure(b *testing.B) {
	var used time.Duration
	for b.Loop() {
		used += c.run(b)
	}
	b.ReportMetric(used.Seconds()/float64(b.N), "cpu-s/op")
}

// compare is measure, and also gives the processor time in units of another command's. They take turns.
func (c command) compare(b *testing.B, other command, unit string) {
	var used, usedByOther time.Duration
	for b.Loop() {
		used += c.run(b)
		b.StopTimer()
		usedByOther += other.run(b)
		b.StartTimer()
	}
	b.ReportMetric(used.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(used.Seconds()/usedByOther.Seconds(), unit)
}

func writeMembers(b *testing.B, dir string, members []*v1alpha1.MemberCluster) {
	b.Helper()
	for _, member := range members {
		member.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("MemberCluster"))
	}
	writeYAML(b, dir, "fleet", members...)
}

func writeYAML[T any](b *testing.B, dir, name string, objects ...T) (path string) {
	b.Helper()
	var text bytes.Buffer
	for _, object := range objects {
		document, err := yaml.Marshal(object)
		must(b, err)
		fmt.Fprintf(&text, "---\n%s", document)
	}
	path = filepath.Join(dir, name+".yaml")
	must(b, os.WriteFile(path, text.Bytes(), 0o600))
	return path
}
