package hub

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/api/v1alpha1/crds"
	"github.com/celfed/celfed/internal/hub/membersonly"
	"github.com/celfed/celfed/internal/worker"
)

// schemaHashAnnotation identifies the definition that a CRD was written from, so that a restart
// writes nothing.
const schemaHashAnnotation = v1alpha1.KeyPrefix + "schema-hash"

// install settles the hub's ID, and creates or upgrades what celfed needs on the hub.
func (h *hub) install(ctx context.Context) error {
	var kubeSystem corev1.Namespace
	contact, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if err := h.live.Get(contact, client.ObjectKey{Name: metav1.NamespaceSystem}, &kubeSystem); err != nil {
		return fmt.Errorf("reaching the hub at %s: %w", h.manager.GetConfig().Host, err)
	}
	if h.options.HubID == "" {
		h.options.HubID = string(kubeSystem.UID)
	}
	if h.holdsAddOns() {
		worker.Panicked(ctx, func() { membersonly.Marker{Live: h.live}.MarkStored(ctx) })
	}
	if err := h.createIfAbsent(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.SystemNamespace}}); err != nil {
		return fmt.Errorf("creating namespace %s: %w", v1alpha1.SystemNamespace, err)
	}
	definitions, err := crds.All()
	if err != nil {
		return err
	}
	var group errgroup.Group
	for _, crd := range definitions {
		group.Go(func() error {
			if err := h.upgradeCRD(ctx, crd); err != nil {
				return fmt.Errorf("installing %s: %w", crd.Name, err)
			}
			return h.awaitServed(ctx, crd)
		})
	}
	return group.Wait()
}

// createIfAbsent reads first, so that it neither writes nor needs the right to when the object exists.
func (h *hub) createIfAbsent(ctx context.Context, obj client.Object) error {
	err := h.live.Get(ctx, client.ObjectKeyFromObject(obj), obj)
	if apierrors.IsNotFound(err) {
		return client.IgnoreAlreadyExists(h.live.Create(ctx, obj))
	}
	return err
}

// installSharedCRDs installs the definitions under crds/. It never upgrades them, since other tools share them.
func (h *hub) installSharedCRDs(ctx context.Context, definitions fs.FS) error {
	files, err := fs.Glob(definitions, "crds/*.yaml")
	if err != nil {
		return err
	}
	for _, file := range files {
		data, err := fs.ReadFile(definitions, file)
		if err != nil {
			return err
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(data, &crd); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if err := h.createIfAbsent(ctx, crd.DeepCopy()); err != nil {
			return fmt.Errorf("installing %s: %w", crd.Name, err)
		}
		if err := h.awaitServed(ctx, &crd); err != nil {
			return err
		}
	}
	return nil
}

func (h *hub) upgradeCRD(ctx context.Context, want *apiextensionsv1.CustomResourceDefinition) error {
	spec, err := json.Marshal(want.Spec)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(spec)
	hash := hex.EncodeToString(sum[:8])
	lostRace := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return retry.OnError(retry.DefaultBackoff, lostRace, func() error {
		crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: want.Name}}
		_, err := controllerutil.CreateOrUpdate(ctx, h.live, crd, func() error {
			if crd.Annotations[schemaHashAnnotation] != hash {
				metav1.SetMetaDataAnnotation(&crd.ObjectMeta, schemaHashAnnotation, hash)
				crd.Spec = *want.Spec.DeepCopy()
			}
			return nil
		})
		return err
	})
}

// awaitServed waits until a CRD is established and discovery lists its kind.
func (h *hub) awaitServed(ctx context.Context, want *apiextensionsv1.CustomResourceDefinition) error {
	kind := schema.GroupKind{Group: want.Spec.Group, Kind: want.Spec.Names.Kind}
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := h.live.Get(ctx, client.ObjectKeyFromObject(want), &crd); err != nil {
			return false, client.IgnoreNotFound(err)
		}
		_, unmapped := h.live.RESTMapper().RESTMapping(kind, crd.Spec.Versions[0].Name)
		return unmapped == nil && apihelpers.IsCRDConditionTrue(&crd, apiextensionsv1.Established), nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the hub to serve %s: %w", want.Name, err)
	}
	return nil
}

// hashKey returns the key for the hashes of Secrets, which the first replica to start makes.
func (h *hub) hashKey(ctx context.Context) ([]byte, error) {
	const entry = "key"
	name := client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: "celfed-hash-key"}
	secret := &corev1.Secret{}
	err := h.live.Get(ctx, name, secret)
	if apierrors.IsNotFound(err) {
		secret = &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name, Labels: map[string]string{v1alpha1.ManagedByLabel: h.options.HubID}},
			Immutable:  new(true),
			Data:       map[string][]byte{entry: []byte(rand.Text())},
		}
		if err = h.live.Create(ctx, secret); apierrors.IsAlreadyExists(err) {
			err = h.live.Get(ctx, name, secret)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("keeping Secret %s: %w", name, err)
	}
	if len(secret.Data[entry]) == 0 {
		return nil, fmt.Errorf("the Secret %s has no entry %q; delete it, and celfed makes another", name, entry)
	}
	return secret.Data[entry], nil
}
