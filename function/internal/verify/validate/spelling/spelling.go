// Package spelling finds misspelt keys in the objects of Flux and Argo CD, with no schema.
//
// It knows only their keys, and a newer controller has more. So an unknown key is a finding only
// if it looks like a slip for a known one.
package spelling

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// Check returns the misspelt keys of a resource. It finds none in a kind that it does not know.
func Check(doc inspect.Document) []*inspect.Finding {
	id := resource.IDOf(doc.Root)
	spec, known := specs[id.Kind+"."+id.Group]
	if !known {
		return nil
	}
	root := inspect.New(doc)
	check(root, "object")
	check(root.Get("spec"), spec)
	return root.Findings()
}

// check looks at a map, or at each item of a list.
func check(v *inspect.Value, shape string) {
	for _, item := range v.Items() {
		check(item, shape)
	}
	inner := fieldsOf(shape)
	for field := range v.Fields() {
		if shape, known := inner[field.Key]; known {
			if shape != "" {
				check(field, shape)
			}
			continue
		}
		var meant []string
		for key := range inner {
			if isSlip(field.Key, key) {
				meant = append(meant, key)
			}
		}
		if len(meant) > 0 {
			field.Unknown(meant, "")
		}
	}
}

// fieldsOf returns the keys of a shape, each with its own shape or "".
func fieldsOf(shape string) map[string]string {
	fields := map[string]string{}
	for field := range strings.FieldsSeq(shapes[shape]) {
		key, inner, _ := strings.Cut(field, ":")
		fields[key] = inner
	}
	return fields
}

// isSlip reports whether a key differs from a known one by its case, by one letter, by letters that
// have changed places, or by two letters in a long word.
func isSlip(key, known string) bool {
	const short, long = 3, 10
	key, known = strings.ToLower(key), strings.ToLower(known)
	switch distance := report.Distance(key, known); {
	case key == known+"s": // how an API goes from one to many
		return false
	case distance == 1:
		return len(known) > short || len(key) != len(known)
	case distance == 2:
		isLongWord := len(known) >= long && !strings.Contains(key, known) && !strings.Contains(known, key)
		return isLongWord || slices.Equal(letters(key), letters(known))
	default:
		return distance == 0
	}
}

func letters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
