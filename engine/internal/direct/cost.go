package direct

import (
	"math"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apiserver/pkg/cel/library"
)

// cost bounds what is counted for a call. Kubernetes prices its own functions.
// Of the others, all that are not named here are at most linear in their
// arguments and result.
func (fn *function) cost(args []ref.Val, result ref.Val) float64 {
	if cost := (&library.CostEstimator{}).CallCost(fn.name, fn.overload, args, result); cost != nil {
		return float64(*cost)
	}
	linear := common.ListCreateBaseCost + size(result)
	for _, arg := range args {
		linear += size(arg)
	}
	switch fn.name {
	case overloads.Matches:
		return regexCost(size(args[0]), size(args[1]))
	case overloads.Contains:
		return searchCost(size(args[0]), size(args[1]))
	case "sets.contains", "sets.intersects", "sets.equivalent":
		return 2 * size(args[0]) * size(args[1])
	case "distinct", "sort", "@sortByAssociatedKeys", "flatten":
		if types.IsError(result) {
			return math.Inf(1) // cel-go's pricing of these can panic on an error
		}
		if depth, ok := args[len(args)-1].(types.Int); ok {
			return linear + float64(depth)*size(args[0])
		}
		return linear + 3*size(args[0])*size(args[0])
	default:
		return linear
	}
}

// scanCost bounds the cost of one pass over a string.
func scanCost(length float64) float64 { return length*common.StringTraversalCostFactor + 1 }

// equalityCost bounds, with stepCost, the cost of comparing any string with this one.
func equalityCost(text string) int { return len(text) / 8 }

func searchCost(text, part float64) float64 { return scanCost(text) * scanCost(part) }

func regexCost(text, pattern float64) float64 {
	return scanCost(text+1) * (pattern*common.RegexStringLengthCostFactor + 1)
}

// size is no less than the size by which cel-go prices a value.
func size(value any) float64 {
	switch v := value.(type) {
	case string:
		return float64(len(v))
	case types.String:
		return float64(len(v))
	case []any:
		return float64(len(v))
	case map[string]any:
		return float64(len(v))
	case traits.Sizer:
		n, _ := v.Size().(types.Int)
		return float64(n)
	case *types.Optional:
		if v.HasValue() {
			return size(v.GetValue())
		}
	}
	return 1
}
