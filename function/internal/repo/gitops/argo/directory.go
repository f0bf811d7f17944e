package argo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// directorySettings is an Application's source.directory: plain manifests, which kustomize never sees.
type directorySettings struct {
	Recurse                bool       `yaml:"recurse"`
	Include                spec.Text  `yaml:"include"`
	Exclude                spec.Text  `yaml:"exclude"`
	DisableExtensionFilter bool       `yaml:"disableExtensionFilter"`
	Jsonnet                *node.Node `yaml:"jsonnet"`
}

// planDirectory returns false if the folder has Jsonnet, which we cannot evaluate.
func planDirectory(b *gitops.Build, written *node.Node) bool {
	var settings directorySettings
	b.Report(spec.DecodeLoosely(written, &settings)...)
	include, exclude := parseGlob(b, settings.Include), parseGlob(b, settings.Exclude)
	var files []string
	appFiles := b.Input.Dir.View()
	unlisted := appFiles.Walk(".", func(name string, _ fs.DirEntry) bool {
		hasKnownType := fspath.IsManifest(name) || path.Ext(name) == ".jsonnet" || settings.DisableExtensionFilter
		selected := !exclude.Matches(flatten(name)) && (settings.Include.Value == "" || include.Matches(flatten(name)))
		if hasKnownType && selected && appFiles.IsFile(name) {
			files = append(files, name)
		}
		return settings.Recurse
	})
	for _, err := range unlisted {
		b.Report(report.From(err, report.FileUnreadable, b.At))
	}
	if slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == ".jsonnet" }) {
		return false
	}
	var docs []*node.Node
	for _, file := range files {
		if manifests, used := readManifests(b, file); used {
			docs, b.Reach = append(docs, manifests...), append(b.Reach, path.Join(b.Folder, file))
		}
	}
	docs, warnings := lastOfEach(b.Object, withGeneratedNames(docs))
	b.Input, b.Results = plainInput(b.Input.Dir, b.At, docs), append(b.Results, warnings...)
	return true
}

// plainInput is for resources that kustomize never sees.
func plainInput(dir *source.Dir, at report.Place, docs []*node.Node) engine.Input {
	noResources := node.NewMap(at).With("resources", node.NewList(at))
	controller := engine.Controller{Tool: engine.PlainFiles}
	return engine.Input{Dir: dir, Spec: noResources, Items: docs, Controller: controller}
}

// buildPlain builds resources that come from no folder.
func buildPlain(b *gitops.Build, docs []*node.Node, options engine.Options) *engine.Output {
	return engine.Build(plainInput(b.Object.Repo.Top, b.At, docs), options)
}

// parseGlob reads one of Argo CD's patterns. A broken one matches nothing, as it does there.
func parseGlob(b *gitops.Build, text spec.Text) pattern.Glob {
	glob, err := pattern.ParseGlob(flatten(text.Value))
	if errors.Is(err, pattern.ErrTooLarge) {
		b.Report(report.From(err, report.LimitExceeded, text.At()))
	}
	return glob
}

// flatten turns each slash into an ordinary character, since a "*" of Argo CD matches a slash too.
func flatten(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// readManifests returns a file's resources, or false if Argo CD passes over the file. It does that
// where it cannot read one as resources and sees no sign that it was meant to hold any.
func readManifests(b *gitops.Build, name string) (docs []*node.Node, used bool) {
	content := b.Input.Dir.View().Text(name, source.Parsed)
	has := func(word string) bool { return bytes.Contains(content, []byte(word)) }
	if has("+argocd:skip-file-rendering") {
		return nil, false
	}
	// A link may lead anywhere in the repository.
	file, err := b.Input.Dir.ReadingBelow(b.Object.Repo.Top).YAML("./" + name)
	startsWithResource := err == nil && len(file.Documents) > 0 && file.Documents[0].Get("kind") != nil
	switch {
	case startsWithResource:
	case path.Ext(name) != ".json" && (!has("apiVersion:") || !has("kind:") || !has("metadata:")):
		return nil, false
	case err != nil:
		b.Report(report.From(err, report.FileUnreadable, b.At))
		return nil, true
	case path.Ext(name) == ".json": // Argo CD takes any JSON object for an OCI manifest, and goes on
		return nil, false
	}
	return object.OpenLists(file.Documents), true
}

// withGeneratedNames gives a name to each resource, such as a hook, that leaves it to the server.
func withGeneratedNames(docs []*node.Node) []*node.Node {
	uses := map[string]int{}
	for i, doc := range docs {
		if prefix := doc.Get("metadata", "generateName"); prefix.TextOrEmpty() != "" && resource.IDOf(doc).Name == "" {
			uses[prefix.Text()]++
			docs[i] = doc.Put(edit.Text(fmt.Sprintf("%s%05d", prefix.Text(), uses[prefix.Text()]), prefix.Origin()),
				"metadata", "name")
		}
	}
	return docs
}

// lastOfEach keeps the last of the resources that have one id, as Argo CD does.
func lastOfEach(o *gitops.Object, docs []*node.Node) (kept []*node.Node, warnings report.Results) {
	indexes := map[resource.ID]int{}
	for _, doc := range docs {
		id := resource.IDOf(doc)
		key := id
		key.Namespace = cmp.Or(key.Namespace, destinationNamespace(o).TextOrEmpty())
		key = resource.KeyOf(key, schema.Builtin())
		key.Version = ""
		if i, repeated := indexes[key]; repeated && id.Name != "" {
			warning := report.Warnf(report.ResourceDuplicate, doc.Origin(),
				"%s is defined twice, and Argo CD deploys only this one", id)
			warnings = append(warnings, *warning.Notef(kept[i].Origin(), "the other one is here").About(id.Ref(), ""))
			kept[i] = doc
			continue
		}
		indexes[key], kept = len(kept), append(kept, doc)
	}
	return kept, warnings
}
