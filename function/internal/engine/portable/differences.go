// Package portable decides where kustomize would fail on a tree, or print other bytes for it.
//
// A step that departs from kustomize notes that. Whether another value reaches the output depends
// on every later step, so the engine then builds once more, with each such step doing what
// kustomize does, and the two outputs are compared.
package portable

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Infof makes a result that says what kustomize does at a place. Its suggestion should say how
// to write the place so that both agree.
func Infof(at report.Place, format string, args ...any) *report.Result {
	return report.Infof(report.KustomizeDiffers, at, format, args...)
}

// Differences are the places where one build departs from kustomize. Steps may add to them from
// several goroutines.
type Differences struct {
	mu       sync.Mutex
	certain  []*report.Result
	possible []possible
}

// possible is a difference that a later step may yet undo.
type possible struct {
	resource *resource.Resource
	origin   report.Place
	info     *report.Result
}

// AddCertain notes a difference that counts whatever comes after it, such as a failure.
func (d *Differences) AddCertain(info *report.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.certain = append(d.certain, info)
}

// AddPossible notes a value of a resource that kustomize would not have given it. The value is nil
// if the difference has no single field, and the resource too if it has no single resource.
func (d *Differences) AddPossible(r *resource.Resource, value *node.Node, info *report.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r != nil && info.Resource.Name == "" {
		info.Resource = r.Ref()
	}
	d.possible = append(d.possible, possible{r, value.Origin(), info})
}

// Undecided reports whether it takes a second build to tell which differences count.
func (d *Differences) Undecided() bool { return len(d.possible) > 0 }

// Certain returns the differences that count whatever the output is.
func (d *Differences) Certain() []*report.Result { return d.certain }

// Possible returns all the others.
func (d *Differences) Possible() []*report.Result {
	return d.infosWhere(func(possible) bool { return true })
}

// Reaching returns the possible differences that show in the output.
func (d *Differences) Reaching(changes Changes) []*report.Result {
	explained := map[*resource.Resource]bool{}
	for _, p := range d.possible {
		explained[p.resource] = explained[p.resource] || changes.origins[p.resource][p.origin]
	}
	return d.infosWhere(func(p possible) bool {
		origins, changed := changes.origins[p.resource]
		switch {
		case p.resource == nil:
			return changes.Any
		case p.origin == report.Place{}:
			return changed
		}
		// A copy has the origin of the line that made it, so a change that no value explains may be any one's.
		return origins[p.origin] || changed && !explained[p.resource]
	})
}

func (d *Differences) infosWhere(counts func(possible) bool) []*report.Result {
	return collect.Map(collect.Filter(d.possible, counts), func(p possible) *report.Result { return p.info })
}

// Sorted orders infos by their places, so that the order does not depend on the scheduling.
func Sorted(infos []*report.Result) []*report.Result {
	return slices.SortedFunc(slices.Values(infos), func(a, b *report.Result) int {
		return cmp.Or(
			strings.Compare(a.Place.Path(), b.Place.Path()), cmp.Compare(a.Place.Line, b.Place.Line), cmp.Compare(a.Place.Column, b.Place.Column),
			strings.Compare(a.Message, b.Message), strings.Compare(a.Resource.Kind, b.Resource.Kind),
			strings.Compare(a.Resource.Namespace, b.Resource.Namespace), strings.Compare(a.Resource.Name, b.Resource.Name),
		)
	})
}
