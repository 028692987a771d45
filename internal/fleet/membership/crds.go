package membership

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
)

// CRDOutcome is what becomes of one of a member's CRDs.
type CRDOutcome string

// The outcomes.
const (
	CRDSynced  CRDOutcome = "synced"
	CRDSkipped CRDOutcome = "skipped"
	CRDRefused CRDOutcome = "refused"
)

// CRDResult is the outcome for one CRD.
type CRDResult struct {
	Name    string
	Outcome CRDOutcome
	// Note gives the reason, or says how the hub's CRD differs from the member's.
	Note string
}

// SyncOptions say which CRDs to copy.
type SyncOptions struct {
	Name string
	// Groups are patterns, such as *.istio.io.
	Groups []string
	DryRun bool
}

// SyncCRDs copies those of a member's CRDs that the hub lacks. With no memberConfig, it uses the
// credentials that the hub has for a push-mode member. If it fails, it deletes the CRDs that it made.
func SyncCRDs(ctx context.Context, hubConfig, memberConfig *rest.Config, opts SyncOptions) ([]CRDResult, error) {
	if err := checkGroups(opts.Groups); err != nil {
		return nil, refusal(err)
	}
	hub, joined, err := connectTo(ctx, hubConfig, opts.Name)
	if err != nil {
		return nil, err
	}
	member, err := reach(ctx, hub, joined, memberConfig)
	if err != nil {
		return nil, refusal(err)
	}
	sync, err := planCRDSync(ctx, hub, member, opts.Name, opts.Groups)
	if err != nil {
		return nil, refusal(err)
	}
	if opts.DryRun {
		return sync.results, nil
	}
	var p plan
	if err := sync.run(ctx, &p); err != nil {
		return nil, p.undo(ctx, err)
	}
	return sync.results, nil
}

func reach(ctx context.Context, hub *cluster, joined *v1alpha1.MemberCluster, config *rest.Config) (_ *cluster, err error) {
	if config == nil {
		if joined.Spec.Mode != v1alpha1.ModePush {
			return nil, fmt.Errorf("the hub has no credentials for %s, which is not in push mode: give --member-context", joined.Name)
		}
		if config, err = fleet.Connect(ctx, hub, joined); err != nil {
			return nil, err
		}
		config.Timeout, config.WarningHandler = hub.config.Timeout, hub.config.WarningHandler
	}
	member, err := connectMember(ctx, config)
	if err != nil {
		return nil, err
	}
	return member, member.checkIs(joined)
}

func checkGroups(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("%q is not an API group or a pattern for some, such as *.istio.io", pattern)
		}
	}
	return nil
}

// crdSync is the CRDs to create, each of which the hub has accepted in a dry run.
type crdSync struct {
	steps   []*step
	results []CRDResult
}

func planCRDSync(ctx context.Context, hub, member *cluster, name string, groups []string) (*crdSync, error) {
	theirs, err := member.definitions(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := hub.definitions(ctx)
	if err != nil {
		return nil, err
	}
	sync := &crdSync{}
	for _, crd := range theirs {
		matches := func(pattern string) bool { matched, _ := path.Match(pattern, crd.Spec.Group); return matched }
		if !slices.ContainsFunc(groups, matches) || crd.Spec.Group == v1alpha1.Group {
			continue
		}
		result, fresh := judge(crd, ours, name)
		if fresh != nil {
			s := &step{on: hub, after: fresh}
			switch err := hub.Create(ctx, fresh.DeepCopy(), client.DryRunAll); {
			case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err):
				result.Outcome, result.Note = CRDRefused, err.Error()
			case err != nil:
				return nil, s.failed(err)
			default:
				sync.steps = append(sync.steps, s)
			}
		}
		sync.results = append(sync.results, result)
	}
	return sync, nil
}

func (s *crdSync) run(ctx context.Context, journal *plan) error {
	for _, step := range s.steps {
		if err := journal.make(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// definitions reads a few at a time, since one can be a megabyte.
func (c *cluster) definitions(ctx context.Context) (all []*apiextensionsv1.CustomResourceDefinition, _ error) {
	for next := ""; ; {
		var page apiextensionsv1.CustomResourceDefinitionList
		if err := c.List(ctx, &page, client.Limit(20), client.Continue(next)); err != nil {
			return nil, c.failed("list CustomResourceDefinitions", err)
		}
		for i := range page.Items {
			all = append(all, &page.Items[i])
		}
		if next = page.Continue; next == "" {
			return all, nil
		}
	}
}

// judge returns what is to become of a member's CRD, and the hub's copy of it if there is to be one.
func judge(crd *apiextensionsv1.CustomResourceDefinition, hubs []*apiextensionsv1.CustomResourceDefinition, member string) (CRDResult, *apiextensionsv1.CustomResourceDefinition) {
	result := func(outcome CRDOutcome, note string) CRDResult { return CRDResult{crd.Name, outcome, note} }
	if i := slices.IndexFunc(hubs, func(other *apiextensionsv1.CustomResourceDefinition) bool { return other.Name == crd.Name }); i >= 0 {
		if ours, theirs := servedVersions(hubs[i]), servedVersions(crd); ours != theirs {
			return result(CRDSkipped, fmt.Sprintf("the hub has it with other versions: %s there, %s on the member", ours, theirs)), nil
		}
		return result(CRDSkipped, "the hub has it"), nil
	}
	for _, other := range hubs {
		if other.Spec.Group == crd.Spec.Group && other.Spec.Names.Kind == crd.Spec.Names.Kind {
			return result(CRDRefused, "its kind is that of the hub's "+other.Name), nil
		}
	}
	if crd.DeletionTimestamp != nil {
		return result(CRDSkipped, "it is being deleted on the member"), nil
	}
	// The member's labels and annotations would claim it for the member's Helm release or operator.
	fresh := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: crd.Name, Annotations: map[string]string{v1alpha1.SyncedFromAnnotation: member}},
		Spec:       *crd.Spec.DeepCopy(),
	}
	if approval, found := crd.Annotations[apiextensionsv1.KubeAPIApprovedAnnotation]; found {
		fresh.Annotations[apiextensionsv1.KubeAPIApprovedAnnotation] = approval
	}
	if conversion := crd.Spec.Conversion; conversion == nil || conversion.Strategy != apiextensionsv1.WebhookConverter {
		return result(CRDSynced, ""), fresh
	}
	// With one version there is nothing to convert.
	stored, _ := apihelpers.GetCRDStorageVersion(crd) // a stored CRD has one
	if !apihelpers.HasServedCRDVersion(crd, stored) {
		return result(CRDRefused, "its storage version, "+stored+", is not served, and the others need a conversion webhook that is the member's"), nil
	}
	fresh.Spec.Conversion = nil
	fresh.Spec.Versions = slices.DeleteFunc(fresh.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name != stored })
	return result(CRDSynced, "only as "+stored+", since its conversion webhook is the member's"), fresh
}

func servedVersions(crd *apiextensionsv1.CustomResourceDefinition) string {
	var served []string
	for _, version := range crd.Spec.Versions {
		if version.Served {
			served = append(served, version.Name)
		}
	}
	slices.Sort(served)
	return strings.Join(served, " and ")
}
