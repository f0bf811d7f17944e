// Package private finds the values of files that must stay out of version control in the documents
// that are about to be written. It compares values, so it need not know which step copied one.
package private

import (
	"encoding/base64"
	"maps"
	"path"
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
	// InChart is set for a file in a chart's folder.
	InChart bool
	// Unversioned is set by [Sort] for a file that is in no work tree.
	Unversioned bool

	texts []string
}

// Values are what some private files hold.
type Values struct {
	// files gives the file of each value.
	files  map[string]string
	sorted []string
	// entries gives the file of each KEY=VALUE.
	entries map[string]string
	public  func() *publicText
}

// ValuesOf collects the values of the private files. One that the public files give too is no secret.
func ValuesOf(private, public []File) *Values {
	v := &Values{files: map[string]string{}, entries: map[string]string{}}
	for _, file := range slices.Backward(private) {
		file = file.parsed()
		file.eachValue(func(value string) { v.files[value] = file.Path })
		file.eachEntry(func(entry string) { v.entries[entry] = file.Path })
	}
	v.sorted = slices.Sorted(maps.Keys(v.files))
	v.public = sync.OnceValue(func() *publicText { return publicTextOf(public) })
	return v
}

// SourceOf returns a private file that has given a document a value, or "" if none has.
func (v *Values) SourceOf(doc *node.Node) (file string) {
	var text strings.Builder
	eachValue(doc, func(value string) { text.WriteString(separator + value) })
	text.WriteString(separator)
	for _, value := range v.sorted {
		if holds(text.String(), value) && !v.public().gives(value) {
			return v.files[value]
		}
	}
	// A password may be a word that is public, such as postgres. That it is the password is not.
	eachSecretEntry(doc, func(entry string) {
		if file == "" && v.entries[entry] != "" && !v.public().entries[entry] {
			file = v.entries[entry]
		}
	})
	return file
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

// parsed returns a file with its documents, if it is YAML, and with its text in UTF-8.
func (f File) parsed() File {
	if f.Documents == nil {
		f.Documents, _ = node.Parse(&report.File{Text: f.Data})
		text, _ := node.DecodeText(f.Data)
		f.texts = []string{string(f.Data), string(text)}
	}
	return f
}

func (f File) eachValue(visit func(string)) {
	for _, text := range f.texts {
		eachPart(text, visit)
	}
	for _, doc := range f.Documents {
		eachValue(doc, visit)
	}
}

// eachEntry visits each KEY=VALUE that a file can put into a Secret under its own keys or name.
func (f File) eachEntry(visit func(string)) {
	for _, text := range f.texts {
		visitEntry(path.Base(f.Path), text, visit)
		for line := range strings.Lines(text) {
			key, value, _ := strings.Cut(line, "=")
			visitEntry(key, value, visit)
		}
	}
	for _, doc := range f.Documents {
		eachSecretEntry(doc, visit)
	}
}

func eachSecretEntry(doc *node.Node, visit func(string)) {
	if doc.Get("kind").Text() != "Secret" {
		return
	}
	for key, value := range doc.Get("data").Fields() {
		decoded, _ := base64.StdEncoding.DecodeString(value.Text())
		visitEntry(key.Text(), string(decoded), visit)
	}
	for key, value := range doc.Get("stringData").Fields() {
		visitEntry(key.Text(), value.Text(), visit)
	}
}

func visitEntry(key, value string, visit func(string)) {
	if value = trimmed(value); value != "" {
		visit(trimmed(key) + "=" + value)
	}
}

func trimmed(text string) string { return strings.Trim(text, " \t\r\n\"'") }

// eachValue visits the scalars of a document, except those that only say what it is or does.
func eachValue(n *node.Node, visit func(string)) {
	for key, value := range n.Fields() {
		switch key.Text() {
		case "data", "stringData", "binaryData": // any key may hold a secret here
			if value.Kind() != node.Map {
				eachValue(value, visit)
			}
			for _, entry := range value.Fields() {
				eachValue(entry, visit)
			}
		case "apiVersion", "kind", "type", "op":
			if !value.IsScalar() {
				eachValue(value, visit)
			}
		case "config.kubernetes.io/origin", "alpha.config.kubernetes.io/transformations",
			"app.kubernetes.io/managed-by": // buildMetadata makes these of paths and fixed words
		default:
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
		if part = trimmed(part); strings.Trim(part, "=") != "" {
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
