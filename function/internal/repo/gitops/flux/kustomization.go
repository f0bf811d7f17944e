package flux

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomizationSpec is the part of a Flux Kustomization's spec that decides what it deploys.
type kustomizationSpec struct {
	Path                    spec.Text      `yaml:"path"`
	TargetNamespace         spec.Text      `yaml:"targetNamespace"`
	NamePrefix              spec.Text      `yaml:"namePrefix"`
	NameSuffix              spec.Text      `yaml:"nameSuffix"`
	Components              []spec.Text    `yaml:"components"`
	IgnoreMissingComponents bool           `yaml:"ignoreMissingComponents"`
	Patches                 []*node.Node   `yaml:"patches"`
	Images                  []image        `yaml:"images"`
	BuildMetadata           *node.Node     `yaml:"buildMetadata"`
	PostBuild               *postBuild     `yaml:"postBuild"`
	CommonMetadata          commonMetadata `yaml:"commonMetadata"`

	// Only the beta versions of the API have these.
	PatchesStrategicMerge []*node.Node `yaml:"patchesStrategicMerge"`
	PatchesJSON6902       []*node.Node `yaml:"patchesJson6902"`
}

type commonMetadata struct {
	Labels      spec.Pairs `yaml:"labels"`
	Annotations spec.Pairs `yaml:"annotations"`
}

type image struct {
	Name    spec.Text `yaml:"name"`
	NewName spec.Text `yaml:"newName"`
	NewTag  spec.Text `yaml:"newTag"`
	Digest  spec.Text `yaml:"digest"`
	At      report.Place
}

func planKustomization(o *gitops.Object) gitops.Plan {
	from := originOf(o, reference(o.ID, sourceGroup, o.Doc.Get("spec", "sourceRef")))
	if from.leftAlone != "" {
		return gitops.Plan{LeftAlone: from.leftAlone}
	}
	var s kustomizationSpec
	problems := spec.DecodeLoosely(edit.Only(o.Doc.Get("spec"), "path", "targetNamespace", "namePrefix", "nameSuffix",
		"components", "ignoreMissingComponents", "patches", "images", "buildMetadata", "postBuild", "commonMetadata",
		"patchesStrategicMerge", "patchesJson6902"), &s)

	folder := fromTop(s.Path.Value)
	paths := append([]spec.Text{s.Path}, s.Components...)
	switch {
	case slices.ContainsFunc(paths, func(t spec.Text) bool { return gitops.HasPlaceholder(t.Value) }):
		return planWithOwnVariables(o, s.PostBuild)
	case o.MayLack(folder, from.relation):
		return gitops.Plan{LeftAlone: gitops.FolderElsewhere}
	}

	b := o.NewBuild(s.Path)
	files := artifactOf(o.Repo, from.gitRepository)
	b.Rules = &rules{build: b, spec: s, artifact: files}
	b.Input.Controller = engine.Controller{Tool: engine.Kustomize, Filter: files.filter(), RunsNoPrograms: true}
	b.Report(problems...)
	checkVariables(b)
	if b.Open(folder) {
		b.Input.Dir = b.Input.Dir.ReadingBelow(o.Repo.Top) // Flux builds with LoadRestrictionsNone
		if b.Folder != folder {
			b.Report(report.From(files.lack(folder, folder, true), report.FileMissing, b.At))
		}
		if kustomization, err := kustomizationOf(b, files); err != nil {
			b.Report(report.From(err, report.FileUnreadable, b.At))
		} else {
			b.SetSpec(s.over(kustomization, b))
		}
	}
	return gitops.Plan{Builds: []*gitops.Build{b}}
}

