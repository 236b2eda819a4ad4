package expr

import (
	"encoding/base64"
	"math"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// converter turns a CEL value into a JSON value, within a budget of bytes.
type converter struct {
	budget int
	fault  *report.Fault
}

func (c *converter) fail(format string, args ...any) any {
	if c.fault == nil {
		c.fault = report.Faultf(format, args...)
	}
	return nil
}

func (c *converter) value(v ref.Val, depth int) any {
	c.budget -= 2
	if c.budget < 0 {
		return c.fail("%v", report.ErrBuilt)
	}
	if depth > report.MaxDepth {
		return c.fail("%v", report.ErrDepth)
	}
	switch v := v.(type) {
	case types.Null:
		return nil
	case types.Bool, types.Int:
		return v.Value()
	case types.Uint:
		if v <= math.MaxInt64 {
			return int64(v)
		}
		return uint64(v)
	case types.Double:
		if math.IsInf(float64(v), 0) || math.IsNaN(float64(v)) {
			return c.fail("the CEL gave infinity or NaN, which JSON does not have")
		}
		return tree.Number(float64(v))
	case types.String:
		c.budget -= len(v)
		if c.budget < 0 {
			return c.fail("%v", report.ErrBuilt)
		}
		return string(v)
	case types.Bytes:
		return c.value(types.String(base64.StdEncoding.EncodeToString(v)), depth)
	case types.Timestamp, types.Duration, quantity:
		return v.ConvertToType(types.StringType).Value()
	case *types.Optional:
		if !v.HasValue() && depth == 0 {
			return nil
		} else if !v.HasValue() {
			return c.fail(`the CEL gave an empty optional as a value; write {?"key": value} to leave the key out, or use orValue`)
		}
		return c.value(v.GetValue(), depth)
	case traits.Mapper:
		return c.mapping(v, depth)
	case traits.Lister:
		return c.list(v, depth)
	}
	return c.fail("the CEL gave a value of type %v, which JSON does not have", report.Words(v.Type().TypeName()))
}

func (c *converter) list(v traits.Lister, depth int) any {
	list := []any{}
	for it := v.Iterator(); c.fault == nil && it.HasNext() == types.True; {
		list = append(list, c.value(it.Next(), depth+1))
	}
	if len(list) == 0 && v != writtenEmpty {
		return tree.Computed(list)
	}
	return list
}

func (c *converter) mapping(v traits.Mapper, depth int) any {
	m := tree.Map{}
	for it := v.Iterator(); c.fault == nil && it.HasNext() == types.True; {
		key := it.Next()
		m[tree.Text(c.value(key, depth))] = c.value(v.Get(key), depth+1)
	}
	if c.fault == nil && v.Size() != types.Int(len(m)) {
		return c.fail("the CEL gave a map with two keys that are the same as strings")
	}
	return m
}

// boundedStrings rebinds the two functions whose result can be the product of
// their arguments' sizes, so that they refuse before they build it.
func boundedStrings() []cel.EnvOption {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	return []cel.EnvOption{
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join",
			cel.MemberOverload("list_join", []*cel.Type{texts}, text, cel.UnaryBinding(func(list ref.Val) ref.Val { return join(list, types.String("")) })),
			cel.MemberOverload("list_join_string", []*cel.Type{texts, text}, text, cel.BinaryBinding(join))),
	}
}

func replace(args ...ref.Val) ref.Val {
	s, old, with := string(args[0].(types.String)), string(args[1].(types.String)), string(args[2].(types.String))
	count := strings.Count(s, old)
	if len(args) > 3 && args[3].(types.Int) >= 0 {
		count = min(count, int(args[3].(types.Int)))
	}
	if len(s)+count*(len(with)-len(old)) > report.MaxBuilt {
		return types.WrapErr(report.ErrBuilt)
	}
	return types.String(strings.Replace(s, old, with, count))
}

func join(list, separator ref.Val) ref.Val {
	var parts []string
	between, size := string(separator.(types.String)), 0
	for it := list.(traits.Lister).Iterator(); it.HasNext() == types.True; {
		part, ok := it.Next().(types.String)
		if !ok {
			return types.NewErr("join needs a list of strings")
		}
		size += len(part) + len(between)
		if size > report.MaxBuilt {
			return types.WrapErr(report.ErrBuilt)
		}
		parts = append(parts, string(part))
	}
	return types.String(strings.Join(parts, between))
}

// Failing returns a value for a variable that makes an expression fail where its result depends on it.
func Failing(cause string) any { return types.NewErrFromString(cause) }
