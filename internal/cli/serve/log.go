// Package serve holds the commands that run until they are stopped: hub, agent and sandbox.
package serve

import (
	"fmt"
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// addLogFlags returns the function that makes the logger which the flags describe.
func addLogFlags(cmd *cobra.Command) func() (logr.Logger, error) {
	format := cmd.Flags().String("log-format", "text", "log format: text or json")
	verbosity := cmd.Flags().IntP("v", "v", 0, "log verbosity")
	return func() (logr.Logger, error) {
		options := &slog.HandlerOptions{Level: slog.Level(-*verbosity)}
		switch *format {
		case "text":
			return logr.FromSlogHandler(slog.NewTextHandler(cmd.ErrOrStderr(), options)), nil
		case "json":
			return logr.FromSlogHandler(slog.NewJSONHandler(cmd.ErrOrStderr(), options)), nil
		}
		return logr.Logger{}, fmt.Errorf("--log-format: %q is not text or json", *format)
	}
}

func captureLibraryLogs(logger logr.Logger) {
	log.SetLogger(logger)
	klog.SetLogger(logger)
}
