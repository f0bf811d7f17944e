package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// section is the changes that exactly the same overlays have. It shows them as the first one has them.
type section struct {
	overlays []string
	// standIns has, for each overlay, its resources that are shown under another overlay's names.
	standIns    [][]string
	resources   []Resource
	notCompared string
	// lines has those of each resource, once they are printed for markdown.
	lines [][]string
}

// namesInHeading is how many overlays a heading names. More are listed below it.
const namesInHeading = 3

// list returns what goes below the heading: the overlays, if the heading cannot say enough of them.
func (s *section) list() []string {
	entries, differ := slices.Clone(s.overlays), false
	for i, names := range s.standIns {
		if len(names) > 0 {
			entries[i], differ = entries[i]+" ("+strings.Join(names, ", ")+")", true
		}
	}
	if !differ && len(entries) <= namesInHeading {
		return nil
	}
	return entries
}

func (s *section) heading() string {
	title := strings.Join(s.overlays, ", ")
	switch count := report.Count(len(s.overlays), "overlay"); {
	case len(s.list()) > 0:
		title = count
	case len(s.overlays) > 1:
		title += " (" + count + ")"
	}
	switch {
	case s.notCompared != "":
		return title + ": not compared, since " + s.notCompared
	case slices.ContainsFunc(s.standIns, func(names []string) bool { return len(names) > len(s.resources) }):
		return fmt.Sprintf("%s: the same change to each resource listed, shown for %s", title, s.overlays[0])
	case len(s.overlays) > 1:
		return fmt.Sprintf("%s: %s in each, shown for %s", title, count(s.resources), s.overlays[0])
	}
	return title + ": " + count(s.resources)
}

// item is the smallest thing that overlays can share: one field of a modified resource, a resource
// that was added or removed, or the reason why an overlay was not compared.
type item struct {
	key itemKey
	// resource and field say where the first overlay has it. A whole resource has field -1.
	resource *Resource
	field    int
	overlays []int
	// names has the resources of each of those, if they share the change under different names.
	names [][]string
}

type itemKey struct {
	notCompared   string
	resource      resource.ID
	status, path  string
	before, after string
	// repeat counts the equal items before it in its overlay.
	repeat int
}

// sections groups the changes so that each is shown once, in the order in which they first occur.
func (c Changes) sections() []*section {
	var sections []*section
	byOverlays, lastResource := map[string]*section{}, map[*section]*Resource{}
	for _, it := range c.items() {
		key := fmt.Sprint(it.overlays, it.key.notCompared)
		s := byOverlays[key]
		if s == nil {
			s = &section{notCompared: it.key.notCompared}
			s.overlays = collect.Map(it.overlays, func(i int) string { return c[i].title() })
			s.standIns = make([][]string, len(s.overlays))
			byOverlays[key], sections = s, append(sections, s)
		}
		for i, names := range it.names {
			s.standIns[i] = slices.Compact(slices.Sorted(slices.Values(append(s.standIns[i], names...))))
		}
		if it.resource != lastResource[s] {
			lastResource[s], s.resources = it.resource, append(s.resources, *it.resource)
			s.resources[len(s.resources)-1].fields = nil
		}
		if it.field >= 0 {
			last := &s.resources[len(s.resources)-1]
			last.fields = append(last.fields, it.resource.fields[it.field])
		}
	}
	return sections
}

func (c Changes) items() []*item {
	list, defaults := itemList{byKey: map[itemKey]*item{}}, c.defaults()
	for i, overlay := range c {
		list.overlay, list.times = i, map[itemKey]int{}
		if overlay.NotCompared != "" {
			list.add(itemKey{notCompared: overlay.NotCompared}, nil, -1)
		}
		for j := range overlay.Resources {
			r := &overlay.Resources[j]
			key := itemKey{resource: r.original, status: r.status()}
			if key.status == added {
				key.after = r.names.after.neutral(r.after)
			}
			if len(r.fields) == 0 {
				list.add(key, r, -1)
			}
			for field, change := range r.fields {
				if key := r.namelessKey(change); defaults[key] {
					list.addDefault(key, r, field)
				} else {
					key.resource = r.original
					list.add(key, r, field)
				}
			}
		}
	}
	return list.items
}

// itemList gathers the items of one overlay after another.
type itemList struct {
	items []*item
	byKey map[itemKey]*item
	// times counts the keys of the present overlay, which may include one base twice.
	overlay int
	times   map[itemKey]int
}

func (l *itemList) add(key itemKey, r *Resource, field int) {
	l.times[key]++
	key.repeat = l.times[key] - 1
	if l.byKey[key] == nil {
		l.byKey[key] = &item{key: key, resource: r, field: field}
		l.items = append(l.items, l.byKey[key])
	}
	l.byKey[key].overlays = append(l.byKey[key].overlays, l.overlay)
}

// addDefault adds a change once for each overlay, and names each resource that has it.
func (l *itemList) addDefault(key itemKey, r *Resource, field int) {
	if l.times[key] == 0 {
		l.add(key, r, field)
		l.byKey[key].names = append(l.byKey[key].names, nil)
	}
	names := l.byKey[key].names
	names[len(names)-1] = append(names[len(names)-1], resource.IDOf(r.after).String())
}

// namelessKey leaves the resource's name out, also where a container or a port has it too.
func (r Resource) namelessKey(change fieldpath.Pair) itemKey {
	key := itemKey{resource: resource.ID{GVK: r.original.GVK}, status: modified}
	key.path = strings.ReplaceAll(change.Path.String(), "="+r.original.Name+"]", "=]")
	key.before, key.after = r.neutralValues(change)
	return key
}

// defaults returns the changes of fields that several overlays have, though no one resource has
// them in all of those. That is how a changed default shows in many apps.
func (c Changes) defaults() map[itemKey]bool {
	holders := map[itemKey]int{} // counts overlays, both with a name and without
	for _, overlay := range c {
		keys := map[itemKey]bool{}
		for _, r := range overlay.Resources {
			for _, change := range r.fields {
				key := r.namelessKey(change)
				keys[key] = true
				key.resource = r.original
				keys[key] = true
			}
		}
		for key := range keys {
			holders[key]++
		}
	}
	defaults := map[itemKey]bool{}
	for key := range holders {
		defaults[key] = key.resource.Name == ""
	}
	for key, count := range holders {
		if key.resource.Name != "" {
			key.resource.Name = ""
			defaults[key] = defaults[key] && count < holders[key]
		}
	}
	return defaults
}
