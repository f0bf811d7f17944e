package fleet

import (
	"bytes"
	"path/filepath"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// CRDReader returns a function that reads the CustomResourceDefinitions in some files, and in or
// below some folders, when it is first called.
func CRDReader(paths []string, files source.FS, gitIgnores source.GitIgnores) func() ([]*node.Node, report.Results) {
	return sync.OnceValues(func() (definitions []*node.Node, problems report.Results) {
		loader := source.NewLoader(files, source.Options{GitIgnores: gitIgnores})
		defer loader.Close()
		for _, path := range paths {
			found, err := crdsAt(loader, path)
			if err != nil {
				problems = append(problems, *report.From(err, report.FileUnreadable, report.Place{}))
			}
			definitions = append(definitions, found...)
		}
		return definitions, problems
	})
}

func crdsAt(loader *source.Loader, path string) ([]*node.Node, error) {
	folder, name := path, "."
	if _, err := loader.Root(path); err != nil {
		folder, name = filepath.Dir(path), filepath.Base(path)
	}
	dir, err := loader.Root(folder)
	if err != nil {
		return nil, err
	}
	names := []string{name}
	if name == "." {
		names, _ = dir.View().Below(".")
		names = slices.DeleteFunc(names, func(file string) bool { return !fspath.IsManifest(file) })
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
