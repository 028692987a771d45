//go:build linux

package bench

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/util/cert"
)

const (
	// inFlight is the most reviews that await an answer.
	inFlight = 100
	// turn is how many reviews one server is sent before the other, so that both meet the same machine.
	turn = 1000
)

// endpoint is a process that answers reviews.
type endpoint struct {
	process
	url     string
	client  *http.Client
	reviews []review
}

type review struct {
	body []byte
	// failures is how many policies the object fails.
	failures int
	allowed  []byte
}

// connectTo calls as an API server calls a Service, or any URL but a loopback one: over HTTP/1.1, from one pool of connections.
func (e *endpoint) connectTo(url string, authority []byte) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	e.url = url + "?timeout=10s"
	e.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13}, MaxIdleConnsPerHost: inFlight}}
}

// startBare runs the program in bare/, which allows all the reviews.
func startBare(b *testing.B, reviews []review) *endpoint {
	b.Helper()
	dir, address := b.TempDir(), freeAddress(b)
	program, certificateFile, keyFile := filepath.Join(dir, "bare"), filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "./bare").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	must(b, errors.Join(err, os.WriteFile(certificateFile, certificate, 0o600), os.WriteFile(keyFile, key, 0o600)))

	bare := &endpoint{process: startProcess(b, program, address, certificateFile, keyFile)}
	for _, r := range reviews {
		bare.reviews = append(bare.reviews, review{body: r.body, allowed: []byte(`"allowed":true`)})
	}
	bare.connectTo("https://"+address+"/", certificate)
	await(b, func() error { return bare.send(b.Context(), 0, new(bytes.Buffer)) })
	return bare
}

// startProcess runs a program until the benchmark ends.
func startProcess(b *testing.B, program string, arguments ...string) process {
	b.Helper()
	command := exec.CommandContext(b.Context(), program, arguments...)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(b, command.Start())
	b.Cleanup(func() { _ = command.Wait() }) // killed with the context
	return process(command.Process.Pid)
}

func (e *endpoint) send(ctx context.Context, i int, answer *bytes.Buffer) error {
	r := e.reviews[i%len(e.reviews)]
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, */*")
	response, err := e.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.Reset()
	if _, err := io.Copy(answer, response.Body); err != nil || !bytes.Contains(answer.Bytes(), r.allowed) {
		return errors.Join(err, fmt.Errorf("want %s, got %s", r.allowed, answer))
	}
	return nil
}

// load is the reviews that one endpoint has answered.
type load struct {
	*endpoint
	latencies []time.Duration
	elapsed   time.Duration
}

// add sends more reviews. With a pause, each is due at its own time and its latency counts from then,
// so that a slow answer cannot hide the wait of those behind it.
func (l *load) add(b *testing.B, count int, pause time.Duration) {
	b.Helper()
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	latencies, start := make([]time.Duration, count), time.Now()
	for range inFlight {
		group.Go(func() error {
			var answer bytes.Buffer
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				due := time.Now()
				if pause > 0 {
					due = start.Add(time.Duration(i) * pause)
					time.Sleep(time.Until(due))
				}
				if err := l.send(b.Context(), len(l.latencies)+i, &answer); err != nil {
					return err
				}
				latencies[i] = time.Since(due)
			}
			return nil
		})
	}
	must(b, group.Wait())
	l.latencies, l.elapsed = append(l.latencies, latencies...), l.elapsed+time.Since(start)
}

func (l *load) percentile(n int) float64 {
	slices.Sort(l.latencies)
	return l.latencies[len(l.latencies)*n/100].Seconds() * 1e3
}

// takeTurns loads the hub and the bare handler in turn, for as long as more gives a number of reviews.
func takeTurns(b *testing.B, hub, bare *endpoint, pause time.Duration, more func(sent int) int) {
	b.Helper()
	ours, theirs := &load{endpoint: hub}, &load{endpoint: bare}
	for count := more(0); count > 0; count = more(len(ours.latencies)) {
		ours.add(b, count, pause)
		theirs.add(b, count, pause)
	}
	for prefix, l := range map[string]*load{"": ours, "bare-": theirs} {
		b.ReportMetric(float64(len(l.latencies))/l.elapsed.Seconds(), prefix+"reviews/s")
		b.ReportMetric(l.percentile(50), prefix+"p50-ms")
		b.ReportMetric(l.percentile(99), prefix+"p99-ms")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.percentile(99)/theirs.percentile(99), "p99-ratio")
	b.ReportMetric(hub.peakMB(b), "hub-peak-MB")
	// The rest of what is resident is the program's own file, which the kernel can drop.
	b.ReportMetric(hub.statistic(b, "status", `RssAnon:\s*(\d+)`)*1024/1e6, "hub-anon-MB")
}
