package main

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strings"
)

// scalars are the Go types that the table spells in lower case. Those of other packages decode
// themselves from JSON.
var scalars = map[string]string{
	"string": "string", "bool": "boolean", "int32": "int32", "int64": "int64", "float64": "number",
	"api/resource.Quantity":   "quantity",
	"util/intstr.IntOrString": "intOrString",
	"pkg/types.UID":           "string",
	"pkg/types.NodeName":      "string",
	"meta/v1.Time":            "time",
	"meta/v1.MicroTime":       "time",
	"meta/v1.Duration":        "string",

	"meta/v1.FieldsV1":                              "any",
	"pkg/runtime.RawExtension":                      "any",
	"apiextensions/v1.JSON":                         "any",
	"apiextensions/v1.JSONSchemaPropsOrArray":       "any",
	"apiextensions/v1.JSONSchemaPropsOrBool":        "any",
	"apiextensions/v1.JSONSchemaPropsOrStringArray": "any",
}

// typeWriter makes the rows of the types that the kinds reach.
type typeWriter struct {
	packages    map[string]*apiPackage
	rows        map[string]string
	corrections map[string]*correction
	problems    []string
}

// named returns how a row of the package within spells a declared type, and makes the type's row.
func (w *typeWriter) named(d *declaration, within *apiPackage) string {
	name := d.fullName()
	values := d.pkg.constants[d.name]
	switch _, written := w.rows[name]; {
	case written:
	case isStruct(d):
		w.rows[name] = "" // a type may contain itself
		w.rows[name] = strings.Join(append([]string{"type", name}, w.fields(d, d)...), " ")
	case d.markers["enum"] && len(values) > 0 && !d.pkg.hasOtherConstants[d.name]:
		w.rows[name] = "enum " + name + " " + strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), "|")
	default:
		return w.expression(d.expr, d, within)
	}
	if d.pkg == within {
		return d.name
	}
	return name
}

// fields lists a struct's fields for the row of owner, which is the struct or one that embeds it.
func (w *typeWriter) fields(d, owner *declaration) []string {
	var words []string
	for _, field := range d.expr.(*ast.StructType).Fields.List {
		name, options, _ := strings.Cut(reflect.StructTag(stringOf(field.Tag)).Get("json"), ",")
		switch name {
		case "-":
		case "":
			embedded := w.lookUp(field.Type, d)
			for !isStruct(embedded) { // an alias
				embedded = w.lookUp(embedded.expr, embedded)
			}
			words = append(words, w.fields(embedded, owner)...)
		default:
			spelt := w.expression(field.Type, d, owner.pkg)
			marks := markersOf(field.Doc)
			isRequired := marks["required"] || !marks["optional"] && !strings.Contains(options, "omitempty")
			words = append(words, name+":"+w.flag(owner, name, isRequired && w.canBeMissing(spelt, owner.pkg))+spelt)
		}
	}
	return words
}

func isStruct(d *declaration) bool {
	_, ok := d.expr.(*ast.StructType)
	return ok
}

// canBeMissing reports whether the server can tell that a field was left out. It cannot for a
// number or a struct, whose rules then judge the zero value.
func (w *typeWriter) canBeMissing(spelt string, within *apiPackage) bool {
	isEnum := strings.HasPrefix(w.rows[spelt], "enum") || strings.HasPrefix(w.rows[within.name+"."+spelt], "enum")
	return isEnum || spelt == "string" || strings.ContainsAny(spelt[:1], "*[{")
}

func (w *typeWriter) flag(owner *declaration, field string, isRequired bool) string {
	if fix := w.corrections[owner.fullName()+"."+field]; fix != nil {
		fix.used = true
		return fix.flag
	}
	switch {
	case field == "metadata", field == "status" && owner.markers["genclient"]: // the first has rules of its own, and the second is cleared
		return "~"
	case isRequired && !strings.Contains(owner.pkg.name, "alpha") && !strings.Contains(owner.pkg.name, "beta"):
		return "!"
	}
	return ""
}

// expression spells a Go type that stands within the declaration d.
func (w *typeWriter) expression(expr ast.Expr, d *declaration, within *apiPackage) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return "*" + w.expression(expr.X, d, within)
	case *ast.MapType:
		return "{}" + w.expression(expr.Value, d, within)
	case *ast.ArrayType:
		if fmt.Sprint(expr.Elt) == "byte" {
			return "bytes"
		}
		return "[]" + w.expression(expr.Elt, d, within)
	}
	pkg, name := qualify(expr, d)
	for _, key := range []string{name, pkg + "." + name} {
		if scalar, ok := scalars[key]; ok {
			return scalar
		}
	}
	if declared := w.lookUp(expr, d); declared != nil {
		return w.named(declared, within)
	}
	w.problems = append(w.problems, fmt.Sprintf("%s uses the unknown type %s.%s", d.fullName(), pkg, name))
	return "any"
}

func (w *typeWriter) lookUp(expr ast.Expr, d *declaration) *declaration {
	pkg, name := qualify(expr, d)
	if w.packages[pkg] == nil {
		return nil
	}
	return w.packages[pkg].types[name]
}

func qualify(expr ast.Expr, d *declaration) (pkg, name string) {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return d.imports[fmt.Sprint(selector.X)], selector.Sel.Name
	}
	return d.pkg.name, fmt.Sprint(expr)
}

func (w *typeWriter) unusedCorrections() []string {
	var unused []string
	for name, fix := range w.corrections {
		if !fix.used {
			unused = append(unused, name)
		}
	}
	slices.Sort(unused)
	return unused
}
