package dns

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/mirror"
)

// isBraked reports whether the hub may have lost the object that asks for a name in a namespace. It reads
// the copies there itself, since propagation may not have got to them yet.
func (c *controller) isBraked(ctx context.Context, members []mirror.Member, namespace string) bool {
	braked := c.brake.Refresh(ctx) != nil
	for _, m := range members {
		ticks := []string{""}
		if m.State == mirror.Known {
			ticks = appendTicks(appendTicks(ticks, mirror.List[corev1.Service](m, namespace)), mirror.List[networkingv1.Ingress](m, namespace))
		}
		for _, tick := range ticks {
			engaged, _ := c.brake.Judge(m.Name, tick)
			braked = braked || engaged
		}
	}
	return braked
}

func appendTicks[T client.Object](ticks []string, copies []T) []string {
	for _, object := range copies {
		ticks = append(ticks, fleet.MarksOf(object).Tick)
	}
	return ticks
}
