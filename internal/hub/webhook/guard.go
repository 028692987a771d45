package webhook

import (
	"context"
	"crypto/subtle"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"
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

	accepted atomic.Pointer[acceptedPaths]

	mu   sync.Mutex
	last struct { // the latest live read
		begun time.Time
		paths Paths
		err   error
	}
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	requested := req.URL.Path
	if g.cacheIncludes(req.Context(), requested) {
		g.pass(w, req)
		return
	}
	// The API server may have new paths before this replica's cache does.
	switch paths, err := g.readAfter(g.Clock.Now()); {
	case err != nil:
		w.WriteHeader(http.StatusServiceUnavailable)
	case !paths.include(requested, g.Clock.Now()):
		w.WriteHeader(http.StatusNotFound)
	default:
		g.pass(w, req)
	}
}

// acceptedPaths is the Paths of one version of the configuration. It spares a call the parsing and the hashing.
type acceptedPaths struct {
	Paths
	uid     types.UID
	version string
	byCheck sync.Map // the paths of a secret Key that have been called, by their last part
}

func (g *Guard) cacheIncludes(ctx context.Context, requested string) bool {
	stored, err := readConfiguration(ctx, g.Cache)
	if err != nil {
		return false
	}
	accepted := g.accepted.Load()
	if accepted == nil || accepted.uid != stored.UID || accepted.version != stored.ResourceVersion {
		accepted = &acceptedPaths{Paths: PathsOf(stored), uid: stored.UID, version: stored.ResourceVersion}
		g.accepted.Store(accepted)
	}
	check := path.Base(requested)
	if known, ok := accepted.byCheck.Load(check); ok && subtle.ConstantTimeCompare(known.([]byte), []byte(requested)) == 1 {
		return true
	}
	if accepted.Key != OpenKey && accepted.Key.gives(requested) { // anyone could make up open paths without end
		accepted.byCheck.Store(check, []byte(requested))
		return true
	}
	return accepted.include(requested, g.Clock.Now())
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
		stored, err := readConfiguration(ctx, g.Live)
		g.last.paths, g.last.err = PathsOf(stored), client.IgnoreNotFound(err)
	}
	return g.last.paths, g.last.err
}

func readConfiguration(ctx context.Context, from client.Reader) (*registrationv1.ValidatingWebhookConfiguration, error) {
	stored := &registrationv1.ValidatingWebhookConfiguration{}
	return stored, from.Get(ctx, client.ObjectKey{Name: ConfigurationName}, stored, client.UnsafeDisableDeepCopy)
}
