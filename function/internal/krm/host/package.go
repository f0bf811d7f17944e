package host

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file sorts a package's items into resources and the configs of tools.

const (
	kptfileName = "Kptfile"
	// packageContextName is the name of the ConfigMap that `kpt pkg init` writes into each package.
	packageContextName = "kptfile.kpt.dev"
)

// packageResources returns the items from files, except tool configs, rendered output and the
// local-config items that would collide with those of another package.
func (r *request) packageResources() []*item {
	configs, collides := r.stepConfigs(), r.collidingLocalConfig()
	return slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool {
		return it.path == "" || configs[it.path] || collides[it] || it.isToolConfig() ||
			it.isOutput() || it.isTombstone() || r.isConfig(it)
	})
}

// collidingLocalConfig finds the local-config items whose id occurs in another package too. That
// is no mistake, since each serves its own package. The top package keeps its own, unless the
// other item is a resource to deploy.
func (r *request) collidingLocalConfig() map[*item]bool {
	type users struct {
		packages map[string]bool
		deployed bool
	}
	idOf := func(it *item) [4]string {
		return [...]string{it.group(), it.kind(), scalar(it.raw, "metadata", "namespace"), it.name()}
	}
	if !slices.ContainsFunc(r.items, func(it *item) bool { return it.pkg != "" }) {
		return nil
	}
	byID, collides := map[[4]string]*users{}, map[*item]bool{}
	sources := slices.DeleteFunc(slices.Clone(r.items), (*item).isOutput)
	for _, it := range sources {
		id := idOf(it)
		if byID[id] == nil {
			byID[id] = &users{packages: map[string]bool{}}
		}
		byID[id].packages[it.pkg], byID[id].deployed = true, byID[id].deployed || !it.isLocalConfig()
	}
	for _, it := range sources {
		if users := byID[idOf(it)]; it.isLocalConfig() && len(users.packages) > 1 && (it.pkg != "" || users.deployed) {
			collides[it] = true
		}
	}
	return collides
}

// packageContext returns what a replacement may read although it is not built: Kptfiles, package
// contexts, the configs of steps, and colliding local-config items. They come grouped by the depth of
// their package, the top one first.
func (r *request) packageContext() [][]*node.Node {
	configs, collides := r.stepConfigs(), r.collidingLocalConfig()
	byDepth := map[int][]*node.Node{}
	for _, it := range r.items {
		isContext := it.kind() == kptfileName || it.kind() == "ConfigMap" && it.name() == packageContextName
		if it.path == "" || it.name() == "" || !isContext && !configs[it.path] && !collides[it] {
			continue
		}
		if doc, err := it.document(); err == nil {
			depth := strings.Count(path.Join("top", it.pkg), "/")
			byDepth[depth] = append(byDepth[depth], doc)
		}
	}
	return collect.Map(slices.Sorted(maps.Keys(byDepth)), func(depth int) []*node.Node { return byDepth[depth] })
}

// isToolConfig reports whether an item configures kpt, kustomize or laminate.
func (it *item) isToolConfig() bool {
	return slices.Contains([]string{"kpt.dev", fn.KptFunctionGroup, "kustomize.config.k8s.io", config.Group}, it.group()) ||
		it.annotation(runtimeSpec) != "" || it.kind() == "" || source.IsKustomization(it.path)
}

func (it *item) isLocalConfig() bool {
	mark := field(it.raw, "metadata", "annotations", config.LocalConfig)
	return mark != nil && mark.Value != "false"
}

// stepConfigs returns the files that the steps of all Kptfiles take their configs from.
func (r *request) stepConfigs() map[string]bool {
	configs := map[string]bool{}
	for _, it := range r.items {
		if it.kind() == kptfileName {
			for _, file := range ConfigPaths(it.raw) {
				configs[path.Join(path.Dir(it.path), file)] = true
			}
		}
	}
	return configs
}

// ConfigPaths returns the files that a Kptfile's steps take their configs from.
func ConfigPaths(kptfile *yaml.Node) []string {
	var files []string
	for _, stage := range []string{"mutators", "validators"} {
		if steps := field(kptfile, "pipeline", stage); steps != nil {
			for _, step := range steps.Content {
				if file := scalar(step, "configPath"); file != "" {
					files = append(files, path.Clean(file))
				}
			}
		}
	}
	return files
}
