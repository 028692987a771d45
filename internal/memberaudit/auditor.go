package memberaudit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/truncate"
)

// LongestSweep is how long one member may take.
const LongestSweep = 20 * time.Minute

var errSuperseded = errors.New("the question has changed")

// Auditor answers MemberAudits. It is safe to share. Its sweeps wait for their members side by side, and
// judge one at a time, so that admission always has the other processors.
type Auditor struct {
	hub       client.StatusClient
	compiler  *Compiler
	processor sync.Mutex

	mu      sync.Mutex
	running map[types.UID]runningSweep
}

type runningSweep struct {
	generation int64
	stop       context.CancelCauseFunc
}

// NewAuditor returns one that writes its answers to a hub.
func NewAuditor(hub client.StatusClient) *Auditor {
	return &Auditor{hub: hub, compiler: NewCompiler(), running: map[types.UID]runningSweep{}}
}

// Answered reports whether the status is about the present spec.
func Answered(audit *v1alpha1.MemberAudit) bool {
	return audit.Status.ObservedGeneration == audit.Generation && audit.Status.Requested.Equal(&audit.Spec.Requested)
}

// Notice stops the sweep for a MemberAudit that has been deleted or has changed.
func (a *Auditor) Notice(audit *v1alpha1.MemberAudit, deleted bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if sweep, ok := a.running[audit.UID]; ok && (deleted || sweep.generation < audit.Generation) {
		sweep.stop(errSuperseded)
	}
}

func (a *Auditor) begin(ctx context.Context, audit *v1alpha1.MemberAudit) (_ context.Context, end func()) {
	ctx, cancel := context.WithTimeout(ctx, LongestSweep)
	ctx, stop := context.WithCancelCause(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running[audit.UID] = runningSweep{audit.Generation, stop}
	return ctx, func() {
		cancel()
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.running, audit.UID)
	}
}

// Answer audits a member, and writes the status once.
func (a *Auditor) Answer(ctx context.Context, audit *v1alpha1.MemberAudit, member Member) error {
	sweeping, end := a.begin(ctx, audit)
	defer end()
	tally := a.compiler.NewTally(&audit.Spec)
	switch err := tally.run(sweeping, member, &a.processor); {
	case ctx.Err() != nil || errors.Is(context.Cause(sweeping), errSuperseded):
		return ctx.Err()
	case err == nil:
		return a.write(ctx, audit, tally.Status(audit.Status.Findings))
	case sweeping.Err() != nil:
		return a.Decline(ctx, audit, fmt.Sprint("the audit did not end within ", LongestSweep))
	default:
		return a.Decline(ctx, audit, describe(err))
	}
}

// Decline answers that the member cannot be audited. What was found before stays, as the last that is known.
func (a *Auditor) Decline(ctx context.Context, audit *v1alpha1.MemberAudit, problem string) error {
	status := audit.Status
	status.Problem = truncate.Message(problem, maxMessage)
	return a.write(ctx, audit, status)
}

func (a *Auditor) write(ctx context.Context, audit *v1alpha1.MemberAudit, status v1alpha1.MemberAuditStatus) error {
	status.ObservedGeneration, status.Requested = audit.Generation, audit.Spec.Requested
	patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": status}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	named := &v1alpha1.MemberAudit{ObjectMeta: metav1.ObjectMeta{Namespace: audit.Namespace, Name: audit.Name}}
	return client.IgnoreNotFound(a.hub.Status().Patch(ctx, named, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner("celfed-audit")))
}
