package propagation

import (
	"context"
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/pull"
	"github.com/celfed/celfed/internal/worker"
)

func (c *controller) newDispatcher() *pull.Dispatcher {
	return pull.NewDispatcher(pull.DispatcherOptions{
		HubID: c.HubID, Hub: c.hub, Live: c.live, Owns: c.Owns,
		Permit: c.permit, Tick: c.brake.Tick, Changed: c.tracker.announce, Unattended: c.members.queue.Add,
	})
}

func (c *controller) watchWorks(ctx context.Context) error {
	err := worker.Watch(ctx, c.cache, &v1alpha1.Agent{}, func(e worker.Event[*v1alpha1.Agent]) { c.dispatcher.AgentChanged(e.Object(), e.Deleted()) })
	if err != nil {
		return err
	}
	return worker.Watch(ctx, c.cache, &v1alpha1.Work{}, func(e worker.Event[*v1alpha1.Work]) { c.dispatcher.WorkChanged(e.Object(), e.Deleted()) })
}

// termsOf changes when a member needs a new link even though its credentials are the same.
func termsOf(member *v1alpha1.MemberCluster) string {
	return fmt.Sprint(member.UID, member.Spec.Mode, member.Spec.ClusterID, member.Spec.Limits)
}

func (m *members) connectAgent(ctx context.Context, member *v1alpha1.MemberCluster, current *link, connected bool) {
	if connected {
		current.applier.Reconnect()
		return
	}
	if current != nil && current.applier != nil {
		current.stop() // two Remotes would undo each other's Works
	}
	ctx, stop := context.WithCancel(ctx)
	m.replace(member.Name, m.link(ctx, stop, member, m.controller.dispatcher.Open(ctx, member)))
}

func (m *members) disconnectExternal(ctx context.Context, name string, current *link) error {
	const problem = "the member is another manager's; `celfed join` lets celfed deliver to it"
	if current == nil || current.problem != problem {
		m.replace(name, &link{problem: problem})
	}
	return m.controller.dispatcher.Clear(ctx, name)
}
