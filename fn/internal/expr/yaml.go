package expr

import (
	"cmp"
	"errors"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// A CEL value cannot say that it was spelt NO or 1.10, and has no null fields. So fromYaml
// notes what it read in a variable of the evaluation, from which toYaml restores them.
const originalsName = internalPrefix + "originals"

var yamlFunctions = []string{"fromYaml", "toYaml"}

// yamlInCEL declares the two functions, which adapt gives that variable as their first argument.
func yamlInCEL() []cel.EnvOption {
	return []cel.EnvOption{
		cel.Variable(originalsName, cel.DynType),
		cel.Function(internalPrefix+"fromYaml", cel.Overload("from_yaml", []*cel.Type{cel.DynType, cel.StringType}, cel.DynType, cel.BinaryBinding(fromYAML))),
		cel.Function(internalPrefix+"toYaml", cel.Overload("to_yaml", []*cel.Type{cel.DynType, cel.DynType}, cel.StringType, cel.BinaryBinding(toYAML))),
	}
}

// fromYAML reads text as an embedded document, so that a key such as on stays a string.
func fromYAML(read, text ref.Val) ref.Val {
	doc, fault := manifest.ReadEmbedded(string(text.(types.String)))
	if fault != nil {
		return types.NewErr("fromYaml needs one YAML or JSON document: %v", cmp.Or(errors.Join(fault.Unwrap()...), errSeveral))
	}
	seen := withoutNulls(manifest.Plain(doc.Value), nil)
	read.Value().(*originals).add(original{doc.Value, seen})
	return types.DefaultTypeAdapter.NativeToValue(seen)
}

var errSeveral = errors.New("this holds several")

func toYAML(read, v ref.Val) ref.Val {
	c := converter{budget: report.MaxBuilt}
	value := c.value(v, 0)
	if c.fault != nil {
		return types.WrapErr(c.fault)
	}
	text := manifest.Encode(read.Value().(*originals).restore(value, original{}))
	if len(text) > report.MaxBuilt {
		return types.WrapErr(report.ErrBuilt)
	}
	return types.String(text)
}
