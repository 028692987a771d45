package history

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
)

const (
	// hubLabel marks the objects that hold a hub's revisions.
	hubLabel = v1alpha1.KeyPrefix + "revision-of"
	// stateAnnotation has the Revision as JSON. The object's data has its content, which never changes.
	stateAnnotation = v1alpha1.KeyPrefix + "revision"
	secretType      = v1alpha1.KeyPrefix + "revision"
	// secretKey has the content gzipped, since a Secret holds no more than the one that it is a revision of.
	secretKey = "revision"
	pageSize  = 200
)

// holder returns the object for a revision, with only its name.
func (s *Store) holder(key policies.Key, r Revision) client.Object {
	metadata := metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: "revision-" + applier.Digest(s.hubID, key.Group, key.String()) + "-" + applier.Digest(r.Hashes.All)}
	if key.IsSecret() {
		return &corev1.Secret{ObjectMeta: metadata}
	}
	return &appsv1.ControllerRevision{ObjectMeta: metadata}
}

func (s *Store) write(ctx context.Context, key policies.Key, r Revision, exists bool) error {
	state, err := json.Marshal(r)
	if err != nil {
		return err
	}
	annotations := map[string]string{stateAnnotation: string(state)}
	patch := map[string]any{"metadata": map[string]any{"annotations": annotations}}
	if !key.IsSecret() {
		patch["revision"] = r.Number
	}
	update := func() error {
		body, _ := json.Marshal(patch) // strings and integers always encode
		return s.hub.Patch(ctx, s.holder(key, r), client.RawPatch(types.MergePatchType, body))
	}
	if exists {
		if err := update(); !apierrors.IsNotFound(err) {
			return err
		}
	}
	object := s.holder(key, r)
	object.SetLabels(map[string]string{hubLabel: s.hubID})
	object.SetAnnotations(annotations)
	if err := fill(object, r); err != nil {
		return fmt.Errorf("revision %s of %s cannot be encoded", r.ID, key) // err could quote it
	}
	if err := s.hub.Create(ctx, object); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return update()
}

func fill(object client.Object, r Revision) error {
	content, err := json.Marshal(r.Content)
	switch object := object.(type) {
	case *appsv1.ControllerRevision:
		object.Data.Raw, object.Revision = content, r.Number
	case *corev1.Secret:
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, failure := w.Write(content)
		err = errors.Join(err, failure, w.Close())
		object.Type, object.Data = secretType, map[string][]byte{secretKey: packed.Bytes()}
	}
	return err
}

// readAll passes over a revision that cannot be read, so that one does not stop delivery. Its clusters keep what they have.
func readAll(ctx context.Context, live client.Reader, hubID string, found func(Revision)) error {
	for _, list := range []client.ObjectList{&appsv1.ControllerRevisionList{}, &corev1.SecretList{}} {
		pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			page := list.DeepCopyObject().(client.ObjectList)
			return page, live.List(ctx, page, client.InNamespace(v1alpha1.SystemNamespace), client.MatchingLabels{hubLabel: hubID},
				client.Limit(pageSize), client.Continue(options.Continue))
		})
		err := pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
			if r, ok := decode(item.(client.Object)); ok {
				found(r)
			} else {
				logr.FromContextOrDiscard(ctx).Info("A stored revision cannot be read", "name", item.(client.Object).GetName())
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("reading the revisions: %w", err)
		}
	}
	return nil
}

func decode(object client.Object) (r Revision, ok bool) {
	var content io.Reader
	switch object := object.(type) {
	case *appsv1.ControllerRevision:
		content = bytes.NewReader(object.Data.Raw)
	case *corev1.Secret:
		var err error
		if content, err = gzip.NewReader(bytes.NewReader(object.Data[secretKey])); err != nil {
			return r, false
		}
	}
	r.Content = &policies.Revision{}
	return r, json.Unmarshal([]byte(object.GetAnnotations()[stateAnnotation]), &r) == nil && json.NewDecoder(content).Decode(r.Content) == nil && r.Content.Source != nil
}
