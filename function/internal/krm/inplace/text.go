package inplace

import (
	"strings"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// spell returns a value as YAML. What came from the item's own file keeps its comments and style.
func spell(n *node.Node, file *report.File) string {
	if n.IsScalar() && n.Origin().File != file {
		n = n.WithStyle(node.Plain)
	}
	if isWord(n.Text()) && !n.Style().Quoted() && node.Resolve(n.Text()) == n.Kind() {
		return n.Text()
	}
	raw := graft.Written(n, func(part *node.Node) bool { return part.Origin().File == file })
	if n.IsScalar() { // its comments stay in the file
		raw.HeadComment, raw.LineComment, raw.FootComment = "", "", ""
	}
	var text strings.Builder
	if encoder := kyaml.NewEncoder(&text); encoder.Encode(raw) == nil && encoder.Close() == nil {
		spelt := text.String()
		if strings.Count(spelt, "\n") == 1 {
			spelt = strings.TrimSuffix(spelt, "\n")
		}
		if reader := (texts{}); spelt != "" && node.Equal(reader.parse(spelt), n) && !reader.damaged {
			return spelt
		}
	}
	return string(node.AppendJSON(nil, n)) // the encoder changes a few unusual texts
}

func isWord(text string) bool {
	return text != "" && text[0] != '-' && text[0] != '.' &&
		strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789./_-") == ""
}

// texts reads the earlier values in one item's record.
type texts struct {
	file *report.File
	// lines counts the lines read so far. Each value gets lines of its own, so that a result can name its field.
	lines   int
	damaged bool
}

// firstRestoredLine lies beyond the lines of any input.
const firstRestoredLine = 1 << 30

// isRestored reports whether a key or a value has come back from a record.
func isRestored(n *node.Node) bool { return n.Origin().Line >= firstRestoredLine }

func (t *texts) parse(text string) *node.Node {
	offset := firstRestoredLine + t.lines
	t.lines += strings.Count(text, "\n") + 2
	at := report.Place{File: t.file, Line: int32(offset), Column: 1} //nolint:gosec // a record has far fewer lines
	if isWord(text) {
		return node.NewScalar(node.Resolve(text), text, at)
	}
	var raw yaml.Node
	if yaml.Unmarshal([]byte(text), &raw) == nil && len(raw.Content) == 1 {
		shift(&raw, offset)
		if n, err := node.FromYAML(&raw, t.file); err == nil {
			return n
		}
	}
	t.damaged = true
	return node.NewScalar(node.Null, "null", at)
}

func shift(raw *yaml.Node, lines int) {
	raw.Line += lines
	for _, child := range raw.Content {
		shift(child, lines)
	}
}
