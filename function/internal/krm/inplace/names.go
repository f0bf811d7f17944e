package inplace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

type affixes struct{ prefix, suffix string }

func (a affixes) around(name string) string { return a.prefix + name + a.suffix }

// nameBefore returns the name that an item had before a step. If the user has renamed the item
// since, it removes the step's prefix and suffix where the new name still has them.
func (e entry) nameBefore(name string) string {
	switch {
	case name == e.To:
		return e.From
	case len(name) > len(e.Prefix)+len(e.Suffix):
		return strings.TrimSuffix(strings.TrimPrefix(name, e.Prefix), e.Suffix)
	}
	return name
}

// withoutHash removes the last word that may be a hash.
func withoutHash(name string) string {
	words := strings.Split(name, "-")
	for i := len(words) - 1; i > 0; i-- {
		if engine.IsHash(words[i]) {
			return strings.Join(slices.Delete(words, i, i+1), "-")
		}
	}
	return name
}

// isAffixed reports whether a name is another with some of the known affixes around it. An update
// can bring the upstream's record, and leave the name that the steps gave the item here.
func isAffixed(name, source string, known []affixes) bool {
	peels := func(text string, part func(affixes) string) bool {
		reached := make([]bool, len(text)+1)
		reached[0] = true
		for i := range len(text) {
			for _, a := range known {
				if reached[i] && strings.HasPrefix(text[i:], part(a)) {
					reached[i+len(part(a))] = true
				}
			}
		}
		return reached[len(text)]
	}
	for i := range len(name) {
		if strings.HasPrefix(name[i:], source) && peels(name[:i], func(a affixes) string { return a.prefix }) &&
			peels(name[i+len(source):], func(a affixes) string { return a.suffix }) {
			return true
		}
	}
	return false
}

// takeOverAffixes removes what an eval put around the name, and this step now puts there: an eval
// replaces the prefix or suffix that it names, and a step of a render takes over one that it has too.
func (r *run) takeOverAffixes(it *item, name string) string {
	for i := range it.record.Steps {
		e := &it.record.Steps[i]
		if _, id := splitStep(e.Step); !e.Eval || r.Eval && id != r.ID {
			continue
		}
		takes := func(key, affix string) bool {
			written := r.Input.Spec.Get(key)
			return written != nil && (r.Eval || written.Text() == affix)
		}
		old := e.affixes().around(e.From)
		if takes("namePrefix", e.Prefix) {
			e.Prefix = ""
		}
		if takes("nameSuffix", e.Suffix) {
			e.Suffix = ""
		}
		if fresh := e.affixes().around(e.From); fresh != old {
			name, e.To, e.IDs = strings.Replace(name, old, fresh, 1), fresh, nil
			for j := i + 1; j < len(it.record.Steps); j++ {
				next := &it.record.Steps[j]
				next.From, next.To = strings.Replace(next.From, old, fresh, 1), strings.Replace(next.To, old, fresh, 1)
			}
		}
	}
	it.record.Steps = slices.DeleteFunc(it.record.Steps, func(e entry) bool {
		return e.Eval && e.From == e.To && e.Generated == "" && e.IDs == nil
	})
	return name
}

// An entry spells an id as [[KIND/]NAMESPACE/]NAME, and leaves out what the item still had after the
// step. untold comes first if kustomize would keep no record of the id.
const untold = "~"

func spellIDs(formers []resource.Former, after resource.ID) (ids []string) {
	for _, f := range formers {
		id := f.Name
		switch {
		case f.Kind != after.Kind:
			id = f.Kind + "/" + f.Namespace + "/" + id
		case f.Namespace != after.Namespace:
			id = f.Namespace + "/" + id
		}
		if f.RenamedAt != nil {
			id = untold + id
		}
		ids = append(ids, id)
	}
	return slices.Compact(ids)
}

// history returns what the engine would know of the item, had it built the earlier steps as layers.
func (it *item) history() engine.History {
	h := engine.History{Package: it.Package, NeedsHash: it.needsHash, Generated: it.record.generator() != nil}
	if len(it.record.Steps) == 0 {
		return h
	}
	key := keyOf(it.doc)
	after := resource.Former{Kind: key.Kind, Namespace: key.Namespace}
	for _, e := range slices.Backward(it.record.Steps) {
		ids := e.IDs
		if ids == nil && e.From != e.To {
			ids = []string{e.From}
		}
		formers := make([]resource.Former, len(ids))
		for i, id := range ids {
			id, isUntold := strings.CutPrefix(id, untold)
			parts := append([]string{"", ""}, strings.SplitN(id, "/", 3)...)
			parts = parts[len(parts)-3:]
			kind, namespace := cmp.Or(parts[0], after.Kind), cmp.Or(parts[1], after.Namespace)
			formers[i] = resource.Former{Kind: kind, Namespace: namespace, Name: parts[2]}
			if isUntold {
				formers[i].RenamedAt = new(it.doc.Get("metadata", "name").Origin())
			}
		}
		if h.Formers = slices.Concat(formers, h.Formers); len(formers) > 0 {
			after = formers[0]
		}
		if e.Prefix != "" {
			h.Affixes.Prefixes = slices.Insert(h.Affixes.Prefixes, 0, e.Prefix)
		}
		if e.Suffix != "" {
			h.Affixes.Suffixes = slices.Insert(h.Affixes.Suffixes, 0, e.Suffix)
		}
	}
	return h
}

// withRename returns an entry with what the step did to a resource's id. past is what it started from.
func (e entry) withRename(
	from string, res *resource.Resource, unfinished engine.Unfinished, past engine.History,
) entry {
	key := keyOf(unfinished.Root)
	since := func(all []string, known int) []string { return slices.Clone(all[min(known, len(all)):]) }
	prefixes := since(res.Affixes.Prefixes, len(past.Affixes.Prefixes))
	slices.Reverse(prefixes)
	e.Prefix = strings.Join(prefixes, "")
	e.Suffix = strings.Join(since(res.Affixes.Suffixes, len(past.Affixes.Suffixes)), "")
	if from != key.Name || e.Generated != "" {
		e.From, e.To = from, key.Name
	}
	e.IDs = spellIDs(unfinished.Formers[min(len(past.Formers), len(unfinished.Formers)):], key)
	if e.From != e.To && slices.Equal(e.IDs, []string{e.From}) {
		e.IDs = nil
	}
	return e
}

func keyOf(doc *node.Node) resource.ID { return resource.KeyOf(resource.IDOf(doc), schema.Builtin()) }

func withName(doc *node.Node, name string) *node.Node {
	old := doc.Get("metadata", "name")
	if old == nil || old.Text() == name {
		return doc
	}
	return doc.Put(node.NewString(name, old.Origin()).InheritComments(old), "metadata", "name")
}
