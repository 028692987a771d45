package upgrade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	celfedfleet "github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/membership"
)

// crds names the file that has the hub's CRDs, as each cluster names the one with its other objects.
const crds = "crds"

// addresses are this run's, by what stands for them in a recording.
func (f *fleet) addresses() map[string]string {
	return map[string]string{
		"https://webhook.example.com": f.webhookURL,
		"https://hub.example.com":     f.plane.Server(hub).Config().Host,
	}
}

// load writes a recording straight to etcd. Through an API server each object would get another UID,
// generation, age and field manager, and celfed's state depends on all four.
func (f *fleet) load(t *testing.T, dir string) {
	f.put(t, hub, filepath.Join(dir, crds+".yaml"))
	f.recorded = map[string]objects{}
	for _, cluster := range clusters {
		f.recorded[cluster] = f.put(t, cluster, filepath.Join(dir, cluster+".yaml"))
	}
	for cluster, recorded := range f.recorded {
		for _, object := range recorded {
			f.eventually(t, func() error {
				return f.plane.Server(cluster).Client.Get(t.Context(), client.ObjectKeyFromObject(object), object.DeepCopy())
			})
		}
	}
	f.issueCredentials(t, pushed, pushed, hub, client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: celfedfleet.Namespace(pushed)})
	f.issueCredentials(t, pulled, hub, pulled, client.ObjectKey{Namespace: celfedfleet.Namespace(pulled), Name: celfedfleet.HubSecretName})
	f.loadedAt = f.revision(t)
}

func (f *fleet) put(t *testing.T, cluster, file string) objects {
	content, err := os.ReadFile(file)
	must(t, err)
	text := string(content)
	for placeholder, address := range f.addresses() {
		text = strings.ReplaceAll(text, placeholder, address)
	}
	var recorded objects
	must(t, yaml.Unmarshal([]byte(text), &recorded))
	for key, object := range recorded {
		value, err := object.MarshalJSON()
		must(t, err)
		_, err = f.etcd.Put(t.Context(), prefixOf(cluster)+key, string(value))
		must(t, err)
	}
	return recorded
}

// issueCredentials fills the Secret with which the keeper reaches the issuer. Joining again would
// too, but it would also bring the member's roles up to date.
func (f *fleet) issueCredentials(t *testing.T, member, issuer, keeper string, name client.ObjectKey) {
	var secret corev1.Secret
	must(t, f.plane.Server(keeper).Client.Get(t.Context(), name, &secret))
	secret.Data = celfedfleet.SecretData(f.plane.Server(issuer).Config())
	must(t, celfedfleet.Token{Member: member, From: time.Now(), Lifetime: membership.DefaultTokenLifetime}.Issue(t.Context(), f.plane.Server(issuer).Client, &secret))
	must(t, f.plane.Server(keeper).Client.Update(t.Context(), &secret))
}
