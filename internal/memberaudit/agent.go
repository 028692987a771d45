package memberaudit

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/worker"
)

// agentSweeps lets a trial run beside the regular audit.
const agentSweeps = 2

// Serve answers the MemberAudits in a pull-mode member's namespace on the hub, until ctx ends. An agent
// that may not read them goes on with its other work, and the hub counts its member as unknown.
func Serve(ctx context.Context, hub client.WithWatch, namespace string, member Member) {
	auditor := NewAuditor(hub)
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[client.ObjectKey](time.Second, 5*time.Minute))
	informer := fleet.NewAgentInformer(hub, namespace, &v1alpha1.MemberAudit{}, &v1alpha1.MemberAuditList{},
		"The member is not audited until `celfed join` has given the agent its role for that")
	// This fails only on an informer that has been stopped.
	_, _ = informer.AddEventHandler(worker.Handler(ctx, func(e worker.Event[*v1alpha1.MemberAudit]) {
		if auditor.Notice(e.Object(), e.Deleted()); !e.Deleted() && !Answered(e.New) {
			queue.Add(client.ObjectKeyFromObject(e.New))
		}
	}))
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { informer.RunWithContext(ctx) })
	worker.Pool[client.ObjectKey]{Queue: queue, Workers: agentSweeps, Do: func(ctx context.Context, key client.ObjectKey) error {
		var audit v1alpha1.MemberAudit
		if err := hub.Get(ctx, key, &audit); err != nil || Answered(&audit) {
			return client.IgnoreNotFound(err)
		}
		return auditor.Answer(ctx, &audit, member)
	}}.Run(ctx)
}
