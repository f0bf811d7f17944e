package gitops

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// bootstrapSource is the GitRepository that flux bootstrap makes for the repository that it runs on.
const bootstrapSource = "flux-system"

// fluxSpec is the part of a Flux Kustomization's spec that decides what it deploys.
type fluxSpec struct {
	Path                    spec.Text    `yaml:"path"`
	TargetNamespace         spec.Text    `yaml:"targetNamespace"`
	NamePrefix              spec.Text    `yaml:"namePrefix"`
	NameSuffix              spec.Text    `yaml:"nameSuffix"`
	Components              []spec.Text  `yaml:"components"`
	IgnoreMissingComponents bool         `yaml:"ignoreMissingComponents"`
	Patches                 []*node.Node `yaml:"patches"`
	Images                  []fluxImage  `yaml:"images"`
	BuildMetadata           *node.Node   `yaml:"buildMetadata"`
	PostBuild               *postBuild   `yaml:"postBuild"`
	CommonMetadata          struct {
		Labels      spec.Pairs `yaml:"labels"`
		Annotations spec.Pairs `yaml:"annotations"`
	} `yaml:"commonMetadata"`

	// Only the beta versions of the API have these.
	PatchesStrategicMerge []*node.Node `yaml:"patchesStrategicMerge"`
	PatchesJSON6902       []*node.Node `yaml:"patchesJson6902"`
}

type fluxImage struct {
	Name    spec.Text `yaml:"name"`
	NewName spec.Text `yaml:"newName"`
	NewTag  spec.Text `yaml:"newTag"`
	Digest  spec.Text `yaml:"digest"`
	At      report.Place
}

func (f *finder) planFlux(o *object) []*plan {
	written := o.doc.Get("spec")
	relation, gitRepository := f.fluxSource(o, written.Get("sourceRef"))
	if relation == unrelated {
		return nil
	}
	var s fluxSpec
	problems := spec.DecodeLoosely(only(written, "path", "targetNamespace", "namePrefix", "nameSuffix", "components", "ignoreMissingComponents",
		"patches", "images", "buildMetadata", "postBuild", "commonMetadata", "patchesStrategicMerge", "patchesJson6902"), &s)

	// Flux keeps a path inside the repository by ignoring a leading "/" or "..".
	folder := path.Join(".", path.Clean("/"+s.Path.Value))
	paths := append([]spec.Text{s.Path}, s.Components...)
	if slices.ContainsFunc(paths, func(t spec.Text) bool { return hasPlaceholder(t.Value) }) || f.isExcused(o, folder, relation) {
		return nil
	}

	p := newPlan(o, s.Path)
	p.report(problems...)
	p.labels, p.annotations = s.CommonMetadata.Labels, s.CommonMetadata.Annotations
	f.planPostBuild(p, s.PostBuild)
	if !f.openFolder(p, folder) {
		return []*plan{p}
	}
	p.input.Dir = p.input.Dir.ReadingBelow(f.Top) // Flux builds with LoadRestrictionsNone
	kustomization, err := f.fluxKustomization(p, gitRepository)
	if err != nil {
		p.report(report.From(err, report.FileUnreadable, p.at))
		return []*plan{p}
	}
	f.setSpec(p, f.withFluxSpec(kustomization, p, s))
	return []*plan{p}
}

