package convert

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/celfed/celfed/api/v1alpha1"
)

func (k kubeFed) convertPreference(d *document) {
	spec, meta := d.claim().at("spec"), d.metadata()
	meta.Namespace = k.namespaceOf(d)
	kind := spec.at("targetKind").required()
	target, known := k.targetOf(kind)
	if !known {
		d.root().lose("is left out: the input has neither a FederatedTypeConfig nor a CRD for its target")
		return
	}
	k.preferences[identity{kind, meta.Namespace, meta.Name}] = d
	spec.skip("intersectWithClusterSelector") // the target's placement reads it
	if !slices.ContainsFunc(k.documents, func(t *document) bool {
		return t.kind.Kind == kind && t.Object.GetName() == meta.Name && k.namespaceOf(t) == meta.Namespace
	}) {
		d.root().note("the input has no %s %s, so its target still needs a PlacementPolicy", kind, meta.Name)
	}
	converted := v1alpha1.ReplicaSchedulingPreferenceSpec{
		TargetRef:     &v1alpha1.Target{APIVersion: target.GroupVersion().String(), Kind: target.Kind, Name: meta.Name},
		TotalReplicas: new(spec.at("totalReplicas").count()),
		Rebalance:     spec.at("rebalance").flag(),
	}
	if clusters := spec.at("clusters"); len(clusters.entries()) > 0 {
		converted.Share, converted.PerCluster = readShare(clusters.at("*"), v1alpha1.Share{}), map[string]v1alpha1.Share{}
		for _, cluster := range clusters.entries() {
			converted.PerCluster[cluster.key] = readShare(cluster, converted.Share)
		}
		delete(converted.PerCluster, "*")
	}
	k.emit(d, "ReplicaSchedulingPreference", meta, converted)
}

func (k kubeFed) dividesIn(namespace string) bool {
	for target := range k.preferences {
		if target.namespace == namespace {
			return true
		}
	}
	return false
}

// readShare spells out what it must: KubeFed's weight is 0 by default, and a named cluster inherits nothing.
func readShare(f field, inherited v1alpha1.Share) v1alpha1.Share {
	share := v1alpha1.Share{Weight: new(intstr.FromInt32(f.at("weight").count()))}
	if least := f.at("minReplicas").count(); least > 0 || inherited.Min != nil {
		share.Min = new(intstr.FromInt32(least))
	}
	if most := f.at("maxReplicas"); most.present() {
		share.Max = new(intstr.FromInt32(most.count()))
	} else if inherited.Max != nil {
		share.Max = new(intstr.FromInt32(math.MaxInt32))
	}
	return share
}
