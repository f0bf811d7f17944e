package inplace

import (
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// differ finds the changes between two versions of an item.
type differ struct {
	// file is the item's. Only the values from there have comments and a style worth keeping.
	file *report.File
	// room is how many bytes of earlier values the record can still take.
	room int
	// isSecret, if set, tells the earlier values that must not be recorded.
	isSecret func(was *node.Node) bool
	// overwritten are the paths of the values that were replaced and not recorded.
	overwritten [][]string
	// standsIn is set if a removed value is recorded only as a stand-in.
	standsIn bool
}

// diff returns nil if nothing has changed. before is nil for a value that is new.
func (d *differ) diff(before, after *node.Node, path []string) *change {
	var c *change
	switch kind := after.Kind(); {
	case before == after || graft.IsRespelt(before, after):
		return nil
	case before == nil && (kind < node.Map || after.IsEmpty()):
		return &change{now: digest(after)}
	case kind < node.Map || before != nil && before.Kind() != kind || after.IsEmpty() && isShortFlow(before):
		was, fits := d.spell(before)
		if !fits {
			d.overwritten = append(d.overwritten, slices.Clone(path))
			return nil
		}
		return &change{was: was, now: digest(after)}
	case kind == node.Map:
		c = d.fields(before, after, path)
	default:
		c = d.entries(before, after, path)
	}
	if c.in == nil {
		return nil
	}
	if before != nil && before.IsEmpty() { // any other map or list goes once undoing has emptied it
		c.was = string(node.AppendJSON(nil, before))
	}
	return c
}

// isShortFlow tells a map or list that is recorded whole if a step empties it, as its style would be lost.
func isShortFlow(n *node.Node) bool {
	const short = 64
	return n.Style() == node.Flow && !n.IsEmpty() && n.TextSize() <= short && !hasStandIn(n)
}

func (d *differ) fields(before, after *node.Node, path []string) *change {
	c, olds, news := &change{}, fieldsOf(before), fieldsOf(after)
	for key, value := range after.Fields() {
		if old := olds(key.Text()); old != value {
			c.put(key.Text(), d.diff(old, value, append(path, key.Text())))
		}
	}
	at := 0
	for key, old := range before.Fields() {
		// A merge patch drops every null, but they stay in the file.
		if at++; news(key.Text()) == nil && !old.IsNull() {
			holder := func(value *node.Node) *node.Node { return node.NewMap(key.Origin(), key, value) }
			c.put(key.Text(), &change{was: d.spellRemoved(old, holder), at: at})
		}
	}
	return c
}

// fieldsOf returns a look-up that is quick for a map of any size.
func fieldsOf(n *node.Node) func(key string) *node.Node {
	const few = 16
	if n.Len() <= few {
		return func(key string) *node.Node { return n.Get(key) }
	}
	fields := n.FieldMap()
	return func(key string) *node.Node { return fields[key] }
}

func (d *differ) entries(before, after *node.Node, path []string) *change {
	c := &change{}
	if before != nil && node.Equal(before, after) {
		return c
	}
	olds, news := entriesOf(before), entriesOf(after)
	sources, remains, next := matchEntries(olds, news), make([]bool, len(olds.items)), len(olds.items)
	for i, from := range slices.Backward(sources) {
		key := news.key(i)
		if from < 0 {
			c.put(key, &change{now: news.digests[i], twins: len(olds.byDigest[news.digests[i]])})
			continue
		}
		remains[from] = true
		c.put(key, d.diff(olds.items[from], news.items[i], append(path, key)))
		switch {
		case from < next:
			next = from
		case c.in[key] == nil:
			c.put(key, &change{at: from + 1})
		default:
			c.in[key].at = from + 1
		}
	}
	holder := func(value *node.Node) *node.Node { return node.NewList(value.Origin(), value) }
	for i, old := range olds.items {
		if !remains[i] {
			removal := &change{was: d.spellRemoved(old, holder), at: i + 1, twins: news.countLike(old)}
			c.put("-"+strconv.Itoa(i), removal)
		}
	}
	return c
}

// matchEntries returns for each new entry the index of its earlier version, or -1. Entries are
// matched by value, then by name, then by where they were written, and those with no name by index.
func matchEntries(olds, news *entries) []int {
	type key struct {
		text  string
		place report.Place
	}
	sources, taken := slices.Repeat([]int{-1}, len(news.items)), make([]bool, len(olds.items))
	for _, keyOf := range []func(e *entries, i int) key{
		func(e *entries, i int) key { return key{text: e.digests[i]} },
		func(e *entries, i int) key { return key{text: nameOf(e.items[i])} },
		func(e *entries, i int) key { return key{place: e.items[i].Origin()} },
		func(e *entries, i int) key { return key{text: strconv.Itoa(i) + nameOf(e.items[i])} },
	} {
		free := map[key][]int{}
		for i := range olds.items {
			if k := keyOf(olds, i); !taken[i] && k != (key{}) {
				free[k] = append(free[k], i)
			}
		}
		for i := range news.items {
			if k := keyOf(news, i); sources[i] < 0 && len(free[k]) > 0 {
				sources[i], free[k] = free[k][0], free[k][1:]
				taken[sources[i]] = true
			}
		}
	}
	return sources
}

// spell returns an earlier value as YAML, unless the record must not or cannot take it.
func (d *differ) spell(was *node.Node) (_ string, fits bool) {
	const alwaysFits = 128
	if d.isSecret != nil && d.isSecret(was) || was.TextSize() > max(d.room, alwaysFits) {
		return "", false
	}
	text := spell(was, d.file)
	if len(text) <= alwaysFits {
		return text, true
	}
	size := len(encodeJSON(text))
	if size > d.room {
		return "", false
	}
	d.room -= size
	return text, true
}

// spellRemoved returns a value with its key or dash. It has a stand-in for one that cannot be recorded.
func (d *differ) spellRemoved(old *node.Node, holder func(*node.Node) *node.Node) string {
	text, fits := d.spell(holder(old))
	if !fits {
		text = spell(holder(standInFor(old)), d.file)
	}
	d.standsIn = d.standsIn || !fits || hasStandIn(old)
	return text
}
