package transform

import (
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Replicas sets the count of the workloads that have or had a name.
func Replicas(c *step.Context, entry spec.Replicas, table *schema.Table) {
	wanted := resource.ID{Name: entry.Name}
	workloads := c.Set.Named(wanted, func(r *resource.Resource) bool {
		return r.Had(func(key resource.ID) bool { return key.Name == entry.Name && len(table.For(key.GVK)) > 0 })
	})
	if len(workloads) == 0 {
		reportNoWorkload(c, entry, table)
		return
	}
	count := node.NewScalar(node.Int, strconv.FormatInt(entry.Count, 10), spec.GivenAt(entry.Node, entry.At, "count"))
	editor := scalarEditor(&entry.At, func(*node.Node) *node.Node { return count })
	c.Edit(workloads, entry.At, func(r *resource.Resource) (*node.Node, error) {
		return schema.EditAll(table.For(r.ID().GVK), r.Root(), editor)
	})
}

func reportNoWorkload(c *step.Context, entry spec.Replicas, table *schema.Table) {
	result := report.Errorf(report.ReplicasUnmatched, entry.At, "replicas for %q matches no %s", entry.Name, kindsOf(table))
	query := step.PartsQuery(resource.ID{Name: entry.Name}, entry.Node, "for another kind, list its field under replicas in a configurations file")
	query.Among = func(r *resource.Resource) bool { return len(table.For(r.ID().GVK)) > 0 }
	if others := c.Set.Named(resource.ID{Name: entry.Name}, func(r *resource.Resource) bool { return r.ID().Name == entry.Name }); len(others) > 0 {
		result.Notef(others[0].At(), "%s has that name", others[0])
	}
	c.ReportMiss(result, query)
}

func kindsOf(table *schema.Table) string {
	var kinds []string
	for _, field := range table.Specs() {
		if field.Kind != "" && !slices.Contains(kinds, field.Kind) {
			kinds = append(kinds, field.Kind)
		}
	}
	if len(kinds) == 0 {
		return "resource"
	}
	return report.Either(kinds)
}
