package federated

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
)

type podReference struct {
	kind string
	name jsontree.Pointer
}

// podReferences is every place where a pod spec names another object.
var podReferences = func() []podReference {
	var references []podReference
	add := func(kind, path string) {
		references = append(references, podReference{kind, strings.Split(path, "/")})
	}
	add("ServiceAccount", "serviceAccountName")
	add("ServiceAccount", "serviceAccount")
	add("Secret", "imagePullSecrets/*/name")
	add("PersistentVolumeClaim", "volumes/*/persistentVolumeClaim/claimName")
	add("ConfigMap", "volumes/*/configMap/name")
	add("ConfigMap", "volumes/*/projected/sources/*/configMap/name")
	add("Secret", "volumes/*/secret/secretName")
	add("Secret", "volumes/*/projected/sources/*/secret/name")
	add("Secret", "volumes/*/csi/nodePublishSecretRef/name")
	add("Secret", "volumes/*/azureFile/secretName")
	for _, driver := range []string{"cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"} {
		add("Secret", "volumes/*/"+driver+"/secretRef/name")
	}
	for _, list := range ContainerLists {
		add("ConfigMap", list+"/*/envFrom/*/configMapRef/name")
		add("ConfigMap", list+"/*/env/*/valueFrom/configMapKeyRef/name")
		add("Secret", list+"/*/envFrom/*/secretRef/name")
		add("Secret", list+"/*/env/*/valueFrom/secretKeyRef/name")
	}
	return references
}()

// reference is one place where an object names another.
type reference struct {
	v1alpha1.Target
	optional bool
}

// HasDependencies reports whether the type's objects can need others beside them.
func (t *Type) HasDependencies() bool { return t.IsWorkload() || t.DeclaresDependencies() }

// MayNeed reports whether an object of the type can have one of a kind among its dependencies.
func (t *Type) MayNeed(kind schema.GroupKind) bool {
	inPodSpec := func(r podReference) bool { return kind == schema.GroupKind{Kind: r.kind} }
	return t.DeclaresDependencies() || t.IsWorkload() && slices.ContainsFunc(podReferences, inPodSpec) ||
		t.Kind.GroupKind() == schema.GroupKind{Kind: "Secret"} && kind == schema.GroupKind{Kind: "ServiceAccount"}
}

// UsesData reports whether the type's objects stand for the data that they name, as workloads do. An Ingress or a
// Gateway does not, or naming a Secret in one would take that out from under its workloads' Guardrails.
func (t *Type) UsesData() bool {
	return t.IsWorkload() || t.DeclaresDependencies() && !t.shipped && (t.custom || t.rules != t.layers[0])
}

// Dependencies returns the objects that one needs beside it, in a fixed order.
func (t *Type) Dependencies(ctx context.Context, object *unstructured.Unstructured) ([]v1alpha1.Target, error) {
	targets, _, err := t.References(ctx, object)
	return targets, err
}

// References is Dependencies, and those among them that the object names only as optional.
func (t *Type) References(ctx context.Context, object *unstructured.Unstructured) (targets, optional []v1alpha1.Target, err error) {
	references, err := t.declaredReferences(ctx, object)
	named, namedErr := t.rules.namedInFields(ctx, object)
	references = append(references, named...)
	templates, templatesErr := t.PodTemplates(object)
	for _, template := range templates {
		references = append(references, referencesOfPod(t.withoutShadowedVolumes(object, template.Spec))...)
	}
	references = append(references, t.tokenAccount(object)...)
	for _, r := range references {
		targets = append(targets, r.Target)
		if r.optional && !slices.Contains(references, reference{Target: r.Target}) {
			optional = append(optional, r.Target)
		}
	}
	slices.SortFunc(targets, func(a, b v1alpha1.Target) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.APIVersion, b.APIVersion), strings.Compare(a.Name, b.Name))
	})
	return slices.Compact(targets), optional, cmp.Or(err, namedErr, templatesErr)
}

func referencesOfPod(podSpec map[string]any) (references []reference) {
	for _, place := range podReferences {
		place.name.Find(podSpec, func(at jsontree.Pointer, value any) {
			name, _ := value.(string)
			target := v1alpha1.Target{APIVersion: "v1", Kind: place.kind, Name: name}
			if name != "" && !slices.Contains(everyClusterHas, target) {
				beside, _ := at[:len(at)-1].Get(podSpec)
				fields, _ := beside.(map[string]any)
				references = append(references, reference{target, fields["optional"] == true})
			}
		})
	}
	return references
}

// withoutShadowedVolumes returns the pod spec less the volumes that claim templates replace, which no Pod gets.
func (t *Type) withoutShadowedVolumes(object *unstructured.Unstructured, podSpec map[string]any) map[string]any {
	volumes, _ := podSpec["volumes"].([]any)
	templates := t.stating(func(r *Definition) bool { return r.claimTemplates != nil }).claimTemplates
	if templates == nil || len(volumes) == 0 {
		return podSpec
	}
	podSpec, volumes = maps.Clone(podSpec), slices.Clone(volumes)
	templates.Child(jsontree.Wildcard, "metadata", "name").Find(object.Object, func(_ jsontree.Pointer, value any) {
		name, _ := value.(string)
		volumes = slices.DeleteFunc(volumes, func(volume any) bool {
			fields, _ := volume.(map[string]any)
			return fields["name"] == name
		})
	})
	podSpec["volumes"] = volumes
	return podSpec
}

// tokenAccount is the ServiceAccount of a token Secret, without which a member deletes the Secret.
func (t *Type) tokenAccount(object *unstructured.Unstructured) []reference {
	if t.Kind.GroupKind() != (schema.GroupKind{Kind: "Secret"}) || object.Object["type"] != string(corev1.SecretTypeServiceAccountToken) {
		return nil
	}
	account := v1alpha1.Target{APIVersion: "v1", Kind: "ServiceAccount", Name: object.GetAnnotations()[corev1.ServiceAccountNameKey]}
	if account.Name == "" || slices.Contains(everyClusterHas, account) {
		return nil
	}
	return []reference{{Target: account}}
}

func (t *Type) declaredReferences(ctx context.Context, object *unstructured.Unstructured) ([]reference, error) {
	rules := t.rules
	if rules.dependencies == nil {
		return nil, nil
	}
	value, err := rules.run(ctx, object).JSON(rules.dependencies.Program)
	if err != nil {
		return nil, rules.dependencies.Failure(err)
	}
	malformed := errors.New("must give a list of maps with apiVersion, kind and name")
	list, ok := value.([]any)
	if !ok {
		return nil, rules.dependencies.Failure(malformed)
	}
	references := make([]reference, len(list))
	for i, element := range list {
		fields, _ := element.(map[string]any)
		text := func(name string) string { s, _ := fields[name].(string); return s }
		target := v1alpha1.Target{APIVersion: text("apiVersion"), Kind: text("kind"), Name: text("name")}
		if target.APIVersion == "" || target.Kind == "" || target.Name == "" {
			return nil, rules.dependencies.Failure(malformed)
		}
		references[i] = reference{target, fields["optional"] == true}
	}
	return references, nil
}

// DeclaresDependencies reports whether the type's FederatedType computes
// dependencies beyond those of a pod spec.
func (t *Type) DeclaresDependencies() bool {
	return t.rules.dependencies != nil || t.rules.references != nil
}
