package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/option"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// sorted puts the output in the order that the root's sortOptions ask for, or else the user's flag.
func (l *layer) sorted(resources []*resource.Resource) []*resource.Resource {
	options := l.spec.SortOptions
	switch {
	case options == nil && (l.Reorder == option.InputOrder || l.KustomizeFinishes):
	case options == nil || options.Order.Value == spec.LegacyOrder && options.Legacy == nil:
		return legacyOrder(resources, schema.DefaultRanks())
	case options.Order.Value == spec.LegacyOrder:
		return legacyOrder(resources, schema.NewRanks(options.Legacy.OrderFirst, options.Legacy.OrderLast))
	case options.Order.Value != spec.FIFOOrder:
		l.Report(report.Errorf(report.SpecInvalid, cmp.Or(options.Order.At(), options.At), "sortOptions.order must be legacy or fifo"))
	case options.Legacy != nil:
		l.Report(report.Errorf(report.SpecInvalid, options.At, "legacySortOptions needs order: legacy"))
	}
	return resources
}

// legacyOrder sorts by the rank of the kind, then by group, version and kind, then by namespace
// and name. The two are compared as one text, in which no namespace comes last.
func legacyOrder(resources []*resource.Resource, ranks schema.Ranks) []*resource.Resource {
	type sortable struct {
		*resource.Resource
		rank      int
		kind, key string
	}
	list := make([]sortable, len(resources))
	kinds := map[schema.GVK]string{}
	for i, r := range resources {
		id := r.ID()
		if kinds[id.GVK] == "" {
			kinds[id.GVK] = id.SortKey()
		}
		list[i] = sortable{r, ranks[id.Kind], kinds[id.GVK], cmp.Or(id.Namespace, "~X") + "|" + cmp.Or(id.Name, "~N")}
	}
	slices.SortFunc(list, func(a, b sortable) int {
		if a.rank == b.rank && a.kind == b.kind {
			return strings.Compare(a.key, b.key)
		}
		// The real Namespace comes before a custom kind of that name, which may live in one.
		if x, y := a.ID(), b.ID(); x.Kind == "Namespace" && y.Kind == x.Kind && (x.Group == "" || y.Group == "") {
			return strings.Compare(b.kind, a.kind)
		}
		return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(a.kind, b.kind))
	})
	ordered := make([]*resource.Resource, len(list))
	for i, entry := range list {
		ordered[i] = entry.Resource
	}
	return ordered
}
