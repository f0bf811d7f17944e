package gitops

import (
	"bytes"
	"path"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// maxObjects ends the search where objects deploy ever more renamed copies of each other.
const maxObjects = 20_000

// finder follows objects to the objects that they deploy. An object in a file is often only a
// draft of the real one, which an overlay patches or whose variables its parent fills in.
type finder struct {
	*Repository
	// The paths of layout, and all others here, start at the top.
	layout      *outline.Layout
	holdsObject map[string]bool
	// releaseFiles may hold an object that installs a chart.
	releaseFiles []string
	referents    func() map[referentName][]string

	allStarts []string
	// mentioning has the results of renderersMentioning.
	mentioning map[string][]string

	written  map[string]*writtenFile
	overlays map[string]*rendering
	// readers has the builds that take resources from a file or folder.
	readers map[string][]*Build
	// askingHomes has, by a referent's name, the homes of the objects that name it.
	askingHomes map[referentName][]string
	unlisted    []unlistedStart
	count       int
	results     report.Results
}

func newFinder(repository Repository) *finder {
	repository.Files = repository.Top.View()
	files := ownFiles(repository.Files)
	byName := collect.Group(files, path.Base)
	repository.FilesNamed = func(name string) []string { return byName[name] }
	repository.AllFiles = sync.OnceValue(func() []string {
		all, _ := repository.Files.Below(".") // a build reports a folder that cannot be listed
		slices.Sort(all)
		return all
	})
	index := repository.Controllers.search(repository.Files, files)
	var layers []*source.Dir
	for _, file := range index.kustomizations {
		if dir, err := repository.open(path.Dir(file)); err == nil {
			layers = append(layers, dir)
		}
	}
	repository.Clone = sync.OnceValue(repository.Clone)
	f := &finder{
		Repository:   &repository,
		layout:       repository.Graph.Layout(repository.Top, slices.Compact(layers)),
		holdsObject:  map[string]bool{},
		releaseFiles: index.releaseFiles,
		written:      map[string]*writtenFile{},
		overlays:     map[string]*rendering{},
		readers:      map[string][]*Build{},
	}
	f.referents = sync.OnceValue(func() map[referentName][]string {
		return f.indexReferents(f.Controllers.referentFiles(f.Files, files))
	})
	f.parse(index.objectFiles)
	for _, name := range index.objectFiles {
		file := f.written[name]
		if slices.ContainsFunc(file.docs, f.Controllers.isObject) || file.err != nil && !f.isTemplate(file.text) {
			f.holdsObject[name] = true
		}
	}
	return f
}

// anyHoldsObject reports whether one of some files has an object.
func (f *finder) anyHoldsObject(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.holdsObject[name] })
}

// starts returns the outermost overlays that hold objects, and the files with objects that no
// kustomization lists. Overlays below a layer come last, when it is known whether that is deployed.
func (f *finder) starts() []string {
	var starts []string
	for name := range f.holdsObject {
		starts = append(starts, f.layout.Renderers(name)...)
	}
	slices.Sort(starts)
	var free, belowLayer []string
	for _, start := range slices.Compact(starts) {
		if _, found := f.layout.LayerAround(start); found && f.layout.IsLayer(start) {
			belowLayer = append(belowLayer, start)
		} else {
			free = append(free, start)
		}
	}
	return append(free, belowLayer...)
}

// deployedObjects follows the objects of each start, and drops those that turn out to be deployed by another.
func (f *finder) deployedObjects(starts []string) []*Object {
	var outermost []*Object
	startedFrom := map[string][]*Object{}
	for _, start := range starts {
		if len(f.readers[start]) > 0 {
			continue
		}
		for _, o := range f.listedObjects(start) {
			f.noteInputs(o)
			deploysItsStart := false
			for _, name := range reachOf(f.expand(o)) {
				deploysItsStart = deploysItsStart || name == start
				for _, earlier := range startedFrom[name] {
					earlier.supersede()
				}
				delete(startedFrom, name)
			}
			outermost, startedFrom[start] = append(outermost, o), append(startedFrom[start], o)
			if deploysItsStart {
				break // the other objects here are among its children
			}
		}
	}

	f.dropBelowUnlisted(startedFrom)

	var deployed []*Object
	for _, o := range outermost {
		deployed = o.appendFamily(deployed)
	}
	return deployed
}

// newObject makes an object that no other is known to deploy.
func (f *finder) newObject(start string, doc *node.Node, siblings *rendering) *Object {
	o := &Object{Doc: doc, ID: resource.IDOf(doc), home: f.homeOf(start), siblings: siblings}
	o.Doubtful = len(siblings.errors) > 0
	f.plan(o)
	for _, b := range o.Builds {
		// The object that flux bootstrap writes lies a level below the cluster's folder, which it deploys.
		if b.Input.Dir != nil && b.Folder == path.Dir(o.home) && slices.Contains(b.Reach, start) {
			o.home = b.Folder
		}
	}
	return o
}

