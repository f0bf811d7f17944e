package host

import (
	"cmp"
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// addGenerated gives each generated resource a file in the step's own folder. taken holds the
// other items, by path in lower case.
func (r *run) addGenerated(e *edition, generated []inplace.Generated, targets []*item, taken map[string]*item) {
	folder, newFiles := r.generatedFolder(), map[string]*yaml.Node{}
	names := fileNames(mapSlice(generated, func(g inplace.Generated) resource.ID {
		id := g.Resource.Original()
		id.Namespace = "" // later steps may change it
		return id
	}))
	for i, g := range generated {
		file, previous := path.Join(folder, names[i]), (*node.Node)(nil)
		r.checkOutputFile(g.Resource, file, folder, taken)
		if g.Previous >= 0 {
			it := targets[g.Previous]
			previous, _ = it.document()
			if g.Unchanged && it.path == file {
				e.items = append(e.items, r.asSent(it))
				continue
			}
		}
		g.Doc = withMetadataOrder(withUpstreamIdentifier(g.Doc, previous), previous)
		raw := stableOutput(withPath(g.Doc, file), g.Resource.AsRead, nil)
		if previous == nil {
			newFiles[file] = raw
		}
		e.items, e.changes = append(e.items, raw), append(e.changes, change{previous, g.Edited})
	}
	r.checkSelected(newFiles, "add a selector for the kind of each generated resource to the step, and exclude none of them")
}

func (r *run) generatedFolder() string {
	if output := r.overlay.Output.Value; output != "" {
		return path.Clean(output)
	}
	return path.Join("generated", safeFileName(cmp.Or(r.config.name(), "default")))
}

// withMetadataOrder orders a document's metadata as in its earlier version, to which later steps
// may have added a namespace.
func withMetadataOrder(doc, earlier *node.Node) *node.Node {
	metadata := doc.Get("metadata")
	ordered := node.NewMap(metadata.Origin())
	for _, key := range append(earlier.Get("metadata").Keys(), metadata.Keys()...) {
		if value := metadata.Get(key); value != nil {
			ordered = ordered.With(key, value)
		}
	}
	return doc.With("metadata", ordered)
}
