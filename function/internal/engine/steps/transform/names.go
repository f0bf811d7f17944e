// Package transform holds the steps that set one thing in many resources: the namespace, prefixes
// and suffixes, labels and annotations, replicas and images.
package transform

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const namePath = "metadata/name"

// Prefix puts text before each name.
func Prefix(c *step.Context, prefix spec.Text, table *schema.Table) {
	affix(c, prefix, table,
		func(name string) string { return prefix.Value + name },
		func(a *resource.Affixes) *[]string { return &a.Prefixes })
}

// Suffix puts text after each name.
func Suffix(c *step.Context, suffix spec.Text, table *schema.Table) {
	affix(c, suffix, table,
		func(name string) string { return name + suffix.Value },
		func(a *resource.Affixes) *[]string { return &a.Suffixes })
}

func affix(c *step.Context, text spec.Text, table *schema.Table, join func(string) string, history func(*resource.Affixes) *[]string) {
	if text.Value == "" || !c.MayAdd(0, len(text.Value), len(c.Set.All()), text.At()) {
		return
	}
	at := text.At()
	editor := scalarEditor(&at, func(old *node.Node) *node.Node { return node.Infer(join(old.Text()), at) })
	c.EditAll(at, func(r *resource.Resource) (*node.Node, error) {
		if hasFixedName(r.Original()) {
			return r.Root(), nil
		}
		fields := table.For(r.ID().GVK)
		for _, field := range fields {
			if field.Path == namePath {
				affixes := history(&r.Affixes)
				*affixes = append(*affixes, text.Value)
				c.Set.RecordID(r)
			}
		}
		return schema.EditAll(fields, r.Root(), editor)
	})
}

// hasFixedName reports whether a kind's names mean something to the API server or to other fields.
func hasFixedName(id resource.ID) bool {
	return id.Kind == "CustomResourceDefinition" || id.Kind == "Namespace" ||
		id.Kind == "APIService" && id.Group == "apiregistration.k8s.io"
}

// scalarEditor overwrites scalar fields, and creates those that a field spec allows.
func scalarEditor(at *report.Place, value func(old *node.Node) *node.Node) schema.Editor {
	return schema.Editor{Creator: at, Edit: func(old *node.Node) (*node.Node, error) {
		if old != nil && !old.IsScalar() {
			return nil, &fieldpath.TypeMismatch{Value: old, Needed: "a single value"}
		}
		if next := value(old); next != old {
			return resource.Overwrite(old, next), nil
		}
		return old, nil
	}}
}
