package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// decider is the state of one decision.
type decider struct {
	Input
	*slate
	listCurrent bool
	overBudget  bool // an earlier attempt ran out of budget
	// tenantsFault is why an earlier attempt at one of the platform's objects failed.
	tenantsFault string

	// What there was.
	previous          *v1alpha1.Placement // nil if none
	previousOverrides []v1alpha1.ClusterPatch
	superseded        []*v1alpha1.Placement // with their new status
	recorded          *entry                // the Ledger's; nil if none
	hasCopies         bool

	// What is asked for.
	target      v1alpha1.Target
	home        *unstructured.Unstructured // see namespaceObject
	namespace   *corev1.Namespace
	source      *policies.Source
	intent      policies.Intent
	knowsIntent bool
	rule        *policies.PlacementRule // nil if no policy selects the source
	retained    bool                    // none does, and it keeps the clusters that one gave it
	division    *v1alpha1.Division      // set if it stays divided without a preference
	group       *group                  // nil unless it keeps together with others
	selector    labels.Selector         // of a Service or a PodDisruptionBudget
	backends    []workload              // those that the selector matches
	preference  *policies.Preference    // nil unless the source is divided
	leader      *leader                 // nil unless it follows
	autoscaler  *v1alpha1.Autoscaler    // nil unless one scales it
	scaledBy    Key                     // that autoscaler
	replicas    int32                   // the source's own count
	total       int64                   // the number to divide
	resized     *int32                  // a total that replaces the source's own
	most        int                     // clusters, whatever the limit; 0 is any number
	indivisible bool
	hasData     bool // and may not leave it
	undecided   bool // nothing says whether its work is to be done once or everywhere
	manualRun   bool // a person made the Job from a CronJob
	tiesAlike   bool
	failsOver   bool
	intentHash  string
	edited      bool // intentHash has changed
	afresh      bool
	overruled   string // why a tenant's policy or hand-written Placement does not govern

	// What was found.
	gate      *gate.Gate // nil until the source is read
	classes   *classes
	refinedBy int       // so many of the policies that the gate has read
	verdicts  []verdict // by class
	held      []*candidate
	placed    []*candidate // the chosen and the held, by name
	rejecting []*reason    // those that rejected a member
	tiered    bool         // not all candidates are in tier 0
	attempts  int          // at choosing
	outcome   choice
	assigned  []v1alpha1.ClusterShare // to the outcome's takers
	emptied   bool                    // the filter left no member
	departed  []v1alpha1.ClusterShare // on members that have left the fleet
	refused   []v1alpha1.ClusterShare
	ceilings  []v1alpha1.Ceiling
	guardedBy string // see [v1alpha1.Basis]
	unused    bool   // see [gate.Result]
	taintedAt map[string]*metav1.Time
	warnings  []string
	retryAt   time.Time
	failure   scheduled // why the previous decision was kept

	// What was read, and so can change the decision.
	readObjects, readPlacements     []Key
	readFit, readRoom, orderMatters bool
	unknown                         bool
}

func newDecider(in Input) *decider {
	return &decider{Input: in, slate: takeSlate(in.Fleet.members), recorded: in.Ledger.entries[in.Key], classes: alike, verdicts: make([]verdict, 1)}
}

// again starts the decision anew, and keeps only the record of what it has read.
func (d *decider) again() *decider {
	again := newDecider(d.Input)
	again.readObjects, again.readPlacements, again.unknown = d.readObjects, d.readPlacements, d.unknown
	return again
}

func (d *decider) startFrom(stored Stored) {
	if d.previous, d.previousOverrides = stored.Placement, stored.Overrides; d.previous == nil {
		return
	}
	for i := range d.previous.Spec.Clusters {
		share := &d.previous.Spec.Clusters[i]
		if c := d.named(share.Name); c != nil {
			c.previous, c.incumbent = share, !share.ForDependants
			d.hasCopies = d.hasCopies || c.incumbent
		}
	}
}

func (d *decider) federated(key Key) bool {
	t := d.Policies.Type(key.GroupKind())
	return t != nil && t.Enabled
}

// lookUp returns an object, or nil if it is gone or going.
func (d *decider) lookUp(key Key) *unstructured.Unstructured {
	if _, again := d.read[key]; key != d.Key && !again {
		d.read[key], d.readObjects = struct{}{}, append(d.readObjects, key)
	}
	object, known := d.Objects.Get(key)
	d.unknown = d.unknown || !known
	if object == nil || object.GetDeletionTimestamp() != nil {
		return nil
	}
	return object
}

// placementOf returns what the Ledger has for another source, or nil.
func (d *decider) placementOf(key Key) *entry {
	if !slices.Contains(d.readPlacements, key) {
		d.readPlacements = append(d.readPlacements, key)
	}
	if e := d.Ledger.entries[key]; e != nil && e.placement != nil {
		return e
	}
	return nil
}

func (d *decider) readSource(ctx context.Context, object *unstructured.Unstructured) (err error) {
	if d.gate != nil {
		return nil
	}
	if d.Key.Namespace != "" {
		if d.namespace, err = d.readNamespace(); err != nil {
			return err
		}
	}
	if d.source, err = d.Policies.Source(ctx, object, d.namespace, d.Now); err != nil {
		return err
	}
	d.source.Continue(d.previous, d.previousOverrides)
	if d.tenantsFault != "" {
		d.source = d.source.WithoutTenants()
	}
	if d.servesPlatform() {
		d.source.NeededByPlatform(ctx)
	}
	d.replicas = 1
	if n, divisible := d.source.Type.Replicas(object); divisible {
		d.replicas = n
	}
	if expiry, ok := d.Policies.NextExpiry(d.Now); ok {
		d.retryBy(expiry)
	}
	d.gate = gate.New(d.source, surroundings{d})
	return nil
}

