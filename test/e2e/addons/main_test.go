// Package addons tests what reaches beyond one namespace: Helm releases, webhooks and custom kinds.
// One member is in push mode and one in pull mode. No Pods run.
package addons

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/cli"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

const both = "member-1 member-2"

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: sandbox.MemberNames(2), Pull: []string{"member-2"}}
	opts.Hub.Probe.Interval.Duration = time.Second
	os.Exit(fleet.Run(m, opts))
}

// lacking is a view of the phrases that a celfed command does not print. One that starts with ! must not be printed.
func lacking(t *testing.T, args, stdin string, phrases ...string) harness.View {
	return func() (string, error) {
		var out bytes.Buffer
		status := cli.Run(t.Context(), append([]string{"celfed"}, strings.Fields(args)...), cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &out})
		fmt.Fprintln(&out, "exit status", status)
		wrong := slices.DeleteFunc(slices.Clone(phrases), func(phrase string) bool {
			text, unwanted := strings.CutPrefix(phrase, "!")
			return strings.Contains(out.String(), text) != unwanted
		})
		if len(wrong) == 0 {
			return "", nil
		}
		return fmt.Sprintf("%q in:\n%s", wrong, &out), nil
	}
}

func statusLacks(t *testing.T, phrases ...string) harness.View {
	return lacking(t, "status --all --kubeconfig "+fleet.Kubeconfig(), "", phrases...)
}

// outcome is a view of whether a dry run is accepted, or refused with a phrase.
func outcome(s *harness.Scenario, phrase string, args ...string) harness.View {
	return func() (string, error) {
		_, err := s.TryKubectl(append(args, "--dry-run=server")...)
		switch {
		case err == nil:
			return "accepted", nil
		case strings.Contains(err.Error(), phrase):
			return "refused", nil
		}
		return "", err
	}
}

func policy(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}
