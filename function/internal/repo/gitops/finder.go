package gitops

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// maxObjects ends the search where objects deploy ever more renamed copies of each other.
const maxObjects = 20_000

// object is a Flux Kustomization or an Argo CD Application, as it reaches one cluster.
type object struct {
	doc *node.Node
	id  resource.ID
	// home is App.Home, from the repository's top.
	home string
	// parent is the object that deploys this one, if any, and siblings what is deployed with it.
	parent   *object
	siblings *rendering
	// doubtful is set if the object may not be deployed, or not as it is written here.
	doubtful bool
	plans    []*plan
	// superseded is set once another object is found to deploy this one, in place of its file or overlay.
	superseded bool
	children   []*object
}

// finder follows objects to the objects that they deploy. An object in a file is often only a
// draft of the real one, which an overlay patches or whose variables its parent fills in.
type finder struct {
	Repository
	// The paths of files and layout start at the top.
	files       source.View
	layout      *outline.Layout
	holdsObject map[string]bool
	referents   func() map[referentName][]string

	written  map[string]*writtenFile
	overlays map[string]*rendering
	// readers has the plans that take resources from a file or folder.
	readers map[string][]*plan
	// askingHomes has, by a ConfigMap's name, the homes of the objects that read variables from it.
	askingHomes map[string]map[string]bool
	count       int
	results     report.Results
}

func newFinder(repository Repository) *finder {
	files := repository.Top.View()
	index := search(files, ownFiles(files))
	var layers []*source.Dir
	for _, file := range index.kustomizations {
		if dir, err := repository.open(path.Dir(file)); err == nil {
			layers = append(layers, dir)
		}
	}
	repository.Clone = sync.OnceValue(repository.Clone)
	f := &finder{
		Repository:  repository,
		files:       files,
		layout:      repository.Graph.Layout(repository.Top, slices.Compact(layers)),
		holdsObject: map[string]bool{},
		written:     map[string]*writtenFile{},
		overlays:    map[string]*rendering{},
		readers:     map[string][]*plan{},
		askingHomes: map[string]map[string]bool{},
	}
	f.referents = sync.OnceValue(func() map[referentName][]string { return f.indexReferents(index.referentFiles) })
	f.parse(index.objectFiles)
	for _, name := range index.objectFiles {
		file := f.written[name]
		if slices.ContainsFunc(file.docs, isObject) || file.err != nil && !isTemplate(file.text) {
			f.holdsObject[name] = true
		}
	}
	return f
}

// deployedObjects starts from the objects in overlays and in files that no kustomization lists,
// and drops those that turn out to be deployed by another.
func (f *finder) deployedObjects() []*object {
	var starts []string
	for name := range f.holdsObject {
		starts = append(starts, f.layout.Renderers(name)...)
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)

	var outermost []*object
	startedFrom := map[string][]*object{}
	for _, start := range starts {
		if len(f.readers[start]) > 0 {
			continue
		}
		rendered := f.render(start)
		for _, doc := range rendered.objects() {
			o := f.newObject(start, doc, rendered)
			family := f.expand(o)
			deploysItsStart := false
			for _, name := range reachOf(family) {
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
	f.reportUnreadable(starts)

	var deployed []*object
	for _, o := range outermost {
		deployed = o.appendFamily(deployed)
	}
	return deployed
}

// newObject makes an object that no other is known to deploy.
func (f *finder) newObject(start string, doc *node.Node, siblings *rendering) *object {
	o := &object{doc: doc, id: resource.IDOf(doc), home: start, siblings: siblings, doubtful: len(siblings.errors) > 0}
	if !f.layout.IsLayer(start) {
		o.home, o.doubtful = path.Dir(start), f.layout.IsLeftOut(start)
	}
	f.plan(o)
	for _, p := range o.plans {
		// The object that flux bootstrap writes lies a level below the cluster's folder, which it deploys.
		if p.input.Dir != nil && p.folder == path.Dir(o.home) && slices.Contains(p.reach, start) {
			o.home = p.folder
		}
	}
	return o
}

// expand finds all that an object deploys, however deeply, and returns them with it.
func (f *finder) expand(outermost *object) []*object {
	family, seen := []*object{outermost}, map[resource.ID]bool{outermost.id: true}
	for next := 0; next < len(family); next++ {
		parent := family[next]
		for _, p := range parent.plans {
			if !slices.ContainsFunc(p.reach, func(name string) bool { return f.holdsObject[name] }) {
				continue
			}
			rendered := f.substituted(p)
			for _, doc := range rendered.objects() {
				id := resource.IDOf(doc)
				if seen[id] || parent.descendsFrom(doc) || !f.admit(doc) {
					continue
				}
				child := &object{doc: doc, id: id, home: parent.home, parent: parent, siblings: rendered}
				child.doubtful = parent.doubtful || len(rendered.errors) > 0
				f.plan(child)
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

// plan works out an object's builds. It has none if it does not point into this repository.
func (f *finder) plan(o *object) {
	if o.id.Group == fluxGroup {
		o.plans = f.planFlux(o)
	} else {
		o.plans = f.planArgo(o)
	}
	for _, p := range o.plans {
		for _, name := range p.reach {
			f.readers[name] = append(f.readers[name], p)
		}
	}
}

func reachOf(objects []*object) []string {
	var names []string
	for _, o := range objects {
		for _, p := range o.plans {
			names = append(names, p.reach...)
		}
	}
	return names
}

// descendsFrom reports whether the object, or one that deploys it, was written where doc was.
func (o *object) descendsFrom(doc *node.Node) bool {
	return o != nil && (positionOf(o.doc.Origin()) == positionOf(doc.Origin()) || o.parent.descendsFrom(doc))
}

func (o *object) holderErrors() report.Results {
	if o.parent == nil || len(o.siblings.errors) > 0 {
		return o.siblings.errors
	}
	return o.parent.holderErrors()
}

func (o *object) supersede() {
	o.superseded = true
	for _, child := range o.children {
		child.supersede()
	}
}

// appendFamily appends the object and all that it deploys, as far as they have anything to build.
func (o *object) appendFamily(objects []*object) []*object {
	if o.superseded || len(o.plans) == 0 {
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
		if file == nil || file.err == nil || len(f.readers[name]) > 0 || f.layout.IsLeftOut(name) {
			continue
		}
		if f.mentionsThisRepository(string(file.text)) {
			f.results = append(f.results, *report.From(file.err, report.YAMLInvalid, report.Place{}))
		}
	}
}

func (f *finder) mentionsThisRepository(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',{}[]", r) })
	return slices.Contains(words, bootstrapSource) || slices.ContainsFunc(words, f.Clone().hasRemote)
}

func isTemplate(text []byte) bool {
	return bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("{%")) || bytes.Contains(text, []byte("%{"))
}

func isObject(doc *node.Node) bool {
	id := resource.IDOf(doc)
	return id.Name != "" && (id.Group == fluxGroup && id.Kind == "Kustomization" || id.Group == argoGroup && id.Kind == "Application")
}

// position is a place that compares equal however often its file was parsed.
type position struct {
	path         string
	line, column int32
}

func positionOf(at report.Place) position { return position{at.Path(), at.Line, at.Column} }
