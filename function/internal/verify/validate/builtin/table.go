// Package builtin has the schemas of Kubernetes' own kinds, and checks a resource against them as
// the server does when it decodes one.
package builtin

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

//go:generate go run ./tablegen

// The tables explain their own format in their first lines.
var (
	//go:embed kinds.txt
	kindsText string
	//go:embed history.txt
	historyText string
)

// Lifetime is the minor versions of Kubernetes that have a kind, a field or a value.
type Lifetime struct {
	// Introduced is 0 for what is older than the tables, and Removed where no removal is planned.
	Introduced, Removed int
}

func parseLifetime(introduced, removed string) (l Lifetime) {
	l.Introduced, _ = strconv.Atoi(introduced) // "-" gives 0
	l.Removed, _ = strconv.Atoi(removed)
	return l
}

// ServedBy reports whether a minor version is one of them.
func (l Lifetime) ServedBy(minor int) bool {
	return l.Introduced <= minor && (l.Removed == 0 || minor < l.Removed)
}

// Absence says why a minor version is not one of them.
func (l Lifetime) Absence(minor int) string {
	if minor < l.Introduced {
		return fmt.Sprintf("needs Kubernetes 1.%d, and the target is 1.%d", l.Introduced, minor)
	}
	return fmt.Sprintf("was removed in Kubernetes 1.%d", l.Removed)
}

// Kind is one version of a built-in kind.
type Kind struct {
	schema.GVK
	Namespaced bool
	Lifetime
	// SuccessorGroup is the API group that has the kind's later versions.
	SuccessorGroup string

	schema *namedType
}

// HasSchema is false for a kind that was removed before Oldest, or whose Go type is gone.
func (k *Kind) HasSchema() bool { return k.schema != nil }

// Versions returns all versions of the built-in kinds with a name, in any group.
func Versions(kind string) []*Kind { return loadTable().kinds[kind] }

// Find returns one version of a built-in kind, or nil.
func Find(gvk schema.GVK) *Kind {
	return collect.Find(Versions(gvk.Kind), func(kind *Kind) bool { return kind.GVK == gvk })
}

// namedType is a row of the table, which is read when it is first needed.
type namedType struct {
	name, row string
	isEnum    bool
	// lifetimes are those of the fields or values that some releases lack.
	lifetimes map[string]Lifetime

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
	var kindRows, memberRows [][]string
	for _, text := range []string{kindsText, historyText} {
		for line := range strings.SplitSeq(text, "\n") {
			switch label, rest, _ := strings.Cut(line, " "); label {
			case "kind":
				kindRows = append(kindRows, strings.Fields(rest))
			case "member":
				memberRows = append(memberRows, strings.Fields(rest))
			case "type", "enum":
				name, row, _ := strings.Cut(rest, " ")
				t.types[name] = &namedType{name: name, row: row, isEnum: label == "enum"}
			}
		}
	}
	for _, words := range kindRows {
		t.addKind(words)
	}
	for _, words := range memberRows {
		owner := t.types[words[0]]
		collect.Put(&owner.lifetimes, words[1], parseLifetime(words[2], words[3]))
	}
	return t
})

// addKind reads a row, which replaces any earlier one of its kind and version.
func (t *table) addKind(words []string) {
	kind := &Kind{
		GVK:        schema.ParseGVK(words[0], words[1]),
		Namespaced: words[2] == "namespaced",
		Lifetime:   parseLifetime(words[3], words[4]),
		schema:     t.types[words[6]],
	}
	if kind.SuccessorGroup = kind.Group; words[5] != "-" {
		kind.SuccessorGroup = schema.ParseGVK(words[5], "").Group
	}
	others := slices.DeleteFunc(t.kinds[kind.Kind], func(other *Kind) bool { return other.GVK == kind.GVK })
	t.kinds[kind.Kind] = append(others, kind)
}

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
