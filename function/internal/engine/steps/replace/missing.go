package replace

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// miss is where a path ran out: the deepest node that it reached, and the segments left over.
type miss struct {
	reached *node.Node
	rest    fieldpath.Path
}

// isExplainedByError reports whether an earlier error may be why the first of some segments is missing.
func isExplainedByError(c *step.Context, r *resource.Resource, rest fieldpath.Path) bool {
	word := rest[0].Text
	if _, value, ok := rest[0].Selector(); ok {
		word = strings.Trim(value, "^$")
	}
	return c.Skipped.ExplainsMissingKey(r, word)
}

// diagnosis is what a path found where it ran out, and the cure: in words, or as the segment that
// was probably meant.
type diagnosis struct{ found, cure, meant string }

// missingField says which segment of a path a resource lacks, and what it has instead.
func missingField(r *resource.Resource, path fieldpath.Path, m miss, at report.Place) *report.Result {
	reached, d := path[:len(path)-len(m.rest)], m.diagnose()
	result := report.Errorf(report.ReplacementFieldMissing, at, "%s has no field %s", r, path.Dotted()).About(r.Ref(), path.Dotted()).
		Notef(m.reached.Origin(), "%s %s", cmp.Or(reached.Dotted(), "the resource"), d.found).Suggestf("%s", d.cure)
	if d.meant != "" {
		result.Propose(path.Dotted(), append(reached.Key(d.meant), m.rest[1:]...).Dotted())
	}
	return result
}

func (m miss) diagnose() diagnosis {
	segment := m.rest[0]
	_, _, isSelector := segment.Selector()
	switch kind := m.reached.Kind(); {
	case kind == node.List:
		return m.diagnoseList()
	case kind == node.String:
		return diagnosis{found: "is a string, and no YAML or JSON with that field", cure: "end the path there, or correct the text"}
	case kind != node.Map || isSelector || segment.IsWildcard():
		return diagnosis{found: "is " + kind.String()}
	}
	d := diagnosis{found: "has no key " + segment.Text}
	switch apart := withIndexesApart(m.rest[:1]); {
	case len(apart) > 1:
		d.cure = "write " + apart.Dotted()
	case len(m.rest) > 1 && m.rest[1].IsWildcard() && report.Nearest(segment.Text, m.reached.Keys()) == "":
		d.cure = "add the list first, since * creates no entry"
	case fieldpath.ParseSlashed(segment.Text)[0].Child(m.reached) != nil:
		d.cure = "put dots between the keys, not slashes"
	default:
		d.meant = report.Nearest(segment.Text, m.reached.Keys())
	}
	return d
}

func (m miss) diagnoseList() diagnosis {
	segment := m.rest[0]
	key, wanted, isSelector := segment.Selector()
	switch _, isIndex := segment.Index(); {
	case m.reached.Len() == 0:
		return diagnosis{found: "is empty"}
	case isIndex:
		return diagnosis{found: "ends at index " + strconv.Itoa(m.reached.Len()-1)}
	case !isSelector:
		return diagnosis{found: "is a list", cure: "pick its entries first, with an index, [name=NAME] or *"}
	}
	d := diagnosis{found: "has no entry " + segment.Text}
	names := collect.Map(m.reached.Items(), func(item *node.Node) string { return item.Get("name").Text() })
	// Only names are proposed, since any other value may have been copied from a Secret.
	if name := report.Nearest(wanted, names); key == "name" && name != "" {
		d.meant = "[name=" + name + "]"
	}
	return d
}
