package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// spelling is one way in which a field, in any entry of its lists, names a resource.
type spelling struct {
	path         string
	target       *resource.Resource
	hasNamespace bool
}

func (ref *reference) spelling() spelling {
	return spelling{ref.specPath(), ref.target, ref.namespace != ""}
}

// unbindDeliberate takes a former name for that of something outside the build, if the author wrote
// the present name into the same field too, as in a route that splits between web and web-canary.
func (v *review) unbindDeliberate(s *scan) {
	var present map[spelling]bool
	for i := range s.references {
		ref := &s.references[i]
		if ref.target == nil || !ref.isStale() {
			continue
		}
		if present == nil {
			present = v.presentSpellings(s.resource)
		}
		if present[ref.spelling()] {
			ref.target = nil
		}
	}
}

// presentSpellings leaves out the names that a step wrote over others, as it may have missed one.
func (v *review) presentSpellings(r *resource.Resource) map[spelling]bool {
	all, present := scan{resource: r, names: v.names, keepsAll: true}, map[spelling]bool{}
	all.walkResource(nil)
	for i := range all.references {
		ref := &all.references[i]
		asRead := valueAt(r.AsRead, ref.path)
		if v.names.bind(ref); ref.target != nil && !ref.isStale() && (asRead == nil || asRead.Text() == ref.value.Text()) {
			present[ref.spelling()] = true
		}
	}
	return present
}
