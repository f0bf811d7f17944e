package replace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/yaml/embedded"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// writeEmbedded handles a path that leads into a string holding YAML or JSON, such as a
// ConfigMap's config.json. It reports whether the path is of that sort and was written.
func (w *writer) writeEmbedded() (*node.Node, bool) {
	scalar, rest := w.path.Find(w.r.Root())
	if len(rest) == 0 || scalar.Kind() != node.String {
		return nil, false
	}
	text, err := w.editText(scalar, rest)
	if err != nil || w.mistyped && embedded.IsJSON(scalar.Text()) {
		w.attempt = attempt{r: w.r}
		return nil, false
	}
	next := retext(scalar, linked{text, w.linksAfterEdit(scalar, rest, text), node.SecretsIn(scalar, w.value)}).
		WithOrigin(w.at)
	toText := w.path[:len(w.path)-len(rest)]
	infoOnKeys(w.Context, w.r.Root(), toText, w.at)
	next = w.embeddedAsKustomize(scalar, next, rest)
	w.batches.start(w.r, next)
	return toText.Replace(w.r.Root(), next), true
}

// editText writes the value into the first of a text's documents that has the field, or else
// creates it in the first. The other documents stay as they are.
func (w *writer) editText(scalar *node.Node, rest fieldpath.Path) (string, error) {
	docs := embedded.Split(scalar.Text())
	create := w.options.Create
	defer func() { w.options.Create = create }()

	var first error
	for _, w.options.Create = range slices.Compact([]bool{create && len(docs) == 1, create}) {
		for i, doc := range docs {
			edited, err := w.editDocument(doc.Text, rest)
			if err == nil {
				docs[i].Text = edited + doc.Text[len(strings.TrimRight(doc.Text, " \n")):]
				return embedded.Join(docs), nil
			}
			first = cmp.Or(first, err)
		}
	}
	return "", first
}

func (w *writer) editDocument(text string, rest fieldpath.Path) (string, error) {
	doc, err := w.parse(text)
	if err != nil {
		return "", err
	}
	if doc.Tree.Kind() < node.Map {
		return "", errors.New("the text is no map or list")
	}
	written := w.written
	edited, err := w.walk(doc.Tree, rest, fieldContext{r: w.r, keys: fieldpath.Of("")})
	switch {
	case err != nil:
		return "", err
	case w.written == written:
		return "", errMissing
	}
	return doc.Print(edited)
}

func (w *writer) parse(text string) (embedded.Document, error) {
	w.Build.Work.EmbeddedBytes += len(text)
	return embedded.Parse(text, w.at)
}

var linkMarks = pattern.Lazy(`LaminateLink(\d+)Start(.*?)LaminateLinkEnd`)

// linksAfterEdit finds where the links have got to in a text that was written anew. It makes the
// edit once more with marks around each link, and trusts the marks if all else comes out the same.
func (w *writer) linksAfterEdit(scalar *node.Node, rest fieldpath.Path, text string) []node.Link {
	if len(scalar.Links()) == 0 && len(w.value.Links()) == 0 {
		return nil
	}
	mark := func(n *node.Node) *node.Node {
		return retext(n, linkedOf(n).rewrite(func(id node.LinkID, text string) linked {
			return linked{text: fmt.Sprintf("LaminateLink%dStart%sLaminateLinkEnd", id, text)}
		}))
	}
	again := *w
	if len(w.Copies.keepFollowing(w.value, fieldContext{r: w.r, keys: append(fieldpath.Of(""), rest...)}, w.Fields).Links()) > 0 {
		again.value = mark(w.value)
	}
	marked, err := again.editText(mark(scalar), rest)
	var parts []linked
	done := 0
	for _, m := range linkMarks().FindAllStringSubmatchIndex(marked, -1) {
		id, _ := strconv.ParseInt(marked[m[2]:m[3]], 10, 32)
		parts, done = append(parts, linked{text: marked[done:m[0]]}, whole(node.LinkID(id), marked[m[4]:m[5]])), m[1]
	}
	if found := concat(append(parts, linked{text: marked[done:]})...); err == nil && found.text == text {
		return found.links
	}
	return nil
}
