package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// scalars maps Go types to the table's, where their JSON form is not their structure.
var scalars = map[string]string{
	"string": "&stringType", "bool": "&booleanType",
	"int": "&integerType", "int32": "&integerType", "int64": "&integerType", "uint32": "&integerType", "uint64": "&integerType",

	"k8s.io/apimachinery/pkg/api/resource.Quantity":   "&quantityType",
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": "&intOrStringType",
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    "&anyType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.FieldsV1":   "&anyType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Time":       "&stringType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.MicroTime":  "&stringType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Duration":   "&stringType",
}

var listMapKey = regexp.MustCompile(`\+(?:k8s:)?listMapKey=(\w+)`)

// table collects the Go source of each struct that a built-in kind reaches.
type table struct {
	modules  []module
	packages map[string]*pkg
	structs  map[string]string
	err      error
}

// generate returns the table of built-in kinds. It reads the source of the k8s.io/api in
// go.mod, and not its types, because a list's further keys are stated only in comments.
func generate() ([]byte, error) {
	api, err := findModule("k8s.io/api")
	if err != nil {
		return nil, err
	}
	machinery, err := findModule("k8s.io/apimachinery")
	if err != nil {
		return nil, err
	}
	t := &table{modules: []module{api, machinery}, packages: map[string]*pkg{}, structs: map[string]string{}}
	kinds := t.kinds(api)
	if t.err != nil {
		return nil, t.err
	}

	var out bytes.Buffer
	fmt.Fprintf(&out, "// Code generated from k8s.io/api %s by go generate. DO NOT EDIT.\n\npackage kube\n\n", api.version)
	fmt.Fprintf(&out, "var builtinKinds = []builtinKind{\n%s}\n\n", strings.Join(kinds, ""))
	fmt.Fprintf(&out, "var clusterScopedKinds = []groupKind{\n%s}\n\n", strings.Join(t.clusterScoped(), ""))
	for _, name := range slices.Sorted(maps.Keys(t.structs)) {
		fmt.Fprintf(&out, "var %s = %s\n", name, t.structs[name])
	}
	return format.Source(out.Bytes())
}

// kinds returns a sorted row for each struct that has an object's header.
func (t *table) kinds(api module) []string {
	registers, err := filepath.Glob(filepath.Join(api.dir, "*", "v*", "register.go"))
	t.err = errors.Join(t.err, err)
	var rows []string
	for _, register := range registers {
		dir := filepath.Dir(register)
		version := filepath.Base(dir)
		p := t.load(path.Join(api.path, filepath.Base(filepath.Dir(dir)), version))
		for name, d := range p.types {
			if p.group != nil && embeds(d, "TypeMeta") && embeds(d, "ObjectMeta") {
				rows = append(rows, fmt.Sprintf("{%q, %q, %s},\n", path.Join(*p.group, version), name, t.named(p, name, nil)))
			}
		}
	}
	slices.Sort(rows)
	return rows
}

