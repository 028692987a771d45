package engine

import (
	"fmt"
	"reflect"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/celfed/celfed/internal/imageref"
)

// The functions that parse an image reference. Each has one overload, of the same name.
const (
	functionImage   = "image"
	functionIsImage = "isImage"
)

var imageType = cel.OpaqueType("celfed.Image")

// imageLibrary is image() and what goes with it, in the manner of Kubernetes' url().
type imageLibrary struct{}

func (imageLibrary) CompileOptions() []cel.EnvOption {
	parsing := func(name string, result *cel.Type, give func(imageref.Reference, error) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.Overload("string_"+name, []*cel.Type{cel.StringType}, result,
			cel.UnaryBinding(func(text ref.Val) ref.Val { return give(imageref.Parse(string(text.(types.String)))) })))
	}
	reading := func(read func(image) string) cel.OverloadOpt {
		return cel.UnaryBinding(func(value ref.Val) ref.Val { return types.String(read(value.(image))) })
	}
	part := func(name string, read func(image) string) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("image_"+name, []*cel.Type{imageType}, cel.StringType, reading(read)))
	}
	return []cel.EnvOption{
		parsing(functionIsImage, cel.BoolType, func(_ imageref.Reference, err error) ref.Val { return types.Bool(err == nil) }),
		parsing(functionImage, imageType, func(parsed imageref.Reference, err error) ref.Val {
			if err != nil {
				return types.WrapErr(err)
			}
			return image{parsed}
		}),
		part("registry", func(i image) string { return i.Registry }),
		part("repository", func(i image) string { return i.Repository }),
		part("tag", func(i image) string { return i.Tag }),
		part("digest", func(i image) string { return i.Digest }),
		cel.Function(overloads.TypeConvertString, cel.Overload("image_to_string", []*cel.Type{imageType}, cel.StringType, reading(image.String))),
	}
}

// ProgramOptions prices parsing, which runs a long regular expression, at 1 for each byte.
func (imageLibrary) ProgramOptions() []cel.ProgramOption {
	cost := func(args []ref.Val, _ ref.Val) *uint64 {
		text, _ := args[0].(types.String)
		return new(uint64(len(text)) + 1)
	}
	return []cel.ProgramOption{cel.CostTrackerOptions(
		interpreter.OverloadCostTracker("string_"+functionImage, cost),
		interpreter.OverloadCostTracker("string_"+functionIsImage, cost),
	)}
}

// imageCalls reports the uses of the library, for an expression that an API server must compile too.
func imageCalls(checked *cel.Ast) (issues Issues) {
	for _, call := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		if name := call.AsCall().FunctionName(); name == functionImage || name == functionIsImage {
			at := checked.NativeRep().SourceInfo().GetStartLocation(call.ID())
			issues = append(issues, Issue{Line: at.Line(), Column: at.Column() + 1, Message: name + "() is celfed's, and an API server does not have it"})
		}
	}
	return issues
}

// image is a reference as a CEL value. Two are equal if their normal forms are.
type image struct{ imageref.Reference }

func (i image) Type() ref.Type              { return imageType }
func (i image) Value() any                  { return i.Reference }
func (i image) Equal(other ref.Val) ref.Val { return types.Bool(other == ref.Val(i)) }

func (i image) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("an image cannot be converted to %v", to)
}

func (i image) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return imageType
	}
	return types.NewErr("an image cannot be converted to %s", to.TypeName())
}
