package membership

import (
	"cmp"
	"context"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
)

// pendingToken stands in a planned Secret for the token that its step issues.
const pendingToken = "pending"

// planCredentials plans the Secret with which one side reaches the other. The administrator's own
// credentials are never stored.
func (j *joiner) planCredentials(ctx context.Context) error {
	issuer, keeper, name := j.member, j.hub, pushSecret(j.Name)
	if j.Mode == v1alpha1.ModePull {
		issuer, keeper, name = j.hub, j.member, names(j.Name).within(fleet.HubSecretName)
	}
	stored := &corev1.Secret{ObjectMeta: name}
	if err := keeper.Get(ctx, client.ObjectKeyFromObject(stored), stored); client.IgnoreNotFound(err) != nil {
		return keeper.failed("read "+keeper.describe(stored), err)
	}
	address, err := j.address(issuer, string(stored.Data[fleet.ServerKey]))
	if err != nil {
		return err
	}
	storedLifetime, _ := time.ParseDuration(stored.Annotations[fleet.LifetimeAnnotation]) // zero if there is none
	lifetime := cmp.Or(j.TokenLifetime, storedLifetime, DefaultTokenLifetime)

	address.BearerToken = string(stored.Data[fleet.TokenKey])
	reusable := address.BearerToken != "" && lifetime == storedLifetime && !j.newAccount[issuer.side] && issuer.accepts(ctx, address.BearerToken)
	if !reusable {
		address.BearerToken = pendingToken
	}
	secret := &corev1.Secret{ObjectMeta: name, Data: fleet.SecretData(address)}
	if _, err := fleet.Credentials(secret); err != nil {
		return fmt.Errorf("the %s's address cannot be stored: %w", issuer.side, cause(err))
	}
	secret.Data = nil
	s, err := own(ctx, j, keeper, secret, func(secret *corev1.Secret) { secret.Data = fleet.SecretData(address) })
	if err != nil || reusable {
		return err
	}
	s.prepare = func(ctx context.Context) error {
		return issuer.failed("issue a token", fleet.Token{Member: j.Name, From: time.Now(), Lifetime: lifetime}.Issue(ctx, issuer, secret))
	}
	return issuer.require(ctx, authorizationv1.ResourceAttributes{
		Verb: "create", Resource: "serviceaccounts", Subresource: "token", Namespace: fleet.Namespace(j.Name), Name: fleet.AccountName,
	}, "issue tokens in the namespace "+fleet.Namespace(j.Name))
}

// address returns where the other side finds a cluster, and how it knows that it has.
func (j *joiner) address(of *cluster, stored string) (*rest.Config, error) {
	own := rest.CopyConfig(of.config)
	if err := rest.LoadTLSFiles(own); err != nil {
		return nil, fmt.Errorf("reading the files of the %s's kubeconfig: %w", of.side, err)
	}
	public := ""
	if of == j.hub {
		public = j.described.PublicServer
	}
	address := &rest.Config{Host: cmp.Or(j.Server, stored, public, own.Host)}
	address.CAData = own.CAData
	switch {
	case address.Host == public && len(j.described.CABundle) > 0:
		address.CAData = j.described.CABundle
	case own.Insecure:
		return nil, fmt.Errorf("the %s's kubeconfig has insecure-skip-tls-verify, and celfed stores no address that it cannot verify: give it the certificate authority", of.side)
	case address.Host == own.Host:
		address.ServerName = own.ServerName
	}
	return address, nil
}

// accepts reports whether a token is known to be good. In doubt a new one does no harm.
func (c *cluster) accepts(ctx context.Context, token string) bool {
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	return c.Create(ctx, review) == nil && review.Status.Authenticated
}
