package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// These look at the text, so that a file with a syntax error is judged too.
var (
	resourceOrPatch = regexp.MustCompile(`(?m)^(kind|\{(.*,)?\s*"?kind"?|-\s+\{?op):`)
	apiGroup        = regexp.MustCompile(`(?m)^apiVersion:\s*["']?([\w.-]+)/`)
)

// mayBeForgotten reports whether a YAML file that no build reads may be meant for a layer. Beside the
// kustomization any may be, as a generator's input. A subfolder often holds data for other uses.
func mayBeForgotten(file string, text []byte, lister *source.Dir) bool {
	if isToolSettings(file, text) {
		return false
	}
	return path.Dir(file) == lister.Path() || resourceOrPatch.Match(text) && !isSample(file)
}

// isToolSettings knows the files that other tools keep beside an application's manifests.
func isToolSettings(file string, text []byte) bool {
	if group := apiGroup.FindSubmatch(text); group != nil {
		return slices.Contains([]string{
			"skaffold", "backstage.io", "kind.x-k8s.io", "k3d.io", "eksctl.io", "ctlptl.dev", "score.dev",
			"kuttl.dev", "chainsaw.kyverno.io", "cli.kyverno.io",
		}, string(group[1]))
	}
	name, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	return strings.HasPrefix(name, "docker-compose") || slices.Contains([]string{
		"compose", "devspace", "okteto", "helmfile", "taskfile", "mkdocs", "cloudbuild", "buildspec", "azure-pipelines", "bitbucket-pipelines",
	}, name)
}

// isSample is for a name such as secret.example.yaml.
func isSample(file string) bool {
	return slices.Contains([]string{".example", ".sample", ".template", ".tmpl", ".dist"}, path.Ext(strings.TrimSuffix(file, path.Ext(file))))
}

// isPrivate reports whether git ignores a file but not the layer, which then cannot list it.
func isPrivate(tree fleet.Tree, file string, lister *source.Dir) bool {
	kustomization, _ := lister.Kustomization()
	return tree.GitIgnores != nil && kustomization != nil && tree.GitIgnores(file) && !tree.GitIgnores(kustomization.Source.Path)
}
