package private

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ExposingChart is a chart whose output has a value of an ignored file.
type ExposingChart struct{ Name, From string }

// WithCarried adds to the committed files what else is no secret: those of remote layers, and the output
// of each chart that has taken nothing from an ignored file. It returns the other charts too.
func WithCarried(carried source.Carried, ignored, committed []File) (public []File, exposing []ExposingChart) {
	public = slices.Clone(committed)
	for _, remote := range carried.Remotes {
		for name, text := range remote.Text {
			public = append(public, File{Path: name, Data: []byte(text)})
		}
	}
	values := ValuesOf(slices.DeleteFunc(slices.Clone(ignored), File.isHiddenFromHelm), public)
	for _, chart := range carried.Charts {
		docs, _ := node.Parse(&report.File{Text: []byte(chart.Output)})
		from := values.SourceOf(node.NewList(report.Place{}, docs...))
		// A template can escape or hash a value, so a values file counts even if none of its values shows.
		for _, file := range ignored {
			if slices.Contains(chart.ValuesFiles, file.Path) && file.hasValues() {
				from = file.Path
			}
		}
		if from != "" {
			exposing = append(exposing, ExposingChart{Name: chart.Name, From: from})
		} else {
			public = append(public, File{Path: chart.Name, Documents: docs})
		}
	}
	return public, exposing
}

func (f File) hasValues() bool {
	return slices.ContainsFunc(f.parsed().Documents, func(doc *node.Node) bool { return !doc.IsEmpty() })
}

// isHiddenFromHelm reports whether a file is neither in a chart nor can be its values, which are a map.
func (f File) isHiddenFromHelm() bool {
	isMap := func(doc *node.Node) bool { return doc.Kind() == node.Map }
	return !f.InChart && !slices.ContainsFunc(f.parsed().Documents, isMap)
}
