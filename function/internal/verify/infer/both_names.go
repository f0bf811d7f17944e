package infer

import (
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// spelling is one way in which a field, in any entry of its lists, names a resource.
type spelling struct {
	path         string
	target       *resource.Resource
	hasNamespace bool
}

func (ref *Reference) spelling() spelling {
	return spelling{ref.Path.Slashed(), ref.Target, ref.Namespace != ""}
}

// unbindDeliberate takes a former name for that of something outside the build, if the author wrote
// the present name into the same field too, as in a route that splits between web and web-canary.
func (s *Scan) unbindDeliberate() {
	var present map[spelling]bool
	for i := range s.References {
		ref := &s.References[i]
		if ref.Target == nil || !ref.IsStale() {
			continue
		}
		if present == nil {
			present = s.names.presentSpellings(s.Resource)
		}
		if present[ref.spelling()] {
			ref.Target = nil
		}
	}
}

// presentSpellings leaves out the names that a step wrote over others, as it may have missed one.
func (x *Found) presentSpellings(r *resource.Resource) map[spelling]bool {
	all, present := Scan{Resource: r, names: x, keepsAll: true}, map[spelling]bool{}
	all.walkResource(nil)
	for i := range all.References {
		ref := &all.References[i]
		asRead := ref.Path.Get(r.AsRead)
		if ref.Target != nil && !ref.IsStale() && (asRead == nil || asRead.Text() == ref.Value.Text()) {
			present[ref.spelling()] = true
		}
	}
	return present
}
