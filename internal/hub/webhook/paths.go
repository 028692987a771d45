package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	pathsAnnotation = v1alpha1.KeyPrefix + "paths"
	// secretPrefix starts a path's secret part. fleet.HideWebhookPaths looks for it.
	secretPrefix = "key-"
)

// Key gives each check a path that nobody can guess, also from another check's. The empty Key gives none.
type Key string

// OpenKey gives the paths that anyone can call, which are all that a replica without a Guard serves.
const OpenKey Key = "open"

// NewKey draws a Key.
func NewKey() Key { return Key(rand.Text()) }

func (k Key) path(check admission.Check) string {
	if k == OpenKey {
		return "/" + string(check)
	}
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(check))
	return fmt.Sprintf("/%s%x/%s", secretPrefix, mac.Sum(nil)[:16], check)
}

func (k Key) gives(requested string) bool {
	return k != "" && hmac.Equal([]byte(requested), []byte(k.path(admission.Check(path.Base(requested)))))
}

// Paths says which paths are answered. It is stored beside the entries, since an API server whose
// watch lags calls paths that no entry has any more.
type Paths struct {
	Key      Key       `json:"key"`
	Previous Key       `json:"previous,omitempty"`
	Until    time.Time `json:"until,omitzero"` // when Previous ends
}

// PathsOf returns a stored configuration's Paths.
func PathsOf(stored *registrationv1.ValidatingWebhookConfiguration) Paths {
	var paths Paths
	_ = json.Unmarshal([]byte(stored.Annotations[pathsAnnotation]), &paths) // what cannot be read is drawn anew
	// A leader without a Guard writes only the entries.
	if len(stored.Webhooks) > 0 && isOpen(stored.Webhooks[0].ClientConfig) {
		paths.Key = OpenKey
	}
	return paths
}

func isOpen(config registrationv1.WebhookClientConfig) bool {
	address := config.URL
	if config.Service != nil {
		address = config.Service.Path
	}
	return address != nil && !strings.HasPrefix(path.Base(path.Dir(*address)), secretPrefix)
}

// Store puts the Paths into a configuration.
func (p Paths) Store(configuration *registrationv1.ValidatingWebhookConfiguration) {
	encoded, _ := json.Marshal(p) // strings and times of this age always encode
	metav1.SetMetaDataAnnotation(&configuration.ObjectMeta, pathsAnnotation, string(encoded))
}

func (p Paths) include(requested string, now time.Time) bool {
	return p.Key.gives(requested) || now.Before(p.Until) && p.Previous.gives(requested)
}
