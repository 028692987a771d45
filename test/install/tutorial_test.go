package install

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTutorial runs the page's console blocks outside the checkout. Each line shown under a command
// must be in its output, whatever the spacing.
func TestTutorial(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/tutorial.md")
	must(t, err)
	s := newShell(t)
	s.dir = t.TempDir()
	must(t, os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS("../../examples")))
	blocks := regexp.MustCompile("(?s)```console(\n.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, block := range blocks {
		for _, step := range strings.Split(block[1], "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			switch {
			case strings.HasPrefix(command, "export "):
				s = s.with(s.run("echo " + strings.TrimPrefix(command, "export ")))
			case strings.HasPrefix(command, "celfed sandbox"):
				sandbox := s.background("the sandbox", command)
				eventually(t, func() error { return shows(command, sandbox.log(), shown) })
			case shown == "":
				s.run(command)
			default:
				eventually(t, func() error {
					output, _ := s.try("exec 2>&1; " + command) // Some are there to show a refusal.
					return shows(command, output, shown)
				})
			}
		}
	}
}

func shows(command, output, shown string) error {
	words := func(text string) string { return " " + strings.Join(strings.Fields(text), " ") + " " }
	for line := range strings.Lines(shown) {
		for part := range strings.SplitSeq(line, "…") {
			if strings.TrimSpace(part) != "" && !strings.Contains(words(output), strings.TrimSpace(words(part))) {
				return fmt.Errorf("%s: want %q in:\n%s", command, line, output)
			}
		}
	}
	return nil
}
