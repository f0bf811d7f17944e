package engine

import (
	"runtime"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// folder is a kustomization with all that it includes, read once however many layers use it.
type folder struct {
	dir *source.Dir
	// file and spec are nil if the kustomization cannot be read, and err says why.
	file *source.File
	spec *spec.Kustomization
	err  error
	// document is what spec was parsed from. problems are the parser's, and fileProblems all others.
	document               *node.Node
	problems, fileProblems []*report.Result

	resources, components    []entry
	generators, transformers []entry
	validators               []entry
}

// entry is what a path in a spec leads to: a file, a folder or an error. An inline config has none.
type entry struct {
	ref    spec.Text
	file   *source.File
	folder *folder
	err    error
	extent extent // of the file
}

func (f *folder) entries() []entry {
	return slices.Concat(f.resources, f.generators, f.components, f.transformers, f.validators)
}

// surveyor reads a tree on all cores. The layers then run in order, and the loader gives them each
// file's one reading, so no result depends on the scheduling.
type surveyor struct {
	parallel.Pool
	mu      sync.Mutex
	folders map[*source.Dir]*folder
	// stepFiles each read a file that only a step needs, such as a patch.
	stepFiles []func()
}

func newSurveyor() *surveyor {
	// Remote layers, which mostly wait, are fetched together even on a small machine.
	const leastWorkers = 8
	return &surveyor{Pool: parallel.Pool{Workers: max(leastWorkers, runtime.GOMAXPROCS(0))}, folders: map[*source.Dir]*folder{}}
}

// survey returns once it has every folder and resource file. It goes on to read the steps' files
// while the layers run, and the caller must wait for that too.
func (s *surveyor) survey(input Input) *folder {
	s.Do(func() { // the first layer would otherwise wait for these tables
		schema.DefaultFields()
		schema.Builtin().TypeOf(schema.GVK{})
		schema.Builtin().ClusterScoped(schema.GVK{})
	})
	var top *folder
	if input.Spec == nil {
		top = s.folderAt(input.Dir)
	} else {
		top = &folder{dir: input.Dir}
		s.read(top, input.Spec)
	}
	s.Wait()
	for _, read := range s.stepFiles {
		s.Do(read)
	}
	return top
}

func (s *surveyor) folderAt(dir *source.Dir) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	f, known := s.folders[dir]
	if !known {
		f = &folder{dir: dir}
		s.folders[dir] = f
		s.Do(func() { s.open(f) })
	}
	return f
}

func (s *surveyor) open(f *folder) {
	if f.file, f.err = f.dir.Kustomization(); f.err != nil {
		return
	}
	docs := f.file.Documents
	if len(docs) == 0 || spec.IsEmpty(docs[0]) {
		f.err = report.Errorf(report.SpecInvalid, report.Place{File: f.file.Source, Line: 1}, "this kustomization is empty").
			Suggestf("list its resources, or write resources: []")
		return
	}
	s.read(f, docs[0])
	if len(docs) > 1 {
		f.fileProblems = append(f.fileProblems, report.Warnf(report.SpecInvalid, docs[1].Origin(),
			"this document is ignored, as only a kustomization file's first counts"))
	}
}

func (f *folder) parse(doc *node.Node, parse func(*node.Node) (*spec.Kustomization, []*report.Result)) {
	f.document = doc
	f.spec, f.problems = parse(doc)
	f.problems = append(f.problems, mistake.InKustomization(doc, f.spec)...)
	for _, extension := range f.spec.Extensions {
		f.problems = append(f.problems, portable.Infof(extension.Key.Origin(),
			"kustomize fails, as it does not know %s", extension.Key.Text()).
			Suggestf("for both, %s", extension.Instead))
	}
}

func (s *surveyor) read(f *folder, doc *node.Node) {
	f.parse(doc, spec.Parse)
	k := f.spec
	f.fileProblems = outline.ExpandResources(f.dir, k)
	f.resources = s.entries(k.Resources, f.dir.Entry, false)
	f.components = s.entries(k.Components, func(ref string) (*source.File, *source.Dir, error) {
		dir, err := f.dir.Sub(ref)
		return nil, dir, err
	}, false)
	f.generators = s.entries(k.Generators, f.dir.Entry, true)
	f.transformers = s.entries(k.Transformers, f.dir.Entry, true)
	f.validators = s.entries(k.Validators, f.dir.Entry, true)
	s.listStepFiles(f)
}

func (s *surveyor) entries(refs []spec.Text, find func(string) (*source.File, *source.Dir, error), mayBeInline bool) []entry {
	entries := make([]entry, len(refs))
	for i, ref := range refs {
		e := &entries[i]
		if e.ref = ref; mayBeInline && ref.IsInline() {
			continue
		}
		s.Do(func() {
			var dir *source.Dir
			if e.file, dir, e.err = find(ref.Value); dir != nil {
				e.folder = s.folderAt(dir)
			}
			e.extent = extentOf(e.file)
		})
	}
	return entries
}

// listStepFiles notes the files that the steps will ask the loader for. They report any error.
func (s *surveyor) listStepFiles(f *folder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, ref := range outline.Refs(f.spec, outline.StepFile|outline.Values) {
		s.stepFiles = append(s.stepFiles, func() { _, _ = f.dir.YAML(ref.Value) })
	}
}
