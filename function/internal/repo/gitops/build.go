package gitops

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Build is how a controller builds one folder for an object.
type Build struct {
	Object *Object
	// Source is the index among the object's sources.
	Source int
	// Folder starts at the repository's top, and At is the line that names it.
	Folder string
	At     report.Place
	Input  engine.Input
	// Reach has the files and folders that the build takes resources from.
	Reach []string
	// Reads has the other files and folders that it depends on.
	Reads   []string
	Results report.Results
	// Patches are those that the object adds to the kustomization.
	Patches []*node.Node
	Rules   Rules
	Chart

	// rendered is kustomize's part of the build, and previewed has the controller's too.
	rendered, previewed *rendering
}

// NewBuild starts a build of the folder that a field names.
func (o *Object) NewBuild(path spec.Text) *Build {
	b := &Build{Object: o, At: o.Doc.Origin()}
	if path.Node != nil {
		b.At = path.At()
	}
	return b
}

// Report adds results. With an error, nothing is built.
func (b *Build) Report(problems ...*report.Result) {
	for _, problem := range problems {
		b.Results = append(b.Results, *problem)
	}
}

// Open sets the folder to build, and reports whether there is one.
func (b *Build) Open(folder string) bool {
	repo := b.Object.Repo
	b.Folder = folder
	dir, err := repo.open(folder)
	switch {
	case !filepath.IsLocal(folder) || err == nil && !repo.Top.Contains(dir):
		b.Report(report.Errorf(report.FileOutsideRoot, b.At, "the path of %s leads out of the repository", b.Object.ID).
			Suggestf("write a path that starts at the repository's top"))
		return false
	case err != nil:
		b.Report(report.From(err, report.FileMissing, b.At))
		return false
	}
	b.Folder, b.Input.Dir = dir.PathFrom(repo.Top), dir
	return true
}

// SetSpec gives the build the kustomization to build.
func (b *Build) SetSpec(kustomization *node.Node) {
	b.Input.Spec = kustomization.WithSecrets(node.SecretsIn(b.Object.Doc)) // some fields came over as bare text
	b.Reach = b.Object.finder.layout.Reach(outline.Read(b.Input.Dir, kustomization))
}

// Kustomization returns the one in the build's folder.
func (b *Build) Kustomization() (*node.Node, error) {
	file, err := b.Input.Dir.Kustomization()
	switch {
	case err != nil:
		return nil, err
	case len(file.Documents) == 0:
		return node.NewMap(report.Place{File: file.Source, Line: 1}), nil
	}
	doc := file.Documents[0]
	if doc.Kind() != node.Map {
		return nil, report.Errorf(report.SpecInvalid, doc.Origin(),
			"this document is %s, but must be a map", doc.Kind())
	}
	return doc, nil
}

// app takes the targets of the patches that may select nothing.
func (b *Build) app(defaults map[position]bool) App {
	o, inputs := b.Object, b.Rules.Resolve()
	kind, _ := o.Repo.Controllers.kindOf(o.Doc)
	return App{
		Kind:         o.ID.Kind,
		NeedsKind:    kind.Installs || kind.Generates,
		Namespace:    o.ID.Namespace,
		Name:         o.ID.Name,
		Place:        cmp.Or(o.Place(), b.At),
		Home:         o.Repo.shown(o.home),
		Source:       b.Source,
		HolderErrors: o.holderErrors(),
		Input:        b.Input,
		Results:      b.Results,
		Apply:        b.Rules,
		Definition:   b.definition(inputs),
		Reads:        collect.Map(b.Reads, o.Repo.Top.Display),
		Chart:        b.Chart,
		PostProcess: func(output *engine.Output) {
			output.Results = slices.DeleteFunc(output.Results, func(r report.Result) bool {
				return r.Code == report.PatchUnmatched && defaults[positionOf(r.Place)]
			})
			if !output.Results.Failed() {
				b.Rules.Finish(output)
			}
		},
	}
}

// definition is a digest of all that decides the output, apart from the files that the spec names.
func (b *Build) definition(inputs string) string {
	digest := sha256.New()
	for _, doc := range append([]*node.Node{b.Object.Doc.Get("spec"), b.Input.Spec}, b.Input.Items...) {
		if doc != nil {
			digest.Write(node.AppendJSON(nil, doc))
		}
	}
	fmt.Fprintf(digest, "%q %q", b.Folder, inputs)
	for _, result := range b.Results {
		fmt.Fprintf(digest, "%q %q", result.Place.Path(), result.Message)
	}
	return string(digest.Sum(nil))
}

// HasPlaceholder reports whether a text is still to be filled in by a program that we do not run.
func HasPlaceholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(") || strings.Contains(text, "{{")
}

// sharedPatches returns the targets of the patches that something else gave to several objects,
// and that name no resource. Such a patch sets defaults for a kind, which not every app has.
func sharedPatches(objects []*Object) map[position]bool {
	type holderID struct {
		position
		name string // the objects of one template have one position
	}
	firstHolder, shared := map[position]holderID{}, map[position]bool{}
	for _, o := range objects {
		holder := holderID{position: positionOf(o.Doc.Origin())}
		if o.Parent != nil && slices.Contains(o.Parent.Objects, o.Doc) {
			holder.name = o.ID.Name
		}
		for _, b := range o.Builds {
			for _, patch := range b.Patches {
				target := patch.Get("target")
				if target == nil || target.Get("name") != nil {
					continue
				}
				at := positionOf(target.Origin())
				if first, seen := firstHolder[at]; !seen {
					firstHolder[at] = holder
				} else if first != holder {
					shared[at] = true
				}
			}
		}
	}
	return shared
}
