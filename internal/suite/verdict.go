package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/policies"
)

func (c *caseRunner) compareVerdict(verdict admission.Verdict) {
	violations := distinct(verdict.Violations)
	if want := c.Expect.Allowed; want != nil {
		// A denial that comes only from a broken expression must not pass for the denial that was meant.
		byErrorAlone := !*want && c.Expect.Violations == nil && !verdict.Allowed() &&
			!slices.ContainsFunc(violations, func(v policies.Violation) bool { return v.Denies() && !v.Errored })
		switch {
		case *want != verdict.Allowed():
			c.mismatch("allowed", []string{fmt.Sprint(*want)}, append([]string{fmt.Sprint(!*want)}, describeDenials(violations)...))
		case byErrorAlone:
			c.mismatch("allowed", []string{"denied by a validation that is false"}, describeDenials(violations))
		}
	}
	if c.Expect.Violations == nil {
		return
	}
	missing, unexpected := pair(c.Expect.Violations, violations)
	if len(missing) > 0 || len(unexpected) > 0 {
		c.mismatch("violations", missing, unexpected)
	}
}

// distinct drops a policy's repeats of one message, as a server and `check` do.
func distinct(violations []policies.Violation) []policies.Violation {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(violations), func(v policies.Violation) bool {
		text := describeViolation(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// pair gives each expectation a violation of its own, and describes what is left on either side.
// A loose expectation gives way to one that needs its violation, so their order does not matter.
func pair(want []expectedViolation, got []policies.Violation) (missing, unexpected []string) {
	claimedBy := map[int]int{}
	var claim func(w int, tried map[int]bool) bool
	claim = func(w int, tried map[int]bool) bool {
		for g, violation := range got {
			if tried[g] || !want[w].matches(violation) {
				continue
			}
			tried[g] = true
			if other, taken := claimedBy[g]; !taken || claim(other, tried) {
				claimedBy[g] = w
				return true
			}
		}
		return false
	}
	for w, expected := range want {
		if !claim(w, map[int]bool{}) {
			missing = append(missing, expected.String())
		}
	}
	for g, violation := range got {
		if _, taken := claimedBy[g]; !taken {
			unexpected = append(unexpected, describeViolation(violation))
		}
	}
	return missing, unexpected
}

func (e expectedViolation) matches(v policies.Violation) bool {
	return unsetOr(e.Policy, v.Policy.Name) && unsetOr(e.Action, v.Action) && e.accepts(v.Message) &&
		e.Exception == v.Exception && e.Error == v.Errored
}

func (e expectedMessage) accepts(message string) bool {
	return unsetOr(e.Message, message) && strings.Contains(message, e.MessageContains)
}

func unsetOr[T ~string](want, got T) bool { return want == "" || want == got }

func (e expectedViolation) String() string {
	errored := ""
	if e.Error {
		errored = "true"
	}
	return flow("policy", e.Policy, "action", string(e.Action), "message", quoted(e.Message),
		"messageContains", quoted(e.MessageContains), "exception", e.Exception, "error", errored)
}

// describeViolation writes a violation as the expectation that would match it, ready to paste.
func describeViolation(v policies.Violation) string {
	return expectedViolation{
		Policy: v.Policy.Name, Action: v.Action, Exception: v.Exception, Error: v.Errored,
		expectedMessage: expectedMessage{Message: v.Message},
	}.String()
}

func describeDenials(violations []policies.Violation) []string {
	var lines []string
	for _, v := range violations {
		if v.Denies() {
			lines = append(lines, describeViolation(v))
		}
	}
	return lines
}

// flow writes keys and values as a one-line YAML mapping, without those whose value is empty.
func flow(keysAndValues ...string) string {
	var fields []string
	for pair := range slices.Chunk(keysAndValues, 2) {
		if pair[1] != "" {
			fields = append(fields, pair[0]+": "+pair[1])
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%q", text)
}
