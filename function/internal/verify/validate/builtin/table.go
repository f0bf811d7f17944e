// Package builtin has the schemas of Kubernetes' own kinds, and checks a resource against them as
// the server does when it decodes one.
package builtin

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

//go:generate go run ./tablegen kinds.txt

// Release is the minor version of Kubernetes that the schemas describe.
const Release = 34

// tableText explains its own format in its first lines.
//
//go:embed kinds.txt
var tableText string

// Kind is one version of a built-in kind.
type Kind struct {
	schema.GVK
	Namespaced bool
	// Introduced and Removed are minor versions. Removed is 0 where no removal is planned.
	Introduced, Removed int
	// SuccessorGroup is the API group that has the kind's later versions.
	SuccessorGroup string

	schema *namedType
}

// ServedBy reports whether a minor version of Kubernetes has the kind.
func (k *Kind) ServedBy(minor int) bool {
	return k.Introduced <= minor && (k.Removed == 0 || minor < k.Removed)
}

// HasSchema is false for a kind that was removed before Release.
func (k *Kind) HasSchema() bool { return k.schema != nil }

// Versions returns all versions of the built-in kinds with a name, in any group.
func Versions(kind string) []*Kind { return loadTable().kinds[kind] }

// namedType is a row of the table, which is read when it is first needed.
type namedType struct {
	name, row string
	isEnum    bool

	once   sync.Once
	values []string
	fields map[string]*fieldType
	// implied are the keys of the fields that are checked even if they are absent.
	implied []string
}

// fieldType is what the table says of a field, or of the items of a list or map.
type fieldType struct {
	required, onlyDecoded, pointer bool

	// One of these is set.
	scalar        string
	named         *namedType
	item, mapItem *fieldType
}

type table struct {
	kinds map[string][]*Kind
	types map[string]*namedType
}

var loadTable = sync.OnceValue(func() *table {
	t := &table{kinds: map[string][]*Kind{}, types: map[string]*namedType{}}
	var kindRows []string
	for line := range strings.SplitSeq(tableText, "\n") {
		switch label, rest, _ := strings.Cut(line, " "); label {
		case "kind":
			kindRows = append(kindRows, rest)
		case "type", "enum":
			name, row, _ := strings.Cut(rest, " ")
			t.types[name] = &namedType{name: name, row: row, isEnum: label == "enum"}
		}
	}
	for _, row := range kindRows {
		words := strings.Fields(row)
		kind := &Kind{GVK: schema.ParseGVK(words[0], words[1]), Namespaced: words[2] == "namespaced", schema: t.types[words[6]]}
		kind.Introduced, _ = strconv.Atoi(words[3]) // "-" gives 0
		kind.Removed, _ = strconv.Atoi(words[4])
		if kind.SuccessorGroup = kind.Group; words[5] != "-" {
			kind.SuccessorGroup = schema.ParseGVK(words[5], "").Group
		}
		t.kinds[kind.Kind] = append(t.kinds[kind.Kind], kind)
	}
	return t
})

func (t *namedType) load() *namedType {
	t.once.Do(func() {
		if t.isEnum {
			t.values = strings.Split(t.row, "|")
			return
		}
		t.fields = map[string]*fieldType{}
		pkg, _, _ := strings.Cut(t.name, ".")
		for word := range strings.FieldsSeq(t.row) {
			key, expression, _ := strings.Cut(word, ":")
			field := parseFieldType(expression, pkg)
			t.fields[key] = field
			if field.required || field.isStruct() && !field.pointer && !field.onlyDecoded {
				t.implied = append(t.implied, key)
			}
		}
	})
	return t
}

func parseFieldType(expression, pkg string) *fieldType {
	f := &fieldType{}
	expression, f.required = strings.CutPrefix(expression, "!")
	expression, f.onlyDecoded = strings.CutPrefix(expression, "~")
	expression, f.pointer = strings.CutPrefix(expression, "*")
	switch first := expression[0]; {
	case first == '[':
		f.item = parseFieldType(expression[len("[]"):], pkg)
	case first == '{':
		f.mapItem = parseFieldType(expression[len("{}"):], pkg)
	case strings.Contains(expression, "."):
		f.named = loadTable().types[expression]
	case 'A' <= first && first <= 'Z':
		f.named = loadTable().types[pkg+"."+expression]
	default:
		f.scalar = expression
	}
	return f
}

func (f *fieldType) isStruct() bool { return f.named != nil && !f.named.isEnum }
