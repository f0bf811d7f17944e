package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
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
		key string
	}
	byKind := map[schema.GVK][]sortable{}
	for _, r := range resources {
		id := r.ID()
		byKind[id.GVK] = append(byKind[id.GVK], sortable{r, cmp.Or(id.Namespace, "~X") + "|" + cmp.Or(id.Name, "~N")})
	}
	ordered := make([]*resource.Resource, 0, len(resources))
	for _, kind := range slices.SortedFunc(maps.Keys(byKind), func(a, b schema.GVK) int { return compareKinds(a, b, ranks) }) {
		slices.SortFunc(byKind[kind], func(a, b sortable) int { return strings.Compare(a.key, b.key) })
		for _, entry := range byKind[kind] {
			ordered = append(ordered, entry.Resource)
		}
	}
	return ordered
}

func compareKinds(a, b schema.GVK, ranks schema.Ranks) int {
	// The real Namespace comes before a custom kind of that name, which may live in one.
	if a.Kind == "Namespace" && b.Kind == a.Kind && (a.Group == "" || b.Group == "") {
		a, b = b, a
	}
	return cmp.Or(ranks.Compare(a, b), strings.Compare(a.APIVersion(), b.APIVersion())) // underscores can give two kinds one sort key
}
