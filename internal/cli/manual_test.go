package cli

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/internal/cli/output"
)

const (
	checkout = "../.."
	tutorial = "docs/tutorial.md"
)

var (
	fenced       = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	shellWord    = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s\\])+`)
	namedFile    = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	needsNoFleet = regexp.MustCompile(`^celfed (check|plan|test|explain|impact|eval|convert) `)
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pages returns the project's Markdown, by its path in the checkout.
func pages(t *testing.T) map[string]string {
	found, files := map[string]string{}, os.DirFS(checkout)
	must(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "dist", "testdata"}, entry.Name()):
			return fs.SkipDir
		case filepath.Ext(path) != ".md":
			return nil
		}
		text, err := fs.ReadFile(files, path)
		found[path] = string(text)
		return err
	}))
	if found[tutorial] == "" {
		t.Fatal("found no tutorial")
	}
	return found
}

// TestManualExamples follows each page in a directory of its own. A yaml block that starts with "# NAME.yaml" is
// a file there, and each "$ " line of a console block is a command, followed by all that it prints.
// With UPDATE_SCRIPTS=1 it rewrites that output.
func TestManualExamples(t *testing.T) {
	root, err := filepath.Abs(checkout)
	must(t, err)
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	for path, page := range pages(t) {
		if !strings.Contains(page, "```console\n") {
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, shared := range []string{"examples", "policies/library"} {
				must(t, os.CopyFS(shared, os.DirFS(filepath.Join(root, shared))))
			}
			followed := fenced.ReplaceAllStringFunc(page, func(block string) string {
				match := fenced.FindStringSubmatch(block)
				language, text := match[1], match[2]
				if name := namedFile.FindStringSubmatch(text); language == "yaml" && name != nil {
					must(t, os.WriteFile(name[1], []byte(text), 0o600))
				} else if language == "console" {
					return "```console\n" + replay(t, text, path == tutorial) + "```"
				}
				return block
			})
			if os.Getenv("UPDATE_SCRIPTS") != "" {
				must(t, os.WriteFile(filepath.Join(root, path), []byte(followed), 0o600))
			} else if diff := cmp.Diff(page, followed); diff != "" {
				t.Errorf("(-shown +printed):\n%s", diff)
			}
		})
	}
}

// replay returns a console block with what its commands print. The tutorial's others run in test/install, on a fleet.
func replay(t *testing.T, block string, hasFleet bool) string {
	var session strings.Builder
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		command, printed, _ := strings.Cut(step, "\n")
		if needsNoFleet.MatchString(command) {
			printed = runLine(t, command)
		} else if !hasFleet {
			t.Errorf("no test runs %q, so it belongs in an sh block", command)
		}
		session.WriteString("$ " + command + "\n" + printed)
	}
	return session.String()
}

// runLine runs celfed with a shell's quotes and its "> FILE".
func runLine(t *testing.T, line string) string {
	command, file, redirected := strings.Cut(line, " > ")
	argv := shellWord.FindAllString(command, -1)
	for i := range argv {
		argv[i] = strings.Trim(argv[i], `"`)
	}
	var printed, saved bytes.Buffer
	streams := Streams{Out: &printed, Err: &printed}
	if redirected {
		streams.Out = &saved
	}
	if Run(t.Context(), argv, streams) == output.ExitBadInput {
		t.Errorf("%s\n%s", line, &printed)
	}
	if redirected {
		must(t, os.WriteFile(file, saved.Bytes(), 0o600))
	}
	return printed.String()
}

func TestTheReadmesCommandsRun(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^bin/(celfed [^#>\n]*)`).FindAllStringSubmatch(pages(t)["README.md"], -1)
	if len(commands) == 0 {
		t.Fatal("found no commands")
	}
	t.Chdir(checkout)
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	for _, command := range commands {
		runLine(t, command[1])
	}
}

func TestEveryCommandLineInTheManualParses(t *testing.T) {
	// Up to a comment, a pipe or a redirection, and over continued lines.
	commands := regexp.MustCompile(`(?m)(?:^ *(?:\$ |bin/)?|\| )celfed ((?:'[^']*'|"[^"]*"|\\\n|[^#|>&\n])*)`)
	all, parsed := pages(t), 0
	for path, page := range all {
		for _, block := range regexp.MustCompile("(?ms)^ *```(?:sh|console)\n(.*?)^ *```").FindAllString(page, -1) {
			for _, command := range commands.FindAllStringSubmatch(block, -1) {
				root := newRootCommand("celfed")
				addCobraCommands(root)
				cmd, args, err := root.Find(shellWord.FindAllString(command[1], -1))
				if err == nil {
					err = cmd.ParseFlags(args)
				}
				if parsed++; err != nil {
					t.Errorf("%s: celfed %s: %v", path, command[1], err)
				}
			}
		}
	}
	if parsed < len(all) {
		t.Errorf("found only %d commands in %d pages", parsed, len(all))
	}
}

// TestManualObjectsLoad leaves TestSuites to the examples that run them.
func TestManualObjectsLoad(t *testing.T) {
	loaded := 0
	for path, page := range pages(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			language, text := block[1], block[2]
			if language != "yaml" || !strings.Contains(text, "apiVersion: celfed.io/") || strings.Contains(text, "kind: TestSuite") {
				continue
			}
			loaded++
			if problems := problemsOf(t, text, strings.HasPrefix(path, "docs/guides/tenants/")); problems != "" {
				t.Errorf("%s:\n%s\n%s", path, text, problems)
			}
		}
	}
	if loaded == 0 {
		t.Error("found no objects")
	}
}

func problemsOf(t *testing.T, objects string, strict bool) string {
	var printed strings.Builder
	streams := Streams{In: strings.NewReader(objects), Out: io.Discard, Err: &printed}
	if strings.Contains(objects, "kind: HubConfiguration") {
		// A valid configuration gets as far as the missing kubeconfig.
		file, missing := filepath.Join(t.TempDir(), "hub.yaml"), filepath.Join(t.TempDir(), "none")
		must(t, os.WriteFile(file, []byte(objects), 0o600))
		if Run(t.Context(), []string{"celfed", "hub", "--config", file, "--kubeconfig", missing}, streams); strings.Contains(printed.String(), missing) {
			return ""
		}
	} else if Run(t.Context(), []string{"celfed", "plan", "--strict=" + strconv.FormatBool(strict), "-"}, streams) != output.ExitBadInput {
		return ""
	}
	return printed.String()
}

// anchors are those that GitHub gives a page's headings.
func anchors(page string) []string {
	var all []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		all = append(all, strings.ReplaceAll(plain, " ", "-"))
	}
	return all
}

func TestManualLinksResolve(t *testing.T) {
	all, indexed := pages(t), map[string]bool{"docs/README.md": true}
	code, link := regexp.MustCompile("`[^`\n]*`"), regexp.MustCompile(`\]\(([^):\s]+)\)`)
	for path, page := range all {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(fenced.ReplaceAllString(page, ""), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			indexed[target] = indexed[target] || path == "docs/README.md"
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, file)
			} else if anchor != "" && !slices.Contains(anchors(all[target]), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", path, match[1])
			}
		}
	}
	for path := range all {
		if strings.HasPrefix(path, "docs/") && !indexed[path] {
			t.Errorf("docs/README.md does not list %s", path)
		}
	}
}
