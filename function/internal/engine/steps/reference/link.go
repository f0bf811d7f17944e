package reference

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// link is a field, and the kind of resource that it names.
type link struct {
	schema.Field
	target schema.GVK
}

// linkTable has the links of each kind in a build.
type linkTable map[schema.GVK][]link

func linksByKind(resources []*resource.Resource, references []schema.References) linkTable {
	table := linkTable{}
	for _, r := range resources {
		kind := r.Original().GVK
		if _, known := table[kind]; !known {
			table[kind] = linksOf(kind, references)
		}
	}
	return table
}

func linksOf(kind schema.GVK, references []schema.References) (links []link) {
	for _, to := range references {
		for _, field := range to.From.For(kind) {
			links = append(links, link{field, to.Target})
		}
	}
	return links
}

var idFields = []fieldpath.Path{
	fieldpath.Of("apiVersion"), fieldpath.Of("kind"),
	fieldpath.Of("metadata"), fieldpath.Of("metadata", "name"), fieldpath.Of("metadata", "namespace"),
}

// mayRename reports whether a link leads to a part of its own resource's id.
func (t linkTable) mayRename() bool {
	for _, links := range t {
		if slices.ContainsFunc(links, func(l link) bool { return slices.ContainsFunc(idFields, l.Is) }) {
			return true
		}
	}
	return false
}
