package host

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// renderedFolder holds the output folders that no config names.
const renderedFolder = "rendered"

// outputFolder returns the folder that laminate rendered an item into, from the top of the package.
// It returns "" for a source, which includes a copy that the user has moved out of rendered/.
func (it *item) outputFolder() string {
	owner := it.annotation(RenderedBy)
	if owner == "" {
		return ""
	}
	if folder := path.Join(it.pkg, owner); within(folder, it.path) {
		return folder
	}
	// The step may have run in a folder below this one that has no Kptfile, as `kpt fn eval` can.
	if above, _, found := strings.Cut("/"+it.path, "/"+owner+"/"); found {
		return path.Join(strings.TrimPrefix(above, "/"), owner)
	}
	// A renamed output folder still holds output. As a source it would get the spec a second time.
	rendered := path.Join(it.pkg, renderedFolder)
	if below, found := strings.CutPrefix(it.path, rendered+"/"); found && within(renderedFolder, owner) {
		if folder, _, found := strings.Cut(below, "/"); found {
			return path.Join(rendered, folder)
		}
	}
	return ""
}

func (it *item) isOutput() bool { return it.outputFolder() != "" }

func byOutputFolder(items []*item) map[string][]*item {
	return collect.Group(collect.Filter(items, (*item).isOutput), (*item).outputFolder)
}

// outputFolders makes a file system of each folder that laminate has rendered into, so that a step
// can list an earlier step's output under resources. A folder that has no kustomization among the
// sources gets one that lists its files.
func outputFolders(items []*item, sources source.FS) map[string]source.FS {
	folders := map[string]source.FS{}
	for folder, rendered := range byOutputFolder(items) {
		name, readers := path.Join(packageRoot, folder), readersOf(rendered)
		for file, read := range readers {
			readers[file] = func() ([]*node.Node, error) {
				docs, err := read()
				unmarked := func(doc *node.Node) *node.Node { return resource.Unannotate(doc, RenderedBy) }
				return collect.Map(docs, unmarked), err
			}
		}
		if !hasKustomization(sources, name) {
			listing := kustomizationOf(name, slices.Sorted(maps.Keys(readers)))
			readers[path.Join(name, source.KustomizationNames()[0])] = func() ([]*node.Node, error) { return []*node.Node{listing}, nil }
		}
		folders[name] = newDocumentFiles(readers)
	}
	return folders
}

func hasKustomization(files source.FS, folder string) bool {
	return slices.ContainsFunc(source.KustomizationNames(), func(name string) bool {
		_, err := files.Stat(path.Join(folder, name))
		return err == nil
	})
}

func kustomizationOf(folder string, files []string) *node.Node {
	at := report.InFile(display(folder))
	entries := collect.Map(files, func(file string) *node.Node {
		return node.NewString(strings.TrimPrefix(file, folder+"/"), at)
	})
	return node.NewMap(at).With("resources", node.NewList(at, entries...))
}

// otherOutput is the output of every step but one. A step that read its own output would apply
// its changes again on each render.
type otherOutput struct {
	source.FS // is empty
	folders   map[string]source.FS
	own       string
}

func (o otherOutput) holderOf(name string) source.FS {
	for ; name != "/" && name != o.own; name = path.Dir(name) {
		if files := o.folders[name]; files != nil {
			return files
		}
	}
	return o.FS
}

func (o otherOutput) Stat(name string) (source.Entry, error) { return o.holderOf(name).Stat(name) }

func (o otherOutput) Read(name string, use source.Use) (source.Content, error) {
	return o.holderOf(name).Read(name, use)
}

func (o otherOutput) List(name string) []string { return o.holderOf(name).List(name) }

// warnOfSkippedOutput warns where resources come from a subpackage's sources although the subpackage
// has rendered them. The changes of its own step are then missing from them.
func (r *run) warnOfSkippedOutput(resources []*resource.Resource) {
	if len(r.files.subpackageOutput) == 0 {
		return
	}
	var fromSources []*resource.Resource
	usesOutput := map[string]bool{}
	for _, res := range resources {
		switch it := r.files.byPath[res.At().Path()]; {
		case it == nil:
		case it.isOutput():
			usesOutput[it.pkg] = true
		default:
			fromSources = append(fromSources, res)
		}
	}
	warned := map[string]bool{}
	for _, res := range fromSources {
		pkg := r.files.byPath[res.At().Path()].pkg
		if folders := r.files.subpackageOutput[pkg]; len(folders) > 0 && !usesOutput[pkg] && !warned[pkg] {
			warned[pkg] = true
			r.log.Add(report.Warnf(report.OutputSkipped, res.At(), "this step takes the sources of the subpackage %s, and not what it rendered into %s", pkg, strings.Join(folders, " and ")).
				Suggestf("give the subpackage's step mode: edit and delete its output folder, " +
					"or list that folder under resources"))
		}
	}
}

// outputBySubpackage lists the output folders of each subpackage that has some.
func outputBySubpackage(items []*item) map[string][]string {
	folders := map[string][]string{}
	for _, it := range items {
		if folder := it.outputFolder(); folder != "" && it.pkg != "" && !slices.Contains(folders[it.pkg], folder) {
			folders[it.pkg] = append(folders[it.pkg], folder)
		}
	}
	return folders
}