func (d *decider) readIntent(ctx context.Context) (err error) {
	if d.intent, err = d.source.Intent(ctx); err != nil {
		return err
	}
	d.knowsIntent, d.overruled = true, cmp.Or(d.overruled, d.intent.Overruled)
	var hashes []string
	for _, rule := range d.intent.Placement {
		d.rule, hashes = cmp.Or(d.rule, rule), append(hashes, rule.Hash)
	}
	d.intentHash = strings.Join(hashes, "+")
	if d.leader, err = d.findLeader(); err != nil {
		return err
	}
	d.followCronJob(ctx)
	d.findBackends()
	if d.retained = d.rule == nil && d.leader == nil && d.keepsItsClusters(); d.retained {
		d.intentHash, _, _ = strings.Cut(d.previous.Spec.IntentHash, ".")
	}
	if !d.choosesClusters() {
		if d.previous != nil && d.intent.Preference == nil {
			d.division = d.previous.Spec.Division // for when it is sent somewhere again
		}
		return nil
	}

	d.hasData = d.policy().Failover != v1alpha1.FailoverAlways && d.isStateful(ctx)
	d.findDivision(ctx)
	if _, divisible := d.source.Type.Replicas(d.source.Object); divisible && !d.source.Type.RunsToEnd() {
		d.findAutoscaler(ctx)
	}
	d.limitJobs()
	d.findGroup()
	d.failsOver = d.movesOnFailure()
	// A Placement without a hash was imported, to keep the replicas where they are.
	d.edited = d.previous != nil && d.previous.Spec.IntentHash != "" && d.previous.Spec.IntentHash != d.intentHash
	// Without its policy, or with replicas that cannot be divided, there is no balance to restore.
	d.afresh = d.edited || d.rebalances() && d.autoscaler == nil && !d.retained && (!d.indivisible || !d.source.Type.HasDistinctReplicas())
	d.tiesAlike = d.breaksTiesAlike()
	return nil
}

// policy returns the governing policy's spec, or an empty one.
func (d *decider) policy() *v1alpha1.PlacementPolicySpec {
	if d.rule == nil {
		return &v1alpha1.PlacementPolicySpec{}
	}
	if d.group.leadsElsewhere() {
		return &d.group.spec
	}
	return d.rule.Spec
}

// choosesClusters is false for an object that goes nowhere, or only where others need it.
func (d *decider) choosesClusters() bool {
	if d.rule == nil {
		return d.leader != nil || d.retained
	}
	return d.rule.Propagates()
}

func (d *decider) rebalances() bool { return d.preference != nil && d.preference.Spec.Rebalance }

func (d *decider) rejectAll(why *reason) {
	for i := range d.candidates {
		d.candidates[i].reject(why)
	}
}

// reached reports whether a time has come. If not, the decision is made again when it does.
func (d *decider) reached(t time.Time) bool {
	if t.After(d.Now) {
		d.retryBy(t)
		return false
	}
	return true
}

func (d *decider) retryBy(t time.Time) {
	if d.retryAt.IsZero() || t.Before(d.retryAt) {
		d.retryAt = t
	}
}

// timestamp is now, as it will read back from storage.
func (d *decider) timestamp() *metav1.Time {
	return &metav1.Time{Time: d.Now.UTC().Truncate(time.Second)}
}

func (d *decider) warnf(format string, args ...any) {
	if warning := capped(fmt.Sprintf(format, args...)); !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// namesOf lists the first few candidates for which keep is true.
func (d *decider) namesOf(keep func(*candidate) bool) string {
	var names []string
	for i := range d.candidates {
		if c := &d.candidates[i]; keep(c) {
			names = append(names, c.name)
		}
	}
	return listed(names)
}

func listed(names []string) string {
	if more := len(names) - maxRejectedNames; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxRejectedNames], ", "), more)
	}
	return strings.Join(names, ", ")
}

func targetOf(object *unstructured.Unstructured) v1alpha1.Target {
	return v1alpha1.Target{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Name: object.GetName()}
}

func describe(target v1alpha1.Target) string { return target.Kind + " " + target.Name }

// shareOf finds a member among shares that are sorted by name.
func shareOf(shares []v1alpha1.ClusterShare, name string) *v1alpha1.ClusterShare {
	at, found := slices.BinarySearchFunc(shares, name, func(s v1alpha1.ClusterShare, name string) int { return strings.Compare(s.Name, name) })
	if !found {
		return nil
	}
	return &shares[at]
}

func byName(a, b v1alpha1.ClusterShare) int { return strings.Compare(a.Name, b.Name) }

func isHeld(share v1alpha1.ClusterShare) bool { return share.Hold != "" }

// copyStates indexes the previous Placement's status by member.
func (d *decider) copyStates() map[string]*v1alpha1.CopyStatus {
	if d.previous == nil || len(d.previous.Status.Clusters) == 0 {
		return nil
	}
	states := make(map[string]*v1alpha1.CopyStatus, len(d.previous.Status.Clusters))
	for i := range d.previous.Status.Clusters {
		states[d.previous.Status.Clusters[i].Name] = &d.previous.Status.Clusters[i]
	}
	return states
}
