package replace

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// miss is where a path ran out: the deepest node that it reached, and the segments left over.
type miss struct {
	reached *node.Node
	rest    spec.FieldPath
}

// missingField says which segment of a path a resource lacks, and what it has instead.
func missingField(r *resource.Resource, path spec.FieldPath, m miss, at report.Place) *report.Result {
	result := report.Errorf(report.ReplacementFieldMissing, at, "%s has no field %s", r, path).About(r.Ref(), path.String())
	parent := cmp.Or(path[:len(path)-len(m.rest)].String(), "the resource")
	what, cure := m.explain()
	return result.Notef(m.reached.Origin(), "%s %s", parent, what).Suggestf("%s", cure)
}

func (m miss) explain() (what, cure string) {
	segment := m.rest[0]
	_, _, isSelector := spec.ListSelector(segment)
	switch kind := m.reached.Kind(); {
	case kind == node.List:
		return m.explainList()
	case kind == node.String:
		return "is a string, and no YAML or JSON with that field", "end the path there, or correct the text"
	case kind != node.Map || isSelector || segment == wildcard:
		return "is " + kind.String(), ""
	}
	var keys []string
	for key := range m.reached.Fields() {
		keys = append(keys, key.Text())
	}
	what = "has no key " + segment
	switch apart := withIndexesApart(m.rest[:1]); {
	case len(apart) > 1:
		return what, "write " + apart.String()
	case len(m.rest) > 1 && m.rest[1] == wildcard:
		return what, "add the list first, since * creates no entry"
	case m.reached.Get(strings.Split(strings.TrimPrefix(segment, "/"), "/")[0]) != nil:
		return what, "put dots between the keys, not slashes"
	}
	return what, didYouMean(segment, keys)
}

func (m miss) explainList() (what, cure string) {
	segment := m.rest[0]
	key, wanted, isSelector := spec.ListSelector(segment)
	switch _, isIndex := spec.ListIndex(segment); {
	case m.reached.Len() == 0:
		return "is empty", ""
	case isIndex:
		return "ends at index " + strconv.Itoa(m.reached.Len()-1), ""
	case !isSelector:
		return "is a list", "pick its entries first, with an index, [name=NAME] or *"
	case key != "name": // any other value may have been copied from a Secret
		return "has no entry " + segment, ""
	}
	var names []string
	for _, item := range m.reached.Items() {
		names = append(names, item.Get(key).Text())
	}
	return "has no entry " + segment, didYouMean(wanted, names)
}

func didYouMean(word string, known []string) string {
	if meant := report.Nearest(word, known); meant != "" {
		return "did you mean " + meant + "?"
	}
	return ""
}

// mayLack reports whether an earlier error may be why the first of some segments is missing.
func mayLack(set *resource.Set, r *resource.Resource, rest spec.FieldPath) bool {
	word := rest[0]
	if _, value, ok := spec.ListSelector(word); ok {
		word = strings.Trim(value, "^$")
	}
	return set.MayLack(r, word)
}