// clusterScoped returns a sorted row for each loaded kind that has no namespace.
func (t *table) clusterScoped() []string {
	var rows []string
	for _, p := range t.packages {
		for _, name := range p.clusterScoped {
			if p.group != nil && embeds(p.types[name], "ObjectMeta") {
				rows = append(rows, fmt.Sprintf("{%q, %q},\n", *p.group, name))
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func embeds(d declaration, name string) bool {
	s, ok := d.expr.(*ast.StructType)
	return ok && slices.ContainsFunc(s.Fields.List, func(f *ast.Field) bool {
		sel, ok := f.Type.(*ast.SelectorExpr)
		return ok && len(f.Names) == 0 && sel.Sel.Name == name
	})
}

func (t *table) load(importPath string) *pkg {
	if p, ok := t.packages[importPath]; ok {
		return p
	}
	p, err := (*pkg)(nil), fmt.Errorf("package %s is outside the API modules", importPath)
	for _, m := range t.modules {
		if rest, ok := strings.CutPrefix(importPath, m.path+"/"); ok {
			p, err = parsePackage(importPath, filepath.Join(m.dir, rest))
		}
	}
	t.err = errors.Join(t.err, err)
	t.packages[importPath] = cmp.Or(p, &pkg{})
	return t.packages[importPath]
}

// reference returns an expression for the type of a field.
func (t *table) reference(d declaration, field *ast.Field) string {
	switch e := d.expr.(type) {
	case *ast.StarExpr:
		return t.reference(d.with(e.X), field)
	case *ast.MapType:
		return fmt.Sprintf("&Type{Kind: Map, Elem: %s}", t.reference(d.with(e.Value), nil))
	case *ast.ArrayType:
		if id, ok := e.Elt.(*ast.Ident); ok && id.Name == "byte" {
			return scalars["string"]
		}
		return fmt.Sprintf("&Type{Kind: List, Elem: %s, %s}", t.reference(d.with(e.Elt), nil), strategy(field))
	}
	p, name := t.resolve(d)
	return t.named(p, name, field)
}

func (t *table) resolve(d declaration) (*pkg, string) {
	if sel, ok := d.expr.(*ast.SelectorExpr); ok {
		return t.load(d.imports[sel.X.(*ast.Ident).Name]), sel.Sel.Name
	}
	return d.pkg, fmt.Sprint(d.expr)
}

func (t *table) named(p *pkg, name string, field *ast.Field) string {
	if scalar := cmp.Or(scalars[name], scalars[p.path+"."+name]); scalar != "" {
		return scalar
	}
	d, ok := p.types[name]
	if !ok {
		t.err = errors.Join(t.err, fmt.Errorf("no type %s in %s", name, p.path))
		return "nil"
	}
	if _, ok := d.expr.(*ast.StructType); !ok {
		return t.reference(d, field)
	}
	variable, atomic := path.Base(path.Dir(p.path))+"V"+path.Base(p.path)[1:]+name, ""
	if tag(field, "patchStrategy") == "replace" {
		variable, atomic = variable+"Atomic", "Strategy: Replace, "
	}
	source, started := t.structs[variable]
	if started && source == "" {
		return "&anyType" // static data cannot refer to itself, so a recursive type ends here
	}
	if !started {
		t.structs[variable] = ""
		fields := t.fields(d)
		slices.Sort(fields)
		t.structs[variable] = fmt.Sprintf("Type{Kind: Struct, Name: %q, %sFields: []Field{%s}}", name, atomic, strings.Join(fields, ", "))
	}
	return "&" + variable
}

func (t *table) fields(d declaration) []string {
	s, ok := d.expr.(*ast.StructType)
	if !ok {
		p, name := t.resolve(d)
		return t.fields(p.types[name])
	}
	var fields []string
	for _, f := range s.Fields.List {
		name, _, _ := strings.Cut(tag(f, "json"), ",")
		switch {
		case name == "" && len(f.Names) == 0:
			fields = append(fields, t.fields(d.with(f.Type))...)
		case name != "" && name != "-":
			fields = append(fields, fmt.Sprintf("{%q, %s}", name, t.reference(d.with(f.Type), f)))
		}
	}
	return fields
}

// strategy follows the patch tags, as kubectl does. A list's other map keys
// come after its merge key, and only a port's protocol tells elements apart
// by itself.
func strategy(field *ast.Field) string {
	mergeKey := tag(field, "patchMergeKey")
	switch {
	case !strings.Contains(tag(field, "patchStrategy"), "merge"):
		return "Strategy: Replace"
	case mergeKey == "":
		return "Strategy: Set"
	}
	keys := []string{fmt.Sprintf("{Name: %q}", mergeKey)}
	for _, match := range listMapKey.FindAllStringSubmatch(field.Doc.Text(), -1) {
		key := fmt.Sprintf("{Name: %q, Weak: true}", match[1])
		if match[1] == "protocol" {
			key = `{Name: "protocol", Default: "TCP"}`
		}
		if match[1] != mergeKey && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return fmt.Sprintf("Strategy: Keyed, Keys: []Key{%s}", strings.Join(keys, ", "))
}

func tag(field *ast.Field, key string) string {
	if field == nil {
		return ""
	}
	return reflect.StructTag(unquote(field.Tag)).Get(key)
}