// expand finds all that an object deploys, however deeply, and returns them with it.
func (f *finder) expand(outermost *Object) []*Object {
	family, seen := []*Object{outermost}, map[resource.ID]bool{outermost.ID: true}
	for next := 0; next < len(family); next++ {
		parent := family[next]
		for _, rendered := range f.deployedBy(parent) {
			for _, doc := range rendered.objects {
				id := resource.IDOf(doc)
				if seen[id] || parent.descendsFrom(doc) || !f.admit(doc) {
					continue
				}
				child := &Object{Doc: doc, ID: id, home: parent.home, Parent: parent, siblings: rendered}
				child.Doubtful = parent.Doubtful || len(rendered.errors) > 0
				f.plan(child)
				f.noteInputs(child)
				seen[id], family, parent.children = true, append(family, child), append(parent.children, child)
			}
		}
	}
	return family
}

// admit counts an object, and reports whether it is within the limit.
func (f *finder) admit(doc *node.Node) bool {
	if f.count++; f.count == maxObjects+1 {
		f.results = append(f.results, *report.Errorf(report.LimitExceeded, doc.Origin(),
			"Flux and Argo CD objects deploy more than the limit of %d other such objects", maxObjects))
	}
	return f.count <= maxObjects
}

// plan asks an object's controller what it deploys.
func (f *finder) plan(o *Object) {
	_, controller := f.Controllers.kindOf(o.Doc)
	o.Repo, o.finder = f.Repository, f
	o.Plan = controller.Plan(o)
}

// noteInputs records what a deployed object reads and names.
func (f *finder) noteInputs(o *Object) {
	_, controller := f.Controllers.kindOf(o.Doc)
	for _, b := range o.Builds {
		for _, name := range b.Reach {
			f.readers[name] = append(f.readers[name], b)
		}
		for _, ref := range controller.References(o.Doc) {
			collect.Append(&f.askingHomes, referentName{ref.Kind, ref.Name}, o.home)
		}
	}
}

func reachOf(objects []*Object) []string {
	var names []string
	for _, o := range objects {
		for _, b := range o.Builds {
			names = append(names, b.Reach...)
		}
	}
	return names
}

// descendsFrom reports whether the object, or one that deploys it, was written where doc was.
func (o *Object) descendsFrom(doc *node.Node) bool {
	return o != nil && (positionOf(o.Doc.Origin()) == positionOf(doc.Origin()) || o.Parent.descendsFrom(doc))
}

func (o *Object) holderErrors() report.Results {
	if o.Parent == nil || len(o.siblings.errors) > 0 {
		return o.siblings.errors
	}
	return o.Parent.holderErrors()
}

func (o *Object) supersede() {
	o.superseded = true
	for _, child := range o.children {
		child.supersede()
	}
}

// appendFamily appends the object and all that it deploys.
func (o *Object) appendFamily(objects []*Object) []*Object {
	if o.superseded {
		return objects
	}
	objects = append(objects, o)
	for _, child := range o.children {
		objects = child.appendFamily(objects)
	}
	return objects
}

// reportUnreadable reports the files that no build reads, and whose objects a syntax error hides.
func (f *finder) reportUnreadable(starts []string) {
	for _, name := range starts {
		file := f.written[name]
		_, isUnlisted := f.layout.LayerAround(name)
		if file == nil || file.err == nil || len(f.readers[name]) > 0 || isUnlisted {
			continue
		}
		if f.mentionsThisRepository(string(file.text)) {
			f.results = append(f.results, *report.From(file.err, report.YAMLInvalid, report.Place{}))
		}
	}
}

func (f *finder) mentionsThisRepository(text string) bool {
	words := wordsOf(text)
	return slices.Contains(words, BootstrapSource) || slices.ContainsFunc(words, f.Clone().HasRemote)
}

// isTemplate reports whether another tool must fill a text before it is YAML.
func (f *finder) isTemplate(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	// An object that generates others has double braces of its own.
	generates := slices.ContainsFunc(f.Controllers, func(c Controller) bool {
		return slices.ContainsFunc(c.Kinds(), func(k Kind) bool { return k.Generates && has("kind: "+k.Name) })
	})
	return has("{%") || has("%{") || has("{{") && (!generates || has(".Values"))
}

// position is a place that compares equal however often its file was parsed.
type position struct {
	path         string
	line, column int32
}

func positionOf(at report.Place) position { return position{at.Path(), at.Line, at.Column} }
