package gitops

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// plan is how a controller builds one folder for an object.
type plan struct {
	object *object
	source int
	// folder starts at the repository's top, and at is the line that names it.
	folder string
	at     report.Place
	input  engine.Input
	// reach has the files and folders that the build takes resources from.
	reach   []string
	results report.Results
	// patches are those that the object adds to the kustomization.
	patches []*node.Node

	// What the controller does after kustomize.
	postBuild           *postBuild
	labels, annotations spec.Pairs
	defaultNamespace    spec.Text

	rendered *rendering
	// leavesVariables is set if the objects that this plan deploys may have variables left in them.
	leavesVariables bool
}

func newPlan(o *object, path spec.Text) *plan {
	p := &plan{object: o, at: o.doc.Origin()}
	if path.Node != nil {
		p.at = path.At()
	}
	return p
}

func (p *plan) report(problems ...*report.Result) {
	for _, problem := range problems {
		p.results = append(p.results, *problem)
	}
}

// isExcused reports whether a folder is missing for a reason that need not be the object's fault.
func (f *finder) isExcused(o *object, folder string, revision relation) bool {
	return !f.files.Exists(folder) && (o.doubtful || revision == otherBranch || f.Clone().Sparse)
}

// openFolder sets the folder to build, and reports whether there is one.
func (f *finder) openFolder(p *plan, folder string) bool {
	p.folder = folder
	dir, err := f.open(folder)
	switch {
	case !filepath.IsLocal(folder) || err == nil && !f.Top.Contains(dir):
		p.report(report.Errorf(report.FileOutsideRoot, p.at, "the path of %s leads out of the repository", p.object.id).
			Suggestf("write a path that starts at the repository's top"))
		return false
	case err != nil:
		p.report(report.From(err, report.FileMissing, p.at))
		return false
	}
	p.folder, p.input.Dir = dir.PathFrom(f.Top), dir
	return true
}

// setSpec gives the plan the kustomization to build.
func (f *finder) setSpec(p *plan, kustomization *node.Node) {
	p.input.Spec = kustomization.WithSecrets(node.SecretsIn(p.object.doc)) // some fields came over as bare text
	p.reach = f.layout.Reach(outline.Read(p.input.Dir, kustomization))
}

func (f *finder) appOf(o *object, p *plan, defaults map[position]bool) App {
	finishing := postProcess{plan: p, variables: f.variablesOf(p), defaults: defaults}
	return App{
		Namespace:    o.id.Namespace,
		Name:         o.id.Name,
		Place:        cmp.Or(o.doc.Get("metadata", "name").Origin(), p.at),
		Home:         f.shown(o.home),
		Source:       p.source,
		HolderErrors: o.holderErrors(),
		Input:        p.input,
		Results:      p.results,
		PostProcess:  finishing.apply,
		Definition:   finishing.definition(),
	}
}

// definition is a digest of all that decides the output, apart from the files that the spec names.
func (pp postProcess) definition() string {
	p, digest := pp.plan, sha256.New()
	for _, doc := range append([]*node.Node{p.object.doc.Get("spec"), p.input.Spec}, p.input.Items...) {
		if doc != nil {
			digest.Write(node.AppendJSON(nil, doc))
		}
	}
	fmt.Fprintf(digest, "%q %#v", p.folder, pp.variables)
	for _, result := range p.results {
		fmt.Fprintf(digest, "%q %q", result.Place.Path(), result.Message)
	}
	return string(digest.Sum(nil))
}

// hasPlaceholder reports whether a text is still to be filled in by a program that we do not run.
func hasPlaceholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(") || strings.Contains(text, "{{")
}
