package view

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/apiserver/pkg/util/flushwriter"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

const (
	// longestWatch ends a watch, so that its caller is authorised again.
	longestWatch = 30 * time.Minute
	// rosterInterval is how often a watch looks for members that joined or left.
	rosterInterval = 2 * time.Second
)

type event struct {
	Type   watch.EventType `json:"type"`
	Object any             `json:"object"`
}

// news is what a member's feed tells the watch.
type news struct {
	cluster string
	kind    watch.EventType // empty if only the version moves
	object  object
	table   *page  // instead of object
	version string // the member's, after this; empty while its objects are being listed
	err     error  // ends the watch
}

// watcher merges the members' feeds into one stream. Each event carries the position of all of
// them, so a client can resume from any, and on any replica.
type watcher struct {
	*server
	*query

	position position
	shown    columns
	news     chan news
	feeds    map[string]*feed
	running  sync.WaitGroup
}

func (s *server) watch(ctx context.Context, w http.ResponseWriter, q *query) error {
	if q.options.SendInitialEvents != nil { // answered as by a server without the feature, so client-go lists instead
		return apierrors.NewInvalid(metav1.SchemeGroupVersion.WithKind("ListOptions").GroupKind(), "",
			field.ErrorList{field.Forbidden(field.NewPath("sendInitialEvents"), "list first, then watch")})
	}
	from, err := parsePosition(q.options.ResourceVersion)
	if err != nil {
		return err
	}
	lasts := longestWatch
	if seconds := q.options.TimeoutSeconds; seconds != nil && *seconds > 0 && *seconds < int64(lasts.Seconds()) {
		lasts = time.Duration(*seconds) * time.Second
	}
	x := &watcher{server: s, query: q, position: from, news: make(chan news), feeds: map[string]*feed{}}
	ctx, cancel := context.WithTimeout(ctx, lasts)
	defer x.running.Wait()
	defer cancel()
	if err := x.follow(ctx, q.members); err != nil {
		return err
	}
	for _, member := range q.members {
		if err := <-x.feeds[member.Name].contact; isCallers(err) || isExpired(err) {
			return err
		} else if err != nil && !apierrors.IsNotFound(err) {
			warn(w, "partial answer: "+gap(member.Name, err))
		}
	}
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	out := flushwriter.Wrap(w)
	_, _ = out.Write(nil) // sends the header
	encoder := json.NewEncoder(out)
	if err := x.relay(ctx, encoder); err != nil {
		_ = encoder.Encode(event{watch.Error, responsewriters.ErrorToAPIStatus(err)}) // the last word, heard or not
	}
	return nil
}

// follow gives each member a feed. Only a new list can tell the client which objects left with a member.
func (x *watcher) follow(ctx context.Context, members []v1alpha1.MemberCluster) error {
	for cluster := range x.position {
		if x.chooses(cluster) && !has(members, cluster) {
			return apierrors.NewResourceExpired("member " + cluster + " has left the fleet")
		}
	}
	for _, member := range members {
		f := x.feeds[member.Name]
		if f != nil {
			f.member.Store(&member)
			continue
		}
		f = &feed{server: x.server, query: x.query, version: x.position[member.Name], news: x.news, contact: make(chan error, 1)}
		f.member.Store(&member)
		x.feeds[member.Name] = f
		x.running.Go(func() {
			if worker.Panicked(ctx, func() { f.run(ctx) }) {
				f.report(errUnreadable)
				f.send(ctx, news{err: errUnreadable})
			}
		})
	}
	return nil
}

// relay returns nil where the client can resume.
func (x *watcher) relay(ctx context.Context, out *json.Encoder) error {
	roster := time.NewTicker(rosterInterval)
	defer roster.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-roster.C:
			if members, err := x.server.members(ctx); err == nil {
				if err := x.follow(ctx, x.choose(members)); err != nil {
					return err
				}
			}
		case n := <-x.news:
			if _, away := n.err.(absence); away { //nolint:errorlint // never wrapped
				return nil // only a new request can carry a warning
			} else if n.err != nil {
				return n.err
			}
			x.position[n.cluster] = n.version
			if e, tells := x.event(n); tells && out.Encode(e) != nil {
				return nil
			}
		}
	}
}

func (x *watcher) event(n news) (_ event, tells bool) {
	switch {
	case n.kind == "", n.kind == watch.Bookmark && (!x.options.AllowWatchBookmarks || n.table != nil):
		return event{}, false
	case n.table != nil:
		first := x.shown == nil
		if first {
			x.shown = n.table.Columns
		}
		n.table.stamp(n.cluster, x.qualified, x.shown)
		if n.table.Columns = nil; first {
			n.table.Columns = x.shown.withCluster()
		}
		n.table.Metadata = metav1.ListMeta{ResourceVersion: x.position.String()}
		return event{n.kind, n.table}, true
	case n.kind != watch.Bookmark:
		n.object.stamp(n.cluster, x.qualified)
	}
	n.object.setVersion(x.position.String())
	return event{n.kind, n.object}, true
}
