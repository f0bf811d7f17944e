package gitops

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// LookUpLabelled returns the referents with a label that an object would find in its cluster, as
// their overlays build them. Of namesakes, it takes the one deployed with the object, or else nearest to it.
func (o *Object) LookUpLabelled(kind Kind, namespace, label, value string) []*node.Node {
	found := map[string]*node.Node{}
	add := func(rendered *rendering) {
		for name := range rendered.referents {
			for _, doc := range rendered.find(namespace, name) {
				isLabelled := doc.Get("metadata", "labels", label).Text() == value
				if name.kind == kind && isLabelled && found[name.name] == nil {
					found[name.name] = doc
				}
			}
		}
	}
	for holder := o; holder != nil; holder = holder.Parent {
		add(holder.siblings)
	}
	f, hasOwn := o.finder, len(found) > 0
	renderers := slices.Clone(f.renderersMentioning(label))
	slices.SortStableFunc(renderers, func(a, b string) int { return o.nearness(f.homeOf(b)) - o.nearness(f.homeOf(a)) })
	for _, renderer := range renderers {
		if o.isBuiltFrom(renderer) || o.belongsElsewhere(f.homeOf(renderer), hasOwn) {
			continue
		}
		readers := collect.Filter(f.readers[renderer], func(b *Build) bool { return !b.Object.superseded })
		if own := collect.Find(readers, func(b *Build) bool { return b.Object.home == o.home }); own != nil {
			add(f.renderBuild(own))
		} else {
			add(f.render(renderer))
		}
	}
	return collect.Map(slices.Sorted(maps.Keys(found)), func(name string) *node.Node { return found[name] })
}

// renderersMentioning returns the overlays and loose files whose resources may have some text.
func (f *finder) renderersMentioning(text string) []string {
	if renderers, searched := f.mentioning[text]; searched {
		return renderers
	}
	files := collect.Filter(ownFiles(f.Files), func(name string) bool {
		return (fspath.IsManifest(name) || source.IsKustomization(name)) && !isHidden(name)
	})
	mentions := parallel.Map(files, 16, func(name string) bool {
		return bytes.Contains(f.Files.Text(name, source.Skimmed), []byte(text))
	})
	var renderers []string
	for i, name := range files {
		if !mentions[i] || f.Ignores(name) {
			continue
		}
		own := f.layout.Renderers(name)
		isListed := len(own) > 0 && !slices.Contains(own, name)
		if layer, inLayer := f.layout.LayerAround(name); inLayer && !isListed && len(f.readers[name]) == 0 {
			own = f.layout.Renderers(layer) // it is a kustomization or a patch, or else is switched off
		} else if !isListed {
			f.parse(own)
		}
		renderers = append(renderers, own...)
	}
	slices.Sort(renderers)
	collect.Put(&f.mentioning, text, slices.Compact(renderers))
	return f.mentioning[text]
}

// homeOf returns the folder of an overlay or a loose file.
func (f *finder) homeOf(start string) string {
	if f.layout.IsLayer(start) {
		return start
	}
	return path.Dir(start)
}

// isBuiltFrom reports whether a build that leads to the object includes a file or folder.
func (o *Object) isBuiltFrom(name string) bool {
	for holder := o.Parent; holder != nil; holder = holder.Parent {
		if slices.Contains(reachOf([]*Object{holder}), name) {
			return true
		}
	}
	return false
}

// nearness says how close a folder is to those from which the object is deployed.
func (o *Object) nearness(folder string) int {
	depth := commonDepth(folder, o.home)
	for holder := o.Parent; holder != nil; holder = holder.Parent {
		for _, b := range holder.Builds {
			depth = max(depth, commonDepth(folder, b.Folder))
		}
	}
	return depth
}

// belongsElsewhere reports whether a folder is nearer to objects of the same kind in another cluster.
// They are in another if one has a namesake here, or if this object has referents of its own.
func (o *Object) belongsElsewhere(folder string, hasOwn bool) bool {
	f, nearness := o.finder, o.nearness(folder)
	names := collect.Set(o.siblings.objects, resource.IDOf)
	return slices.ContainsFunc(f.allStarts, func(start string) bool {
		if _, isLeftOut := f.listerOf(start); isLeftOut || commonDepth(folder, f.homeOf(start)) <= nearness {
			return false
		}
		return slices.ContainsFunc(f.render(start).objects, func(doc *node.Node) bool {
			id := resource.IDOf(doc)
			return id.Kind == o.ID.Kind && (hasOwn || names[id])
		})
	})
}
