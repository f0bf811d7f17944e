package adopt

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// verify runs the shared step on what kpt would send, and compares each overlay's output with its build.
func (a *adoption) verify(ctx context.Context, sent sentFiles, carried *node.Node) {
	var nowhere report.Place
	list := host.List{Config: node.NewMap(nowhere).
		With("kind", node.NewString("ConfigMap", nowhere)).
		Put(node.NewString(configFolder, nowhere), "data", config.OverlaysKey).YAML()}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		list.Items = append(list.Items, sent[name]...)
	}
	if carried != nil {
		list.Items = append(list.Items, carried.YAML())
	}
	for _, adopted := range a.Overlays {
		lenient := adopted.doc.With("spec", adopted.doc.Get("spec").Without("strict"))
		list.Items = append(list.Items, resource.Annotate(lenient, fn.PathAnnotation, adopted.file, nowhere).YAML())
	}
	options := host.Options{AsBuild: true}
	if a.Exec {
		options.Root = a.Dir
	}
	reply := host.Run(ctx, &list, options)
	if a.keepErrors(reply.Results); reply.Results.Failed() {
		return
	}
	rendered := byOwner(reply.Items())
	for _, adopted := range a.Overlays {
		if !slices.EqualFunc(rendered[adopted.Output], adopted.built, sameResource) {
			a.log.Add(report.Errorf(report.InternalError, nowhere, "under kpt, %s would not render as it builds", adopted.Folder).
				Suggestf("please report it, with the smallest tree that causes it"))
		}
	}
}

func byOwner(items []*yaml.Node) map[string][]*node.Node {
	docs := map[string][]*node.Node{}
	for _, item := range items {
		doc, _ := node.FromYAML(item, nil) // an item that fails is missed in the comparison
		owner := resource.Annotation(doc, host.RenderedBy).Text()
		docs[owner] = append(docs[owner], doc)
	}
	return docs
}

func sameResource(rendered, built *node.Node) bool {
	return bytes.Equal(node.Append(nil, host.WithoutOutputMarks(rendered)), node.Append(nil, host.WithoutOutputMarks(built)))
}
