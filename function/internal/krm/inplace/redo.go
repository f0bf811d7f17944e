package inplace

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// redoLaterRenames gives each item its final name and its records.
func (r *run) redoLaterRenames() {
	var (
		edited    []*Edited
		records   [][]record
		renamings []renaming
	)
	add := func(e *Edited, h *history, own record) {
		r.Overrules = r.Overrules || h.own != nil && h.own.From == h.base && h.own.To != own.To
		edited, renamings = append(edited, e), append(renamings, renaming{doc: e.Doc, to: h.finalName(own.To)})
	}
	usedElsewhere := r.usedByOtherPackages()
	for i := range r.Items {
		if e, h := &r.Items[i], &r.histories[i]; e.Doc != nil {
			own := r.recordOfEdit(i)
			add(e, h, own)
			// If a subpackage gives the item another name, this record is all that still has the one that is in use here.
			if own.From == own.To && own.Namespace == "" && !usedElsewhere(i) {
				records = append(records, h.with(nil))
				continue
			}
			r.Records, records = true, append(records, h.with(&own))
		}
	}
	for i := range r.Generated {
		g, h, own := &r.Generated[i], &history{}, r.recordOfGeneration(r.Generated[i].Resource)
		if g.Previous >= 0 {
			h = &r.histories[g.Previous]
			g.Unchanged = own == *h.own && hasSameContent(r.items[g.Previous].Doc, g.Doc) &&
				resource.IDOf(r.items[g.Previous].Doc).Name == h.finalName(own.To)
		}
		add(&g.Edited, h, own)
		r.Records, records = true, append(records, h.with(&own))
	}
	for i, doc := range r.rename(renamings) {
		edited[i].Doc = withRecords(doc, records[i])
	}
}

// usedByOtherPackages returns a test for the items that a subpackage has named, and whose name
// occurs in an item outside that subpackage.
func (r *run) usedByOtherPackages() func(i int) bool {
	packageOf, used := map[string]string{}, map[string]bool{}
	for i, item := range r.items {
		if doc := r.Items[i].Doc; doc != nil && item.Package != "" && len(r.histories[i].earlier) > 0 {
			packageOf[resource.IDOf(doc).Name] = item.Package
		}
	}
	for i := 0; i < len(r.items) && len(packageOf) > 0; i++ {
		var search func(_, value *node.Node) *node.Node
		search = func(_, value *node.Node) *node.Node {
			if pkg, isName := packageOf[value.Text()]; isName && pkg != r.items[i].Package {
				used[value.Text()] = true
			}
			return value.EditChildren(search)
		}
		r.Items[i].Doc.Without("metadata").EditChildren(search)
	}
	return func(i int) bool {
		return r.items[i].Package != "" && len(r.histories[i].earlier) > 0 && used[resource.IDOf(r.Items[i].Doc).Name]
	}
}

func (r *run) recordOfEdit(i int) record {
	h, res := &r.histories[i], r.Items[i].Resource
	own := record{Step: h.step, From: h.base, To: r.keptAffixes(h).around(withCurrentHash(h, res))}
	if h.own != nil {
		own.Namespace = h.own.Namespace
	}
	if before := resource.KeyOf(resource.IDOf(r.items[i].Doc), schema.Builtin()).Namespace; before != res.Key().Namespace && r.SelectedNamespaces[before] {
		own.Namespace = cmp.Or(own.Namespace, before)
	}
	return own
}

// keptAffixes returns what stays of an item's last rename. Each `kpt fn eval` sets only what it
// names, so a suffix does not undo an earlier prefix.
func (r *run) keptAffixes(h *history) (kept affixes) {
	if r.Name != Arguments || h.own == nil {
		return kept
	}
	if r.Input.Spec.Get("namePrefix") == nil {
		kept.prefix = h.own.affixes().prefix
	}
	if r.Input.Spec.Get("nameSuffix") == nil {
		kept.suffix = h.own.affixes().suffix
	}
	return kept
}

// withCurrentHash returns a resource's name. If an earlier step generated it, the hash in the name
// is made to cover what this step has merged or patched in.
func withCurrentHash(h *history, res *resource.Resource) string {
	if len(h.earlier) == 0 || h.earlier[0].hash() == "" {
		return res.ID().Name
	}
	words := strings.Split(res.ID().Name, "-")
	for i, word := range slices.Backward(words) {
		if engine.IsHash(word) {
			words[i] = engine.Hash(res)
			break
		}
	}
	return strings.Join(words, "-")
}

func (r *run) recordOfGeneration(res *resource.Resource) record {
	made, root := res.Original(), res.Root()
	own := record{Step: r.Name, From: made.Name, To: res.ID().Name}
	if made.Namespace != resource.DefaultNamespace && made.Namespace != resource.NoNamespace {
		own.Namespace = made.Namespace
	}
	// The namespace may be a later step's, so only the spec's own counts.
	content := root.With("metadata", root.Get("metadata").Without("namespace"))
	sum := sha256.Sum256(node.AppendJSON([]byte(r.Input.Spec.Get("namespace").Text()), content))
	own.Generated = hex.EncodeToString(sum[:4])
	return own
}

func hasSameContent(a, b *node.Node) bool {
	return node.Equal(a.Without("metadata"), b.Without("metadata"))
}
