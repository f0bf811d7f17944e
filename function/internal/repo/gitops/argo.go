package gitops

import (
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func (f *finder) planArgo(o *object) []*plan {
	written := node.AsYAML11(o.doc.Get("spec"))
	sources := written.Get("sources").Items()
	if len(sources) == 0 {
		sources = []*node.Node{written.Get("source")}
	}
	if !written.Get("sourceHydrator").IsNull() { // it takes the place of the sources
		return nil
	}
	var plans []*plan
	for i, source := range sources {
		if p := f.planArgoSource(o, source); p != nil {
			p.source = i
			plans = append(plans, p)
		}
	}
	return plans
}

// planArgoSource returns nil for a source that is not ours, or that needs helm, jsonnet or a plugin.
func (f *finder) planArgoSource(o *object, source *node.Node) *plan {
	written := spec.Text{Value: source.Get("path").TextOrEmpty(), Node: source.Get("path")}
	if written.Value == "" || hasPlaceholder(written.Value) || source.Get("chart").TextOrEmpty() != "" || !f.Clone().hasRemote(source.Get("repoURL").TextOrEmpty()) {
		return nil
	}
	folder, relation := path.Clean(written.Value), f.Clone().relationTo(source.Get("targetRevision").TextOrEmpty())
	if relation == unrelated || f.isExcused(o, folder, relation) {
		return nil
	}
	p := newPlan(o, written)
	namespace := o.doc.Get("spec", "destination", "namespace")
	p.defaultNamespace = spec.Text{Value: namespace.TextOrEmpty(), Node: namespace}
	if !f.openFolder(p, folder) {
		return p
	}

	source = f.withOverrideFiles(p, source)
	usesKustomize, usesDirectory := isSet(source.Get("kustomize")), isSet(source.Get("directory"))
	switch {
	case isSet(source.Get("helm")) || !source.Get("plugin").IsNull():
		return nil
	case usesKustomize && usesDirectory:
		p.report(report.Errorf(report.SpecInvalid, source.Key("directory").Origin(), "Argo CD refuses a source that has both kustomize and directory").
			Suggestf("remove one of them"))
	case usesKustomize || !usesDirectory && f.files.HasKustomization(p.folder):
		f.planArgoKustomize(p, source)
	case !usesDirectory && f.files.IsFile(path.Join(p.folder, "Chart.yaml")):
		return nil
	case !f.planArgoDirectory(p, source.Get("directory")):
		return nil
	}
	return p
}

// withOverrideFiles merges in the files by which a folder changes the source that points at it.
// Argo CD Image Updater writes them.
func (f *finder) withOverrideFiles(p *plan, source *node.Node) *node.Node {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + p.object.id.Name + ".yaml"} {
		if !f.files.IsFile(path.Join(p.folder, name)) {
			continue
		}
		if file, err := p.input.Dir.YAML(name); err != nil {
			p.report(report.From(err, report.FileUnreadable, p.at))
		} else if len(file.Documents) > 0 {
			source = mergePatch(source, node.AsYAML11(file.Documents[0].Without("path").Without("repoURL").Without("targetRevision")))
		}
	}
	return source
}

// mergePatch applies a JSON merge patch (RFC 7386), keeping the origins.
func mergePatch(target, patch *node.Node) *node.Node {
	if patch.Kind() != node.Map {
		return patch
	}
	if target.Kind() != node.Map {
		target = node.NewMap(patch.Origin())
	}
	for key, value := range patch.Fields() {
		if value.IsNull() {
			target = target.Without(key.Text())
		} else {
			target = target.With(key.Text(), mergePatch(target.Get(key.Text()), value))
		}
	}
	return target
}

// isSet reports whether a value is more than Go's zero value. Argo CD drops a tool's settings if
// they are not, and then chooses the tool by the folder's files.
func isSet(value *node.Node) bool {
	for _, inner := range value.Fields() {
		if isSet(inner) {
			return true
		}
	}
	if value.Kind() == node.Bool {
		return value.Bool()
	}
	return len(value.Items()) > 0 || value.TextOrEmpty() != ""
}
