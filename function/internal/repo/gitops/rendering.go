package gitops

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// rendering is the objects and referents of one build or one file.
type rendering struct {
	// docs has them all.
	docs, objects, releases []*node.Node
	referents               map[referentName][]*node.Node
	// errors are those of a build that failed. Its objects are then as written in their files.
	errors report.Results
}

func (f *finder) newRendering(docs []*node.Node) *rendering {
	r := &rendering{}
	for _, doc := range docs {
		switch kind, controller := f.Controllers.kindOf(doc); {
		case controller == nil:
			continue
		case kind.Deploys:
			r.objects = append(r.objects, doc)
		case kind.Installs:
			r.releases = append(r.releases, doc)
		default:
			collect.Append(&r.referents, referentName{kind, resource.IDOf(doc).Name}, doc)
		}
		r.docs = append(r.docs, doc)
	}
	return r
}

// render builds an overlay, or reads a file, once.
func (f *finder) render(name string) *rendering {
	if f.overlays[name] != nil {
		return f.overlays[name]
	}
	rendered := f.newRendering(nil)
	if !f.layout.IsLayer(name) {
		rendered = f.newRendering(f.written[name].docs)
	} else if dir, err := f.open(name); err == nil {
		// Only its objects can tell whether Flux builds it, and so lets it read the whole repository.
		rendered = f.build(engine.Input{Dir: dir.ReadingBelow(f.Top)}, f.layout.Reach(f.Graph.At(dir)))
	}
	f.overlays[name] = rendered
	return rendered
}

// renderBuild runs kustomize's part of a build, once.
func (f *finder) renderBuild(b *Build) *rendering {
	switch {
	case b.rendered != nil:
	case b.Results.Failed():
		b.rendered = f.failedRendering(b.Results, b.Reach)
	default:
		b.rendered = f.build(b.Input, b.Reach)
	}
	return b.rendered
}

// deployedBy returns the groups of resources among which an object may deploy others.
func (f *finder) deployedBy(o *Object) []*rendering {
	groups := []*rendering{f.newRendering(o.Objects)}
	for _, b := range o.Builds {
		if f.anyHoldsObject(b.Reach) {
			groups = append(groups, f.preview(b))
		}
	}
	return groups
}

// preview is renderBuild with what the controller does next.
func (f *finder) preview(b *Build) *rendering {
	if b.previewed == nil {
		if b.previewed = f.renderBuild(b); len(b.previewed.errors) == 0 {
			b.previewed = f.newRendering(b.Rules.Preview(b.previewed.docs))
		}
	}
	return b.previewed
}

func (f *finder) build(input engine.Input, reach []string) *rendering {
	output := f.Build(input)
	if output.Results.Failed() {
		return f.failedRendering(output.Results, reach)
	}
	return f.newRendering(output.Documents())
}

func (f *finder) failedRendering(results report.Results, reach []string) *rendering {
	failed := &rendering{errors: slices.DeleteFunc(slices.Clone(results), func(r report.Result) bool { return r.Severity != report.Error })}
	for _, name := range reach {
		if f.holdsObject[name] {
			failed.objects = append(failed.objects, f.newRendering(f.written[name].docs).objects...)
		}
	}
	return failed
}

// writtenFile is a file as it stands, with its lists opened.
type writtenFile struct {
	text []byte
	docs []*node.Node
	err  error
}

// parse reads files on all cores. It does not use the loader, to which they would count as used.
func (f *finder) parse(names []string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return f.written[name] != nil })
	files := parallel.Map(names, 1, func(name string) writtenFile {
		file := &report.File{Path: f.Top.Display(name), Text: f.Files.Text(name, source.Parsed)}
		docs, err := node.Parse(file)
		remoteurl.ConcealCredentials(file)
		return writtenFile{text: file.Text, docs: object.OpenLists(docs), err: err}
	})
	for i, name := range names {
		f.written[name] = &files[i]
	}
}