// fluxSource says whether a sourceRef means this repository, and returns its GitRepository if we have it.
func (f *finder) fluxSource(o *object, ref *node.Node) (relation, *node.Node) {
	if ref.Get("kind").Text() != gitRepositoryKind {
		return unrelated, nil
	}
	name, namespace := ref.Get("name").Text(), cmp.Or(ref.Get("namespace").Text(), o.id.Namespace)
	gitRepository := f.lookUp(o, namespace, referentName{gitRepositoryKind, name})
	settings := gitRepository.Get("spec")
	isTenants := namespace != bootstrapSource && gitRepository.Get("metadata", "namespace").Text() == namespace && namespace != ""
	revision := settings.Get("ref")
	switch {
	case !settings.Get("include").IsEmpty(): // other repositories supply some of its folders
		return unrelated, nil
	case name == bootstrapSource && !isTenants:
		return sameBranch, gitRepository
	case gitRepository == nil || !f.Clone().hasRemote(settings.Get("url").Text()):
		return unrelated, nil
	case !only(revision, "commit", "semver", "tag").IsEmpty():
		return unrelated, nil
	case revision.Get("name") != nil:
		return f.Clone().relationTo(revision.Get("name").Text()), gitRepository
	}
	return f.Clone().relationToBranch(revision.Get("branch").Text()), gitRepository
}

// fluxKustomization returns the folder's kustomization, or the one that Flux writes if it has none.
func (f *finder) fluxKustomization(p *plan, gitRepository *node.Node) (*node.Node, error) {
	if f.files.HasKustomization(p.folder) {
		return kustomizationOf(p.input.Dir)
	}
	names, unlisted := f.scanForFlux(p.folder, f.sourceIgnore(p.folder, gitRepository.Get("spec", "ignore")))
	if len(unlisted) > 0 {
		return nil, unlisted[0]
	}
	resources := make([]*node.Node, len(names))
	for i, name := range names {
		resources[i] = text("./"+strings.TrimPrefix(name, p.folder+"/"), p.at)
	}
	return node.NewMap(p.at).With("resources", node.NewList(p.at, resources...)), nil
}

// withFluxSpec edits a kustomization as Flux does: the namespace, prefix and suffix take the place
// of its own, and the rest is added to it.
func (f *finder) withFluxSpec(k *node.Node, p *plan, s fluxSpec) *node.Node {
	k = withText(k, "namespace", s.TargetNamespace)
	k = withText(k, "namePrefix", s.NamePrefix)
	k = withText(k, "nameSuffix", s.NameSuffix)
	for _, patch := range s.Patches {
		p.patches = append(p.patches, only(patch, "patch", "target"))
	}
	k = withAppended(k, "patches", p.patches...)
	for _, component := range s.Components {
		if path.IsAbs(component.Value) || remoteurl.IsGit(component.Value) {
			p.report(report.Errorf(report.SpecInvalid, component.At(), "Flux takes only a relative path for a component").
				Suggestf("write the path from the folder in spec.path"))
		} else if !s.IgnoreMissingComponents || f.files.Exists(path.Join(p.folder, component.Value)) {
			k = withAppended(k, "components", component.Node)
		}
	}
	for _, patch := range s.PatchesStrategicMerge {
		k = withAppended(k, "patchesStrategicMerge", asInlinePatch(patch))
	}
	for _, patch := range s.PatchesJSON6902 {
		if operations := patch.Get("patch"); operations != nil {
			k = withAppended(k, "patchesJson6902", patch.With("patch", asInlinePatch(operations)))
		}
	}
	for _, image := range s.Images {
		k = withNamedEntry(k, "images", image.Name.Value, image.over)
	}
	if !s.BuildMetadata.IsEmpty() {
		k = k.With("buildMetadata", s.BuildMetadata)
	}
	return k
}

func asInlinePatch(patch *node.Node) *node.Node {
	return text(string(node.Append(nil, patch)), patch.Origin())
}

// over merges the image into the kustomization's own entry, if any. A tag or a digest replaces both.
func (image fluxImage) over(entry *node.Node) *node.Node {
	entry = cmp.Or(entry, node.NewMap(image.At)).WithOrigin(image.At)
	if image.NewTag.Value != "" || image.Digest.Value != "" {
		entry = entry.Without("newTag").Without("digest")
	}
	entry = withText(withText(entry, "name", image.Name), "newName", image.NewName)
	return withText(withText(entry, "newTag", image.NewTag), "digest", image.Digest)
}
