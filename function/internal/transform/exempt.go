package transform

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/spec"
	"github.com/laminate-fn/laminate/function/internal/step"
)

// Exempt has the resources that each step passes over.
type Exempt map[spec.ExemptStep]map[*resource.Resource]bool

// SelectExempt finds the resources that the entries of exempt select, as a patch's target would.
func SelectExempt(c *step.Context, entries []spec.Exemption) Exempt {
	exempt := Exempt{}
	for _, entry := range entries {
		if entry.Target == nil || len(entry.From) == 0 {
			c.Report(report.Errorf(report.SpecInvalid, entry.At, "an entry of exempt needs both target and from").
				Suggestf("write it like {target: {kind: RoleBinding}, from: [namespace]}"))
			continue
		}
		matcher, err := entry.Target.Compile()
		if err != nil {
			c.Report(report.From(err, report.SpecInvalid, entry.Target.At))
			continue
		}
		selected := c.Set.Targets(matcher)
		if len(selected) == 0 {
			result := report.Warnf(report.PatchUnmatched, entry.Target.At, "the exemption's target %s selects no resource", entry.Target)
			result.Severity = c.UnmatchedSeverity()
			c.ReportMiss(result.About(entry.Target.ID().Ref(), ""), step.SelectorQuery(matcher, "correct the target, or remove the entry"))
		}
		for _, from := range entry.From {
			if exempt[from] == nil {
				exempt[from] = map[*resource.Resource]bool{}
			}
			for _, r := range selected {
				exempt[from][r] = true
			}
		}
	}
	return exempt
}

// Crossing is a field, such as a binding's subjects, that names resources with their namespaces,
// where either its holder or the resource that it names is exempt from a namespace. The namespace
// step takes it that the two move together, and so does the search for references.
type Crossing struct {
	holder    *resource.Resource
	path      fieldpath.Path
	written   *node.Node
	referents map[namespacedName]*resource.Resource
}

// namespacedName is a reference as it is written.
type namespacedName struct{ kind, namespace, name string }

// FindCrossings is called before the namespace step.
func FindCrossings(set *resource.Set, exempt map[*resource.Resource]bool, table *schema.Table) (crossings []Crossing) {
	if len(exempt) == 0 {
		return nil
	}
	for _, holder := range set.All() {
		for _, path := range namespacedReferences(holder, table) {
			x := Crossing{holder: holder, path: path, referents: map[namespacedName]*resource.Resource{}}
			x.written = x.value()
			for _, entry := range append(x.written.Items(), x.written) {
				if referent := x.find(set, x.nameIn(entry)); referent != nil && exempt[referent] != exempt[holder] {
					x.referents[x.nameIn(entry)] = referent
				}
			}
			if len(x.referents) > 0 {
				crossings = append(crossings, x)
			}
		}
	}
	return crossings
}

func namespacedReferences(r *resource.Resource, table *schema.Table) (paths []fieldpath.Path) {
	if isBinding(r.ID().Kind) {
		return []fieldpath.Path{fieldpath.Of("subjects")}
	}
	for _, field := range table.For(r.ID().GVK) {
		if parent, found := strings.CutSuffix(field.Path, "/namespace"); found && parent != "metadata" {
			paths = append(paths, fieldpath.ParseSlashed(parent))
		}
	}
	return paths
}

func (x Crossing) value() *node.Node {
	if value, rest := x.path.Find(x.holder.Root()); len(rest) == 0 {
		return value
	}
	return nil
}

func (x Crossing) nameIn(entry *node.Node) namespacedName {
	kind := entry.Get("kind").Text()
	if x.path.HasSuffix("service") {
		kind = "Service"
	}
	return namespacedName{kind, entry.Get("namespace").Text(), entry.Get("name").Text()}
}

// find returns the one resource that a reference means, or nil.
func (x Crossing) find(set *resource.Set, ref namespacedName) *resource.Resource {
	if ref.kind == "" || ref.name == "" {
		return nil
	}
	named := func(namespace string) []*resource.Resource {
		return set.Named(resource.ID{GVK: schema.GVK{Kind: ref.kind}, Namespace: namespace, Name: ref.name}, func(r *resource.Resource) bool {
			return r.Had(func(key resource.ID) bool {
				return key.Kind == ref.kind && key.Name == ref.name && (namespace == "" || key.Namespace == namespace)
			})
		})
	}
	found := named(cmp.Or(ref.namespace, x.holder.Key().Namespace))
	// Where the namespace step overwrites what is written, that is often a placeholder.
	if len(found) == 0 && (!x.path.Is("subjects") || ref.namespace == "" && x.holder.ClusterScoped()) {
		found = named("")
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Restore undoes what the namespace step did to the references.
func (x Crossing) Restore(set *resource.Set) {
	x.edit(set, func(i int, entry *node.Node) *node.Node {
		written := x.written
		if written.Kind() == node.List {
			written = written.Items()[i]
		}
		if x.referents[x.nameIn(written)] != nil {
			return written
		}
		return entry
	})
}

// Follow gives the references that are still as written the final namespaces of their resources.
func (x Crossing) Follow(set *resource.Set) {
	x.edit(set, func(_ int, entry *node.Node) *node.Node {
		referent := x.referents[x.nameIn(entry)]
		if referent == nil || referent.ID().Namespace == "" || referent.ID().Namespace == entry.Get("namespace").Text() {
			return entry
		}
		return entry.With("namespace", resource.Overwrite(entry.Get("namespace"), referent.Root().Get("metadata", "namespace")))
	})
}

func (x Crossing) edit(set *resource.Set, edit func(i int, entry *node.Node) *node.Node) {
	old := x.value()
	if old == nil || x.holder.Removed() {
		return
	}
	var edited *node.Node
	if i := -1; old.Kind() == node.List {
		edited = old.EditChildren(func(_, entry *node.Node) *node.Node { i++; return edit(i, entry) })
	} else {
		edited = edit(0, old)
	}
	if edited != old {
		set.Update(x.holder, x.path.Replace(x.holder.Root(), edited))
	}
}
