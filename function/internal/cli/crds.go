package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/validate/crd"
)

// crdReader returns a function that reads the paths when it is first called.
func crdReader(paths []string) func() ([]*node.Node, report.Results) {
	return sync.OnceValues(func() ([]*node.Node, report.Results) { return readCRDs(paths) })
}

// readCRDs returns the CustomResourceDefinitions in some files, and in or below some folders.
func readCRDs(paths []string) (definitions []*node.Node, problems report.Results) {
	loader := source.NewLoader(source.Disk(""), source.Options{})
	defer loader.Close()
	for _, path := range paths {
		found, err := crdsAt(loader, path)
		if err != nil {
			problems = append(problems, *report.From(err, report.FileUnreadable, report.Place{}))
		}
		definitions = append(definitions, found...)
	}
	return definitions, problems
}

func crdsAt(loader *source.Loader, path string) ([]*node.Node, error) {
	folder, name := path, "."
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		folder, name = filepath.Dir(path), filepath.Base(path)
	}
	dir, err := loader.Root(folder)
	if err != nil {
		return nil, err
	}
	names := []string{name}
	if name == "." {
		names = manifestsBelow(folder)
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
func manifestsBelow(folder string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
			names = append(names, name)
		}
		return nil
	})
	return names
}
