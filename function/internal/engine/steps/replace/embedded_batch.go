package replace

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/embedded"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomize parses and prints an embedded file for each path that leads into it. This file keeps it
// parsed between writes, wherever that is sure to give the same text.

// batch is the writes to one embedded file of a resource that are not yet printed.
type batch struct {
	scalar *node.Node
	// doc is parsed at the second write to scalar, and tree is its tree with the writes so far.
	doc     *embedded.Document
	tree    *node.Node
	written map[*node.Node]bool
	secrets []string
	// last made the latest write, at the end of its path.
	last *writer
	rest fieldpath.Path
}

// batches has at most one batch for each resource.
type batches struct {
	of    map[*resource.Resource]*batch
	order []*resource.Resource
}

// start notes a text that a write has just printed.
func (b *batches) start(r *resource.Resource, scalar *node.Node) {
	if b.of == nil {
		b.of = map[*resource.Resource]*batch{}
	}
	b.of[r], b.order = &batch{scalar: scalar, secrets: node.SecretsIn(scalar)}, append(b.order, r)
}

// writeInBatch overwrites a scalar of the file that was last written, and reports whether it could.
func (w *writer) writeInBatch() bool {
	b := w.batches.of[w.r]
	if b == nil || w.Build.Trace || !w.value.IsScalar() || len(w.value.Links())+len(b.scalar.Links()) > 0 || strings.Contains(w.value.Text(), "\n") {
		return false
	}
	scalar, rest := w.path.Find(w.r.Root())
	if scalar != b.scalar || len(rest) == 0 || w.path[0].Text == "metadata" || !w.open(b) {
		return false
	}
	old, missing := rest.Find(b.tree)
	if len(missing) > 0 || !old.IsScalar() || old.IsNull() || b.written[old] {
		return false
	}
	tree, err := w.walk(b.tree, rest, fieldContext{r: w.r, keys: fieldpath.Of("")})
	if err != nil || w.written != 1 || w.mistyped {
		w.attempt = attempt{r: w.r}
		return false
	}
	next, missing := rest.Find(tree)
	if len(missing) > 0 || next == old { // the selector has picked another entry, or has lost its own
		w.attempt = attempt{r: w.r}
		return false
	}
	b.tree, b.written[next], b.last, b.rest = tree, true, w, rest
	b.secrets = append(b.secrets, w.value.Secrets()...)
	return true
}

// open parses the batch's text. It refuses one that has several documents or an alias, or that
// printing would change.
func (w *writer) open(b *batch) bool {
	if b.doc != nil {
		return true
	}
	text := b.scalar.Text()
	doc, err := w.parse(text)
	if err != nil || doc.Tree.Kind() < node.Map || doc.HasAlias() || len(embedded.Split(text)) > 1 {
		return false
	}
	if printed, err := doc.Print(doc.Tree); err != nil || printed != text {
		return false
	}
	b.doc, b.tree, b.written = &doc, doc.Tree, map[*node.Node]bool{}
	return true
}

// flush prints a resource's batch into its tree.
func (b *batches) flush(r *resource.Resource) {
	pending := b.of[r]
	if delete(b.of, r); pending == nil || pending.last == nil {
		return
	}
	w := *pending.last
	w.attempt = attempt{r: r}
	text, err := pending.doc.Print(pending.tree)
	if err != nil {
		w.Report(report.From(err, report.ReplacementFailed, w.at).About(r.Ref(), w.path.Dotted()))
		return
	}
	next := retext(pending.scalar, linked{text: text, secrets: pending.secrets}).WithOrigin(w.at)
	w.Set.Update(r, w.path[:len(w.path)-len(pending.rest)].Replace(r.Root(), w.embeddedAsKustomize(pending.scalar, next, pending.rest)))
}

// flushToRead flushes a resource's batch, unless a path leads to another scalar than the batch's.
func (b *batches) flushToRead(r *resource.Resource, path fieldpath.Path) {
	if pending := b.of[r]; pending != nil {
		if reached, _ := path.Find(r.Root()); !reached.IsScalar() || reached == pending.scalar {
			b.flush(r)
		}
	}
}

func (b *batches) flushAll() {
	for _, r := range b.order {
		b.flush(r)
	}
}
