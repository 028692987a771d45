package decoding

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Kubernetes writes out every digit that an exponent stands for, to round a quantity or to compare it.
const (
	maxDigits         = 100
	maxExponentDigits = 3
)

// ErrOutOfRange refuses a quantity that would take too long to compute with.
var ErrOutOfRange = errors.New("a quantity may have at most 100 digits, and an exponent from -999 to 999")

// IsOutOfRange reports whether a text, if it is read as a quantity, is to be refused with ErrOutOfRange.
func IsOutOfRange(text string) bool {
	number := strings.TrimLeft(strings.TrimSpace(text), "+-")
	suffix := strings.TrimLeft(number, "0123456789.")
	if digits := number[:len(number)-len(suffix)]; len(digits)-strings.Count(digits, ".") > maxDigits {
		return true
	}
	if suffix == "" || suffix[0] != 'e' && suffix[0] != 'E' {
		return false
	}
	exponent := strings.TrimLeft(suffix[1:], "+-0")
	return len(exponent) > maxExponentDigits && strings.Trim(exponent, "0123456789") == ""
}

// ParseQuantity is [resource.ParseQuantity] for a text that anyone may have written.
func ParseQuantity(text string) (resource.Quantity, error) {
	if IsOutOfRange(text) {
		return resource.Quantity{}, ErrOutOfRange
	}
	return resource.ParseQuantity(text)
}

// OutOfRange returns the quantities that are out of range in a value that stands for a Go type.
func OutOfRange(path string, value any, t reflect.Type) []Problem {
	if !hasSuspect(value) {
		return nil
	}
	// Only the type tells a quantity from a commit's hash.
	return slices.DeleteFunc(check(path, value, t), func(p Problem) bool { return p.Message != ErrOutOfRange.Error() })
}

func hasSuspect(value any) bool {
	switch value := value.(type) {
	case string:
		return IsOutOfRange(value)
	case []any:
		return slices.ContainsFunc(value, hasSuspect)
	case map[string]any:
		for _, field := range value {
			if hasSuspect(field) {
				return true
			}
		}
	}
	return false
}
