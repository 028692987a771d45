package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/internal/cli/output"
)

// version is set by the linker in release builds: -X github.com/celfed/celfed/internal/cli.version=v1.2.3.
var version string

type buildInfo struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func currentBuild() buildInfo {
	build := buildInfo{Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		if build.Version == "" && info.Main.Version != "(devel)" {
			build.Version = info.Main.Version
		}
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				build.Commit = setting.Value
			}
		}
	}
	if build.Version == "" {
		build.Version = "devel"
	}
	return build
}

func versionCommand(build buildInfo) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print celfed's version",
		Example: `  # The version, for a script
  celfed version -o json`,
		Args: cobra.NoArgs,
	}
	format := output.AddFormatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *format == "json" {
			return output.WriteJSON(cmd.OutOrStdout(), build)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "celfed %s (%s, %s)\n", build.Version, build.Go, build.Platform)
		return err
	}
	return cmd
}
