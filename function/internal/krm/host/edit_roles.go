package host

import (
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// editRoles returns the items that an edit step works on, with what it may do to each.
func (r *run) editRoles(loader *source.Loader) map[*item]inplace.Role {
	roles, configs := make(map[*item]inplace.Role, len(r.items)), r.stepConfigs()
	for _, it := range r.editedResources(loader) {
		roles[it] = inplace.Resource
	}
	for _, it := range r.items {
		switch {
		case it.isTombstone():
			roles[it] = inplace.Resource
		case configs[it.path] && it.path != r.config.path:
			roles[it] = inplace.Config
		}
	}
	return roles
}

// editedResources returns the package's resources, apart from the files that any spec reads, such as patches.
func (r *run) editedResources(loader *source.Loader) []*item {
	files := settingsFiles{names: map[string]bool{}, seen: map[*source.Dir]bool{}}
	add := func(folder string, written *node.Node) {
		if dir, err := loader.Root(path.Join(packageRoot, folder)); err == nil && written != nil {
			files.add(outline.Read(dir, written.Without("resources").Without("bases")))
		}
	}
	add(r.configFolder(), r.overlay.Kustomization)
	for _, it := range r.items {
		if written := specOf(it); written != nil {
			add(path.Dir(it.path), written)
		}
	}
	resources := collect.Filter(r.packageResources(), func(it *item) bool { return !files.names[it.path] })
	return append(resources, r.pathless...)
}

// settingsFiles gathers the files that specs read for anything but resources.
type settingsFiles struct {
	names map[string]bool
	seen  map[*source.Dir]bool
}

func (f settingsFiles) add(layer *outline.Layer) {
	// A ConfigMap of values stays a resource, which may be deployed, or be filled by a replacement.
	refs := outline.Refs(layer.Spec, outline.Setting&^outline.Values)
	for _, ref := range refs {
		if outline.IsGlob(layer.Dir, ref.Value) {
			matches, _ := outline.MatchFiles(layer.Dir, ref) // the build reports a glob without a match
			refs = append(refs, matches...)
		}
	}
	if k := layer.Spec; len(k.Generators)+len(k.Transformers)+len(k.Validators) > 0 { // their configs name more
		for _, file := range new(outline.Graph).Inputs(layer).Files {
			refs = append(refs, spec.Text{Value: file})
		}
	}
	for _, ref := range refs {
		f.names[path.Join(layer.Dir.Path(), ref.Value)] = true
	}
	for _, dir := range layer.Includes {
		if !f.seen[dir] {
			f.seen[dir] = true
			included := outline.Read(dir, nil)
			f.add(included)
			for _, ref := range outline.Refs(included.Spec, outline.Resource) { // a component brings these in itself
				f.names[path.Join(dir.Path(), ref.Value)] = true
			}
		}
	}
}

// specOf returns the kustomization that an item is or holds, or nil.
func specOf(it *item) *node.Node {
	isOverlay := it.kind() == config.OverlayKind && it.group() == config.Group
	if !isOverlay && it.group() != "kustomize.config.k8s.io" && !source.IsKustomization(it.path) {
		return nil
	}
	doc, _ := it.document()
	if isOverlay {
		return doc.Get("spec", "kustomization")
	}
	return doc
}
