package check

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// subject is a resource as it is written, before any layer has renamed it.
type subject struct{ kind, namespace, name string }

// subjects tells which resource of a build a result is about.
type subjects struct {
	all map[subject]bool
	// byName has each resource under every name that it has had, with its namespace and without,
	// since a step may raise a result before the last rename.
	byName map[subject]subject
}

func subjectsOf(resources []*resource.Resource) subjects {
	s := subjects{all: map[subject]bool{}, byName: map[subject]subject{}}
	for _, r := range resources {
		id := resource.IDOf(r.AsRead)
		written := subject{id.Kind, id.Namespace, id.Name}
		s.all[written] = true
		for _, former := range r.Former() {
			s.addFormer(subject{former.Kind, former.Namespace, former.Name}, written)
			s.addFormer(subject{former.Kind, "", former.Name}, written)
		}
		s.addFormer(subject{r.ID().Kind, r.ID().Namespace, r.Unhashed()}, written)
		s.byName[subject{r.ID().Kind, r.ID().Namespace, r.ID().Name}] = written
	}
	return s
}

func (s subjects) addFormer(name, written subject) {
	if _, taken := s.byName[name]; !taken {
		s.byName[name] = written
	}
}

// of returns the zero subject for a resource that is not in the output.
func (s subjects) of(ref report.ResourceRef) subject {
	return s.byName[subject{ref.Kind, ref.Namespace, ref.Name}]
}
