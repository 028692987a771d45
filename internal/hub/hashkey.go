package hub

import (
	"context"
	"crypto/rand"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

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
