package step

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Folder reads the files that a layer's spec names, and reports a failure at the line that names
// the file. A method that returns false has reported why.
type Folder struct {
	*Context
	Dir *source.Dir
	// Inlined holds the inline texts that are parsed already, as a base is used many times.
	Inlined map[*node.Node][]*node.Node
	// Rewound has the documents to read in place of a package's items, which this step or later ones have edited.
	Rewound map[*report.File]*node.Node
}

// YAML returns the documents of a file that changes resources.
func (f Folder) YAML(ref spec.Text) ([]*node.Node, bool) {
	file, err := f.Dir.YAML(ref.Value)
	if f.Check(ref.At(), file, err) {
		return f.rewound(file.Documents), true
	}
	if file != nil && !f.OverLimit {
		f.Skipped.AddKeys(Words(string(file.Source.Text))...)
	}
	f.Skipped.AddKeys()
	return nil, false
}

func (f Folder) rewound(docs []*node.Node) []*node.Node {
	if len(f.Rewound) == 0 {
		return docs
	}
	return collect.Map(docs, func(doc *node.Node) *node.Node { return cmp.Or(f.Rewound[doc.Origin().File], doc) })
}

// Document returns the first document of a file of settings, read as kustomize reads those.
func (f Folder) Document(ref spec.Text) (*node.Node, bool) {
	docs, ok := f.YAML(ref)
	if len(docs) == 0 {
		return nil, ok
	}
	f.ReportAll(mistake.RepeatedKeys(docs[0]))
	return node.AsYAML11(docs[0]), true
}

// Exact returns a file's bytes as they were saved.
func (f Folder) Exact(ref spec.Text) (*source.File, bool) {
	file, err := f.Dir.Exact(ref.Value)
	return file, f.Check(ref.At(), file, err)
}

// Check reports what reading a file had to say, at the place that names it.
func (f Folder) Check(at report.Place, file *source.File, err error) bool {
	if err != nil {
		f.Report(report.From(err, report.FileUnreadable, at))
		return false
	}
	if file != nil && file.Result != nil {
		f.Report(report.From(file.Result, report.FileCarried, at))
	}
	return true
}

// Inline returns the documents in a string of the spec. kustomize trims some such strings, which
// takes the last line break from a block scalar at their end.
func (f Folder) Inline(text spec.Text, trim bool) ([]*node.Node, bool) {
	if text.Value == "" {
		return nil, true
	}
	if docs, parsed := f.Inlined[text.Node]; parsed {
		return docs, true
	}
	scalar := text.Node
	if trim {
		body := strings.TrimSpace(text.Value)
		space, _, _ := strings.Cut(text.Value, body)
		scalar = scalar.WithText(strings.Repeat("\n", strings.Count(space, "\n")) + body)
	}
	docs, err := node.ParseEmbedded(scalar)
	if err != nil {
		f.Report(report.From(err, report.YAMLInvalid, text.At()))
		f.Skipped.AddKeys(Words(text.Value)...)
		return nil, false
	}
	f.Inlined[text.Node] = docs
	return docs, true
}
