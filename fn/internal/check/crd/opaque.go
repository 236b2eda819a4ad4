package crd

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

// opaque is a CEL value that only its own methods can look into: a URL, or the name of a format.
type opaque struct {
	kind *cel.Type
	text string
}

func (o opaque) Type() ref.Type { return o.kind }

func (o opaque) Value() any { return o.text }

func (o opaque) Equal(other ref.Val) ref.Val { return types.Bool(other == ref.Val(o)) }

func (o opaque) ConvertToType(t ref.Type) ref.Val {
	if t == types.TypeType {
		return o.kind
	}
	return types.NewErr("a %s cannot become a %s", o.kind.TypeName(), t.TypeName())
}

func (o opaque) ConvertToNative(t reflect.Type) (any, error) {
	return nil, fmt.Errorf("a %s cannot become a %v", o.kind.TypeName(), t)
}

func urlLibrary() []cel.EnvOption {
	kind := cel.OpaqueType("kubernetes.URL")
	text := []*cel.Type{cel.StringType}
	isURL := func(v ref.Val) ref.Val { return types.Bool(succeeds(url.ParseRequestURI(textOf(v)))) }
	getter := func(name string, result *cel.Type, get func(*url.URL) any) cel.EnvOption {
		return method(name, []*cel.Type{kind}, result, func(args ...ref.Val) ref.Val {
			parsed, err := url.Parse(args[0].(opaque).text)
			if err != nil {
				return types.WrapErr(err)
			}
			return types.DefaultTypeAdapter.NativeToValue(get(parsed))
		})
	}
	return []cel.EnvOption{
		cel.Function("isURL", cel.Overload("is_url", text, cel.BoolType, cel.UnaryBinding(isURL))),
		cel.Function("url", cel.Overload("to_url", text, kind, cel.UnaryBinding(func(v ref.Val) ref.Val {
			if isURL(v) != types.True {
				return types.NewErr("%q is no URL", textOf(v))
			}
			return opaque{kind, textOf(v)}
		}))),
		getter("getScheme", cel.StringType, func(u *url.URL) any { return u.Scheme }),
		getter("getHost", cel.StringType, func(u *url.URL) any { return u.Host }),
		getter("getHostname", cel.StringType, func(u *url.URL) any { return u.Hostname() }),
		getter("getPort", cel.StringType, func(u *url.URL) any { return u.Port() }),
		getter("getEscapedPath", cel.StringType, func(u *url.URL) any { return u.EscapedPath() }),
		getter("getQuery", cel.MapType(cel.StringType, cel.ListType(cel.StringType)), func(u *url.URL) any { return map[string][]string(u.Query()) }),
	}
}

// formatLibrary has format.dns1123Label() and its like, whose validate method lists what is wrong with a text.
func formatLibrary() []cel.EnvOption {
	// A prefix may end in a dash. The server then puts one letter in place of its last two characters.
	prefix := func(validate func(string) []string) func(string) []string {
		return func(text string) []string {
			if len(text) > 1 && strings.HasSuffix(text, "-") {
				text = text[:len(text)-2] + "a"
			}
			return validate(text)
		}
	}
	ofSchema := func(format string) func(string) []string {
		return func(text string) []string {
			valid, description := checkFormat(format, text)
			if valid {
				return nil
			}
			return []string{"must be " + description}
		}
	}
	formats := map[string]func(string) []string{
		"dns1123Label": validation.IsDNS1123Label, "dns1123LabelPrefix": prefix(validation.IsDNS1123Label),
		"dns1123Subdomain": validation.IsDNS1123Subdomain, "dns1123SubdomainPrefix": prefix(validation.IsDNS1123Subdomain),
		"dns1035Label": validation.IsDNS1035Label, "dns1035LabelPrefix": prefix(validation.IsDNS1035Label),
		"qualifiedName": content.IsLabelKey, "labelValue": content.IsLabelValue,
		"uri": ofSchema("uri"), "uuid": ofSchema("uuid"), "byte": ofSchema("byte"), "date": ofSchema("date"), "datetime": ofSchema("datetime"),
	}
	kind := cel.OpaqueType("kubernetes.NamedFormat")
	named := func(name ref.Val) ref.Val {
		if formats[textOf(name)] == nil {
			return types.OptionalNone
		}
		return types.OptionalOf(opaque{kind, textOf(name)})
	}
	options := []cel.EnvOption{
		cel.Function("format.named", cel.Overload("format_named", []*cel.Type{cel.StringType}, cel.OptionalType(kind), cel.UnaryBinding(named))),
		method("validate", []*cel.Type{kind, cel.StringType}, cel.OptionalType(cel.ListType(cel.StringType)), func(args ...ref.Val) ref.Val {
			problems := formats[args[0].(opaque).text](textOf(args[1]))
			if len(problems) == 0 {
				return types.OptionalNone
			}
			return types.OptionalOf(stringList(problems))
		}),
	}
	for name := range formats {
		get := cel.FunctionBinding(func(...ref.Val) ref.Val { return opaque{kind, name} })
		options = append(options, cel.Function("format."+name, cel.Overload("format_"+name, nil, kind, get)))
	}
	return options
}
