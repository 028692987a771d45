package apiserver

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const tooMuchData = "must be at most 1 MiB in all"

func (v *validator) configMap(c *corev1.ConfigMap) {
	v.name(c, validation.IsDNS1123Subdomain)
	v.refuseIf(entries(v, "data", c.Data)+entries(v, "binaryData", c.BinaryData) > corev1.MaxSecretSize, "data", tooMuchData)
}

// secretKeys is what each type of Secret must hold.
var secretKeys = map[corev1.SecretType][]string{
	corev1.SecretTypeTLS:              {corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
	corev1.SecretTypeDockerConfigJson: {corev1.DockerConfigJsonKey},
	corev1.SecretTypeSSHAuth:          {corev1.SSHAuthPrivateKey},
}

func (v *validator) secret(s *corev1.Secret) {
	v.name(s, validation.IsDNS1123Subdomain)
	v.refuseIf(entries(v, "data", s.Data) > corev1.MaxSecretSize, "data", tooMuchData)
	for _, key := range secretKeys[s.Type] {
		_, present := s.Data[key]
		v.require(present, "data."+key)
	}
}

// entries checks the keys, and returns the size of the values.
func entries[Value string | []byte](v *validator, field string, data map[string]Value) (size int) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		v.format(field+"."+key, validation.IsConfigMapKey(key))
		size += len(data[key])
	}
	return size
}

func (v *validator) claim(c *corev1.PersistentVolumeClaim) {
	v.name(c, validation.IsDNS1123Subdomain)
	v.require(len(c.Spec.AccessModes) > 0, "spec.accessModes")
	const field = "spec.resources.requests.storage"
	if size, present := c.Spec.Resources.Requests[corev1.ResourceStorage]; v.require(present, field) {
		v.refuseIf(size.Sign() <= 0, field, "must be greater than zero")
	}
}
