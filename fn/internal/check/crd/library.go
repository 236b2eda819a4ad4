package crd

import (
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/release-fn/release-fn/fn/internal/expr"
)

var shared struct {
	once sync.Once
	env  *cel.Env
}

// environment has the functions that Kubernetes gives to rules. It is built on first use.
func environment() *cel.Env {
	shared.once.Do(func() {
		env, err := cel.NewEnv(slices.Concat([]cel.EnvOption{
			cel.Variable("self", cel.DynType), cel.Variable("oldSelf", cel.DynType),
			cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
			// Later versions of the strings library format numbers differently.
			ext.Strings(ext.StringsVersion(2)), ext.Sets(), ext.Lists(), ext.TwoVarComprehensions(), ext.Network(),
		}, expr.QuantityLibrary(), listLibrary(), regexLibrary(), urlLibrary(), formatLibrary())...)
		if err != nil {
			panic(err) // no input has a part in it
		}
		shared.env = env
	})
	return shared.env
}

// method declares a function whose first argument is its receiver.
func method(name string, args []*cel.Type, result *cel.Type, do func(args ...ref.Val) ref.Val) cel.EnvOption {
	id := "kubernetes_" + name
	for _, arg := range args {
		id += "_" + arg.String()
	}
	return cel.Function(name, cel.MemberOverload(id, args, result, cel.FunctionBinding(do)))
}

func elements(list ref.Val) []ref.Val {
	var all []ref.Val
	for it := list.(traits.Lister).Iterator(); it.HasNext() == types.True; {
		all = append(all, it.Next())
	}
	return all
}

// compare orders two values. Those that have no order count as equal.
func compare(a, b ref.Val) int {
	comparer, ordered := a.(traits.Comparer)
	if !ordered {
		return 0
	}
	order, _ := comparer.Compare(b).(types.Int)
	return int(order)
}

func listLibrary() []cel.EnvOption {
	list := []*cel.Type{cel.ListType(cel.DynType)}
	listAndValue := []*cel.Type{list[0], cel.DynType}
	extreme := func(name string, find func([]ref.Val, func(a, b ref.Val) int) ref.Val) cel.EnvOption {
		return method(name, list, cel.DynType, func(args ...ref.Val) ref.Val {
			all := elements(args[0])
			if len(all) == 0 {
				return types.NewErr("an empty list has no %s", name)
			}
			return find(all, compare)
		})
	}
	return []cel.EnvOption{
		extreme("min", slices.MinFunc), extreme("max", slices.MaxFunc),
		method("sum", list, cel.DynType, sum),
		method("isSorted", list, cel.BoolType, func(args ...ref.Val) ref.Val {
			return types.Bool(slices.IsSortedFunc(elements(args[0]), compare))
		}),
		method("indexOf", listAndValue, cel.IntType, func(args ...ref.Val) ref.Val {
			return types.Int(slices.IndexFunc(elements(args[0]), func(e ref.Val) bool { return e.Equal(args[1]) == types.True }))
		}),
		method("lastIndexOf", listAndValue, cel.IntType, func(args ...ref.Val) ref.Val {
			for i, element := range slices.Backward(elements(args[0])) {
				if element.Equal(args[1]) == types.True {
					return types.Int(i)
				}
			}
			return types.IntNegOne
		}),
	}
}

func sum(args ...ref.Val) ref.Val {
	all := elements(args[0])
	if len(all) == 0 {
		return types.IntZero
	}
	total := all[0]
	for _, element := range all[1:] {
		adder, adds := total.(traits.Adder)
		if !adds {
			return types.MaybeNoSuchOverloadErr(total)
		}
		total = adder.Add(element)
	}
	return total
}

func regexLibrary() []cel.EnvOption {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	// search passes at most limit matches, or all if it is negative, to convert.
	search := func(args []ref.Val, limit types.Int, convert func([]string) ref.Val) ref.Val {
		compiled := regexpFor(textOf(args[1]))
		if compiled == nil {
			return types.NewErr("%q is no regular expression", textOf(args[1]))
		}
		return convert(compiled.FindAllString(textOf(args[0]), int(limit)))
	}
	first := func(matches []string) ref.Val { return types.String(append(matches, "")[0]) }
	return []cel.EnvOption{
		method("find", []*cel.Type{text, text}, text, func(args ...ref.Val) ref.Val { return search(args, 1, first) }),
		method("findAll", []*cel.Type{text, text}, texts, func(args ...ref.Val) ref.Val { return search(args, -1, stringList) }),
		method("findAll", []*cel.Type{text, text, cel.IntType}, texts, func(args ...ref.Val) ref.Val {
			return search(args, args[2].(types.Int), stringList)
		}),
	}
}

func textOf(v ref.Val) string { return string(v.(types.String)) }

func stringList(list []string) ref.Val { return types.NewStringList(types.DefaultTypeAdapter, list) }
