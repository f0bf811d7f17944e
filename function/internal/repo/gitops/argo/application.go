package argo

import (
	"cmp"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func planApplication(o *gitops.Object) gitops.Plan {
	written := node.AsYAML11(o.Doc.Get("spec"))
	sources := written.Get("sources").Items()
	if len(sources) == 0 {
		sources = []*node.Node{written.Get("source")}
	}
	if !written.Get("sourceHydrator").IsNull() { // it takes the place of the sources
		return gitops.Plan{LeftAlone: gitops.OtherSource}
	}
	var plan gitops.Plan
	for i, source := range sources {
		b, reason := planSource(o, source)
		if plan.LeftAlone = cmp.Or(plan.LeftAlone, reason); b != nil {
			b.Source = i
			plan.Builds, plan.Objects = append(plan.Builds, b), append(plan.Objects, b.Objects...)
		}
	}
	return plan
}

// planSource returns a build, or why there is none, or neither for a source that deploys nothing.
func planSource(o *gitops.Object, source *node.Node) (*gitops.Build, gitops.Reason) {
	written := spec.Text{Value: source.Get("path").TextOrEmpty(), Node: source.Get("path")}
	folder, relation := path.Clean(written.Value), o.Repo.Clone().RelationTo(source.Get("targetRevision").TextOrEmpty())
	if remote := remoteChart(source); remote.URL != "" {
		b := o.NewBuild(spec.Text{Node: cmp.Or(source.Get("chart"), source.Get("repoURL"))})
		if reason := planHelm(b, source, remote); reason != "" {
			return nil, reason
		}
		return b, ""
	}
	switch {
	case written.Value == "":
		return nil, ""
	case !o.Repo.Clone().HasRemote(source.Get("repoURL").TextOrEmpty()):
		if isSet(source.Get("helm")) { // it is planned only so that its value files here count as used
			planHelm(o.NewBuild(written), source, helmchart.Remote{URL: source.Get("repoURL").TextOrEmpty()})
		}
		return nil, gitops.OtherRepository
	case relation == gitops.Pinned:
		return nil, gitops.PinnedSource
	case hasPlaceholder(o, written.Value):
		return nil, gitops.UnknownPath
	case o.MayLack(folder, relation):
		return nil, gitops.FolderElsewhere
	}
	b := o.NewBuild(written)
	b.Rules = rules{build: b}
	if b.Open(folder) {
		if reason := planTool(b, withOverrideFiles(b, source)); reason != "" {
			return nil, reason
		}
	}
	return b, ""
}

// planTool chooses how a folder becomes manifests, and says why if laminate cannot do that.
func planTool(b *gitops.Build, source *node.Node) gitops.Reason {
	files := b.Object.Repo.Files
	isUsed := func(tool string) bool { return isSet(source.Get(tool)) }
	tools := collect.Filter([]string{"kustomize", "helm", "directory"}, isUsed)
	usesKustomize, usesDirectory := isUsed("kustomize"), isUsed("directory")
	switch {
	case !source.Get("plugin").IsNull():
		return gitops.NeedsPlugin
	case len(tools) > 1:
		b.Report(report.Errorf(report.SpecInvalid, source.Key(tools[1]).Origin(),
			"Argo CD refuses a source that has both %s and %s", tools[0], tools[1]).Suggestf("remove one of them"))
	case isUsed("helm"):
		return planHelm(b, source, helmchart.Remote{})
	case usesKustomize || !usesDirectory && files.HasKustomization(b.Folder):
		planKustomize(b, source)
	case !usesDirectory && files.IsFile(path.Join(b.Folder, "Chart.yaml")):
		return planHelm(b, source, helmchart.Remote{})
	case !planDirectory(b, source.Get("directory")):
		return gitops.NeedsPlugin
	}
	return ""
}

// withOverrideFiles merges in the files by which a folder changes the source that points at it.
// Argo CD Image Updater writes them.
func withOverrideFiles(b *gitops.Build, source *node.Node) *node.Node {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + instanceName(b) + ".yaml"} {
		if !b.Object.Repo.Files.IsFile(path.Join(b.Folder, name)) {
			continue
		}
		if file, err := b.Input.Dir.YAML(name); err != nil {
			b.Report(report.From(err, report.FileUnreadable, b.At))
		} else if len(file.Documents) > 0 {
			source = mergePatch(source, node.AsYAML11(file.Documents[0].Without("path").Without("repoURL").Without("targetRevision")))
		}
	}
	return source
}

// instanceName is NAME for an Application in Argo CD's own namespace, and else NAMESPACE_NAME.
// Where the repository does not hold Argo CD's settings, the name of an override file may tell.
func instanceName(b *gitops.Build) string {
	id := b.Object.ID
	qualified := id.Namespace + "_" + id.Name
	if id.Namespace == "" || id.Namespace == "argocd" {
		return id.Name
	}
	settings := b.Object.LookUp(gitops.Reference{Kind: gitops.ConfigMap, Name: "argocd-cm"})
	own := settings.Get("metadata", "namespace").TextOrEmpty()
	hasFile := b.Object.Repo.Files.IsFile(path.Join(b.Folder, ".argocd-source-"+qualified+".yaml"))
	if own != id.Namespace && (own != "" || hasFile) {
		return qualified
	}
	return id.Name
}

// mergePatch applies a JSON merge patch (RFC 7386), keeping the origins.
func mergePatch(target, patch *node.Node) *node.Node {
	if patch.Kind() != node.Map {
		return patch
	}
	if target.Kind() != node.Map {
		target = node.NewMap(patch.Origin())
	}
	for key, value := range patch.Fields() {
		if value.IsNull() {
			target = target.Without(key.Text())
		} else {
			target = target.With(key.Text(), mergePatch(target.Get(key.Text()), value))
		}
	}
	return target
}

// isSet reports whether a value is more than Go's zero value. Argo CD drops a tool's settings if
// they are not, and then chooses the tool by the folder's files.
func isSet(value *node.Node) bool {
	for _, inner := range value.Fields() {
		if isSet(inner) {
			return true
		}
	}
	if value.Kind() == node.Bool {
		return value.Bool()
	}
	return len(value.Items()) > 0 || value.TextOrEmpty() != ""
}
