package transform

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Labels applies an entry of labels.
func Labels(c *step.Context, labels spec.Labels, fields *schema.Fields) {
	tables := []*schema.Table{fields.Tables[schema.Labels]}
	if labels.IncludeSelectors {
		tables = append(tables, fields.Tables[schema.SelectorLabels])
	} else {
		if labels.IncludeTemplates {
			tables = append(tables, fields.Tables[schema.TemplateLabels])
		}
		if labels.IncludeVolumeClaimTemplates {
			tables = append(tables, fields.Tables[schema.ClaimTemplateLabels])
		}
		tables = append(tables, schema.NewTable(schema.FieldSpec{Path: "metadata/labels", Create: true}))
	}
	var table *schema.Table
	if len(labels.Fields) > 0 {
		table = schema.NewTable(labels.Fields...)
	}
	for _, more := range tables {
		var err error
		if table, err = table.Join(more); err != nil {
			c.Report(report.From(err, report.SpecInvalid, labels.At))
			return
		}
	}
	Pairs(c, labels.Pairs, table)
}

// Pairs sets labels or annotations in each map that the table points at.
func Pairs(c *step.Context, pairs spec.Pairs, table *schema.Table) {
	if len(pairs) == 0 {
		return
	}
	entries, size := make([]entry, len(pairs)), 0
	for i, pair := range pairs {
		size += len(pair.Key) + len(pair.Value)
		entries[i] = entry{node.NewString(pair.Key, pair.At), resource.Text(pair.Value, pair.At)}
	}
	at := pairs.At()
	if !c.MayAdd(0, size, len(c.Set.All()), at) {
		return
	}
	c.EditAll(at, func(r *resource.Resource) (*node.Node, error) {
		fields := table.For(r.ID().GVK)
		added := make([]int, len(entries)) // in how many places
		root, err := schema.EditAll(fields, rootFor(r, fields), schema.Editor{Creator: &at, Edit: func(field *node.Node) (*node.Node, error) {
			return setEntries(field, entries, added)
		}})
		for i, places := range added {
			if places > 1 {
				r.Share(entries[i].value)
			}
		}
		return root, err
	})
}

type entry struct{ key, value *node.Node }

// rootFor returns a resource's tree with the annotations map that kustomize would find there.
func rootFor(r *resource.Resource, fields []schema.Field) *node.Node {
	if !slices.ContainsFunc(fields, func(f schema.Field) bool { return !f.Create && f.Path == "metadata/annotations" }) {
		return r.Root()
	}
	if annotations := r.Root().Get("metadata", "annotations"); annotations != nil && annotations.IsNull() {
		return r.Root().Put(node.NewMap(r.At()), "metadata", "annotations")
	}
	return r.WithAnnotationsMap()
}

func setEntries(field *node.Node, entries []entry, added []int) (*node.Node, error) {
	switch {
	case field == nil || field.Kind() == node.Map:
	case field.IsNull():
		return field, nil
	default:
		return nil, &fieldpath.TypeMismatch{Value: field, Needed: "a map"}
	}
	for i, e := range entries {
		switch old := field.Get(e.key.Text()); old {
		case nil:
			field = field.WithNew(e.key, e.value)
			added[i]++
		case e.value:
		default:
			own := e.value.WithOrigin(e.value.Origin()) // not shared with the places where it is new
			field = field.With(e.key.Text(), resource.Overwrite(old, own))
		}
	}
	return field, nil
}
