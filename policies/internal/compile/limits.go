package compile

import "unicode/utf8"

// The limits on the kinds that tenants write. All policies are compiled in one line, and every
// decision waits for it, so no tenant may take long. Type checking can take time in the square of an
// expression's length.
const (
	tenantExpressionLength = 4_000
	tenantPolicyLength     = 32_000
	tenantExpressions      = 1_000
)

// withinLimits reports whether an expression may be compiled. The one that takes a policy past a
// limit gets the problem.
func (c *Compiler) withinLimits(field, source string) bool {
	if !c.Limited {
		return true
	}
	if c.full {
		return false
	}
	length := utf8.RuneCountInString(source)
	if length > tenantExpressionLength {
		c.Problem(field, "has %d characters, and the limit is %d; move its data to spec.params", length, tenantExpressionLength)
		return false
	}
	c.length += length
	if c.full = c.length > tenantPolicyLength || len(c.Expressions) >= tenantExpressions; c.full {
		c.Problem(field, "takes the policy past its limit of %d expressions with %d characters in all; split the policy", tenantExpressions, tenantPolicyLength)
	}
	return !c.full
}
