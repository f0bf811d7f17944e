package resource

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// Find returns the resources that a patch without a target may mean by an id. nextNamespace is the
// namespace that the layer is about to set, which the id may name already.
func (s *Set) Find(id ID, nextNamespace string) []*Resource {
	found := s.PreferOwnLocalConfig(s.candidates(id, nextNamespace))
	if current := collect.Filter(found, func(r *Resource) bool { return r.id.Name == id.Name }); len(current) > 0 {
		return current
	}
	return found
}

// FindExactly returns the resources that have or had an id as it is written, which is kustomize's only rule.
func (s *Set) FindExactly(id ID) []*Resource {
	key := KeyOf(id, s.build.Schema)
	return s.Named(key, func(r *Resource) bool { return r.Had(func(had ID) bool { return had == key }) })
}

// candidates applies the first rule that gives any.
func (s *Set) candidates(id ID, nextNamespace string) []*Resource {
	if found := s.FindExactly(id); len(found) > 0 {
		return found
	}
	key := KeyOf(id, s.build.Schema)
	fits := func(had ID) bool { return had == key }
	if id.Namespace == "" || id.Namespace == nextNamespace {
		key.Namespace = ""
		fits = func(had ID) bool { return had.Name == id.Name && had.GVK == id.GVK }
	}
	return s.Named(key, func(r *Resource) bool {
		return fits(r.key) || slices.ContainsFunc(r.former, func(f Former) bool { return fits(r.KeyWhen(f)) })
	})
}

// PreferOwnLocalConfig leaves out an inner layer's local-config resource where the layer at work has its own.
func (s *Set) PreferOwnLocalConfig(found []*Resource) []*Resource {
	if len(found) < 2 {
		return found
	}
	home := s.Layer.Owner()
	own := collect.Filter(found, func(r *Resource) bool { return r.Layer.Owner() == home })
	return collect.Filter(found, func(r *Resource) bool {
		return r.Layer.Owner() == home || !r.LocalConfig() ||
			!slices.ContainsFunc(own, func(o *Resource) bool { return o.key == r.key })
	})
}
