package view

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	shortestPause = 250 * time.Millisecond
	longestPause  = 4 * time.Second
	// feedPage is smaller than pageSize, since every member's feed may hold one.
	feedPage = 100
	// reachLifetime is how long a watch passes events on before it asks again whose the namespace is.
	reachLifetime = time.Second
)

// feed follows one member for one watch, through lost connections and restarts.
type feed struct {
	*server
	*query

	member  atomic.Pointer[v1alpha1.MemberCluster]
	news    chan<- news
	contact chan error // gets the outcome of the first request

	version   string // empty until the client has the member's objects
	columns   columns
	contacted bool
	connected bool // in this attempt
}

func (f *feed) run(ctx context.Context) {
	var lost time.Time // when a member that had answered stopped
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		f.connected = false
		err := f.attempt(ctx)
		f.report(err)
		if f.connected {
			lost, pause = f.Clock.Now(), shortestPause
		}
		switch {
		case isExpired(err), isCallers(err):
			f.send(ctx, news{err: err})
			return
		case !lost.IsZero() && f.Clock.Since(lost) > f.timeout:
			f.send(ctx, news{err: errSlow})
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (f *feed) report(err error) {
	if !f.contacted {
		f.contacted = true
		f.contact <- err
	}
}

func (f *feed) send(ctx context.Context, n news) {
	n.cluster = f.member.Load().Name
	select {
	case f.news <- n:
	case <-ctx.Done():
	}
}

func (f *feed) attempt(ctx context.Context) error {
	if f.version == "" {
		if err := f.list(ctx); err != nil {
			return err
		}
	}
	c := f.call(f.as, "watch", "true", "allowWatchBookmarks", "true", "resourceVersion", f.version)
	err := f.stream(ctx, f.member.Load(), c, func(body io.Reader) error {
		f.connected = true
		f.report(nil)
		return f.read(ctx, c, json.NewDecoder(body))
	})
	if errors.Is(err, errOutOfReach) { // only a new list can tell the client which objects that takes away
		return apierrors.NewResourceExpired("celfed no longer manages the namespace on member " + f.member.Load().Name)
	}
	if apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge) {
		return apierrors.NewResourceExpired("member " + f.member.Load().Name + " has gone back to an earlier state")
	}
	return err
}

func (f *feed) read(ctx context.Context, c call, events *json.Decoder) error {
	for checked := f.Clock.Now(); ; {
		var e struct {
			Type   watch.EventType `json:"type"`
			Object object          `json:"object"`
		}
		if err := events.Decode(&e); err != nil || e.Object == nil {
			return absence("ended the watch")
		}
		if e.Type == watch.Error {
			failure := &apierrors.StatusError{}
			_ = json.Unmarshal(raw(e.Object), &failure.ErrStatus) // unreadable, it is a failure like any other
			return failure
		}
		if f.Clock.Since(checked) > reachLifetime {
			if err := f.checkReach(ctx, f.member.Load(), c); err != nil {
				return err
			}
			checked = f.Clock.Now()
		}
		if version := e.Object.version(); version != "" {
			f.version = version
		}
		n := news{kind: e.Type, object: e.Object, table: e.Object.table(), version: f.version}
		if n.table != nil { // only a stream's first Table has the columns
			if len(n.table.Columns) > 0 {
				f.columns = n.table.Columns
			}
			n.table.Columns = f.columns
		}
		f.send(ctx, n)
	}
}

// list sends the objects of a member that the client has not heard of. A watch from no version
// would send them too, but would not say where they end, so it could not be resumed.
func (f *feed) list(ctx context.Context) error {
	as := f.as
	if as == asMetadata {
		as = asMetadataList
	}
	for token := ""; ; {
		var p page
		if err := f.fetch(ctx, f.member.Load(), f.call(as, "limit", strconv.Itoa(feedPage), "continue", token), &p); err != nil && token != "" {
			return apierrors.NewResourceExpired(gap(f.member.Load().Name, err) + " while its objects were being listed")
		} else if err != nil {
			return err
		}
		f.report(nil)
		added := p.additions()
		if token = p.Metadata.Continue; token == "" {
			if f.version = p.Metadata.ResourceVersion; len(added) == 0 {
				added = []news{{}}
			}
			added[len(added)-1].version = f.version
		}
		for _, n := range added {
			f.send(ctx, n)
		}
		if token == "" {
			return nil
		}
	}
}

func (p *page) additions() []news {
	var added []news
	for _, item := range p.Items {
		if item == nil {
			continue
		}
		item["apiVersion"], item["kind"] = raw(p.APIVersion), raw(strings.TrimSuffix(p.Kind, "List"))
		added = append(added, news{kind: watch.Added, object: item})
	}
	for _, r := range p.Rows {
		added = append(added, news{kind: watch.Added, table: &page{TypeMeta: p.TypeMeta, Columns: p.Columns, Rows: []row{r}}})
	}
	return added
}
