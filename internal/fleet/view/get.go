package view

import (
	"context"
	"io"
	"net/http"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/util/flushwriter"

	"github.com/celfed/celfed/api/v1alpha1"
)

func (s *server) get(ctx context.Context, w http.ResponseWriter, q *query) error {
	member, found, err := s.find(ctx, w, q, q.call(q.as))
	if err != nil {
		return err
	}
	var body any = found
	if table := found.table(); table != nil {
		table.stamp(member.Name, q.qualified, table.Columns)
		table.Columns, body = table.Columns.withCluster(), table
	} else {
		found.stamp(member.Name, q.qualified)
	}
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	_, _ = w.Write(append(raw(body), '\n')) // fails only if the client has gone
	return nil
}

// find returns the one member that has the query's object.
func (s *server) find(ctx context.Context, w http.ResponseWriter, q *query, c call) (member *v1alpha1.MemberCluster, found object, err error) {
	var holders, gaps []string
	for i, a := range askAll(ctx, q.members, func(member *v1alpha1.MemberCluster) (o object, err error) {
		err = s.fetch(ctx, member, c, &o)
		return o, err
	}) {
		switch {
		case a.err == nil:
			member, found, holders = &q.members[i], a.value, append(holders, a.cluster)
		case isCallers(a.err):
			return nil, nil, a.err
		case !apierrors.IsNotFound(a.err):
			gaps = append(gaps, gap(a.cluster, a.err))
		}
	}
	if err := reportGaps(w, gaps, len(q.members)); err != nil {
		return nil, nil, err
	}
	resource := schema.GroupResource{Group: q.APIGroup, Resource: q.Resource}
	switch len(holders) {
	case 0:
		return nil, nil, apierrors.NewNotFound(resource, q.Name)
	case 1:
		return member, found, nil
	}
	return nil, nil, refusal(http.StatusConflict, metav1.StatusReasonConflict, "%s %q is ambiguous: it is on %s; choose one, as in %s",
		resource, q.Name, strings.Join(holders, ", "), Qualify(q.Name, holders[0]))
}

func (s *server) logs(ctx context.Context, w http.ResponseWriter, q *query) error {
	if q.APIGroup != "" || q.Resource != "pods" {
		return notServed()
	}
	pod := q.call(asMetadata)
	pod.path = path.Dir(q.path)
	member, _, err := s.find(ctx, w, q, pod)
	if err != nil {
		return err
	}
	log := q.call("")
	log.accept = "*/*"
	for _, name := range []string{"container", "follow", "limitBytes", "previous", "sinceSeconds", "sinceTime", "stream", "tailLines", "timestamps"} {
		if q.given.Has(name) {
			log.parameters.Set(name, q.given.Get(name))
		}
	}
	err = s.stream(ctx, member, log, func(body io.Reader) error {
		w.Header().Set("Content-Type", "text/plain")
		out := flushwriter.Wrap(w)
		_, _ = out.Write(nil) // sends the header, since a followed log may be silent for long
		if _, err := io.Copy(out, body); err != nil {
			panic(http.ErrAbortHandler) // a cut log must not look whole
		}
		return nil
	})
	if err == nil || isCallers(err) || apierrors.IsNotFound(err) {
		return err
	}
	return apierrors.NewServiceUnavailable(gap(member.Name, err))
}
