// Package reference points the fields that name a resource at its final name and namespace.
package reference

import (
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Options say which renames count and who goes on from here.
type Options struct {
	// FollowRenames counts the renames that kustomize keeps no record of.
	FollowRenames bool
	// KustomizeFinishes means that kustomize will resolve the references once more, from the history.
	KustomizeFinishes bool
}

// resolver works on one resource. Others run beside it, so it holds back what it has to report.
type resolver struct {
	*shared
	findings
	examined int
}

// shared is what the resolvers of a build have in common. It is safe for concurrent use.
type shared struct {
	Options
	context *step.Context
	index   *index
	rivals  parallel.Memo[rivalry, *rivals]
	// reaches has each reach once, by its namespaces.
	reaches parallel.Memo[string, *reach]
}

type findings struct {
	results []*report.Result
	// misleading lists the former names by which kustomize would undo a choice.
	misleading []formerName
}

type formerName struct {
	of   *resource.Resource
	name string
}

// Resolve updates the references of every resource.
func Resolve(c *step.Context, references []schema.References, options Options) {
	all := c.Set.All()
	common := &shared{Options: options, context: c, index: newIndex(all, references, options.FollowRenames)}
	links := linksByKind(all, references)

	var mu sync.Mutex
	found := map[*resource.Resource]findings{}
	resolve := func(r *resource.Resource) (*node.Node, error) {
		res := resolver{shared: common}
		root, err := res.resolve(r, links[r.Original().GVK])
		mu.Lock()
		defer mu.Unlock()
		c.Build.Work.Examined += res.examined
		if len(res.results)+len(res.misleading) > 0 {
			found[r] = res.findings
		}
		return root, err
	}
	if links.mayRename() { // a later reference must see the new name
		c.Edit(all, report.Place{}, resolve)
	} else {
		c.EditAll(report.Place{}, resolve)
	}

	for _, r := range all {
		c.ReportAll(found[r].results)
		for _, former := range found[r].misleading {
			former.of.Forget(former.name)
		}
	}
}

func (res *resolver) report(result *report.Result) { res.results = append(res.results, result) }

func (res *resolver) resolve(r *resource.Resource, links []link) (root *node.Node, err error) {
	from, reached := site{referrer: r}, false
	editor := schema.Editor{Edit: func(value *node.Node) (_ *node.Node, err error) {
		if !reached { // a kind has many links, and most resources use none
			if from.reach, err = res.reachOf(r); err != nil {
				return nil, err
			}
			reached = true
		}
		return res.edit(from, value)
	}}
	root = r.Root()
	for i := range links {
		from.link = &links[i]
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
