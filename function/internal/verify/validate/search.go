package validate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// found has the schemas from outside a resource's own build, in the order in which they count.
type found struct {
	built, given, published catalog
	// files names the catalogue's file for each published kind.
	files map[schema.GVK]string
}

// search looks for the schemas of some kinds, and asks each source only for what those before it lack.
// It adds the CRDs of charts to built.
func (v *Validator) search(built catalog, kinds []schema.GVK) (*found, report.Results) {
	f := &found{built: built, given: v.catalogOf(v.CRDs), published: catalog{}, files: map[schema.GVK]string{}}
	kinds = slices.DeleteFunc(distinct(kinds), built.serves)
	for _, doc := range v.Sources.InCharts(collect.Map(kinds, func(kind schema.GVK) string { return kind.Group })) {
		if definition := v.definition(doc); definition != nil {
			built.add(definition)
		}
	}
	kinds = slices.DeleteFunc(kinds, func(kind schema.GVK) bool { return f.catalogOf(kind).serves(kind) })
	entries, problems := v.Sources.LookUp(kinds)
	for _, entry := range entries {
		f.published.add(crd.FromSchema(entry.Kind, entry.Schema))
		f.files[entry.Kind] = entry.From
	}
	return f, problems
}

// catalogOf returns the first source that serves a kind, or else the last.
func (f *found) catalogOf(kind schema.GVK) catalog {
	switch {
	case f.built.serves(kind):
		return f.built
	case f.given.serves(kind):
		return f.given
	}
	return f.published
}

// inspector names the schema in its findings, since that may be of another release than the cluster has.
func (f *found) inspector(kind schema.GVK) inspector {
	definitions := f.catalogOf(kind)
	if !definitions.serves(kind) {
		return nil
	}
	return func(doc inspect.Document) []*inspect.Finding {
		return definitions.fewest(kind, func(d *crd.Definition) []*inspect.Finding {
			findings := d.Check(doc, kind.Version)
			for _, finding := range findings {
				finding.Schema = f.sourceOf(d, kind)
			}
			return findings
		})
	}
}

func (f *found) sourceOf(d *crd.Definition, kind schema.GVK) *report.Note {
	if d.Spec != nil {
		return &report.Note{Place: d.Spec.Origin(), Message: "the schema is that of this CRD"}
	}
	return &report.Note{Message: "the schema is " + f.files[kind] + ". If your cluster's CRD differs, " +
		"give that to --crds too, or for check write # laminate:ignore resource-rejected on this line"}
}

// lacksNamespace asks only CRDs, as a catalogue does not tell a kind's scope.
func (f *found) lacksNamespace(r *resource.Resource) bool {
	return f.built.lacksNamespace(r) || f.given.lacksNamespace(r)
}

func kindsOf(resources []*resource.Resource) []schema.GVK {
	return distinct(collect.Map(resources, func(r *resource.Resource) schema.GVK { return r.ID().GVK }))
}

func distinct(kinds []schema.GVK) []schema.GVK {
	set := collect.Set(kinds, func(kind schema.GVK) schema.GVK { return kind })
	return slices.SortedFunc(maps.Keys(set), func(a, b schema.GVK) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Version, b.Version))
	})
}
