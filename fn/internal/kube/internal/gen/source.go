package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// module is a downloaded Go module.
type module struct{ path, version, dir string }

func findModule(path string) (module, error) {
	if out, err := exec.Command("go", "mod", "download", path).CombinedOutput(); err != nil {
		return module{}, fmt.Errorf("downloading %s: %w: %s", path, err, out)
	}
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Version}} {{.Dir}}", path).Output()
	if err != nil {
		return module{}, fmt.Errorf("locating %s: %w", path, err)
	}
	version, dir, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	return module{path, version, dir}, nil
}

// pkg holds the declarations of one Go package.
type pkg struct {
	path  string
	group *string // the GroupName constant, if the package has one
	types map[string]declaration
	// markers holds, for each type, the comments between it and the declaration before it.
	markers map[string]string
	// constants holds the string constants of each type.
	constants map[string][]string
}

// declaration is a type expression with what is needed to resolve its names.
type declaration struct {
	expr    ast.Expr
	pkg     *pkg
	imports map[string]string
}

func (d declaration) with(expr ast.Expr) declaration {
	d.expr = expr
	return d
}

func parsePackage(importPath, dir string) (*pkg, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	p := &pkg{path: importPath, types: map[string]declaration{}, markers: map[string]string{}, constants: map[string][]string{}}
	for _, name := range files {
		base := filepath.Base(name)
		if strings.Contains(base, "generated") || strings.HasSuffix(base, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		p.add(file)
		p.addMarkers(file)
	}
	return p, nil
}

func (p *pkg) add(file *ast.File) {
	imports := map[string]string{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return false
		case *ast.ImportSpec:
			target := unquote(n.Path)
			if n.Name != nil {
				imports[n.Name.Name] = target
			} else {
				imports[path.Base(target)] = target
			}
		case *ast.TypeSpec:
			p.types[n.Name.Name] = declaration{n.Type, p, imports}
		case *ast.ValueSpec:
			if n.Names[0].Name == "GroupName" {
				p.group = new(unquote(n.Values[0].(*ast.BasicLit)))
			}
			p.addConstant(n)
		}
		return true
	})
}

// addConstant takes both A T = "a" and A = T("a").
func (p *pkg) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typ, value := spec.Type, spec.Values[0]
	if call, ok := value.(*ast.CallExpr); ok && len(call.Args) == 1 {
		typ, value = call.Fun, call.Args[0]
	}
	if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		p.constants[fmt.Sprint(typ)] = append(p.constants[fmt.Sprint(typ)], unquote(literal))
	}
}

// addMarkers reads more than a type's own comment, since a blank line may stand after a marker.
func (p *pkg) addMarkers(file *ast.File) {
	previous := file.Name.End()
	for _, decl := range file.Decls {
		d, ok := decl.(*ast.GenDecl)
		for _, comment := range file.Comments {
			if ok && d.Tok == token.TYPE && comment.Pos() > previous && comment.Pos() < d.Pos() {
				p.markers[d.Specs[0].(*ast.TypeSpec).Name.Name] += comment.Text()
			}
		}
		previous = decl.End()
	}
}

func unquote(lit *ast.BasicLit) string {
	if lit == nil {
		return ""
	}
	s, _ := strconv.Unquote(lit.Value) // the parser has accepted it
	return s
}
