package step

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// DropDuplicates removes each resource whose id an earlier one has, which is an error unless MergeIdentical covers it.
func (c *Context) DropDuplicates() {
	for _, duplicate := range c.Set.RemoveDuplicates() {
		if c.MergeIdentical && duplicate.First.IsCopyOf(duplicate.Second) {
			c.Set.StandIn(duplicate)
		} else {
			c.reportDuplicate(duplicate.First, duplicate.Second)
		}
	}
	c.InfoOnNamesakes(c.Set.Namesakes()...)
}

// reportDuplicate reports two resources with one id, at the line that is most to blame.
func (c *Context) reportDuplicate(first, second *resource.Resource) {
	result := report.Errorf(report.ResourceDuplicate, c.blame(first, second), "%s is defined twice", second).About(second.Ref(), "")
	for i, r := range []*resource.Resource{first, second} {
		was := ""
		if original := r.Names()[0]; original != r.ID().QualifiedName() {
			was = " as " + original
		}
		result.Notef(r.At(), "%s is written here%s, and comes through %s", [...]string{"one", "the other"}[i], was, r.Layer.Chain())
	}
	if entry := c.entryOf(first); first.Layer.Chain() == second.Layer.Chain() && first.At() == second.At() && entry != result.Place {
		result.Notef(entry, "it is first included here")
	}
	if first.At() == second.At() {
		result.Suggestf("include it once, or give each use its own namePrefix, nameSuffix or namespace")
	} else {
		result.Suggestf("rename one of the two, or list the later one under patches")
	}
	switch {
	case first.IsCopyOf(second):
		result.Suggestion += "; since the copies are equal, mergeIdentical: true makes one of them"
	case c.MergeIdentical && node.Equal(first.Root(), second.Root()):
		result.Message += ", and only one copy gets a hash"
	case c.MergeIdentical:
		path := fieldpath.FirstDifference(first.Root(), second.Root())
		result.Message += ", and the copies differ in " + path.String()
		result.Field = path.Unescaped()
		for _, r := range []*resource.Resource{first, second} {
			if value := path.Get(r.Root()); value != nil {
				result.Notef(value.Origin(), "one copy has that field from here")
			}
		}
	}
	c.Report(result)
}

// blame finds the rename in this layer that made two ids one, or else the entry that brought the
// second resource, so that a whole base included twice is one result.
func (c *Context) blame(first, second *resource.Resource) report.Place {
	owner := c.Set.Layer.Owner()
	for _, r := range []*resource.Resource{second, first} {
		if layer, at := r.LastRename(); layer == owner && at.File != nil {
			return at
		}
	}
	return c.entryOf(second)
}

// entryOf returns the line of this layer through which a resource came.
func (c *Context) entryOf(r *resource.Resource) report.Place {
	entry := r.Entry
	for layer := r.Layer; layer != c.Set.Layer && layer != c.Set.Layer.Owner() && layer.Parent != nil; layer = layer.Parent {
		entry = layer.IncludedAt
	}
	return entry
}
