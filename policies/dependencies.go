package policies

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/internal/jsontree"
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
	for _, list := range containerLists {
		add("ConfigMap", list+"/*/envFrom/*/configMapRef/name")
		add("ConfigMap", list+"/*/env/*/valueFrom/configMapKeyRef/name")
		add("Secret", list+"/*/envFrom/*/secretRef/name")
		add("Secret", list+"/*/env/*/valueFrom/secretKeyRef/name")
	}
	return references
}()

// everyClusterHas is what pods name and each cluster makes for itself.
var everyClusterHas = []v1alpha1.Target{
	{APIVersion: "v1", Kind: "ServiceAccount", Name: "default"},
	{APIVersion: "v1", Kind: "ConfigMap", Name: "kube-root-ca.crt"},
}

type dependencyList struct {
	targets []v1alpha1.Target
	err     error
}

// Dependencies is [Type.Dependencies] of the copy. The slice must not be changed.
func (c *Copy) Dependencies(ctx context.Context) ([]v1alpha1.Target, error) {
	if c.dependencies == nil {
		targets, err := c.source.Type.Dependencies(ctx, c.Object)
		c.dependencies = &dependencyList{targets, err}
	}
	return c.dependencies.targets, c.dependencies.err
}

// HasDependencies reports whether the type's objects can need others beside them.
func (t *Type) HasDependencies() bool { return t.IsWorkload() || t.DeclaresDependencies() }

// Dependencies returns the objects that one needs beside it, in a fixed order.
func (t *Type) Dependencies(ctx context.Context, object *unstructured.Unstructured) ([]v1alpha1.Target, error) {
	targets, err := t.declaredDependencies(ctx, object)
	targets = slices.Concat(targets, t.podDependencies(object), t.tokenAccount(object))
	slices.SortFunc(targets, func(a, b v1alpha1.Target) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.APIVersion, b.APIVersion), strings.Compare(a.Name, b.Name))
	})
	return slices.Compact(targets), err
}

func (t *Type) podDependencies(object *unstructured.Unstructured) []v1alpha1.Target {
	if t.podSpec == nil {
		return nil
	}
	var targets []v1alpha1.Target
	podSpec, _ := t.podSpec.Get(object.Object)
	for _, reference := range podReferences {
		reference.name.Find(podSpec, func(_ jsontree.Pointer, value any) {
			name, _ := value.(string)
			target := v1alpha1.Target{APIVersion: "v1", Kind: reference.kind, Name: name}
			if name != "" && !slices.Contains(everyClusterHas, target) {
				targets = append(targets, target)
			}
		})
	}
	return targets
}

// tokenAccount is the ServiceAccount of a token Secret, without which a member deletes the Secret.
func (t *Type) tokenAccount(object *unstructured.Unstructured) []v1alpha1.Target {
	if t.Kind.GroupKind() != secretKind || object.Object["type"] != string(corev1.SecretTypeServiceAccountToken) {
		return nil
	}
	account := v1alpha1.Target{APIVersion: "v1", Kind: "ServiceAccount", Name: object.GetAnnotations()[corev1.ServiceAccountNameKey]}
	if account.Name == "" || slices.Contains(everyClusterHas, account) {
		return nil
	}
	return []v1alpha1.Target{account}
}

func (t *Type) declaredDependencies(ctx context.Context, object *unstructured.Unstructured) ([]v1alpha1.Target, error) {
	rules := t.rules
	if rules.dependencies == nil {
		return nil, nil
	}
	failed := func(err error) ([]v1alpha1.Target, error) {
		return nil, rules.dependencies.failure(err)
	}
	value, err := rules.run(ctx, object).JSON(rules.dependencies.program)
	if err != nil {
		return failed(err)
	}
	malformed := errors.New("must give a list of maps with apiVersion, kind and name")
	list, ok := value.([]any)
	if !ok {
		return failed(malformed)
	}
	targets := make([]v1alpha1.Target, len(list))
	for i, element := range list {
		fields, _ := element.(map[string]any)
		text := func(name string) string { s, _ := fields[name].(string); return s }
		targets[i] = v1alpha1.Target{APIVersion: text("apiVersion"), Kind: text("kind"), Name: text("name")}
		if targets[i].APIVersion == "" || targets[i].Kind == "" || targets[i].Name == "" {
			return failed(malformed)
		}
	}
	return targets, nil
}
