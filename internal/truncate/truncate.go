// Package truncate cuts messages to the size that a status, an event or a report has room for.
package truncate

import "strings"

const ellipsis = "…"

// Message returns text as valid UTF-8 of at most limit bytes. An ellipsis shows that it was cut.
func Message(text string, limit int) string {
	if len(text) > limit {
		text = text[:max(limit-len(ellipsis), 0)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}
