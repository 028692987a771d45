package explain

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
)

// minSecretLength keeps a value such as "1" from blanking out ordinary words.
const minSecretLength = 4

// redact hides a Secret's whole values, and long parts of them, in a text that somebody may have copied
// them to. For any other object, or none, it returns the text as it is.
func redact(message string, object *unstructured.Unstructured) string {
	if object == nil || !policies.KeyOf(object).IsSecret() {
		return message
	}
	values := secretValues(object.Object)
	// The longest first, so that no remainder of one shows around another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, value := range values {
		if len(value) >= minSecretLength {
			message = strings.ReplaceAll(message, value, "[redacted]")
		}
	}
	// CEL sees data in base64, so what it cut from a value, or recased, is a run that no ordinary word resembles.
	encoded := strings.ToLower(encodedValues(object.Object))
	return base64Run.ReplaceAllStringFunc(message, func(run string) string {
		if strings.Contains(encoded, strings.ToLower(run)) {
			return "[redacted]"
		}
		return run
	})
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{8,}=*`)

func encodedValues(secret map[string]any) string {
	var all strings.Builder
	entries, _ := secret["data"].(map[string]any)
	for _, entry := range entries {
		value, _ := entry.(string)
		all.WriteString(value + " ")
	}
	return all.String()
}

// secretValues returns each value in the forms in which a message may have it.
func secretValues(secret map[string]any) []string {
	var values []string
	add := func(value string) {
		quoted := strconv.Quote(value)
		values = append(values, value, strings.TrimSpace(value), quoted[1:len(quoted)-1])
	}
	for _, field := range []string{"data", "stringData"} {
		entries, _ := secret[field].(map[string]any)
		for _, entry := range entries {
			value, _ := entry.(string)
			add(value)
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && field == "data" {
				add(string(decoded))
			}
		}
	}
	return values
}
