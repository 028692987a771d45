package fleet

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"

	"github.com/celfed/celfed/api/v1alpha1"
)

// ConditionReported says whether every part of a member's status is current.
const ConditionReported = "Reported"

// Reasons of the Reported condition.
const (
	ReasonComplete   = "Complete"
	ReasonIncomplete = "Incomplete"
)

// ObserverOptions configures an Observer.
type ObserverOptions struct {
	// HubID tells this hub's copies from another's. Empty, any hub's count.
	HubID string
	// ClusterID and Types are the MemberCluster's spec.clusterID and spec.limits.types.
	ClusterID string
	Types     []string
	// Timeout bounds a probe, and each part of a report. The default is 10 s.
	Timeout time.Duration
	// ForgetAPIsAfter is how long a kind must be absent from discovery before the member
	// is said not to serve it. The default is 2 min.
	ForgetAPIsAfter time.Duration
	// Clock is the real one by default.
	Clock clock.PassiveClock
}

// Observer looks at one member, and writes nothing anywhere. It belongs to one goroutine.
type Observer struct {
	clock     clock.PassiveClock
	clusterID string
	types     []string
	timeout   time.Duration
	discovery *discovery.DiscoveryClient
	core      rest.Interface
	apis      apiMemory
	ancestry  ancestry

	// These are apart because a role from an earlier release may list only the first.
	nodesAndPods, quotasAndLimits inventory
	quotas                        map[string]v1alpha1.MemberQuotaSpec // nil unless the last report read them
}

// NewObserver prepares to observe a member, without contacting it.
func NewObserver(member *rest.Config, opts ObserverOptions) (*Observer, error) {
	member = rest.CopyConfig(member)
	member.WarningHandler = rest.NoWarnings{}
	connection, err := rest.HTTPClientFor(member)
	if err != nil {
		return nil, err
	}
	o := &Observer{
		clock:     cmp.Or[clock.PassiveClock](opts.Clock, clock.RealClock{}),
		clusterID: opts.ClusterID,
		types:     opts.Types,
		timeout:   cmp.Or(opts.Timeout, 10*time.Second),
		apis:      apiMemory{forgetAfter: cmp.Or(opts.ForgetAPIsAfter, 2*time.Minute)},
		ancestry:  ancestry{hubID: opts.HubID, owners: cache.NewExpiring()},
	}
	if o.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(member, connection); err != nil {
		return nil, err
	}
	if o.ancestry.member, err = metadata.NewForConfigAndClient(member, connection); err != nil {
		return nil, err
	}
	member.ContentType = runtime.ContentTypeProtobuf
	core, err := corev1client.NewForConfigAndClient(member, connection)
	if err != nil {
		return nil, err
	}
	o.core = core.RESTClient()
	return o, nil
}

// Probe asks once whether the member's API server is ready, and returns the Ready condition that the answer stands for.
func (o *Observer) Probe(ctx context.Context) metav1.Condition {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	err := o.discovery.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
	if err != nil || o.clusterID == "" {
		return readyCondition(err)
	}
	return o.identify(ctx)
}

// Report returns the previous status, brought up to date in all but Ready. A part that cannot be read
// keeps its value, and the Reported condition names it. The first call starts watches on the member's
// Nodes, Pods, ResourceQuotas and LimitRanges, which last until Rest or the end of its context.
func (o *Observer) Report(ctx context.Context, previous v1alpha1.MemberClusterStatus) v1alpha1.MemberClusterStatus {
	status := *previous.DeepCopy()
	var stale gaps
	stale.note("version", o.reportVersion(ctx, &status))

	served, discoveryErr := o.reportAPIs(ctx, &status)
	stale.note("APIs", discoveryErr)
	if failed := sets.List(served.failed); len(failed) > 0 {
		const named = 5
		stale = append(stale, "APIs: discovery fails for "+strings.Join(failed[:min(len(failed), named)], ", "))
	}

	pods, inventoryErr := o.reportCapacity(ctx, &status)
	stale.note("listing Nodes and Pods", inventoryErr)

	if o.quotas = nil; inventoryErr == nil {
		stale = append(stale, o.readQuotas(ctx)...)
	}
	if discoveryErr == nil && inventoryErr == nil {
		stale.note("owners of unschedulable Pods", o.reportUnschedulable(ctx, &status, pods, served))
	}
	meta.SetStatusCondition(&status.Conditions, stale.condition())
	return status
}

