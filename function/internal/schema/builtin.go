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

// rows yields the words of the table's lines that start with a label.
func rows(label string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(builtinTable) {
			if rest, found := strings.CutPrefix(line, label); found && !yield(strings.Fields(rest)) {
				return
			}
		}
	}
}

// readScopes tells for each kind whether it is namespaced.
func readScopes() map[GVK]bool {
	namespaced := map[GVK]bool{}
	for row := range rows("scope ") {
		namespaced[ParseGVK(row[0], row[1])] = row[2] == "namespaced"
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

func readTypes() *typeTable {
	table := &typeTable{kinds: map[GVK]*Type{}, named: map[typeName]*Type{
		{name: "string"}:  {scalar: stringScalar},
		{name: "numeric"}: {scalar: numericScalar},
	}}
	for row := range rows("type ") {
		table.define(qualify(row[0], ""), row[1:])
	}
	for row := range rows("kind ") {
		table.kinds[ParseGVK(row[0], row[1])] = table.declare(qualify(row[2], ""))
	}
	return table
}

// declare returns the type of that name, which a later row may fill in.
func (table *typeTable) declare(name typeName) *Type {
	t := table.named[name]
	if t == nil {
		t = &Type{}
		table.named[name] = t
	}
	return t
}

func (table *typeTable) define(name typeName, words []string) {
	t := table.declare(name)
	if words[0] == "=" {
		*t = *table.parse(words[1], name.pkg)
		return
	}
	t.fields = make(map[string]*Type, len(words))
	for _, word := range words {
		field, expression, _ := strings.Cut(word, ":")
		t.fields[field] = table.parse(expression, name.pkg)
	}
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
		return table.declare(qualify(expression, ""))
	default:
		return table.declare(qualify(expression, pkg))
	}
}
