package expr

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// library returns the functions for regular expressions and hashes.
func library() []cel.EnvOption {
	text := []*cel.Type{cel.StringType}
	return []cel.EnvOption{
		ext.Regex(), boundRegexReplace,
		cel.Function("sha256",
			cel.Overload("sha256_string", text, cel.StringType, cel.UnaryBinding(hash)),
			cel.Overload("sha256_bytes", []*cel.Type{cel.BytesType}, cel.StringType, cel.UnaryBinding(hash))),
	}
}

func hash(v ref.Val) ref.Val {
	sum := sha256.Sum256(v.ConvertToType(types.BytesType).(types.Bytes))
	return types.String(hex.EncodeToString(sum[:]))
}

// boundRegexReplace makes regex.replace refuse a result that is too large before it builds it.
func boundRegexReplace(env *cel.Env) (*cel.Env, error) {
	const name, withCount = "regex.replace", "regex_replace_string_string_string_int"
	bindings, err := env.Functions()[name].Bindings()
	if err != nil {
		return nil, err
	}
	var unbounded functions.FunctionOp
	for _, b := range bindings {
		if b.Operator == withCount {
			unbounded = b.Function
		}
	}
	bounded := cel.FunctionBinding(func(args ...ref.Val) ref.Val {
		count := types.IntNegOne
		if len(args) > 3 {
			count = args[3].(types.Int)
		}
		if replacedSize(args[0].Value().(string), args[1].Value().(string), args[2].Value().(string), count) > report.MaxBuilt {
			return types.WrapErr(report.ErrBuilt)
		}
		return unbounded(args[0], args[1], args[2], count)
	})
	text := cel.StringType
	return cel.Function(name,
		cel.Overload("regex_replace_string_string_string", []*cel.Type{text, text, text}, text, bounded),
		cel.Overload(withCount, []*cel.Type{text, text, text, cel.IntType}, text, bounded))(env)
}

// replacedSize returns the most that text can measure once count matches, or all if that is negative, are replaced.
func replacedSize(text, pattern, with string, count types.Int) int {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return 0 // regex.replace reports that
	}
	size, groups := len(text), strings.Count(with, `\`)
	compiled.ReplaceAllStringFunc(text, func(match string) string {
		if count != 0 {
			count--
			size += len(with) + (groups-1)*len(match)
		}
		return ""
	})
	return size
}
