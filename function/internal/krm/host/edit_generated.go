package host

import (
	"cmp"
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// addGenerated gives each generated resource a file in the step's own folder.
func (r *run) addGenerated(e *edition, generated []inplace.Generated, targets []*item) {
	folder, newFiles := r.generatedFolder(), map[string]*yaml.Node{}
	names := fileNames(collect.Map(generated, func(g inplace.Generated) resource.ID {
		id := g.Resource.Original()
		id.Namespace = "" // later steps may change it
		return id
	}))
	for i, g := range generated {
		file := path.Join(folder, names[i])
		r.checkOutputFile(g.Resource, file, folder, e.taken)
		if g.Previous >= 0 && targets[g.Previous].path == file {
			e.items = append(e.items, r.writeBack(targets[g.Previous], inplace.Edited{Doc: g.Doc}))
			continue
		}
		raw := stableOutput(withPath(g.Doc, file), g.Resource.AsRead, nil)
		if e.items = append(e.items, raw); g.Previous < 0 {
			newFiles[file] = raw
		}
	}
	r.checkSelected(newFiles,
		"add a selector for the kind of each generated resource to the step, and exclude none of them")
}

func (r *run) generatedFolder() string {
	if output := r.overlay.Output.Value; output != "" {
		return path.Clean(output)
	}
	return path.Join("generated", safeFileName(cmp.Or(r.config.name(), "default")))
}
