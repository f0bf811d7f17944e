package argo

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomizeSettings is an Application's source.kustomize, which Argo CD applies with kustomize edit.
type kustomizeSettings struct {
	NamePrefix spec.Text   `yaml:"namePrefix"`
	NameSuffix spec.Text   `yaml:"nameSuffix"`
	Namespace  spec.Text   `yaml:"namespace"`
	Images     []spec.Text `yaml:"images"`
	Replicas   []struct {
		Name  spec.Text `yaml:"name"`
		Count spec.Text `yaml:"count"`
		At    report.Place
	} `yaml:"replicas"`
	Patches                 []*node.Node `yaml:"patches"`
	Components              []spec.Text  `yaml:"components"`
	IgnoreMissingComponents bool         `yaml:"ignoreMissingComponents"`

	CommonLabels          spec.Pairs `yaml:"commonLabels"`
	ForceCommonLabels     bool       `yaml:"forceCommonLabels"`
	LabelWithoutSelector  bool       `yaml:"labelWithoutSelector"`
	LabelIncludeTemplates bool       `yaml:"labelIncludeTemplates"`

	CommonAnnotations         spec.Pairs `yaml:"commonAnnotations"`
	ForceCommonAnnotations    bool       `yaml:"forceCommonAnnotations"`
	CommonAnnotationsEnvsubst bool       `yaml:"commonAnnotationsEnvsubst"`

	// These choose the kustomize program, and what it tells helm. laminate's flags do that here.
	Version     string   `yaml:"version"`
	KubeVersion string   `yaml:"kubeVersion"`
	APIVersions []string `yaml:"apiVersions"`
}

func planKustomize(b *gitops.Build, source *node.Node) {
	var s kustomizeSettings
	b.Report(spec.DecodeLoosely(source.Get("kustomize"), &s)...)
	if !strings.Contains(s.Version, "laminate") {
		b.Input.Controller.Tool = engine.KustomizeOrLaminate
	}
	k, err := b.Kustomization()
	if err != nil {
		b.Report(report.From(err, report.FileMissing, b.At))
		return
	}
	environment := buildEnvironment(b, source)

	k = edit.WithText(k, "namePrefix", s.NamePrefix)
	k = edit.WithText(k, "nameSuffix", s.NameSuffix)
	k = edit.WithText(k, "namespace", s.Namespace)
	k = withImages(k, b, s.Images, environment)
	for _, replicas := range s.Replicas {
		if _, err := strconv.Atoi(replicas.Count.Value); err != nil {
			b.Report(report.Errorf(report.SpecInvalid, replicas.At,
				"the count of replicas for %s is not an integer", replicas.Name.Value))
			continue
		}
		entry := edit.WithText(node.NewMap(replicas.At), "name", replicas.Name).
			With("count", node.NewScalar(node.Int, replicas.Count.Value, replicas.Count.At()))
		k = edit.WithNamedEntry(k, "replicas", replicas.Name.Value, func(*node.Node) *node.Node { return entry })
	}
	k = s.withAnnotations(s.withLabels(k, b, environment), b, environment)
	b.Patches = s.Patches
	k = edit.WithAppended(k, "patches", s.Patches...)
	for _, component := range s.Components {
		listed := slices.ContainsFunc(k.Get("components").Items(), func(own *node.Node) bool { return own.Text() == component.Value })
		if !listed && (!s.IgnoreMissingComponents || b.Object.Repo.Files.Exists(path.Join(b.Folder, component.Value))) {
			k = edit.WithAppended(k, "components", component.Node)
		}
	}
	b.SetSpec(k)
}

// environment holds the variables that Argo CD expands in images, labels and annotations.
type environment map[string]string

func buildEnvironment(b *gitops.Build, source *node.Node) environment {
	o := b.Object
	e := environment{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   instanceName(b),
		"ARGOCD_APP_NAMESPACE":              destinationNamespace(o).TextOrEmpty(),
		"ARGOCD_APP_PROJECT_NAME":           o.Doc.Get("spec", "project").TextOrEmpty(),
		"ARGOCD_APP_SOURCE_REPO_URL":        source.Get("repoURL").TextOrEmpty(),
		"ARGOCD_APP_SOURCE_PATH":            source.Get("path").TextOrEmpty(),
		"ARGOCD_APP_SOURCE_TARGET_REVISION": source.Get("targetRevision").TextOrEmpty(),
	}
	// The commit that will be deployed does not exist yet.
	for _, name := range []string{"ARGOCD_APP_REVISION", "ARGOCD_APP_REVISION_SHORT", "ARGOCD_APP_REVISION_SHORT_8"} {
		e[name] = "${" + name + "}"
	}
	return e
}

