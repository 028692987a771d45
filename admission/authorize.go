package admission

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	authenticationv1 "k8s.io/api/authentication/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// maxNeeds bounds the SubjectAccessReviews that one request can cause.
	maxNeeds = 2000
	// concurrentReviews is how many of them are in flight at once.
	concurrentReviews = 8
)

// authorize denies the request for the needs that its author lacks.
func (r *review) authorize(ctx context.Context, needs []need) error {
	if len(needs) == 0 {
		return nil
	}
	author := userOf(r.User)
	everything := need{verb: rbacv1.VerbAll, resource: schema.GroupResource{Group: rbacv1.APIGroupAll, Resource: rbacv1.ResourceAll}}
	if admin, err := r.has(ctx, author, everything); admin || err != nil {
		return err
	}
	if needs = distinct(needs); len(needs) > maxNeeds {
		r.deny(metav1.StatusReasonRequestEntityTooLarge, "", fmt.Sprintf("checking what this selects takes more than %d access reviews: list fewer names or namespaces, or add kinds", maxNeeds))
		return nil
	}

	lacks := make([]bool, len(needs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentReviews)
	for i, n := range needs {
		group.Go(func() (err error) {
			lacks[i], err = r.lacks(ctx, author, n)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var lacking []need
	for i, n := range needs {
		if lacks[i] {
			lacking = append(lacking, n)
		}
	}
	for _, line := range describeLacking(author.GetName(), lacking) {
		r.deny(metav1.StatusReasonForbidden, "", line)
	}
	return nil
}

func distinct(needs []need) []need {
	seen := map[need]bool{}
	return slices.DeleteFunc(needs, func(n need) bool {
		again := seen[n]
		seen[n] = true
		return again
	})
}

func (r *review) lacks(ctx context.Context, author user.Info, n need) (bool, error) {
	if has, err := r.has(ctx, author, n); has || err != nil {
		return false, err
	}
	if n.unlessNone.Empty() {
		return true, nil
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(n.unlessNone.GroupVersion().WithKind(n.unlessNone.Kind + "List"))
	if err := r.hub.Live.List(ctx, &list, client.InNamespace(n.namespace), client.Limit(1)); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return false, fmt.Errorf("listing %s: %w", n.resource, err)
	}
	return len(list.Items) > 0, nil
}

func (r *review) has(ctx context.Context, author user.Info, n need) (bool, error) {
	decision, _, err := r.Authorizer.Authorize(ctx, authorizer.AttributesRecord{
		User:            author,
		Verb:            n.verb,
		APIGroup:        n.resource.Group,
		Resource:        n.resource.Resource,
		Namespace:       n.namespace,
		Name:            n.name,
		ResourceRequest: true,
	})
	if decision == authorizer.DecisionAllow {
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("asking what %q may do: %w", author.GetName(), err)
	}
	return false, nil
}

func userOf(info authenticationv1.UserInfo) user.Info {
	extra := make(map[string][]string, len(info.Extra))
	for key, values := range info.Extra {
		extra[key] = values
	}
	return &user.DefaultInfo{Name: info.Username, UID: info.UID, Groups: info.Groups, Extra: extra}
}

// describeLacking gives a line for each verb, place and cause, with all its resources.
func describeLacking(author string, needs []need) []string {
	type line struct{ start, end string }
	resources := map[line][]string{}
	for _, n := range needs {
		place := "across the cluster"
		if n.namespace != "" {
			place = "in namespace " + n.namespace
		}
		resource := n.resource.String()
		if n.name != "" {
			resource += "/" + n.name
		}
		key := line{fmt.Sprintf("%q may not %s", author, n.verb), fmt.Sprintf("%s, %s", place, n.because)}
		resources[key] = append(resources[key], resource)
	}
	var lines []string
	for key := range resources {
		names := slices.Compact(slices.Sorted(slices.Values(resources[key])))
		lines = append(lines, key.start+" "+strings.Join(names, ", ")+" "+key.end)
	}
	slices.Sort(lines)
	return lines
}
