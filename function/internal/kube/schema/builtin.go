package schema

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

//go:generate go run ./tablegen builtin.txt

// BuiltinVersion is the Kubernetes release that the built-in schema describes.
const BuiltinVersion = "v1.21.2"

// builtinTable explains its own format in its first lines.
//
//go:embed builtin.txt
var builtinTable string

// definitionPrefix starts the name of every built-in definition, and the table leaves it out.
const definitionPrefix = "io.k8s."

// Every build asks for scopes, and only some for types, so they are read apart.
var (
	builtinScopes = sync.OnceValue(readScopes)
	builtinTypes  = sync.OnceValue(readTypes)
)

// rows yields the first word and the rest of each line of the table that starts with a label.
func rows(label string) iter.Seq2[string, string] {
	return func(yield func(first, rest string) bool) {
		for line := range strings.SplitSeq(builtinTable, "\n") {
			if row, found := strings.CutPrefix(line, label); found {
				if first, rest, _ := strings.Cut(row, " "); !yield(first, rest) {
					return
				}
			}
		}
	}
}

// readScopes tells for each kind whether it is namespaced.
func readScopes() map[GVK]bool {
	namespaced := map[GVK]bool{}
	for apiVersion, rest := range rows("scope ") {
		kind, scope, _ := strings.Cut(rest, " ")
		namespaced[ParseGVK(apiVersion, kind)] = scope == "namespaced"
	}
	return namespaced
}

type typeTable struct {
	kinds map[GVK]*Type
	named map[typeName]*Type
}

type typeName struct{ pkg, name string }

// qualify reads a type's name as written within a package.
func qualify(name, within string) typeName {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return typeName{name[:dot], name[dot+1:]}
	}
	return typeName{within, name}
}

// readTypes names every type, but leaves its fields unread until one is asked for.
func readTypes() *typeTable {
	table := &typeTable{kinds: map[GVK]*Type{}, named: map[typeName]*Type{
		{name: "string"}:  {scalar: stringScalar},
		{name: "numeric"}: {scalar: numericScalar},
		{name: "other"}:   {},
	}}
	for first, rest := range rows("type ") {
		name := qualify(first, "")
		if expression, isAlias := strings.CutPrefix(rest, "= "); isAlias {
			table.named[name] = table.parse(expression, name.pkg)
		} else {
			table.named[name] = &Type{fields: sync.OnceValue(func() map[string]*Type { return table.fields(rest, name.pkg) })}
		}
	}
	for apiVersion, rest := range rows("kind ") {
		kind, name, _ := strings.Cut(rest, " ")
		table.kinds[ParseGVK(apiVersion, kind)] = table.named[qualify(name, "")]
	}
	return table
}

func (table *typeTable) fields(row, pkg string) map[string]*Type {
	fields := map[string]*Type{}
	for word := range strings.FieldsSeq(row) {
		name, expression, _ := strings.Cut(word, ":")
		fields[name] = table.parse(expression, pkg)
	}
	return fields
}

func (table *typeTable) parse(expression, pkg string) *Type {
	switch first := expression[0]; {
	case first == '[':
		keys, item, _ := strings.Cut(expression[1:], "]")
		list := &Type{item: table.parse(item, pkg), merged: keys != ""}
		if list.merged && keys != "=" {
			list.keys = strings.Split(keys, ",")
		}
		return list
	case first == '*':
		return &Type{values: table.parse(expression[1:], pkg)}
	case 'a' <= first && first <= 'z':
		return table.named[qualify(expression, "")]
	default:
		return table.named[qualify(expression, pkg)]
	}
}
