package sandbox

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

//go:embed tenants.yaml
var tenantRoles string

// GiveTenantRoles does for a hub outside a sandbox what a sandbox does for its own.
func GiveTenantRoles(ctx context.Context, hub *controlplane.Server, logger logr.Logger) error {
	aggregator, err := newRoleAggregator(hub, logger)
	if err != nil {
		return err
	}
	var aggregating sync.WaitGroup
	defer aggregating.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	aggregating.Go(func() { aggregator.run(ctx) })
	return installTenantRoles(ctx, hub)
}

// installTenantRoles creates the chart's tenant roles, and waits until the stock roles have their rules.
func installTenantRoles(ctx context.Context, hub *controlplane.Server) error {
	var rules []rbacv1.PolicyRule
	for _, document := range strings.Split(tenantRoles, "\n---\n")[1:] { // after the notice
		var role rbacv1.ClusterRole
		if err := yaml.UnmarshalStrict([]byte(document), &role); err != nil {
			return err
		}
		if err := hub.Client.Create(ctx, &role); err != nil {
			return fmt.Errorf("creating the ClusterRole %s: %w", role.Name, err)
		}
		if len(role.Labels) > 0 { // which have it aggregated
			rules = append(rules, role.Rules...)
		}
	}
	return await(ctx, "the tenant roles to be aggregated", func(ctx context.Context) error {
		// admin is the last to get them: it takes in edit, which takes in view.
		var admin rbacv1.ClusterRole
		if err := hub.Client.Get(ctx, client.ObjectKey{Name: "admin"}, &admin); err != nil {
			return err
		}
		if lacking := appendNewRules(admin.Rules, rules)[len(admin.Rules):]; len(lacking) > 0 {
			return fmt.Errorf("admin lacks %v", lacking)
		}
		return nil
	})
}
