//go:build linux

package bench

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

var profileAddress = flag.String("profile-address", "", "where the first hub process serves its profiles while a benchmark runs")

// hubProcess is `celfed hub` with its default settings, as a dedicated hub's replica.
type hubProcess struct {
	process
	arguments, environment []string
	metrics, log           string
	kill                   func()
}

// hubReplicas is one process without leader election, or one for each shard.
type hubReplicas []*hubProcess

func startHub(b *testing.B, program string, server *controlplane.Server, shards int) (replicas hubReplicas) {
	b.Helper()
	kubeconfig := filepath.Join(b.TempDir(), "kubeconfig")
	config, err := server.User(sandbox.CelfedUser, user.SystemPrivilegedGroup)
	must(b, err)
	must(b, controlplane.WriteKubeconfig(kubeconfig, "hub", map[string]*rest.Config{"hub": config}))
	var url string // there is no Service, so the first replica gets every review
	for i := range shards {
		h, webhook := &hubProcess{environment: chartMemory(b), metrics: freeAddress(b), log: filepath.Join(b.TempDir(), "log")}, freeAddress(b)
		url = cmp.Or(url, "https://"+strings.Replace(webhook, "127.0.0.1", "localhost", 1))
		h.arguments = []string{
			program, "hub", "--kubeconfig", kubeconfig, "--dedicated", fmt.Sprint("--shards=", shards), fmt.Sprint("--single-replica=", shards == 1),
			"--metrics-address", h.metrics, "--webhook-address", webhook, "--webhook-url", url,
		}
		if i == 0 {
			h.arguments = append(h.arguments, "--profile-address", *profileAddress)
		}
		h.start(b)
		b.Cleanup(func() { h.kill() })
		replicas = append(replicas, h)
	}
	return replicas
}

// chartMemory returns the environment that gives a process the memory target of the chart's Pods. Those take
// nine tenths of their limit from their cgroup, and without a limit have none.
func chartMemory(b *testing.B) []string {
	b.Helper()
	text, err := os.ReadFile("../charts/celfed/values.yaml")
	must(b, err)
	var values struct {
		Resources corev1.ResourceRequirements `json:"resources"`
	}
	must(b, yaml.Unmarshal(text, &values))
	if limit := values.Resources.Limits.Memory(); !limit.IsZero() {
		return []string{fmt.Sprint("GOMEMLIMIT=", limit.Value()/10*9)}
	}
	return []string{"AUTOMEMLIMIT=off"} // the benchmark's own cgroup may have one
}

func freeAddress(b *testing.B) string {
	b.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	defer listener.Close()
	return listener.Addr().String()
}

func (h *hubProcess) start(b *testing.B) {
	b.Helper()
	log, err := os.Create(h.log)
	must(b, err)
	defer log.Close()
	command := exec.CommandContext(b.Context(), h.arguments[0], h.arguments[1:]...)
	command.Env = slices.Concat(h.environment, os.Environ()) // the last setting wins
	command.Stderr, command.SysProcAttr = log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(b, command.Start())
	h.process = process(command.Process.Pid)
	h.kill = func() {
		_ = command.Process.Kill() // it may have ended with the benchmark's context
		_ = command.Wait()
	}
}

// restart kills every replica, and then starts them again.
func (replicas hubReplicas) restart(b *testing.B) {
	b.Helper()
	for _, h := range replicas {
		h.kill()
	}
	for _, h := range replicas {
		h.start(b)
	}
}

// await also ends the benchmark if a process has ended.
func (replicas hubReplicas) await(b *testing.B, check func() error) {
	b.Helper()
	await(b, func() error {
		for _, h := range replicas {
			if _, err := h.read("status", peakResident); err != nil {
				log, _ := os.ReadFile(h.log)
				b.Fatalf("%v; its log ends with:\n%s", err, log[max(0, len(log)-2000):])
			}
		}
		return check()
	})
}

func (replicas hubReplicas) processorTime(b *testing.B) (sum time.Duration) {
	b.Helper()
	for _, h := range replicas {
		sum += h.processorTime(b)
	}
	return sum
}

// peakMB is that of the largest process, which is what a Pod needs.
func (replicas hubReplicas) peakMB(b *testing.B) (largest float64) {
	b.Helper()
	for _, h := range replicas {
		largest = max(largest, h.peakMB(b))
	}
	return largest
}

// progress returns how many decisions they have made. It fails while one has no shard, or anything in its queues.
func (replicas hubReplicas) progress() (sum float64, err error) {
	for _, h := range replicas {
		decisions, err := h.progress()
		if err != nil {
			return 0, err
		}
		sum += decisions
	}
	return sum, nil
}

func (h *hubProcess) progress() (decisions float64, err error) {
	response, err := http.Get("http://" + h.metrics + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	for _, queue := range []string{"celfed_scheduler_queue_depth", "celfed_propagation_queue_depth"} {
		if depth, err := metric(text, queue); err != nil {
			return 0, err
		} else if depth > 0 {
			return 0, fmt.Errorf("%s is %v", queue, depth)
		}
	}
	return metric(text, "celfed_scheduler_decision_duration_seconds_count")
}

// metric sums the series of one name in Prometheus's text format.
func metric(text []byte, name string) (sum float64, err error) {
	err = fmt.Errorf("there is no metric %s", name)
	for line := range bytes.Lines(text) {
		if rest, ok := bytes.CutPrefix(line, []byte(name)); ok && (rest[0] == ' ' || rest[0] == '{') {
			fields := strings.Fields(string(rest))
			var value float64
			if value, err = strconv.ParseFloat(fields[len(fields)-1], 64); err != nil {
				return 0, err
			}
			sum += value
		}
	}
	return sum, err
}
