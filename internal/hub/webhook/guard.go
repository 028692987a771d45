package webhook

import (
	"context"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// readGap bounds the reads that strangers can cause.
	readGap     = 100 * time.Millisecond
	readTimeout = 5 * time.Second
)

// Guard passes on only the calls to the stored configuration's Paths, which tenants cannot read, without
// their secret part. It is safe to share.
type Guard struct {
	Next        http.Handler
	Cache, Live client.Reader
	// Failed is told of each call that was passed on, and whose caller got no answer.
	Failed func()
	Clock  clock.PassiveClock

	mu   sync.Mutex
	last struct { // the latest live read
		begun time.Time
		paths Paths
		err   error
	}
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	requested := req.URL.Path
	paths, err := readPaths(req.Context(), g.Cache)
	if !paths.include(requested, g.Clock.Now()) {
		// The API server may have new paths before this replica's cache does.
		paths, err = g.readAfter(g.Clock.Now())
	}
	switch {
	case err != nil:
		w.WriteHeader(http.StatusServiceUnavailable)
	case !paths.include(requested, g.Clock.Now()):
		w.WriteHeader(http.StatusNotFound)
	default:
		g.pass(w, req)
	}
}

func (g *Guard) pass(w http.ResponseWriter, req *http.Request) {
	answered := false
	defer func() { // also after a panic
		if !answered {
			g.Failed()
		}
	}()
	http.StripPrefix(strings.TrimSuffix(path.Dir(req.URL.Path), "/"), g.Next).ServeHTTP(w, req)
	// A caller that is cut off while it sends too large a review never reads the answer.
	_, _ = io.Copy(io.Discard, req.Body)
	answered = req.Context().Err() == nil
}

// readAfter returns a live read that began after a call arrived. The calls that wait meanwhile share the
// next, so no one of them may cancel it.
func (g *Guard) readAfter(arrival time.Time) (Paths, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.last.begun.After(arrival) {
		time.Sleep(g.last.begun.Add(readGap).Sub(g.Clock.Now()))
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		g.last.begun = g.Clock.Now()
		g.last.paths, g.last.err = readPaths(ctx, g.Live)
	}
	return g.last.paths, g.last.err
}

func readPaths(ctx context.Context, from client.Reader) (Paths, error) {
	var stored registrationv1.ValidatingWebhookConfiguration
	err := from.Get(ctx, client.ObjectKey{Name: ConfigurationName}, &stored, client.UnsafeDisableDeepCopy)
	return PathsOf(&stored), client.IgnoreNotFound(err)
}
