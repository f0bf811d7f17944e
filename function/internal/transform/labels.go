package transform

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// Labels applies an entry of labels.
func Labels(set *resource.Set, entry spec.Labels, fields *schema.Fields) {
	tables := []*schema.Table{fields.Tables[schema.Labels]}
	if entry.IncludeSelectors {
		tables = append(tables, fields.Tables[schema.SelectorLabels])
	} else {
		if entry.IncludeTemplates {
			tables = append(tables, fields.Tables[schema.TemplateLabels])
		}
		if entry.IncludeVolumeClaimTemplates {
			tables = append(tables, fields.Tables[schema.ClaimTemplateLabels])
		}
		tables = append(tables, schema.NewTable(schema.FieldSpec{Path: "metadata/labels", Create: true}))
	}
	var table *schema.Table
	if len(entry.Fields) > 0 {
		table = schema.NewTable(entry.Fields...)
	}
	for _, more := range tables {
		var err error
		if table, err = table.Join(more); err != nil {
			set.Report(report.From(err, report.SpecInvalid, entry.At))
			return
		}
	}
	Pairs(set, entry.Pairs, table)
}

// Pairs sets labels or annotations in each map that the table points at.
func Pairs(set *resource.Set, pairs spec.Pairs, table *schema.Table) {
	if len(pairs) == 0 {
		return
	}
	at := pairs.At()
	values := make([]*node.Node, len(pairs))
	for i, pair := range pairs {
		values[i] = resource.Text(pair.Value, pair.At)
	}
	added := make([]int, len(pairs)) // in how many places of the resource at hand

	editor := schema.Editor{Creator: &at, Edit: func(field *node.Node) (*node.Node, error) {
		if field != nil && field.IsNull() {
			return field, nil
		}
		if field != nil && field.Kind() != node.Map {
			return nil, misfit(field, "a map", at)
		}
		for i, pair := range pairs {
			value := values[i]
			if old := field.Get(pair.Key); old == nil {
				added[i]++
			} else if old != value {
				value = resource.Overwrite(old, value.WithOrigin(pair.At))
			}
			field = field.With(pair.Key, value)
		}
		return field, nil
	}}
	set.Edit(set.All(), at, func(r *resource.Resource) (*node.Node, error) {
		clear(added)
		root, fields := r.Root(), table.For(r.ID().GVK)
		if slices.ContainsFunc(fields, func(f schema.Field) bool { return f.Path == "metadata/annotations" }) {
			root = r.WithAnnotationsMap()
			if annotations := root.Get("metadata", "annotations"); annotations != nil && annotations.IsNull() {
				root = root.Put(node.NewMap(at), "metadata", "annotations")
			}
		}
		root, err := schema.EditAll(fields, root, editor)
		for i, places := range added {
			if places > 1 {
				r.Share(values[i])
			}
		}
		return root, err
	})
}
