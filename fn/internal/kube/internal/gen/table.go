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
	"slices"
	"strings"
)

// scalars maps Go types to the table's, where their JSON form is not their structure.
var scalars = map[string]string{
	"string": "&stringType", "bool": "&booleanType",
	"int": "&integerType", "int32": "&int32Type", "int64": "&integerType", "uint32": "&integerType", "uint64": "&integerType",

	"k8s.io/apimachinery/pkg/api/resource.Quantity":   "&quantityType",
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": "&intOrStringType",
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    "&anyType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.FieldsV1":   "&anyType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Time":       "&timeType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.MicroTime":  "&timeType",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Duration":   "&stringType",
}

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
				rows = append(rows, fmt.Sprintf("{%q, %q, %s, %d},\n", path.Join(*p.group, version), name, t.named(p, name, nil), removedIn(p.markers[name], api)))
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
		for name, markers := range p.markers {
			if p.group != nil && strings.Contains(markers, "+genclient:nonNamespaced") && embeds(p.types[name], "ObjectMeta") {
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
	case *ast.StarExpr: // a pointer to an empty string is not defaulted
		return strings.Replace(t.reference(d.with(e.X), field), "&Type{Kind: String, Enum", "&Type{Kind: String, Format: NotEmpty, Enum", 1)
	case *ast.MapType:
		return fmt.Sprintf("&Type{Kind: Map, Elem: %s}", t.reference(d.with(e.Value), nil))
	case *ast.ArrayType:
		id, ok := e.Elt.(*ast.Ident)
		if ok && id.Name == "byte" {
			return "&base64Type"
		}
		return fmt.Sprintf("&Type{Kind: List, Elem: %s, %s%s}", t.reference(d.with(e.Elt), nil), strategy(field), listOf("Distinct", distinct(field)))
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
	if isEnum.MatchString(p.markers[name]) && p.constants[name] != nil {
		return "&Type{Kind: String" + listOf("Enum", slices.Compact(slices.Sorted(slices.Values(p.constants[name])))) + "}"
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
		fields, required := t.fields(d)
		slices.Sort(fields)
		t.structs[variable] = fmt.Sprintf("Type{Kind: Struct, Package: %q, Name: %q%s, %sFields: []Field{%s}}",
			path.Base(path.Dir(p.path)), name, listOf("Required", required), atomic, strings.Join(fields, ", "))
	}
	return "&" + variable
}

func (t *table) fields(d declaration) (fields, required []string) {
	s, ok := d.expr.(*ast.StructType)
	if !ok {
		p, name := t.resolve(d)
		return t.fields(p.types[name])
	}
	for _, f := range s.Fields.List {
		name, _, _ := strings.Cut(tag(f, "json"), ",")
		switch {
		case name == "" && len(f.Names) == 0:
			inlined, needed := t.fields(d.with(f.Type))
			fields, required = append(fields, inlined...), append(required, needed...)
		case name != "" && name != "-":
			fields = append(fields, fmt.Sprintf("{%q, %s}", name, t.reference(d.with(f.Type), f)))
			if isRequired(f) {
				required = append(required, name)
			}
		}
	}
	return fields, required
}
