package explain

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// copySource is a field that a replacement took a value from, with the line that set it there.
// It holds no value, so it needs no masking.
type copySource struct {
	// id and field are not set for a replacement's own sourceValue.
	id    resource.ID
	field string
	at    report.Place
}

func (s copySource) String() string {
	if s.field == "" {
		return "sourceValue"
	}
	return s.field + " of " + s.id.String()
}

// sourcesOf follows a value with some origin through each replacement that has copied it, latest
// first. The last is where the value came from.
func sourcesOf(r *resource.Resource, origin report.Place) []copySource {
	var sources []copySource
	for c := r.CopyAt(origin); c != nil; c = c.Earlier {
		source := copySource{field: c.Field, at: c.Origin}
		if c.From != nil {
			source.id = shownID(c.From.Root())
		}
		sources = append(sources, source)
	}
	return sources
}
