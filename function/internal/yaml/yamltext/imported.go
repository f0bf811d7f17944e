package yamltext

import (
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Imported prepares a tree from another file for use in an edit. Its own positions would tie its
// entries to whatever this document has there.
func Imported(n *node.Node) *node.Node {
	if n.Len() > 0 {
		n = n.WithChildren(collect.Map(n.Children(), Imported))
	}
	return n.WithOrigin(report.Place{Line: importedLine})
}

const importedLine = math.MaxInt32

func isImported(n *node.Node) bool { return n.Origin().Line == importedLine }

// dependsOnSpelling reports whether a scalar may be more than a string to some reader of YAML, as
// yes, 1:30 and 1.10 are without quotes.
func dependsOnSpelling(n *node.Node) bool {
	text := n.Text()
	isWord := text != "" && strings.Trim(text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-_.:") == ""
	return isWord && !n.IsNull() && n.Style() == node.Plain && n.Tag() == "" && !mayBePlain(text)
}

func keepsSpelling(n *node.Node) bool { return isImported(n) && dependsOnSpelling(n) }

// says reports whether a value is the wanted one. The program that reads an imported value is not
// known, so its tags and its spelling count too.
func says(value, want *node.Node) bool { return node.Equal(value, want) && isSpeltLike(value, want) }

func isSpeltLike(value, want *node.Node) bool {
	switch {
	case value == want:
		return true
	case value.Tag() != want.Tag():
		return false
	case want.IsScalar():
		return !isImported(want) || want.IsNull() || value.Text() == want.Text() && dependsOnSpelling(value) == dependsOnSpelling(want)
	case want.Kind() == node.List:
		return slices.EqualFunc(value.Items(), want.Items(), isSpeltLike)
	}
	fields := value.FieldMap()
	for key, field := range want.Fields() {
		if !isSpeltLike(fields[key.Text()], field) {
			return false
		}
	}
	return true
}
