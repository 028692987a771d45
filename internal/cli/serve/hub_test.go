package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/pflag"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/hub"
)

func hubConfigurationFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "hub.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const hubConfigurationHeader = "apiVersion: celfed.io/v1alpha1\nkind: HubConfiguration\n"

func TestHubFlagsWinOverTheFile(t *testing.T) {
	content := hubConfigurationHeader + "dedicated: true\nhubID: main\ncontrollers: [audit, scheduler]\nwebhook: {service: hook, timeout: 5s}\n"
	path := hubConfigurationFile(t, "\ufeff"+strings.ReplaceAll(content, "\n", "\r\n"))
	var got hub.Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	bindHubFlags(flags, &got)
	if err := flags.Parse([]string{"--dedicated=false", "--controllers=admission", "--webhook-timeout=7s"}); err != nil {
		t.Fatal(err)
	}
	if err := loadHubConfiguration(path, flags, &got); err != nil {
		t.Fatal(err)
	}
	want := hub.Options{HubID: "main", Controllers: []string{hub.Admission}, Webhook: hub.WebhookOptions{Service: "hook"}}
	want.Webhook.Timeout.Duration = 7 * time.Second
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(hub.Options{}, "Logger")); diff != "" {
		t.Errorf("options (-want +got):\n%s", diff)
	}
}

func TestHubRefusesBadOptions(t *testing.T) {
	file := func(content string) string { return "--config=" + hubConfigurationFile(t, content) }
	for argument, want := range map[string]string{
		file(hubConfigurationHeader + "webhook: {servcie: a}"):                              `webhook.servcie: unknown field (did you mean "service"?)`,
		file(hubConfigurationHeader + "hubid: a"):                                           `hubid: unknown field`,
		file(hubConfigurationHeader + "dedicated: maybe"):                                   "dedicated",
		file(hubConfigurationHeader + "a: b\n c: d"):                                        "hub.yaml:4",
		file(hubConfigurationHeader + "handoverTimeout: soon"):                              "handoverTimeout: must be a duration",
		file(hubConfigurationHeader + "shards: 1\nshards: 2"):                               "hub.yaml:4",
		file(hubConfigurationHeader + "---\n" + hubConfigurationHeader + "dedicated: true"): "want one document",
		file(hubConfigurationHeader + "webhook: {url: x, service: hook}"):                   "not both",
		file("apiVersion: v1\nkind: Config"):                                                "with apiVersion celfed.io/v1alpha1 and kind HubConfiguration",
		"--controllers=admision":                                                            `there is no "admision"; choose from admission,`,
		"--webhook-url=https://127.0.0.1:443":                                               "cannot name an IP address",
		"--webhook-url=https://a/b":                                                         "must be https://HOST",
		"--webhook-timeout=1m":                                                              "from 1s to 30s",
		"--all-types-exclude=a":                                                             "unless it is enabled",
		"--profile-address=:6060":                                                           "not a loopback address",
		"--hub-id=a b":                                                                      "not a label value",
		"--log-format=xml":                                                                  "not text or json",
	} {
		var diagnostics strings.Builder
		cmd := HubCommand("devel")
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		// The missing kubeconfig keeps a case that is wrongly accepted away from any cluster.
		cmd.SetArgs([]string{argument, "--kubeconfig", filepath.Join(t.TempDir(), "none")})
		status := output.Report(&diagnostics, cmd.ExecuteContext(t.Context()))
		if status != output.ExitBadInput || !strings.Contains(diagnostics.String(), want) {
			t.Errorf("%s: status %d and %q, want %q", argument, status, diagnostics.String(), want)
		}
	}
}
