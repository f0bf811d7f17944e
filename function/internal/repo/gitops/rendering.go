package gitops

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	kubeobject "github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// rendering is the objects, ConfigMaps and GitRepositories of one build or one file.
type rendering struct {
	docs      []*node.Node
	referents map[referentName][]*node.Node
	// errors are those of a build that failed. Its objects are then as written in their files.
	errors report.Results
}

func newRendering(docs []*node.Node) *rendering {
	r := &rendering{referents: map[referentName][]*node.Node{}}
	for _, doc := range docs {
		if name, ok := referentNameOf(doc); ok {
			r.referents[name] = append(r.referents[name], doc)
		} else if !isObject(doc) {
			continue
		}
		r.docs = append(r.docs, doc)
	}
	return r
}

func (r *rendering) objects() []*node.Node {
	return slices.DeleteFunc(slices.Clone(r.docs), func(doc *node.Node) bool { return !isObject(doc) })
}

// render builds an overlay, or reads a file, once.
func (f *finder) render(name string) *rendering {
	if f.overlays[name] != nil {
		return f.overlays[name]
	}
	rendered := newRendering(nil)
	if !f.layout.IsLayer(name) {
		rendered = newRendering(f.written[name].docs)
	} else if dir, err := f.open(name); err == nil {
		rendered = f.build(engine.Input{Dir: dir}, f.layout.Reach(f.Graph.At(dir)))
	}
	f.overlays[name] = rendered
	return rendered
}

// renderPlan runs kustomize's part of a plan, once.
func (f *finder) renderPlan(p *plan) *rendering {
	switch {
	case p.rendered != nil:
	case p.results.Failed():
		p.rendered = f.failedRendering(p.results, p.reach)
	default:
		p.rendered = f.build(p.input, p.reach)
	}
	return p.rendered
}

// substituted is renderPlan with Flux's variables filled in. The plan's own build reports problems.
func (f *finder) substituted(p *plan) *rendering {
	rendered := f.renderPlan(p)
	if p.postBuild == nil || len(rendered.errors) > 0 {
		return rendered
	}
	s := substitution{variables: f.variablesOf(p)}
	p.leavesVariables = s.incomplete
	docs := make([]*node.Node, len(rendered.docs))
	for i, doc := range rendered.docs {
		docs[i] = s.apply(doc)
	}
	return newRendering(docs)
}

func (f *finder) build(input engine.Input, reach []string) *rendering {
	output := f.Build(input)
	if output.Results.Failed() {
		return f.failedRendering(output.Results, reach)
	}
	return newRendering(output.Documents())
}

func (f *finder) failedRendering(results report.Results, reach []string) *rendering {
	failed := &rendering{errors: slices.DeleteFunc(slices.Clone(results), func(r report.Result) bool { return r.Severity != report.Error })}
	for _, name := range reach {
		if f.holdsObject[name] {
			failed.docs = append(failed.docs, newRendering(f.written[name].docs).objects()...)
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
	files := make([]writtenFile, len(names))
	parallel.Each(len(names), 1, func(i int) bool {
		file := &report.File{Path: f.Top.Display(names[i]), Text: f.files.Text(names[i], source.Parsed)}
		docs, err := node.Parse(file)
		remoteurl.ConcealCredentials(file)
		files[i] = writtenFile{text: file.Text, docs: kubeobject.OpenLists(docs), err: err}
		return true
	})
	for i, name := range names {
		f.written[name] = &files[i]
	}
}
