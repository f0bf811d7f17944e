package inventory

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// conflicts reports each resource that two objects deploy to one cluster in different forms.
// Each then undoes the other's change whenever it runs.
func (v *Inventory) conflicts() (results []*report.Result) {
	type slot struct {
		cluster   gitops.Cluster
		key       kindName
		namespace string
	}
	deployed := map[slot][]*entry{}
	rivalry := v.rivalry()
	for _, p := range v.parts {
		if p.site.Object == nil || p.site.Object.Doc.Get("spec", "suspend").Bool() {
			continue
		}
		for _, e := range p.entries {
			if e.enforced == nil {
				continue
			}
			at := slot{p.Cluster(), kindName{e.Group, e.Kind, e.Name}, e.Namespace}
			rival := collect.Find(deployed[at], func(other *entry) bool {
				return !node.Equal(other.enforced, e.enforced) && rivalry(other.part, p)
			})
			if rival != nil {
				results = append(results, conflictOf(e, rival))
			}
			deployed[at] = append(deployed[at], e)
		}
	}
	return results
}

// rivalry returns a test of whether two parts of one Cluster surely meet. One folder may have
// a file for each of several clusters, which then deploy an object of one name, or all the same resources.
func (v *Inventory) rivalry() func(a, b *Part) bool {
	byStart := map[string][]*entry{}
	for _, p := range v.parts {
		if p.site.Object != nil {
			byStart[p.site.Start] = append(byStart[p.site.Start], p.entries...)
		}
	}
	areApart := map[[2]string]bool{}
	return func(a, b *Part) bool {
		if a.site.Start == b.site.Start {
			return a.site.Object != b.site.Object // an Application's later source replaces an earlier one's resource
		}
		pair := [2]string{a.site.Start, b.site.Start}
		if _, known := areApart[pair]; !known {
			some, others := byStart[pair[0]], byStart[pair[1]]
			areApart[pair] = v.shareAnObject(some, others) || covers(some, others) && covers(others, some)
		}
		return !areApart[pair]
	}
}

// covers reports whether some entries have most of the kinds and names of others, and not just one or two.
func covers(some, others []*entry) bool {
	keys := collect.Set(some, (*entry).key)
	shared := len(collect.Filter(others, func(e *entry) bool { return keys[e.key()] }))
	return shared > max(2, len(others)/2)
}

func conflictOf(e, rival *entry) *report.Result {
	field := fieldpath.FirstDifference(rival.enforced, e.enforced)
	return report.Warnf(report.ResourceConflict, e.at, "%s and %s both deploy %s, in different forms",
		rival.part.site.Object.ID, e.part.site.Object.ID, e.ID).
		About(e.Ref(), "").
		Notef(rival.at, "the other form, which differs at %s", field).
		Suggestf("deploy it from one of them only")
}
