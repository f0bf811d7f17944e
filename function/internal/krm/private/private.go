// Package private finds the values of files that must stay out of version control in the documents
// that are about to be written. It compares values, so it need not know which step copied one.
package private

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// File is an input of a build, as bytes or as documents.
type File struct {
	// Path is how results show it, and OSPath where git finds it.
	Path, OSPath string
	Data         []byte
	Documents    []*node.Node
}

// Values are what some private files hold.
type Values struct {
	// files gives the file of each value.
	files  map[string]string
	sorted []string
	// public returns all the text of the other inputs.
	public func() string
}

// ValuesOf collects the values of the private files. One that a public file holds too is no secret.
func ValuesOf(private, public []File) *Values {
	v := &Values{files: map[string]string{}}
	for _, file := range slices.Backward(private) {
		file.eachValue(func(value string) { v.files[value] = file.Path })
	}
	v.sorted = slices.Sorted(maps.Keys(v.files))
	v.public = sync.OnceValue(func() string {
		var text strings.Builder
		for _, file := range public {
			file.eachValue(func(value string) { text.WriteString(separator + value) })
		}
		return text.String() + separator
	})
	return v
}

// SourceOf returns a private file that has given a document a value, or "" if none has.
func (v *Values) SourceOf(doc *node.Node) string {
	var text strings.Builder
	eachValue(doc, func(value string) { text.WriteString(separator + value) })
	text.WriteString(separator)
	for _, value := range v.sorted {
		if holds(text.String(), value) && !holds(v.public(), value) {
			return v.files[value]
		}
	}
	return ""
}

const separator = "\x00"

// holds looks for a value among others. A very short one is in longer ones by chance, so it must be whole.
func holds(values, value string) bool {
	const shortest = 4
	if len(value) < shortest {
		value = separator + value + separator
	}
	return strings.Contains(values, value)
}

func (f File) eachValue(visit func(string)) {
	docs := f.Documents
	if docs == nil {
		eachPart(string(f.Data), visit)
		if text, err := node.DecodeText(f.Data); err == nil {
			eachPart(string(text), visit)
		}
		docs, _ = node.Parse(&report.File{Text: f.Data}) // it need not be YAML
	}
	for _, doc := range docs {
		eachValue(doc, visit)
	}
}

// eachValue visits the scalars of a document, except those that only say what it is or does.
func eachValue(n *node.Node, visit func(string)) {
	for key, value := range n.Fields() {
		if !slices.Contains([]string{"apiVersion", "kind", "type", "op"}, key.Text()) || !value.IsScalar() {
			eachValue(value, visit)
		}
	}
	for _, item := range n.Items() {
		eachValue(item, visit)
	}
	if n.IsScalar() && !n.IsNull() {
		eachPart(n.Text(), visit)
		if decoded, err := base64.StdEncoding.DecodeString(n.Text()); err == nil {
			eachPart(string(decoded), visit)
		}
	}
}

// eachPart visits a text, and the value of each line of the form KEY=VALUE or KEY: VALUE in it.
func eachPart(text string, visit func(string)) {
	visitTrimmed := func(part string) {
		if part = strings.Trim(part, " \t\r\n\"'"); strings.Trim(part, "=") != "" {
			visit(part)
		}
	}
	visitTrimmed(text)
	for line := range strings.Lines(text) {
		for _, sign := range []string{"=", ": "} {
			if _, value, found := strings.Cut(line, sign); found && !strings.HasPrefix(line, "#") {
				visitTrimmed(value)
			}
		}
	}
}
