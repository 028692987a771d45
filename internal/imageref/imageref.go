// Package imageref reads image references as Kubernetes and its container runtimes do.
package imageref

import (
	_ "crypto/sha256" // a digest parses only if its algorithm is linked in
	_ "crypto/sha512"
	"fmt"
	"strings"
	"unicode"

	"github.com/distribution/reference"
	"k8s.io/utils/lru"
)

// Latest is the tag of a reference that has neither tag nor digest.
const Latest = "latest"

// maxLength is above the longest host, repository, tag and digest together. It bounds the time to parse.
const maxLength = 1024

// Reference is an image reference in normal form. It has a tag, a digest or both.
type Reference struct{ Registry, Repository, Tag, Digest string }

// recent spares the regular expressions, since each policy on images parses those of every copy again.
var recent = lru.New(1024)

// Parse fills in what a runtime assumes: redis is docker.io/library/redis:latest.
func Parse(text string) (Reference, error) {
	if len(text) > maxLength {
		return Reference{}, fmt.Errorf("a text of %d bytes is too long for an image reference", len(text))
	}
	if known, found := recent.Get(text); found {
		return known.(Reference), nil
	}
	text = strings.Clone(text) // it may be part of a whole request
	named, err := reference.ParseNormalizedNamed(text)
	if err != nil {
		return Reference{}, fmt.Errorf("%q is not an image reference: %w", text, err)
	}
	parsed := Reference{Registry: reference.Domain(named), Repository: reference.Path(named)}
	if tagged, ok := reference.TagNameOnly(named).(reference.Tagged); ok {
		parsed.Tag = tagged.Tag()
	}
	if digested, ok := named.(reference.Digested); ok {
		parsed.Digest = digested.Digest().String()
	}
	recent.Add(text, parsed)
	return parsed, nil
}

// Unfinished returns the registry and the repository of a text with a parameter in it, such as
// registry.example.com/web:{{tag}}. Each is empty unless it ends before the parameter starts.
func Unfinished(text string) Reference {
	literal := text[:len(text)-len(strings.TrimLeftFunc(text, func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("._-/:@", c)
	}))]
	host, rest, hasPath := strings.Cut(literal, "/")
	if end := strings.IndexAny(rest, ":@"); end >= 0 {
		if named, err := Parse(host + "/" + rest[:end]); err == nil {
			return Reference{Registry: named.Registry, Repository: named.Repository}
		}
	}
	if named, err := Parse(host + "/any"); err == nil && hasPath {
		return Reference{Registry: named.Registry}
	}
	return Reference{}
}

func (r Reference) String() string {
	text := r.Registry + "/" + r.Repository
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// Move replaces the registry by a host with an optional path. The rest stays as it was written, since a
// mirror knows no library/ unless it is told. What is there already, or names no image, is left alone.
func Move(text, registry string) string {
	name, _, _ := strings.Cut(text, "@")
	parsed, err := Parse(name)
	if err != nil || strings.HasPrefix(text, registry+"/") {
		return text
	}
	// The first part is a host, perhaps under an older name, unless the repository starts with it.
	if first, rest, ok := strings.Cut(text, "/"); ok && (first == parsed.Registry || !strings.HasPrefix(parsed.Repository, first+"/")) {
		text = rest
	}
	return registry + "/" + text
}
