package patch

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// identity holds an item's value for each merge key, with "" for a key that it lacks.
type identity []string

// mergeByKeys merges lists of maps in kustomize's two passes, whose outcome no simpler rule gives
// when items repeat or lack a key. The first pass merges the first item of each identity, the
// patch's before the target's. The second puts what is left of the target over that.
//
// Quirk: an item that lacks its key can drop the others.
func (m Merger) mergeByKeys(s sides, keys []string, t *schema.Type) ([]*node.Node, *report.Result) {
	if fault := checkGaps(s, keys); fault != nil {
		return nil, fault
	}
	ids := identities(s, keys)
	k := keyedMerge{Merger: m, itemType: t, adopted: s.adopted, target: newKeyedList(keys, s.target.Items())}
	k.keys, ids = withoutUnusedKeys(keys, ids)
	k.merged, k.patch = newKeyedList(keys, nil), k.target
	if !s.adopted {
		k.patch = newKeyedList(keys, s.patch.Items())
	}
	for _, id := range ids {
		if fault := k.mergeItem(id); fault != nil {
			return nil, fault
		}
	}
	for _, item := range k.target.remaining() {
		k.restore(item)
	}
	return k.merged.remaining(), nil
}

// MaxLooseItems is the most items, in a target's list and a patch's together, if one of them lacks
// a merge key. Such an item has to be compared with every other.
const MaxLooseItems = 2000

func checkGaps(s sides, keys []string) *report.Result {
	if s.target.Len()+s.patch.Len() <= MaxLooseItems {
		return nil
	}
	for _, item := range slices.Concat(s.patch.Items(), s.target.Items()) {
		if i := slices.IndexFunc(keys, func(key string) bool { return keyText(item, key) == "" }); i >= 0 {
			return report.Errorf(report.LimitExceeded, item.Origin(), "an item has no %s, in a merge of more than %d items", keys[i], MaxLooseItems).
				Suggestf("give every item its %s", keys[i])
		}
	}
	return nil
}

type keyedMerge struct {
	Merger
	keys                  []string
	itemType              *schema.Type
	adopted               bool
	target, patch, merged *keyedList
}

func (k *keyedMerge) mergeItem(id identity) *report.Result {
	lookup := givenKeys(k.keys, id)
	targets, patches := k.target.find(lookup), k.patch.find(lookup)
	s := sides{target: k.target.first(targets), patch: k.patch.first(patches), adopted: k.adopted}
	item, fault := k.merge(s, k.itemType)
	switch {
	case fault != nil && s.patch != nil:
		return inItem(patches[0], fault)
	case fault != nil:
		return inItem(targets[0], fault)
	case item == nil:
	case s.target == nil:
		k.patch.update(lookup, s.patch, item)
		k.merged.update(lookup, s.patch, item)
	case !s.adopted && directiveOf(s.patch) == replaceDirective:
		if !k.undoesReplace(s, item) {
			k.target.replace(targets, item) // kustomize lacks this step, so its second pass undoes the directive
		}
	default:
		k.target.update(lookup, s.target, item)
		k.merged.update(lookup, s.target, item)
	}
	if directiveOf(s.patch) == deleteDirective { // it is spent, but the item may come up again
		k.patch.update(lookup, s.patch, s.patch.Without(directiveKey))
	}
	if isNullOrEmptyMap(item) {
		k.target.set(pairKeys(k.keys, id), nil)
	} else {
		k.merged.set(pairKeys(k.keys, id), item)
	}
	return nil
}

// restore puts an item of the target in place of the merged ones that it matches, or with several
// keys at the end. An item that has none of the keys displaces all others.
func (k *keyedMerge) restore(item *node.Node) {
	var values identity
	for _, key := range k.keys {
		if value := item.Get(key); value != nil {
			values = append(values, value.Text())
		} else {
			k.merged.add(item)
		}
	}
	if len(values) == 0 {
		if k.merged = newKeyedList(k.keys, nil); !item.IsNull() {
			k.merged.add(item)
		}
		return
	}
	if len(k.keys) > 1 {
		k.merged.set(pairKeys(k.keys, values), nil)
	}
	k.merged.set(pairKeys(k.keys, values), item)
}

// identities lists those of the patch's items and then the target's, each once.
func identities(s sides, keys []string) []identity {
	ids := distinct(collect.Map(slices.Concat(s.patch.Items(), s.target.Items()), func(item *node.Node) identity {
		return collect.Map(keys, func(key string) string { return keyText(item, key) })
	}))
	if len(keys) == 1 {
		return ids
	}
	for _, group := range possibleMatches(ids) {
		complete(ids, group)
	}
	return ids
}

func distinct(ids []identity) []identity {
	seen := make(map[string]bool, len(ids))
	return slices.DeleteFunc(ids, func(id identity) bool {
		text := strings.Join(id, "\x00")
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// possibleMatches groups the positions of identities so that none matches outside its group.
func possibleMatches(ids []identity) map[string][]int {
	keyless := slices.ContainsFunc(ids, func(id identity) bool { return id[0] == "" })
	groups := map[string][]int{}
	for i, id := range ids {
		key := id[0]
		if keyless {
			key = ""
		}
		groups[key] = append(groups[key], i)
	}
	return groups
}

// complete lets identities that differ only where one has a gap fill each other's gaps.
func complete(ids []identity, group []int) {
	if !slices.ContainsFunc(group, func(i int) bool { return slices.Contains(ids[i], "") }) {
		return
	}
	for _, i := range group {
		own := ids[i]
		for _, j := range group {
			if both := unify(own, ids[j]); both != nil {
				ids[i], ids[j] = both, both
			}
		}
	}
}

// unify returns what two identities say together, or nil unless they agree on at least one key
// and contradict each other on none.
func unify(a, b identity) identity {
	agree := false
	for i := range a {
		if a[i] != b[i] && a[i] != "" && b[i] != "" {
			return nil
		}
		agree = agree || a[i] == b[i]
	}
	if !agree {
		return nil
	}
	both := make(identity, len(a))
	for i := range a {
		both[i] = max(a[i], b[i])
	}
	return both
}

// withoutUnusedKeys leaves out the keys that no item gives, unless that is all of them.
func withoutUnusedKeys(keys []string, ids []identity) ([]string, []identity) {
	if !slices.ContainsFunc(ids, func(id identity) bool { return slices.Max(id) != "" }) {
		return keys, ids
	}
	var used []string
	narrowed := make([]identity, len(ids))
	for i, key := range keys {
		if slices.ContainsFunc(ids, func(id identity) bool { return id[i] != "" }) {
			used = append(used, key)
			for j, id := range ids {
				narrowed[j] = append(narrowed[j], id[i])
			}
		}
	}
	return used, narrowed
}
