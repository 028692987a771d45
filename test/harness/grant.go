package harness

import (
	"context"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// GrantChartRoles gives sandbox.CelfedUser the chart's roles, on a hub that no Fleet runs.
func GrantChartRoles(ctx context.Context, hub *controlplane.Server) error {
	return grantChartRoles(ctx, hub)
}
