package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// apiFolders are the folders of each module that hold a group's version.
var apiFolders = map[string]string{
	"k8s.io/api":                     "*/v*",
	"k8s.io/apimachinery":            "pkg/apis/meta/v1",
	"k8s.io/apiextensions-apiserver": "pkg/apis/apiextensions/v*",
	"k8s.io/kube-aggregator":         "pkg/apis/apiregistration/v*",
}

// apiPackage is the Go package of one version of an API group.
type apiPackage struct {
	name      string // such as apps/v1
	group     string
	types     map[string]*declaration
	constants map[string][]string    // the string constants of each type
	methods   map[[2]string]ast.Stmt // the first statement of each method, by type and name
	// hasOtherConstants marks the types with a constant that is no literal, so that its value is unknown.
	hasOtherConstants map[string]bool
}

// declaration is a Go type, with what is needed to read it.
type declaration struct {
	pkg     *apiPackage
	name    string
	expr    ast.Expr
	markers markers
	imports map[string]string // package names, by the name that the file gives them
}

func (d *declaration) fullName() string { return d.pkg.name + "." + d.name }

// markers are the comment lines that start with a plus.
type markers map[string]bool

func markersOf(comments ...*ast.CommentGroup) markers {
	found := markers{}
	for _, comment := range comments {
		for line := range strings.Lines(comment.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				found[marker] = true
			}
		}
	}
	return found
}

// readPackages parses the API packages at a version such as "@v0.31.0". "" is that of go.mod.
func readPackages(version string) (map[string]*apiPackage, error) {
	packages := map[string]*apiPackage{}
	for module, pattern := range apiFolders {
		downloaded, err := fetch(module + version)
		if err != nil {
			return nil, err
		}
		files, err := filepath.Glob(filepath.Join(downloaded.Dir, pattern, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !declaresAPI(filepath.Base(file)) {
				continue
			}
			name := packageName(filepath.ToSlash(filepath.Dir(file)))
			if packages[name] == nil {
				packages[name] = &apiPackage{name: name, types: map[string]*declaration{},
					constants: map[string][]string{}, methods: map[[2]string]ast.Stmt{}, hasOtherConstants: map[string]bool{}}
			}
			if err := packages[name].read(file); err != nil {
				return nil, err
			}
		}
	}
	return packages, nil
}

type download struct{ Dir, Version string }

func fetch(module string) (downloaded download, err error) {
	command := exec.Command("go", "mod", "download", "-json", module) //nolint:noctx // nothing cancels a generator
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return download{}, fmt.Errorf("downloading %s: %w: %s", module, err, bytes.TrimSpace(printed))
	}
	err = json.Unmarshal(printed, &downloaded)
	return downloaded, err
}

func declaresAPI(file string) bool {
	switch file {
	case "types.go", "types_jsonschema.go", "group_version.go", "register.go", "zz_generated.prerelease-lifecycle.go":
		return true
	}
	return false
}

// packageName keeps the last two parts of a path.
func packageName(importPath string) string {
	return path.Base(path.Dir(importPath)) + "/" + path.Base(importPath)
}

func (p *apiPackage) read(filename string) error {
	file, err := parser.ParseFile(token.NewFileSet(), filename, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath := stringOf(spec.Path)
		localName := path.Base(importPath)
		if spec.Name != nil {
			localName = spec.Name.Name
		}
		imports[localName] = packageName(importPath)
	}
	comments, previousEnd := file.Comments, file.Package
	for _, decl := range file.Decls {
		// A type's markers may stand apart from its own comment, so all since the last declaration count.
		var before []*ast.CommentGroup
		for ; len(comments) > 0 && comments[0].Pos() < decl.Pos(); comments = comments[1:] {
			if comments[0].Pos() > previousEnd {
				before = append(before, comments[0])
			}
		}
		previousEnd = decl.End()
		p.declare(decl, markersOf(before...), imports)
	}
	return nil
}

func (p *apiPackage) declare(decl ast.Decl, marks markers, imports map[string]string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil || len(decl.Body.List) == 0 {
			return
		}
		if receiver, ok := decl.Recv.List[0].Type.(*ast.StarExpr); ok {
			p.methods[[2]string{fmt.Sprint(receiver.X), decl.Name.Name}] = decl.Body.List[0]
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				p.types[spec.Name.Name] = &declaration{pkg: p, name: spec.Name.Name, expr: spec.Type, markers: marks, imports: imports}
			case *ast.ValueSpec:
				p.declareConstant(spec)
			}
		}
	}
}

// declareConstant takes both `A T = "a"` and `A = T("a")`.
func (p *apiPackage) declareConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typeName, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typeName, value = conversion.Fun, conversion.Args[0]
	}
	if spec.Names[0].Name == "GroupName" {
		p.group = stringOf(value)
		return
	}
	name := fmt.Sprint(typeName)
	if _, isLiteral := value.(*ast.BasicLit); !isLiteral {
		p.hasOtherConstants[name] = true
	} else if text := stringOf(value); text != "" {
		p.constants[name] = append(p.constants[name], text)
	}
}

// stringOf returns the value of a string literal, and "" for anything else.
func stringOf(expr ast.Expr) string {
	literal, ok := expr.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}
