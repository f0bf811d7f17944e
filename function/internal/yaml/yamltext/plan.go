package yamltext

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// wanted is an entry of the edited tree. An item of a list has no key.
type wanted struct{ key, value *node.Node }

func (w wanted) identity() identity {
	if w.key != nil {
		return identity{originOf(w.key), true}
	}
	return identity{originOf(w.value), false}
}

func originOf(n *node.Node) position { return position{int(n.Origin().Line), int(n.Origin().Column)} }

func entriesOf(n *node.Node) []wanted {
	entries := make([]wanted, 0, n.Len())
	for key, value := range n.Fields() {
		entries = append(entries, wanted{key, value})
	}
	for _, item := range n.Items() {
		entries = append(entries, wanted{value: item})
	}
	return entries
}

type action int

const (
	removeEntry action = iota
	insertEntry
	updateEntry
	copyEntry
)

// step is what happens to one entry of a map or a list.
type step struct {
	action action
	old    *entry
	wanted
}

// plan gathers the steps for one map or list. Each old entry is removed unless it is kept.
type plan struct {
	old []step
	// before holds the new entries that come before each old one, and last those for the end.
	before  [][]step
	next    int
	pending []step
}

func newPlan(v *written) *plan {
	p := &plan{old: make([]step, len(v.entries)), before: make([][]step, len(v.entries)+1)}
	for i, e := range v.entries {
		p.old[i].old = e
	}
	return p
}

func (p *plan) insert(want wanted) {
	p.pending = append(p.pending, step{action: insertEntry, wanted: want})
}

// keep ties an old entry to a wanted one. What was inserted since the last such follows that one.
func (p *plan) keep(i int, want wanted) {
	p.old[i].action, p.old[i].wanted = updateEntry, want
	p.before[p.next] = append(p.before[p.next], p.pending...)
	p.next, p.pending = i+1, nil
}

func (p *plan) steps() []step {
	var steps []step
	for i, old := range p.old {
		steps = append(append(steps, p.before[i]...), old)
	}
	return slices.Concat(steps, p.before[len(p.old)], p.pending)
}

func (r *rewriter) plan(v *written, want *node.Node) []step {
	if want.Kind() == node.Map {
		return r.planMap(v, want)
	}
	return planList(v, want)
}

const mergeKey = "<<"

func (r *rewriter) planMap(v *written, want *node.Node) []step {
	byText, byOrigin := map[string]int{}, map[identity]int{}
	for i, e := range v.entries {
		byText[e.keyText()], byOrigin[e.identity()] = i, i
	}
	p := newPlan(v)
	merge, hasMerge := byText[mergeKey]
	keepsMerge := hasMerge && !r.usesChangedAnchor(v.entries[merge].value) && hasKeysOf(want, v.node)
	var overrides []step
	old := v.node.FieldMap()
	for _, field := range entriesOf(want) {
		i, found := byText[field.key.Text()]
		if !found {
			i, found = byOrigin[field.identity()]
		}
		switch {
		case found:
			p.keep(i, field)
		case !keepsMerge:
			p.insert(field)
		case old[field.key.Text()] == nil || !says(old[field.key.Text()], field.value):
			overrides = append(overrides, step{action: insertEntry, wanted: field})
		}
	}
	for i, e := range v.entries {
		last := byText[e.keyText()]
		repeatedLater := last != i && p.old[last].key.Text() == e.keyText()
		if keepsMerge && i == merge || repeatedLater && !r.usesChangedAnchor(e.value) {
			p.old[i].action = copyEntry
		}
	}
	return append(p.steps(), overrides...) // YAML 1.1 parsers let << win over the keys before it
}

func hasKeysOf(n, other *node.Node) bool {
	keys := n.FieldMap()
	for key := range other.Fields() {
		if keys[key.Text()] == nil {
			return false
		}
	}
	return true
}

func planList(v *written, want *node.Node) []step {
	byOrigin := map[position][]int{} // aliases of one value share its origin
	for i, e := range v.entries {
		origin := originOf(e.value.node)
		byOrigin[origin] = append(byOrigin[origin], i)
	}
	items := entriesOf(want)
	oldIndex := make([]int, len(items))
	for i, item := range items {
		oldIndex[i] = -1
		if origin := originOf(item.value); len(byOrigin[origin]) > 0 {
			oldIndex[i], byOrigin[origin] = byOrigin[origin][0], byOrigin[origin][1:]
		}
	}
	p := newPlan(v)
	for i, stays := range longestRising(oldIndex) {
		if stays {
			p.keep(oldIndex[i], items[i])
		} else {
			p.insert(items[i])
		}
	}
	return p.steps()
}

// longestRising marks a longest rising subsequence of the numbers that are not negative, so that
// a new order moves as few items as it can.
func longestRising(numbers []int) []bool {
	var ends []int // of the best subsequence of each length
	previous := make([]int, len(numbers))
	for i, number := range numbers {
		if number < 0 {
			continue
		}
		length, _ := slices.BinarySearchFunc(ends, number, func(end, number int) int { return numbers[end] - number })
		if previous[i] = -1; length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	marked := make([]bool, len(numbers))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
			marked[i] = true
		}
	}
	return marked
}
