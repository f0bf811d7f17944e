package fleet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/globs"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// inputs is all that one layer may read or look for, apart from what the layers that it includes do.
// The paths start at the layer's folder.
//
// It errs on the side of too much: any text in a kustomization counts as a path. So a new field that
// names a file needs no change here.
type inputs struct {
	files []string
	// folders count with all that is below them.
	folders []string
	globs   []string
}

func (g graph) inputsOf(l *layer) inputs {
	in := inputs{files: source.KustomizationNames()}
	if l.spec == nil {
		return in
	}
	included := map[string]bool{}
	for _, dir := range l.includes {
		included[dir.Path()] = true
	}
	in.addTexts(l.document, false)
	in.folders = slices.DeleteFunc(in.folders, func(ref string) bool {
		if info, err := g.tree.Files.Stat(path.Join(l.dir.Path(), ref)); err != nil || !info.IsDir() {
			return false
		}
		dir, err := l.dir.Sub(ref)
		return err == nil && included[dir.Path()]
	})
	home := cmp.Or(l.spec.HelmGlobals.ChartHome, "charts")
	for _, chart := range l.spec.HelmCharts {
		in.folders = append(in.folders, path.Join(home, chart.Name), path.Join(home, chart.Name+"-"+chart.Version))
	}
	if len(l.configs()) > 0 {
		in.folders = append(in.folders, ".") // where a plugin runs, and where a config's charts are by default
		g.addConfigs(&in, l.dir, l.configs(), map[string]bool{})
	}
	return in
}

// addTexts counts each text as a file's path, and each item of a list as a folder's or a glob too.
func (in *inputs) addTexts(n *node.Node, isItem bool) {
	switch n.Kind() {
	case node.Map:
		for _, value := range n.Fields() {
			in.addTexts(value, false)
		}
	case node.List:
		for _, item := range n.Items() {
			in.addTexts(item, true)
		}
	default:
		in.addPath(n.Text(), isItem)
		if _, file, keyed := strings.Cut(n.Text(), "="); keyed { // a generator's key=file
			in.addPath(file, false)
		}
	}
}

func (in *inputs) addPath(ref string, isItem bool) {
	if ref == "" || strings.Contains(ref, "\n") {
		return
	}
	in.files = append(in.files, ref)
	if isItem {
		in.folders = append(in.folders, ref)
	}
	if isItem && strings.ContainsAny(ref, "*?[{") {
		in.globs = append(in.globs, globs.Alternatives(ref)...)
	}
}

// addConfigs adds the paths in the configs of plugins, which start at the folder of the layer that
// runs them. A folder of configs is built first, so any of its files may give a path.
func (g graph) addConfigs(in *inputs, dir *source.Dir, refs []spec.Text, seen map[string]bool) {
	for _, ref := range refs {
		var documents []*node.Node
		switch info, err := g.tree.Files.Stat(path.Join(dir.Path(), ref.Value)); {
		case ref.IsInline() && ref.Value != "":
			documents, _ = node.ParseEmbedded(ref.Node)
		case err != nil:
		case info.IsDir():
			if folder, err := dir.Sub(ref.Value); err == nil && !seen[folder.Path()] {
				seen[folder.Path()] = true
				g.addConfigFolder(in, g.layerAt(folder), seen)
			}
		default:
			text, _ := g.tree.Files.ReadFile(path.Join(dir.Path(), ref.Value))
			documents, _ = node.Parse(&report.File{Text: text})
		}
		for _, document := range documents {
			in.addTexts(document, false)
			if home := document.Get("chartHome").Text(); home != "" {
				in.folders = append(in.folders, home)
			}
		}
	}
}

func (g graph) addConfigFolder(in *inputs, l *layer, seen map[string]bool) {
	if l.spec == nil {
		return
	}
	refs := slices.Concat(l.entries(), l.spec.PatchesStrategicMerge)
	for _, patch := range l.spec.Patches {
		refs = append(refs, patch.Path.Or(patch.Patch))
	}
	g.addConfigs(in, l.dir, slices.DeleteFunc(refs, func(ref spec.Text) bool { return ref.Value == "" }), seen)
}

// NamedFiles returns the paths that a folder's kustomization may read, as results show them.
func (f *Fleet) NamedFiles(dir *source.Dir) []string {
	var names []string
	for _, ref := range f.graph.inputsOf(f.graph.layerAt(dir)).files {
		names = append(names, dir.Display(ref))
	}
	return names
}
