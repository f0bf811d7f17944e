// Package schemas finds the schemas of custom kinds that no build defines: in the crds folders of
// charts, and in the CRDs and catalogues of JSON schemas that the user names.
package schemas

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Options say where schemas are.
type Options struct {
	// Refs are the paths and URLs of CRDs and of catalogues.
	Refs       []string
	Files      source.FS
	GitIgnores source.GitIgnores
	Network    *fetch.Network
	// Charts returns the files in the crds folders of the charts that were rendered so far.
	Charts func() []*report.File
}

// Sources reads each schema once, and only when it is asked to. A nil *Sources has none.
type Sources struct {
	// Fallback, if set, has the CRDs and catalogues to use if a ref cannot be read.
	Fallback *Sources

	ctx     context.Context
	options Options

	opened      sync.Once
	definitions []*node.Node
	catalogues  []catalogue
	problems    report.Results
}

// New returns the sources, unread. The context ends their downloads.
func New(ctx context.Context, options Options) *Sources { return &Sources{ctx: ctx, options: options} }

// Given returns the CRDs that the refs name, and what is wrong with any ref.
func (s *Sources) Given() ([]*node.Node, report.Results) {
	if s == nil {
		return nil, nil
	}
	s.opened.Do(func() {
		loader := source.NewLoader(s.options.Files, source.Options{Context: s.ctx, GitIgnores: s.options.GitIgnores})
		for _, ref := range s.options.Refs {
			if err := s.open(loader, ref); err != nil {
				s.problems = append(s.problems, *report.From(err, report.FileUnreadable, report.Place{}))
			}
		}
		if s.problems.Failed() && s.Fallback != nil {
			s.definitions, s.problems = s.Fallback.Given()
			s.catalogues = s.Fallback.catalogues
		}
	})
	return s.definitions, s.problems
}

// HasCatalogue reports whether a ref names a catalogue.
func (s *Sources) HasCatalogue() bool {
	_, problems := s.Given()
	return s != nil && !problems.Failed() && len(s.catalogues) > 0
}

// InCharts returns the CRDs of some API groups that rendered charts have in their crds folders.
func (s *Sources) InCharts(groups []string) (definitions []*node.Node) {
	if s == nil || s.options.Charts == nil {
		return nil
	}
	for _, file := range s.options.Charts() {
		if slices.ContainsFunc(groups, func(group string) bool { return bytes.Contains(file.Text, []byte(group)) }) {
			docs, _ := node.Parse(file) // the build did not ask for this file, so its faults are not reported
			definitions = append(definitions, definitionsAmong(docs)...)
		}
	}
	return definitions
}

func (s *Sources) open(loader *source.Loader, ref string) error {
	if remoteurl.IsWeb(ref) {
		return s.openURL(ref)
	}
	dir, err := loader.Root(ref)
	if err == nil {
		return s.openFolder(dir)
	}
	if dir, err = loader.Root(filepath.Dir(ref)); err != nil {
		return err
	}
	file, err := dir.YAML(filepath.Base(ref))
	if err != nil {
		return err
	}
	return s.add(definitionsAmong(file.Documents), file.Source.Path)
}

func (s *Sources) openFolder(dir *source.Dir) error {
	// A checkout of CustomResourceDefinition/catalog, whose other folders have the same kinds again.
	if inner, err := dir.Sub("schema"); err == nil && isCatalogue(inner) {
		s.catalogues = append(s.catalogues, folder{inner})
		return nil
	}
	hasSchemas := isCatalogue(dir)
	names, _ := dir.View().Below(".")
	var definitions []*node.Node
	for _, name := range names {
		if !fspath.IsManifest(name) || hasSchemas && IsSchemaFile(name) {
			continue
		}
		// A folder may hold other files too, such as a chart's templates.
		if !bytes.Contains(dir.View().Text(name, source.Parsed), []byte("openAPIV3Schema")) {
			continue
		}
		file, err := dir.YAML(name)
		if file == nil { // a link out of the folder
			continue
		} else if err != nil {
			return err
		}
		definitions = append(definitions, definitionsAmong(file.Documents)...)
	}
	if !hasSchemas {
		return s.add(definitions, dir.Path())
	}
	s.catalogues, s.definitions = append(s.catalogues, folder{dir}), append(s.definitions, definitions...)
	return nil
}

func (s *Sources) add(definitions []*node.Node, from string) error {
	if len(definitions) == 0 {
		return report.Errorf(report.FileMissing, report.Place{}, "there is no CustomResourceDefinition in %s", from).
			Suggestf("give --crds definitions at apiextensions.k8s.io/v1, or a catalogue of GROUP/kind_version.json")
	}
	s.definitions = append(s.definitions, definitions...)
	return nil
}

// definitionsAmong also opens a List, which is what kubectl get crds prints.
func definitionsAmong(docs []*node.Node) []*node.Node {
	docs = slices.Clone(object.OpenLists(docs))
	return slices.DeleteFunc(docs, func(doc *node.Node) bool { return !crd.IsDefinition(doc) })
}
