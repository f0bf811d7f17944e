package step

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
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
	switch path, value := firstDifference(nil, first.Root(), second.Root()); {
	case first.IsCopyOf(second):
		result.Suggestion += "; since the copies are equal, mergeIdentical: true makes one of them"
	case c.MergeIdentical && value != nil:
		result.Message += ", and the copies differ in " + path.String()
		result.About(second.Ref(), path.Unescaped()).Notef(value.Origin(), "one copy has that field from here")
	case c.MergeIdentical:
		result.Message += ", and only one copy gets a hash"
	}
	c.Report(result)
}

// firstDifference returns the deepest path at which two trees first differ, and one of the values there.
func firstDifference(at fieldpath.Path, a, b *node.Node) (fieldpath.Path, *node.Node) {
	if (a == nil) == (b == nil) && node.Equal(a, b) {
		return nil, nil
	}
	if a == nil || b == nil || a.Kind() == b.Kind() {
		for _, key := range slices.Concat(a.Keys(), b.Keys()) {
			if path, value := firstDifference(at.Key(key), a.Get(key), b.Get(key)); value != nil {
				return path, value
			}
		}
		for i := range min(len(a.Items()), len(b.Items())) {
			if path, value := firstDifference(at.Index(i), a.Items()[i], b.Items()[i]); value != nil {
				return path, value
			}
		}
	}
	return at, cmp.Or(b, a)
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
