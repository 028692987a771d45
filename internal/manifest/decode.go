package manifest

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// goDuration is the format of a [metav1.Duration], which allows less than OpenAPI's "duration".
const goDuration = "go-duration"

// Decode fills a struct from a document of a kind that no server knows, such as a test suite.
// It reports every unknown field and wrong type at its line. The struct's type must not be recursive.
func (d *Document) Decode(into any) Problems {
	check := checker{document: d.withoutPositions(), strict: true}
	check.value("", schemaOf(reflect.TypeOf(into)), d.Object.Object)
	if len(check.problems) > 0 {
		return d.locate(check.problems)
	}
	data, err := json.Marshal(d.Object.Object)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return Problems{d.Errorf("", "%v", err)}
	}
	return nil
}

func schemaOf(t reflect.Type) *spec.Schema {
	switch t {
	case reflect.TypeFor[metav1.Time]():
		return spec.DateTimeProperty()
	case reflect.TypeFor[metav1.Duration]():
		return spec.StrFmtProperty(goDuration)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.String:
		return spec.StringProperty()
	case reflect.Bool:
		return spec.BooleanProperty()
	case reflect.Int, reflect.Int32:
		return spec.Int32Property()
	case reflect.Slice:
		return spec.ArrayProperty(schemaOf(t.Elem()))
	case reflect.Map:
		return spec.MapProperty(schemaOf(t.Elem()))
	case reflect.Struct:
		object := new(spec.Schema).Typed("object", "")
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				object.SetProperty(name, *schemaOf(field.Type))
			}
		}
		return object
	default:
		return &spec.Schema{}
	}
}
