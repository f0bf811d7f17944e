package portable

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FailuresInJSON returns an info for each part of a resource that kustomize cannot turn into JSON,
// as it does for a JSON patch.
func FailuresInJSON(r *resource.Resource) []*report.Result { return inspect(r, false) }

// FailuresInPrint returns an info for each part of a resource that kustomize cannot print, as it
// does at the end and for a plugin. It prints by way of JSON, which it then reads as YAML.
func FailuresInPrint(r *resource.Resource) []*report.Result { return inspect(r, true) }

type inspection struct {
	r      *resource.Resource
	prints bool
	infos  []*report.Result
	// annotations is the map that kustomize builds anew before it prints, with no quotes on its keys.
	annotations *node.Node
}

func inspect(r *resource.Resource, prints bool) []*report.Result {
	in := inspection{r: r, prints: prints}
	if prints {
		in.annotations = r.Root().Get("metadata", "annotations")
	}
	for _, value := range r.Root().Fields() { // a key at the top may be any scalar
		in.visit(value)
	}
	return in.infos
}

func (in *inspection) add(info *report.Result) {
	in.infos = append(in.infos, info.About(in.r.Ref(), ""))
}

func (in *inspection) visit(n *node.Node) {
	switch n.Kind() {
	case node.Map:
		for key, value := range n.Fields() {
			in.checkKey(key, n == in.annotations)
			in.visit(value)
		}
	case node.List:
		for _, item := range n.Items() {
			in.visit(item)
		}
	default:
		in.checkScalar(n)
	}
}

// The longest key that YAML reads without a question mark, in characters and with its quotes. JSON
// may spell one character with six.
const (
	longestKey    = 1024
	longestEscape = len(`\u003c`)
)

func (in *inspection) checkKey(key *node.Node, isAnnotation bool) {
	text := key.Text()
	if kind := node.Resolve(text); kind != node.String && text != "" && (isAnnotation || !key.Style().Quoted()) {
		in.add(Infof(key.Origin(), "kustomize fails, as it takes the key %s of %s for %s", text, in.r, kind).
			Suggestf("put the key in quotes, in a resource or a patch without a target; generators, labels and annotations lose the quotes, so give those another key"))
	}
	if in.prints && len(text) > longestKey/longestEscape {
		if quoted, _ := json.Marshal(text); utf8.RuneCount(quoted) > longestKey { // a string always encodes
			in.add(Infof(key.Origin(), "kustomize fails, as it cannot print a key of %s this long", in.r).
				Suggestf("keep the key to %d characters", longestKey-len(`""`)))
		}
	}
}

func (in *inspection) checkScalar(n *node.Node) {
	if kind := n.FormerKind(); kind != node.Null && node.Resolve(n.Text()) != kind {
		in.add(Infof(n.Origin(),
			"kustomize still takes %s of %s for %s, which the copied text is not", in.r.Root().PathOf(n), in.r, kind).
			Suggestf("put quotes around the value in the earlier step that sets this field"))
	}
	if in.prints && hasControlCharacter(n.Text()) {
		in.add(Infof(n.Origin(), "kustomize fails, as it cannot print a control character in a value of %s", in.r).
			Suggestf("remove the character, or keep the value as base64 under binaryData"))
	}
}

// hasControlCharacter looks for those that JSON leaves as they are, and YAML does not allow.
func hasControlCharacter(text string) bool {
	const del = 0x7f
	for i := range len(text) {
		if text[i] >= del {
			return strings.ContainsFunc(text[i:], func(r rune) bool { return del <= r && r < 0xa0 && r != 0x85 || r == 0xfffe || r == 0xffff })
		}
	}
	return false
}
