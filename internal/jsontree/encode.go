package jsontree

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Append adds to data what json.Marshal gives for the value. It spares the types
// of decoded JSON the reflection, which is most of the cost of hashing an object.
func Append(data []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case string:
		return appendString(data, v), nil
	case int64:
		return strconv.AppendInt(data, v, 10), nil
	case bool:
		return strconv.AppendBool(data, v), nil
	case []any:
		if len(v) > 0 {
			return appendList(data, v)
		}
	case map[string]any:
		if len(v) > 0 {
			return appendMap(data, v)
		}
	}
	encoded, err := json.Marshal(value)
	return append(data, encoded...), err
}

func appendList(data []byte, list []any) (_ []byte, err error) {
	separator := byte('[')
	for _, element := range list {
		if data, err = Append(append(data, separator), element); err != nil {
			return nil, err
		}
		separator = ','
	}
	return append(data, ']'), nil
}

func appendMap(data []byte, fields map[string]any) (_ []byte, err error) {
	type field struct {
		key   string
		value any
	}
	sorted := make([]field, 0, 8)
	for key, value := range fields {
		sorted = append(sorted, field{key, value})
	}
	slices.SortFunc(sorted, func(a, b field) int { return strings.Compare(a.key, b.key) })
	separator := byte('{')
	for _, f := range sorted {
		data = append(appendString(append(data, separator), f.key), ':')
		if data, err = Append(data, f.value); err != nil {
			return nil, err
		}
		separator = ','
	}
	return append(data, '}'), nil
}

func appendString(data []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			escaped, _ := json.Marshal(text) // a string always encodes
			return append(data, escaped...)
		}
	}
	return append(append(append(data, '"'), text...), '"')
}

// Encode gives one form for one value, since map keys are sorted.
func Encode(value any) []byte { return AppendEncoded(nil, value) }

// AppendEncoded is Append for a caller that only compares the result.
func AppendEncoded(buffer []byte, value any) []byte {
	data, err := Append(buffer, value)
	if err != nil {
		// Only what is not JSON, such as a NaN, gets here; an API server refuses it.
		data, _ = json.Marshal(err.Error())
	}
	return data
}
