package resource

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Copy is a replacement's write of a value into a resource.
type Copy struct {
	// To is the target's field path as it is written, which becomes the origin of the new value.
	To report.Place
	// From and Field are the source. They are not set for a sourceValue.
	From  *Resource
	Field string
	// Origin is the line that set the value in the source.
	Origin report.Place
	// Earlier is the copy that brought the value into the source, if one did.
	Earlier *Copy
}

// CopyAt returns the latest copy that gave a value of the resource this origin, or nil.
func (r *Resource) CopyAt(origin report.Place) *Copy {
	for _, c := range slices.Backward(r.Copies) {
		if c.To == origin {
			return c
		}
	}
	return nil
}