func (e environment) expand(text string) string {
	return os.Expand(text, func(name string) string { return e[name] })
}

// withImages does what kustomize edit set image does. Each override is NAME[=NEW][:TAG][@DIGEST],
// and replaces the kustomization's entry for NAME, except for the parts that are written "*".
func withImages(k *node.Node, b *gitops.Build, overrides []spec.Text, e environment) *node.Node {
	for _, override := range overrides {
		argument := e.expand(override.Value)
		name, fields := schema.ImageOverride(argument)
		if fields == nil {
			b.Report(report.Errorf(report.SpecInvalid, override.At(),
				"the image %s has no new name, tag or digest", argument).
				Suggestf("write NAME:TAG, NAME@DIGEST or NAME=NEW_NAME:TAG"))
			continue
		}
		k = edit.WithNamedEntry(k, "images", name, func(old *node.Node) *node.Node {
			entry := node.NewMap(override.At())
			for _, field := range slices.Insert(fields, 0, [2]string{"name", name}) {
				key, value := field[0], field[1]
				if value == "*" {
					value = old.Get(key).TextOrEmpty()
				}
				entry = edit.WithText(entry, key, spec.Text{Value: value, Node: override.Node})
			}
			return entry
		})
	}
	if images := k.Get("images"); len(overrides) > 0 && images.Len() > 1 {
		// The command sorts the list, and the order decides where one entry renames an image to another's name.
		k = k.With("images", images.WithChildren(slices.SortedStableFunc(slices.Values(images.Items()), func(a, b *node.Node) int {
			return strings.Compare(a.Get("name").Text(), b.Get("name").Text())
		})))
	}
	return k
}

// withLabels does what kustomize edit add label does. It writes an entry of labels where the command
// writes commonLabels, which has the same effect and is not reported as deprecated.
func (s kustomizeSettings) withLabels(k *node.Node, b *gitops.Build, e environment) *node.Node {
	if len(s.CommonLabels) == 0 {
		return k
	}
	at := s.CommonLabels.At()
	if s.LabelIncludeTemplates && !s.LabelWithoutSelector {
		b.Report(report.Errorf(report.SpecInvalid, at, "labelIncludeTemplates needs labelWithoutSelector").
			Suggestf("set both, or neither"))
	}
	own := k.Get("commonLabels")
	if s.LabelWithoutSelector {
		own = nil
		for _, entry := range slices.Backward(k.Get("labels").Items()) {
			if !entry.Get("includeSelectors").Bool() && entry.Get("includeTemplates").Bool() == s.LabelIncludeTemplates {
				own = entry.Get("pairs")
			}
		}
	}
	pairs := node.NewMap(at)
	for _, pair := range s.CommonLabels {
		if !s.ForceCommonLabels {
			refuseOverwrite(b, own, pair, "label", "forceCommonLabels")
		}
		if !s.LabelWithoutSelector && own.Get(pair.Key) != nil {
			k = k.With("commonLabels", k.Get("commonLabels").Without(pair.Key))
		}
		pairs = pairs.With(pair.Key, edit.Text(e.expand(pair.Value), pair.At))
	}
	flag := func(value bool) *node.Node { return node.NewScalar(node.Bool, strconv.FormatBool(value), at) }
	return edit.WithAppended(k, "labels", node.NewMap(at).With("pairs", pairs).
		With("includeSelectors", flag(!s.LabelWithoutSelector)).With("includeTemplates", flag(s.LabelIncludeTemplates)))
}

func (s kustomizeSettings) withAnnotations(k *node.Node, b *gitops.Build, e environment) *node.Node {
	for _, pair := range s.CommonAnnotations {
		if !s.ForceCommonAnnotations {
			refuseOverwrite(b, k.Get("commonAnnotations"), pair, "annotation", "forceCommonAnnotations")
		}
		if s.CommonAnnotationsEnvsubst {
			pair.Value = e.expand(pair.Value)
		}
		k = k.Put(edit.Text(pair.Value, pair.At), "commonAnnotations", pair.Key)
	}
	return k
}

func refuseOverwrite(b *gitops.Build, own *node.Node, pair spec.Pair, noun, forceKey string) {
	if old := own.Get(pair.Key); old != nil {
		b.Report(report.Errorf(report.SpecInvalid, pair.At,
			"Argo CD refuses the %s %s, which the kustomization sets too", noun, pair.Key).
			Notef(old.Origin(), "the kustomization sets it here").Suggestf("remove one of them, or set %s: true", forceKey))
	}
}
