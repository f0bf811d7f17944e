package cli

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// crdReader returns a function that reads the paths, in one version of the files, when it is first called.
func crdReader(paths []string, files source.FS, search fleet.Files) func() ([]*node.Node, report.Results) {
	return sync.OnceValues(func() ([]*node.Node, report.Results) {
		tree := fleet.Tree{Loader: source.NewLoader(files, source.Options{}), Files: search}
		defer tree.Loader.Close()
		return readCRDs(tree, paths)
	})
}

// readCRDs returns the CustomResourceDefinitions in some files, and in or below some folders.
func readCRDs(tree fleet.Tree, paths []string) (definitions []*node.Node, problems report.Results) {
	for _, path := range paths {
		found, err := crdsAt(tree, path)
		if err != nil {
			problems = append(problems, *report.From(err, report.FileUnreadable, report.Place{}))
		}
		definitions = append(definitions, found...)
	}
	return definitions, problems
}

func crdsAt(tree fleet.Tree, path string) ([]*node.Node, error) {
	folder, name := path, "."
	if _, err := tree.Loader.Root(path); err != nil {
		folder, name = filepath.Dir(path), filepath.Base(path)
	}
	dir, err := tree.Loader.Root(folder)
	if err != nil {
		return nil, err
	}
	names := []string{name}
	if name == "." {
		names = manifestsBelow(tree, dir)
	}
	var definitions []*node.Node
	for _, manifest := range names {
		file, err := dir.YAML(manifest)
		if err != nil {
			// A folder may hold other files too, such as a chart's templates.
			if name == "." && (file == nil || !bytes.Contains(file.Source.Text, []byte("openAPIV3Schema"))) {
				continue
			}
			return nil, err
		}
		for _, doc := range file.Documents {
			// `kubectl get crds -o yaml` prints a List.
			definitions = append(append(definitions, doc), doc.Get("items").Items()...)
		}
	}
	if definitions = slices.DeleteFunc(definitions, func(doc *node.Node) bool { return !crd.IsDefinition(doc) }); len(definitions) == 0 {
		return nil, report.Errorf(report.FileMissing, report.Place{}, "there is no CustomResourceDefinition in %s", filepath.ToSlash(filepath.Join(dir.Path(), name))).
			Suggestf("give --crds a file or folder with definitions at apiextensions.k8s.io/v1")
	}
	return definitions, nil
}

// manifestsBelow lists the YAML and JSON files in and below a folder. It follows no link to a folder.
func manifestsBelow(tree fleet.Tree, dir *source.Dir) []string {
	var names []string
	tree.Walk(dir.Path(), func(file string, err error) {
		if err == nil && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(file)) {
			names = append(names, strings.TrimPrefix(file, dir.Path()+"/"))
		}
	})
	return names
}
