package engine

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/celfed/celfed/internal/decoding"
)

// boundedQuantities replaces the two functions of Kubernetes' library that parse a quantity. Their
// cost goes by the text's length, and nothing interrupts the minutes that "1e-99999999" takes.
func boundedQuantities() []cel.EnvOption {
	parsing := func(result func(apiservercel.Quantity, error) ref.Val) cel.OverloadOpt {
		return cel.UnaryBinding(func(arg ref.Val) ref.Val {
			text, ok := arg.Value().(string)
			if !ok {
				return types.MaybeNoSuchOverloadErr(arg)
			}
			quantity, err := decoding.ParseQuantity(text)
			return result(apiservercel.Quantity{Quantity: &quantity}, err)
		})
	}
	text := []*cel.Type{cel.StringType}
	return []cel.EnvOption{
		cel.Function("isQuantity", cel.Overload("is_quantity_string", text, cel.BoolType,
			parsing(func(_ apiservercel.Quantity, err error) ref.Val { return types.Bool(err == nil) }))),
		cel.Function("quantity", cel.Overload("string_to_quantity", text, apiservercel.QuantityType,
			parsing(func(quantity apiservercel.Quantity, err error) ref.Val {
				if err != nil {
					return types.WrapErr(err)
				}
				return quantity
			}))),
	}
}
