package view

import (
	"bufio"
	"bytes"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
)

// pageSize is the most objects held at once for a request. A list with no limit is streamed.
const pageSize = 500

// listing is one request's way through the members' lists. Each round asks all that have more, at
// once and for an equal share, so a slow member costs one timeout and delays no other.
type listing struct {
	*server
	*query
	*cursor

	started bool // by this request or an earlier one
	head    page // the kind and the columns, from the first member that answered
	gaps    []string
}

func (s *server) list(ctx context.Context, w http.ResponseWriter, q *query) error {
	l, err := s.newListing(q)
	if err != nil {
		return err
	}
	size, paged := pageSize, q.options.Limit > 0
	if paged {
		size = int(min(q.options.Limit, pageSize))
	}
	first := !l.started
	pages, err := l.round(ctx, size)
	if err != nil {
		return err
	}
	asked := 0
	if first {
		asked = len(q.members)
	}
	if err := reportGaps(w, l.gaps, asked); err != nil {
		return err
	}
	if l.head.Kind == "" {
		if l.head.TypeMeta, err = s.emptyList(ctx, q); err != nil {
			return err
		}
	}
	head := l.head
	head.Metadata = metav1.ListMeta{ResourceVersion: l.Position.String()}
	if paged {
		head.Metadata.Continue = l.token()
	}
	out := newListWriter(w, head)
	out.add(pages)
	for l.gaps = nil; !paged && len(l.Rest) > 0; out.add(pages) {
		if pages, err = l.round(ctx, size); err != nil || len(l.gaps) > 0 {
			panic(http.ErrAbortHandler) // too late for a status or a warning, and a cut list must not look whole
		}
	}
	out.close()
	return nil
}

func (s *server) newListing(q *query) (l *listing, err error) {
	if q.options.ResourceVersionMatch == metav1.ResourceVersionMatchExact {
		return nil, apierrors.NewBadRequest("the fleet API lists only the present, so resourceVersionMatch cannot be Exact")
	}
	l = &listing{server: s, query: q, cursor: &cursor{Position: position{}, Rest: map[string]string{}}}
	if l.started = q.options.Continue != ""; !l.started {
		for _, member := range q.members {
			l.Rest[member.Name] = ""
		}
	} else if l.cursor, err = parseCursor(q.options.Continue); err != nil {
		return nil, err
	}
	maps.DeleteFunc(l.Rest, func(cluster, _ string) bool { return !has(q.members, cluster) })
	return l, nil
}

// round returns up to size objects, and moves the cursor past them.
func (l *listing) round(ctx context.Context, size int) ([]*page, error) {
	members := slices.DeleteFunc(slices.Clone(l.query.members), func(m v1alpha1.MemberCluster) bool {
		_, more := l.Rest[m.Name]
		return !more
	})
	// The first round asks everyone, because clients watch from the first page's resource version.
	if l.started {
		members = members[:min(len(members), size)]
	}
	share := strconv.Itoa(max(1, size/max(1, len(members))))
	answers := askAll(ctx, members, func(member *v1alpha1.MemberCluster) (*page, error) {
		var p page
		return &p, l.fetch(ctx, member, l.call(l.as, "limit", share, "continue", l.Rest[member.Name]), &p)
	})
	var pages []*page
	for _, a := range answers {
		if a.err != nil {
			if err := l.drop(a.cluster, a.err); err != nil {
				return nil, err
			}
			continue
		}
		if !l.started {
			l.Position[a.cluster] = a.value.Metadata.ResourceVersion
		}
		if count := len(a.value.Items) + len(a.value.Rows); size > 0 || count == 0 {
			size -= count
			pages = append(pages, l.take(a.cluster, a.value))
		}
	}
	l.started = true
	return pages, nil
}

func (l *listing) take(cluster string, p *page) *page {
	if l.Rest[cluster] = p.Metadata.Continue; p.Metadata.Continue == "" {
		delete(l.Rest, cluster)
	}
	if l.head.Kind == "" {
		l.head = page{TypeMeta: p.TypeMeta, Columns: p.Columns}
	}
	p.stamp(cluster, l.qualified, l.head.Columns)
	return p
}

// drop goes on without a member, where the caller can be told.
func (l *listing) drop(cluster string, err error) error {
	delete(l.Rest, cluster)
	switch {
	case isCallers(err):
		return err
	case apierrors.IsNotFound(err) && !l.started: // it does not serve the type
		return nil
	case isExpired(err), l.started && l.as != asTable:
		// The resource version already sent says that the client has this member's objects.
		return apierrors.NewResourceExpired(gap(cluster, err) + " part of the way through the list; list again")
	}
	l.gaps = append(l.gaps, gap(cluster, err))
	return nil
}

// emptyList names the list's kind when no member has.
func (s *server) emptyList(ctx context.Context, q *query) (metav1.TypeMeta, error) {
	members, err := s.members(ctx)
	if err != nil {
		return metav1.TypeMeta{}, err
	}
	version := metav1.GroupVersion{Group: q.APIGroup, Version: q.APIVersion}.String()
	for _, resource := range s.discover(ctx, members).resources[version] {
		if resource.Name == q.Resource && q.as != "" {
			return metav1.TypeMeta{APIVersion: metav1.SchemeGroupVersion.String(), Kind: q.as}, nil
		} else if resource.Name == q.Resource {
			return metav1.TypeMeta{APIVersion: version, Kind: resource.Kind + "List"}, nil
		}
	}
	return metav1.TypeMeta{}, notServed()
}

// listWriter writes a list a page at a time. A failed write means that the client has gone, which
// also ends the request's context.
type listWriter struct {
	out       *bufio.Writer
	separator string
}

func newListWriter(w http.ResponseWriter, head page) *listWriter {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	field := "items"
	if head.Kind == asTable {
		field, head.Columns = "rows", head.Columns.withCluster()
	}
	l := &listWriter{out: bufio.NewWriterSize(w, 32<<10)}
	_, _ = l.out.Write(bytes.TrimSuffix(raw(head), []byte("}")))
	_, _ = l.out.WriteString(`,"` + field + `":[`)
	return l
}

func (l *listWriter) add(pages []*page) {
	write := func(entry any) {
		_, _ = l.out.WriteString(l.separator)
		_, _ = l.out.Write(raw(entry))
		l.separator = ","
	}
	for _, p := range pages {
		for _, item := range p.Items {
			write(item)
		}
		for _, r := range p.Rows {
			write(r)
		}
	}
}

func (l *listWriter) close() {
	_, _ = l.out.WriteString("]}\n")
	_ = l.out.Flush()
}
