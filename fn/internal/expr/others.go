package expr

import (
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// OthersName is the top-level name that holds Others. No template or expression
// can spell it: where it is among the names, they may call the functions of Others.
const OthersName = "@others"

// Others are the other objects of a run. What they return has no null field.
type Others interface {
	// Lookup takes at most one namespace.
	Lookup(kind, name string, namespace ...string) (tree.Map, error)
	Objects(kind string) ([]any, error)
	ConfigHash(object tree.Map) string
}

var othersFunctions = []string{"lookup", "objects", "configHash"}

// othersReads is what a call of one of those reads.
var othersReads = Reads{{OthersName}, {"object", "metadata", "namespace"}}

// Others reports whether other objects are read.
func (r Reads) Others() bool {
	return slices.ContainsFunc(r, func(read []string) bool { return slices.Equal(read, othersReads[0]) })
}

// WithoutNulls returns an object as CEL is to see it.
func WithoutNulls(object tree.Map) tree.Map { return withoutNulls(object, nil).(tree.Map) }

func (r *run) lookup(kind, name string, namespace ...string) (tree.Map, error) {
	if len(namespace) > 1 {
		return nil, report.Faultf("lookup takes a kind, a name and at most one namespace")
	}
	return r.others.Lookup(kind, name, namespace...)
}

func (r *run) objects(kind string) ([]any, error) { return r.others.Objects(kind) }

func (r *run) configHash(object tree.Map) string { return r.others.ConfigHash(object) }

func othersInCEL() []cel.EnvOption {
	text := func(v ref.Val) string { return string(v.(types.String)) }
	lookup := cel.FunctionBinding(func(args ...ref.Val) ref.Val {
		var namespace []string
		if len(args) > 3 {
			namespace = []string{text(args[3])}
		}
		object, err := args[0].Value().(Others).Lookup(text(args[1]), text(args[2]), namespace...)
		if err != nil {
			return types.WrapErr(err)
		}
		return types.DefaultTypeAdapter.NativeToValue(object)
	})
	objects := cel.BinaryBinding(func(others, kind ref.Val) ref.Val {
		list, err := others.Value().(Others).Objects(text(kind))
		if err != nil {
			return types.WrapErr(err)
		}
		return types.DefaultTypeAdapter.NativeToValue(list)
	})
	configHash := cel.BinaryBinding(func(others, object ref.Val) ref.Val {
		native, isNative := object.Value().(tree.Map)
		if !isNative {
			return types.NewErr("configHash takes object, or what lookup gives")
		}
		return types.String(others.Value().(Others).ConfigHash(native))
	})
	object := cel.MapType(cel.StringType, cel.DynType)
	return []cel.EnvOption{
		cel.Function(internalPrefix+"lookup",
			cel.Overload("lookup", []*cel.Type{cel.DynType, cel.StringType, cel.StringType}, object, lookup),
			cel.Overload("lookup_in", []*cel.Type{cel.DynType, cel.StringType, cel.StringType, cel.StringType}, object, lookup)),
		cel.Function(internalPrefix+"objects", cel.Overload("objects", []*cel.Type{cel.DynType, cel.StringType}, cel.ListType(object), objects)),
		cel.Function(internalPrefix+"configHash", cel.Overload("configHash", []*cel.Type{cel.DynType, object}, cel.StringType, configHash)),
	}
}
