// Package e2e tests celfed as its users meet it: through kubectl, a hub and three members.
// No Pods run on these members; package pods has the tests that need them.
package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: sandbox.MemberNames(3)}
	opts.Hub.Probe.Interval.Duration = time.Second
	opts.Hub.HandoverTimeout.Duration, opts.Hub.QuietPeriod.Duration = time.Second, 50*time.Millisecond
	os.Exit(fleet.Run(m, opts))
}
