package fleet

import (
	"context"
	"time"

	"github.com/celfed/celfed/internal/worker"
)

const restPerMember = 250 * time.Microsecond

// Rest follows a pass over all members. In a large fleet one of them has always just changed, so
// passes would otherwise never stop. This keeps their share of a processor the same at any size.
func Rest(ctx context.Context, members int) { worker.Sleep(ctx, time.Duration(members)*restPerMember) }
