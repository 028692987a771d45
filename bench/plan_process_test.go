//go:build linux

package bench

import (
	"bytes"
	"os/exec"
	"testing"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
)

// BenchmarkPlanCommand is `celfed plan` from the start of the process to its end, on YAML files: one for
// each 100-replica Deployment, one for the fleet and one for BenchmarkSchedule's policies. The figures
// are for 10,000 workloads on 1,000 clusters. The growth is that processor time over the time with a
// tenth of the workloads, or of the clusters.
func BenchmarkPlanCommand(b *testing.B) {
	const workloads, clusters = 10_000, 1000
	program := buildCelfed(b)
	full, fewerWorkloads, fewerClusters := writePlanInput(b, workloads, clusters), writePlanInput(b, workloads/10, clusters), writePlanInput(b, workloads, clusters/10)
	for _, format := range []string{"table", "json", "yaml"} {
		b.Run(format, func(b *testing.B) {
			var used time.Duration
			var peak float64
			for b.Loop() {
				took, resident := runPlan(b, program, full, format, workloads)
				used, peak = used+took, max(peak, resident)
			}
			each := used.Seconds() / float64(b.N)
			b.ReportMetric(each, "cpu-s/op")
			b.ReportMetric(peak, "peak-MB")
			used, _ = runPlan(b, program, fewerWorkloads, format, workloads/10)
			b.ReportMetric(each/used.Seconds(), "growth/10x-workloads")
			used, _ = runPlan(b, program, fewerClusters, format, workloads)
			b.ReportMetric(each/used.Seconds(), "growth/10x-clusters")
		})
	}
}

func writePlanInput(b *testing.B, workloads, clusters int) (dir string) {
	b.Helper()
	dir = b.TempDir()
	writeMembers(b, dir, newMembers(clusters))
	writeYAML(b, dir, "policies", shopPolicy(b, productionPolicy), shopPolicy(b, weightByLabel))
	for _, deployment := range newDeployments(b, workloads, 100) {
		writeYAML(b, dir, deployment.GetName(), deployment)
	}
	return dir
}

// runPlan samples the peak memory while the process runs, since the figure that the kernel gives at its
// end would include this process's.
func runPlan(b *testing.B, program, dir, format string, workloads int) (used time.Duration, peakMB float64) {
	b.Helper()
	var output, diagnostics bytes.Buffer
	plan := exec.CommandContext(b.Context(), program, "plan", "-o", format, dir)
	plan.Stdout, plan.Stderr = &output, &diagnostics
	must(b, plan.Start())
	ended := make(chan error)
	go func() { ended <- plan.Wait() }()
	for {
		select {
		case <-time.After(20 * time.Millisecond):
			kilobytes, _ := process(plan.Process.Pid).read("status", peakResident) // zero if it has just ended
			peakMB = max(peakMB, kilobytes*1024/1e6)
		case err := <-ended:
			if placed := bytes.Count(output.Bytes(), []byte(v1alpha1.ReasonPlaced)); err != nil || placed != workloads+1 {
				b.Fatalf("want %d workloads and their Namespace placed, got %d: %v: %s", workloads, placed, err, &diagnostics)
			}
			return plan.ProcessState.UserTime() + plan.ProcessState.SystemTime(), peakMB
		}
	}
}