// Rest stops the watches. The next report lists afresh, where after an outage it would have to
// wait out the watches' back-off.
func (o *Observer) Rest() {
	o.apis.interrupt()
	o.nodesAndPods.stop()
	o.quotasAndLimits.stop()
}

// Quotas returns, by namespace, what the last report found of ResourceQuotas and LimitRanges, if it could list them.
// They are no part of a member's status, which some tenants may read.
func (o *Observer) Quotas() (quotas map[string]v1alpha1.MemberQuotaSpec, known bool) {
	return o.quotas, o.quotas != nil
}

func (o *Observer) reportVersion(ctx context.Context, status *v1alpha1.MemberClusterStatus) error {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	version, err := o.discovery.ServerVersionWithContext(ctx)
	if err == nil {
		status.KubernetesVersion = version.GitVersion
	}
	return err
}

func (o *Observer) reportAPIs(ctx context.Context, status *v1alpha1.MemberClusterStatus) (discovered, error) {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	served, err := discover(ctx, o.discovery)
	if err != nil {
		o.apis.interrupt()
		return discovered{}, err
	}
	status.APIs = o.apis.merge(status.APIs, served.within(o.types), o.clock.Now())
	return served, nil
}

func (o *Observer) reportCapacity(ctx context.Context, status *v1alpha1.MemberClusterStatus) ([]*corev1.Pod, error) {
	if err := o.nodesAndPods.ensure(ctx, o.core, o.clock.Now(), nodesAndPods()); err != nil {
		return nil, err
	}
	nodes, pods := byName(contents[*corev1.Node](&o.nodesAndPods)), contents[*corev1.Pod](&o.nodesAndPods)
	ready := readyNodes(nodes, pods)
	room := measure(len(nodes), ready)
	status.Allocatable, status.Requested, status.Nodes = room.allocatable, room.requested, room.groups
	status.NodeLabels, status.Pools = poolNodes(ready)
	status.FullNodes = fullNodes(ready)
	status.Properties = properties(status.Properties, nodes)
	return pods, nil
}

func (o *Observer) readQuotas(ctx context.Context) (stale gaps) {
	if err := o.quotasAndLimits.ensure(ctx, o.core, o.clock.Now(), quotasAndLimits()); err != nil {
		stale.note("listing ResourceQuotas and LimitRanges", err)
		return stale
	}
	o.quotas = quotasByNamespace(byName(contents[*corev1.ResourceQuota](&o.quotasAndLimits)), byName(contents[*corev1.LimitRange](&o.quotasAndLimits)))
	if left := boundQuotas(o.quotas); left > 0 {
		return gaps{fmt.Sprintf("quotas: those of %d namespaces do not fit in the report", left)}
	}
	return nil
}

func (o *Observer) reportUnschedulable(ctx context.Context, status *v1alpha1.MemberClusterStatus, pods []*corev1.Pod, served discovered) error {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	waiting, err := o.ancestry.unschedulable(ctx, pods, served)
	if err == nil {
		status.Unschedulable = waiting
	}
	return err
}

// gaps lists the parts of a report that could not be read, each with its cause.
type gaps []string

func (g *gaps) note(part string, err error) {
	if err != nil {
		_, cause := diagnose(err)
		*g = append(*g, part+": "+cause)
	}
}

func (g gaps) condition() metav1.Condition {
	if len(g) == 0 {
		return metav1.Condition{Type: ConditionReported, Status: metav1.ConditionTrue, Reason: ReasonComplete}
	}
	return metav1.Condition{Type: ConditionReported, Status: metav1.ConditionFalse, Reason: ReasonIncomplete, Message: strings.Join(g, "; ")}
}
