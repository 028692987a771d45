package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/internal/cli/output"
)

func TestTheManualsCommandsWorkOnTheExamples(t *testing.T) {
	t.Chdir("../..")
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	// A command with a prompt is followed by its output.
	commands := regexp.MustCompile("(?m)^bin/(celfed [^#>\n]*)|^\\$ (celfed .*)\n((?s:.*?))^```")
	words := regexp.MustCompile(`"[^"]*"|\S+`)
	for _, path := range []string{"README.md", "docs/reference/explain.md", "docs/reference/impact.md"} {
		page, err := os.ReadFile(path)
		examples := commands.FindAllStringSubmatch(string(page), -1)
		if len(examples) == 0 {
			t.Errorf("%s has no commands: %v", path, err)
		}
		for _, example := range examples {
			command, shown := example[1]+example[2], example[3]
			argv := words.FindAllString(command, -1)
			for i := range argv {
				argv[i] = strings.Trim(argv[i], `"`)
			}
			var printed bytes.Buffer
			if Run(t.Context(), argv, Streams{Out: &printed, Err: &printed}) == output.ExitBadInput {
				t.Errorf("%s: %s\n%s", path, command, &printed)
			} else if diff := cmp.Diff(shown, printed.String()); shown != "" && diff != "" {
				t.Errorf("%s: %s (-shown +printed):\n%s", path, command, diff)
			}
		}
	}
}

func TestEveryCommandLineInTheManualParses(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, folders := range []string{"*", "*/*"} {
		more, _ := filepath.Glob("../../docs/" + folders + "/*.md")
		pages = append(pages, more...)
	}
	// Up to a comment, a pipe or a redirection, and over continued lines.
	commands := regexp.MustCompile(`(?m)^ *(?:\$ |bin/)?celfed ((?:'[^']*'|"[^"]*"|\\\n|[^#|>&\n])*)`)
	words := regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s\\])+`)
	blocks := regexp.MustCompile("(?ms)^ *```(?:sh|console)\n(.*?)^ *```")
	parsed := 0
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks.FindAllString(string(page), -1) {
			for _, command := range commands.FindAllStringSubmatch(block, -1) {
				root := newRootCommand("celfed")
				addCobraCommands(root)
				cmd, args, err := root.Find(words.FindAllString(command[1], -1))
				if err == nil {
					err = cmd.ParseFlags(args)
				}
				if parsed++; err != nil {
					t.Errorf("%s: celfed %s: %v", path, command[1], err)
				}
			}
		}
	}
	if parsed < len(pages) {
		t.Errorf("found only %d commands in %d pages", parsed, len(pages))
	}
}
