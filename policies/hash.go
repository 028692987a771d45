package policies

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
)

var hashBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

// hashOf identifies a JSON value. It is collision-resistant because a matching
// hash is what ties a copy to the decision that was made for it.
func hashOf(value any) string {
	buffer := hashBuffers.Get().(*[4096]byte)
	defer hashBuffers.Put(buffer)
	sum := sha256.Sum256(jsontree.AppendEncoded(buffer[:0], value))
	return hex.EncodeToString(sum[:16])
}

// keyedPrefix starts the hashes that tell nothing of a Secret's values. No other has it, being hexadecimal.
const keyedPrefix = "k"

// Keyed returns a hash in the form that may be shown to those who cannot read its object. A Secret's is
// keyed, or a guessed value could be confirmed. Keying again changes nothing, so it also converts stored ones.
func (s *Set) Keyed(key Key, hash string) string {
	switch {
	case !key.IsSecret() || hash == "" || strings.HasPrefix(hash, keyedPrefix):
		return hash
	case s.hashKey == nil:
		return ""
	}
	mac := hmac.New(sha256.New, s.hashKey)
	mac.Write([]byte(key.String() + "\x00" + hash)) // or a tenant could try guesses on a Secret of their own
	return keyedPrefix + hex.EncodeToString(mac.Sum(nil))[:min(len(hash), 2*sha256.Size)]
}

// Hash identifies the stripped object. It is [Set.Keyed].
func (src *Source) Hash() string {
	if src.hash == "" {
		src.hash = src.set.Keyed(src.Key(), hashOf(src.plain.Object.Object))
	}
	return src.hash
}

// HashOverrides identifies the content of a source's Override, however it was encoded. It is
// [Set.Keyed], and empty for no overrides.
func (s *Set) HashOverrides(key Key, overrides []v1alpha1.ClusterPatch) string {
	if len(overrides) == 0 {
		return ""
	}
	var canonical any
	_ = json.Unmarshal(jsontree.Encode(overrides), &canonical) // encode always gives JSON
	return s.Keyed(key, hashOf(canonical))
}

// RunOf identifies an object that runs to an end, and tells it from an earlier one of the same name.
func RunOf(object *unstructured.Unstructured) string {
	sum := sha256.Sum256([]byte(object.GetUID()))
	return hex.EncodeToString(sum[:8])
}

// Hash identifies the whole copy. It is [Set.Keyed].
func (c *Copy) Hash() string { return c.source.set.Keyed(c.source.Key(), hashOf(c.Object.Object)) }
