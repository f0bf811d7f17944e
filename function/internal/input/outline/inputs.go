package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Inputs is all that one layer may read or look for, apart from what the layers that it includes do.
// The paths start at the layer's folder.
//
// It errs on the side of too much: any text in a kustomization counts as a path. So a path counts
// even in a field that is misspelled, or that Refs does not know yet.
type Inputs struct {
	// Folders count with all that is below them. Globs have no braces.
	Files, Folders, Globs []string
}

// Inputs returns what a change must touch to alter what a layer itself does.
func (g *Graph) Inputs(l *Layer) Inputs {
	in := Inputs{Files: source.KustomizationNames()}
	in.addTexts(l.Document, false)
	in.Folders = slices.DeleteFunc(in.Folders, func(ref string) bool {
		return slices.Contains(l.Includes, subfolder(l.Dir, ref))
	})
	home := cmp.Or(l.Spec.HelmGlobals.ChartHome, "charts")
	for _, chart := range l.Spec.HelmCharts {
		in.Folders = append(in.Folders, path.Join(home, chart.Name), path.Join(home, chart.Name+"-"+chart.Version))
		if strings.Contains(chart.Name+chart.Version, "${") { // a value may choose any chart
			in.Folders = append(in.Folders, home)
		}
	}
	if len(configsOf(l.Spec)) > 0 {
		in.Folders = append(in.Folders, ".") // where a plugin runs, and where a config's charts are by default
		g.addConfigs(&in, l.Dir, configsOf(l.Spec), map[string]bool{})
	}
	return in
}

// Named returns the paths and URLs that a layer names, with the repositories of its charts and all
// texts of its plugins' configs.
func (g *Graph) Named(l *Layer) []string {
	var in Inputs
	g.addConfigs(&in, l.Dir, configsOf(l.Spec), map[string]bool{})
	for _, ref := range Refs(l.Spec, Entry|Setting) {
		in.Files = append(in.Files, ref.Value)
	}
	for _, chart := range l.Spec.HelmCharts {
		in.Files = append(in.Files, chart.Repo)
	}
	return in.Files
}

// addTexts counts each text as a file's path, and each item of a list as a folder's or a glob too.
func (in *Inputs) addTexts(n *node.Node, isItem bool) {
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

func (in *Inputs) addPath(ref string, isItem bool) {
	if ref == "" || strings.Contains(ref, "\n") {
		return
	}
	in.Files = append(in.Files, ref)
	if isItem {
		in.Folders = append(in.Folders, ref)
	}
	if isItem && hasWildcard(ref) {
		glob, _ := pattern.ParseGlob(ref) // one that is refused reads nothing
		in.Globs = append(in.Globs, glob...)
	}
}

// addConfigs adds the paths in the configs of plugins, which start at the folder of the layer that
// runs them. A folder of configs is built first, so any of its files and patches may give a path.
func (g *Graph) addConfigs(in *Inputs, dir *source.Dir, refs []spec.Text, seen map[string]bool) {
	for _, ref := range refs {
		var documents []*node.Node
		switch folder := subfolder(dir, ref.Value); {
		case ref.Value == "":
		case ref.IsInline():
			documents, _ = node.ParseEmbedded(ref.Node)
		case folder == nil:
			documents, _ = node.Parse(&report.File{Text: dir.View().Text(ref.Value, source.Parsed)})
		case !seen[folder.Path()]:
			seen[folder.Path()] = true
			k := g.At(folder).Spec
			parts := slices.Concat(k.Resources, k.Components, configsOf(k), k.PatchesStrategicMerge)
			for _, patch := range k.Patches {
				parts = append(parts, patch.Path.Or(patch.Patch))
			}
			g.addConfigs(in, folder, parts, seen)
		}
		for _, document := range documents {
			in.addTexts(document, false)
			if home := document.Get("chartHome").Text(); home != "" {
				in.Folders = append(in.Folders, home)
			}
		}
	}
}