// planWithOwnVariables is for an object with a placeholder in a path. If its own variables lead to
// a folder that holds it, it is a root that fills itself in.
func planWithOwnVariables(o *gitops.Object, settings *postBuild) gitops.Plan {
	written, s := o.Doc, substitution{variables: variablesOf(o, settings)}
	filled := s.apply(written)
	if o.Parent == nil && holdsVariable(written.Get("spec", "path")) && !holdsVariable(filled.Get("spec", "path")) {
		o.Doc = filled
		isOwnFile := func(name string) bool { return o.Repo.Top.Display(name) == written.Origin().Path() }
		if plan := planKustomization(o); len(plan.Builds) > 0 && slices.ContainsFunc(plan.Builds[0].Reach, isOwnFile) {
			return plan
		}
		o.Doc = written
	}
	return gitops.Plan{LeftAlone: gitops.UnknownPath}
}

// kustomizationOf returns the folder's kustomization, or the one that Flux writes if it has none.
func kustomizationOf(b *gitops.Build, files *artifact) (*node.Node, error) {
	if files.hasKustomization(b.Folder) {
		return b.Kustomization()
	}
	names, unlisted := files.scan(b.Folder)
	if len(unlisted) > 0 {
		return nil, unlisted[0]
	}
	if lack := files.lack(b.Folder, path.Join(b.Folder, "any-file"), false); lack != nil && len(names) == 0 {
		return nil, lack
	}
	resources := collect.Map(names, func(name string) *node.Node {
		return edit.Text("./"+strings.TrimPrefix(name, b.Folder+"/"), b.At)
	})
	return node.NewMap(b.At).With("resources", node.NewList(b.At, resources...)), nil
}

// over edits a kustomization as Flux does: the namespace, prefix and suffix take the place
// of its own, and the rest is added to it.
func (s kustomizationSpec) over(k *node.Node, b *gitops.Build) *node.Node {
	k = edit.WithText(k, "namespace", s.TargetNamespace)
	k = edit.WithText(k, "namePrefix", s.NamePrefix)
	k = edit.WithText(k, "nameSuffix", s.NameSuffix)
	k, b.Patches = s.withImages(s.withPatches(k)), s.Patches
	for _, component := range s.Components {
		if path.IsAbs(component.Value) || remoteurl.IsGit(component.Value) {
			b.Report(report.Errorf(report.SpecInvalid, component.At(),
				"Flux takes only a relative path for a component").
				Suggestf("write the path from the folder in spec.path"))
		} else if !s.IgnoreMissingComponents || b.Object.Repo.Files.Exists(path.Join(b.Folder, component.Value)) {
			k = edit.WithAppended(k, "components", component.Node)
		}
	}
	if !s.BuildMetadata.IsEmpty() {
		k = k.With("buildMetadata", s.BuildMetadata)
	}
	return k
}

func (s kustomizationSpec) withPatches(k *node.Node) *node.Node {
	for _, patch := range s.Patches {
		k = edit.WithAppended(k, "patches", edit.Only(patch, "patch", "target"))
	}
	for _, patch := range s.PatchesStrategicMerge {
		k = edit.WithAppended(k, "patchesStrategicMerge", asInlinePatch(patch))
	}
	for _, patch := range s.PatchesJSON6902 {
		if operations := patch.Get("patch"); operations != nil {
			k = edit.WithAppended(k, "patchesJson6902", patch.With("patch", asInlinePatch(operations)))
		}
	}
	return k
}

func (s kustomizationSpec) withImages(k *node.Node) *node.Node {
	for _, image := range s.Images {
		k = edit.WithNamedEntry(k, "images", image.Name.Value, image.over)
	}
	return k
}

func asInlinePatch(patch *node.Node) *node.Node {
	return edit.Text(string(node.Append(nil, patch)), patch.Origin())
}

// over merges the image into the kustomization's own entry, if any. A tag or a digest replaces both.
func (i image) over(entry *node.Node) *node.Node {
	entry = cmp.Or(entry, node.NewMap(i.At)).WithOrigin(i.At)
	if i.NewTag.Value != "" || i.Digest.Value != "" {
		entry = entry.Without("newTag").Without("digest")
	}
	entry = edit.WithText(edit.WithText(entry, "name", i.Name), "newName", i.NewName)
	return edit.WithText(edit.WithText(entry, "newTag", i.NewTag), "digest", i.Digest)
}
