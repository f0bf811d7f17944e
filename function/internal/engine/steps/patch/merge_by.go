package patch

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mergeByChosenKey merges a list that has no known merge key, by one of those in MergeBy. Entries
// keep their places and new ones go last. If no key fits, the patch's list replaces the target's.
func (m Merger) mergeByChosenKey(s sides, t *schema.Type) (*node.Node, *report.Result) {
	directive, given, fault := listDirective(s.patch)
	if fault != nil || directive == deleteDirective {
		return nil, fault
	}
	if s.adopted || directive == replaceDirective || s.target.IsNull() {
		s.target = given.WithChildren(nil)
	}
	key := m.MergeBy.KeyFor(s.target, given)
	if key == "" {
		return given, nil
	}
	items, positions := slices.Clone(s.target.Items()), map[string][]int{}
	for i, item := range items {
		id := fieldpath.Lookup(item, key).Text()
		positions[id] = append(positions[id], i)
	}
	for i, entry := range given.Items() {
		found := positions[fieldpath.Lookup(entry, key).Text()]
		switch len(found) {
		case 0:
			items, found = append(items, nil), []int{len(items)}
		case 1:
		default:
			return nil, inItem(i, report.Errorf(report.PatchFailed, entry.Origin(), "%d entries of the resource's list have this entry's %s", len(found), key).
				Notef(s.target.Origin(), "the list is here").Suggestf("start mergeBy with a key that tells them apart, or use a JSON patch"))
		}
		if items[found[0]], fault = m.merge(sides{target: items[found[0]], patch: entry}, t); fault != nil {
			return nil, inItem(i, fault)
		}
	}
	return s.target.WithChildren(slices.DeleteFunc(items, func(item *node.Node) bool { return item == nil })), nil
}
