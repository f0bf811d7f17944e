package values

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Controls returns the values to render a chart with again, the most telling first. What it then prints
// differently derives from a secret, however the chart has encoded or cut it.
func Controls(values *node.Node) []*node.Node {
	const longestWord = 11
	all := func(_, _ *node.Node) bool { return true }
	credentials := func(key, value *node.Node) bool {
		return program.IsCredentialKey(key.Text()) || len(value.Text()) > longestWord
	}
	// A chart may refuse other secrets, as where one must be among a few words, and may require some too.
	controls := []*node.Node{withOthers(values, all), withoutSecrets(values), withOthers(values, credentials)}
	return slices.DeleteFunc(controls, func(control *node.Node) bool { return node.Equal(control, values) })
}

func withoutSecrets(values *node.Node) *node.Node {
	for key, value := range values.Fields() {
		if value.Kind() == node.Map {
			values = values.With(key.Text(), withoutSecrets(value))
		} else if len(node.SecretsIn(value)) > 0 {
			values = values.Without(key.Text())
		}
	}
	return values
}

// withOthers changes each letter and digit of the chosen secrets.
func withOthers(values *node.Node, isChosen func(key, value *node.Node) bool) *node.Node {
	return values.EditChildren(func(key, value *node.Node) *node.Node {
		switch {
		case !value.IsScalar():
			return withOthers(value, isChosen)
		case !value.IsSecret() || !isChosen(key, value):
			return value
		}
		text := strings.Map(successor, value.Text())
		if value.Kind() == node.String {
			return node.NewString(text, value.Origin()).WithStyle(node.DoubleQuoted)
		}
		return node.Infer(text, value.Origin())
	})
}

// successor never gives a zero, which no number may start with.
func successor(c rune) rune {
	switch {
	case c == '9':
		return '1'
	case c == 'z' || c == 'Z':
		return c - ('z' - 'a')
	case '0' <= c && c < '9' || 'a' <= c && c < 'z' || 'A' <= c && c < 'Z':
		return c + 1
	}
	return c
}

// MarkDerived marks as secret all of some documents that differs in those that the chart has printed
// for a control. Of a document that has no counterpart there, only the identity stays unmarked.
func MarkDerived(docs, others []*node.Node) []*node.Node {
	byID, marked := collect.Index(others, resource.IDOf), make([]*node.Node, len(docs))
	for i, doc := range docs {
		other := byID[resource.IDOf(doc)]
		if other == nil && len(others) == len(docs) {
			other = others[i]
		} else if other == nil {
			other = identityOf(doc)
		}
		marked[i] = markDiffering(doc, other)
	}
	return marked
}

// identityOf keeps a document's kind, name and namespace, and only the keys of what stands beside those.
func identityOf(n *node.Node) *node.Node {
	return n.EditChildren(func(key, value *node.Node) *node.Node {
		if slices.Contains([]string{"apiVersion", "kind", "metadata", "name", "namespace"}, key.Text()) {
			return identityOf(value)
		}
		return node.Infer("null", value.Origin())
	})
}

func markDiffering(n, other *node.Node) *node.Node {
	switch {
	case !n.IsScalar():
		return markNewKeys(n.EditPaired(other, markDiffering), other)
	case n.IsSecret() || n.IsNull() || n.Kind() == node.Bool || other != nil && n.Text() == other.Text():
		return n
	}
	return n.AsSecret()
}

// markNewKeys marks each key of a map that the control's lacks.
func markNewKeys(n, other *node.Node) *node.Node {
	if n.Kind() != node.Map || other.Kind() != node.Map {
		return n
	}
	var pairs []*node.Node
	for key, value := range n.Fields() {
		if other.Key(key.Text()) == nil {
			key = key.AsSecret()
		}
		pairs = append(pairs, key, value)
	}
	return n.WithChildren(pairs)
}

// MaskDerived masks each word that helm has said in a failure, but not in those for the controls.
func MaskDerived(failure *report.Result, others []Complaint) {
	harmless := collect.Set(strings.Fields(strings.Join(slices.Concat(others...), " ")), strings.Clone)
	failure.Related = slices.Clone(failure.Related)
	for i, note := range failure.Related {
		line, isQuoted := strings.CutPrefix(note.Message, quotePrefix)
		if !isQuoted {
			continue
		}
		words := strings.Split(line, " ")
		for j, word := range words {
			if word != "" && !harmless[word] {
				words[j] = report.Masked
			}
		}
		failure.Related[i].Message = quotePrefix + strings.Join(slices.Compact(words), " ")
	}
}
