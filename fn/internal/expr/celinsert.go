package expr

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// insertFunction is what transformMap and transformMapEntry call to add to their result.
const insertFunction = "cel.@mapInsert"

// quickInserts replaces cel-go's insertFunction. That one checks the type of the
// growing map at each call by listing its keys, which takes quadratic time.
func quickInserts(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := node.(interpreter.InterpretableCall)
	if !isCall || call.Function() != insertFunction {
		return node, nil
	}
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), insert), nil
}

// insert adds to a map either a key and its value, or the entries of another map.
func insert(args ...ref.Val) ref.Val {
	result := args[0].(traits.Mapper)
	if len(args) == 3 {
		return types.InsertMapKeyValue(result, args[1], args[2])
	}
	entries, isMap := args[1].(traits.Mapper)
	if !isMap {
		return types.NewErr("transformMapEntry needs a map for each entry, not a value of type %s", args[1].Type().TypeName())
	}
	for it := entries.Iterator(); it.HasNext() == types.True; {
		key := it.Next()
		grown := types.InsertMapKeyValue(result, key, entries.Get(key))
		if types.IsError(grown) {
			return grown
		}
		result = grown.(traits.Mapper)
	}
	return result
}
