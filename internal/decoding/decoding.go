// Package decoding fills Go types from unstructured values. Kubernetes' converter stops at the first
// mistake, names no field, cuts integers down to size and can spend minutes on one quantity.
package decoding

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Problem is a field that cannot be decoded. Its message quotes no value.
type Problem struct{ Field, Message string }

func (p Problem) Error() string { return p.Field + ": " + p.Message }

// Into fills the struct that out points to from the fields at a path, which is empty for a whole
// object. It leaves out each of them that has a problem anywhere below it.
func Into(out any, path string, fields map[string]any) (problems []Problem) {
	sound := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		found := checkStruct(path, map[string]any{name: fields[name]}, reflect.TypeOf(out).Elem())
		if problems = append(problems, found...); len(found) == 0 {
			sound[name] = fields[name]
		}
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(sound, out); err != nil {
		problems = append(problems, Problem{path, err.Error()})
	}
	return problems
}

func check(path string, value any, t reflect.Type) (problems []Problem) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil {
		return nil
	}
	fields, isMap := value.(map[string]any)
	items, isList := value.([]any)
	var complaint string
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		complaint = checkUnmarshaler(value, t)
	case t.Kind() == reflect.Struct && isMap:
		return checkStruct(path, fields, t)
	case t.Kind() == reflect.Map && isMap:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			problems = append(problems, check(path+"["+key+"]", fields[key], t.Elem())...)
		}
	case t.Kind() == reflect.Slice && isList:
		for i, item := range items {
			problems = append(problems, check(fmt.Sprintf("%s[%d]", path, i), item, t.Elem())...)
		}
	default:
		complaint = checkPlain(value, t)
	}
	if complaint != "" {
		problems = append(problems, Problem{path, complaint})
	}
	return problems
}

func checkStruct(path string, fields map[string]any, t reflect.Type) (problems []Problem) {
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			problems = append(problems, checkStruct(path, fields, field.Type)...)
		case name != "" && fields[name] != nil:
			problems = append(problems, check(strings.TrimPrefix(path+"."+name, "."), fields[name], field.Type)...)
		}
	}
	return problems
}

// checkUnmarshaler asks a type that reads itself.
func checkUnmarshaler(value any, t reflect.Type) (complaint string) {
	if text, _ := value.(string); t == reflect.TypeFor[resource.Quantity]() && IsOutOfRange(text) {
		return ErrOutOfRange.Error()
	}
	target := reflect.New(t).Interface()
	if data, err := json.Marshal(value); err == nil && target.(json.Unmarshaler).UnmarshalJSON(data) == nil {
		return ""
	}
	switch target.(type) {
	case *resource.Quantity:
		return "must be a quantity, such as 500m, 2 or 256Mi"
	case *intstr.IntOrString:
		return "must be a string, or an integer that fits in 32 bits"
	case *metav1.Time, *metav1.MicroTime:
		return "must be a time, such as 2027-03-01T00:00:00Z"
	case interface{ Hours() float64 }:
		return "must be a duration, such as 90s or 1h30m"
	default:
		return "must be a " + t.Name()
	}
}

func checkPlain(value any, t reflect.Type) (complaint string) {
	unless := func(fits bool, complaint string) string {
		if fits {
			return ""
		}
		return complaint
	}
	text, isText := value.(string)
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "must be an object"
	case reflect.Slice:
		if t.Elem().Kind() != reflect.Uint8 {
			return "must be a list"
		}
		_, err := base64.StdEncoding.DecodeString(text)
		return unless(isText && err == nil, "must be base64")
	case reflect.String:
		return unless(isText, "must be a string")
	case reflect.Bool:
		return unless(reflect.ValueOf(value).Kind() == reflect.Bool, "must be true or false")
	case reflect.Int, reflect.Int32, reflect.Int64:
		n, isInteger := integer(value)
		return unless(isInteger && !t.OverflowInt(n), fmt.Sprintf("must be an integer that fits in %d bits", t.Bits()))
	default:
		return ""
	}
}

func integer(value any) (int64, bool) {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return v.Int(), true
	case v.CanFloat() && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) < math.MaxInt64:
		return int64(v.Float()), true
	default:
		return 0, false
	}
}
