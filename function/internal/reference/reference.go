// Package reference points the fields that name a resource at its final name and namespace.
package reference

import (
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/step"
)

// Options say which renames count and who goes on from here.
type Options struct {
	// FollowRenames counts the renames that kustomize keeps no record of.
	FollowRenames bool
	// KustomizeFinishes means that kustomize will resolve the references once more, from the history.
	KustomizeFinishes bool
}

type resolver struct {
	*step.Context
	Options
	index  *index
	rivals map[rivalry]*rivals
	// reaches has each reach once, by its namespaces.
	reaches map[string]*reach
	// misleading lists the former names by which kustomize would undo a choice.
	misleading []formerName
}

type formerName struct {
	of   *resource.Resource
	name string
}

// Resolve updates the references of every resource.
func Resolve(c *step.Context, references []schema.References, options Options) {
	res := resolver{Context: c, Options: options, rivals: map[rivalry]*rivals{}, index: newIndex(c.Set.All(), references, options.FollowRenames)}
	res.reaches = map[string]*reach{}
	all := c.Set.All()
	for i, links := range presentLinks(all, references) {
		if len(links) > 0 {
			c.Edit(all[i:i+1], report.Place{}, func(r *resource.Resource) (*node.Node, error) { return res.resolve(r, links) })
		}
	}
	for _, former := range res.misleading {
		former.of.Forget(former.name)
	}
}

func (res *resolver) resolve(r *resource.Resource, links []*link) (*node.Node, error) {
	reach, err := res.reachOf(r)
	if err != nil {
		return nil, err
	}
	from := site{referrer: r, reach: reach}
	editor := schema.Editor{Edit: func(value *node.Node) (*node.Node, error) { return res.edit(from, value) }}
	root := r.Root()
	for _, from.link = range links {
		if root, err = from.link.Edit(root, editor); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// edit updates a field that holds a name, a map with a name and perhaps a namespace, or a list of those.
func (res *resolver) edit(from site, value *node.Node) (*node.Node, error) {
	switch value.Kind() {
	case node.Null:
		return value, nil
	case node.List:
		return schema.EditEach(value, func(item *node.Node) (*node.Node, error) { return res.edit(from, item) })
	case node.Map:
		return res.editMap(from, value)
	default:
		q := query{site: from, name: value}
		if referent := res.decide(q); q.changedBy(referent) {
			return renamed(value, referent), nil
		}
		return value, nil
	}
}

func (res *resolver) editMap(from site, value *node.Node) (*node.Node, error) {
	q := query{site: from, name: value.Get("name"), namespace: value.Get("namespace"), isMap: true}
	if q.name == nil {
		return nil, report.Errorf(report.ResourceInvalid, value.Origin(), "%s of %s refers to a resource, but has no name", from.link.Dotted(), from.referrer)
	}
	referent := res.decide(q)
	if !q.changedBy(referent) {
		return value, nil
	}
	value = value.With("name", renamed(q.name, referent))
	if namespace := referent.ID().Namespace; namespace != "" && namespace != q.namespace.Text() {
		origin := referent.Root().Get("metadata", "namespace").Origin()
		value = value.With("namespace", resource.Overwrite(q.namespace, resource.Text(namespace, origin)))
	}
	return value, nil
}

// renamed returns a name field that names r. One that a replacement copied whole stays linked to
// its source, which knows better than any search what was meant.
func renamed(field *node.Node, r *resource.Resource) *node.Node {
	name := r.ID().Name
	if name == field.Text() {
		return field
	}
	next := resource.Overwrite(field, node.NewString(name, r.Root().Get("metadata", "name").Origin()))
	if isCopy(field) {
		return next.WithLinks([]node.Link{{ID: field.Links()[0].ID, End: len(name)}})
	}
	return next
}

func isCopy(field *node.Node) bool {
	links := field.Links()
	return len(links) == 1 && links[0].Start == 0 && links[0].End == len(field.Text())
}
