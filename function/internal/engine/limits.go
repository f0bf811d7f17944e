package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// The limits of one build, each far above real use.
const (
	MaxLayerDepth = 200
	MaxLayers     = 200_000
	MaxResources  = 1_000_000
	// MaxNodes and MaxBytes bound the resource files, each counted as often as it is included.
	MaxNodes = 100_000_000
	MaxBytes = 1 << 30
)

// extent is how much a folder brings into a build.
type extent struct{ depth, layers, resources, nodes, bytes int }

func (e extent) plus(inner extent) extent {
	return extent{max(e.depth, inner.depth+1), e.layers + inner.layers, e.resources + inner.resources, e.nodes + inner.nodes, e.bytes + inner.bytes}
}

func extentOf(file *source.File) extent {
	if file == nil {
		return extent{}
	}
	e := extent{bytes: len(file.Data)}
	for _, doc := range file.Documents {
		e.resources += max(1, doc.Get("items").Len())
		e.nodes += doc.Size()
	}
	return e
}

// checkLimits adds up the tree before any of it is built. Folders that each include the next one
// twice double the work at every level, but take no time to count.
func checkLimits(top *folder, items int) *report.Result {
	m := measure{extents: map[*folder]extent{}, items: items}
	m.of(top, 1)
	return m.exceeded
}

type measure struct {
	extents  map[*folder]extent
	items    int
	exceeded *report.Result
}

func (m *measure) of(f *folder, depth int) extent {
	if known, seen := m.extents[f]; seen || f.spec == nil {
		return known // a cycle counts as nothing here, and is reported when its layer runs
	}
	total := extent{depth: 1, layers: 1, resources: len(f.spec.ConfigMapGenerator) + len(f.spec.SecretGenerator)}
	m.extents[f] = extent{}
	for _, e := range f.entries() {
		total = total.plus(e.extent)
		if e.folder != nil && depth <= MaxLayerDepth {
			total = total.plus(m.of(e.folder, depth+1))
		}
		if m.check(total, depth, e.ref.At()); m.exceeded != nil {
			break
		}
	}
	m.extents[f] = total
	return total
}

func (m *measure) check(total extent, depth int, at report.Place) {
	switch {
	case m.exceeded != nil:
	case depth-1+total.depth > MaxLayerDepth:
		m.exceeded = report.Errorf(report.LimitExceeded, at, "layers are nested more than %d deep", MaxLayerDepth)
	case total.layers > MaxLayers:
		m.exceeded = report.Errorf(report.LimitExceeded, at, "the build has more than %d layers", MaxLayers).
			Suggestf("each use of a folder is a layer, so look for folders that include the same one twice, level after level")
	case total.resources+m.items > MaxResources:
		m.exceeded = report.Errorf(report.LimitExceeded, at, "the build has more than %d resources", MaxResources).
			Suggestf("split it into several builds")
	case total.nodes > MaxNodes || total.bytes > MaxBytes:
		m.exceeded = report.Errorf(report.LimitExceeded, at, "the build's resources have more than %d values or %d MiB", MaxNodes, MaxBytes>>20).
			Suggestf("split it into several builds")
	}
}
