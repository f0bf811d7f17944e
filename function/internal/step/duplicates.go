package step

import (
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// DropDuplicates reports each resource whose id an earlier one has, and goes on without it.
func (c *Context) DropDuplicates() {
	for _, duplicate := range c.Set.RemoveDuplicates() {
		c.reportDuplicate(duplicate.First, duplicate.Second)
	}
	c.RemarkOnNamesakes(c.Set.Namesakes()...)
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
