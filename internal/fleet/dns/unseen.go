package dns

import (
	"context"
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet/mirror"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

func serviceKey(namespace, name string) policies.Key {
	return policies.Key{Kind: "Service", Namespace: namespace, Name: name}
}

func ingressKey(namespace, name string) policies.Key {
	return policies.Key{Group: networkingv1.GroupName, Kind: "Ingress", Namespace: namespace, Name: name}
}

func placesNamed(p *v1alpha1.Placement) bool {
	key := scheduler.TargetKey(p)
	return key == serviceKey(key.Namespace, key.Name) || key == ingressKey(key.Namespace, key.Name)
}

// unseenCopies returns, for each Service and Ingress, the members that have it and cannot be watched.
func (c *controller) unseenCopies(ctx context.Context, members []mirror.Member) (map[policies.Key][]mirror.Member, error) {
	barred := slices.DeleteFunc(slices.Clone(members), func(m mirror.Member) bool { return m.Barred == "" })
	unseen := map[policies.Key][]mirror.Member{}
	if len(barred) == 0 {
		return unseen, nil
	}
	var placements v1alpha1.PlacementList
	if err := c.mgr.GetCache().List(ctx, &placements, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	for i := range placements.Items {
		p := &placements.Items[i]
		if !placesNamed(p) {
			continue
		}
		for _, m := range barred {
			if slices.ContainsFunc(p.Status.Clusters, func(s v1alpha1.CopyStatus) bool { return s.Name == m.Name && s.Revision != "" }) {
				unseen[scheduler.TargetKey(p)] = append(unseen[scheduler.TargetKey(p)], m)
			}
		}
	}
	return unseen, nil
}

// leftOut objects to each unseen copy that the source's annotations would have had in its records.
func leftOut(source client.Object, unseen []mirror.Member) (objections []objection) {
	wanted, _ := eligible(source.GetAnnotations(), unseen) // a mistake has its own objection
	for _, m := range wanted {
		objections = append(objections, objection{source, "MemberLeftOut", fmt.Sprintf("the records leave out member %s, which %s", m.Name, m.Barred)})
	}
	return objections
}
