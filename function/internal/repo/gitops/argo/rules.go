package argo

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// rules are what Argo CD does between making a source's manifests and the cluster.
type rules struct {
	build *gitops.Build
	// inputs names the files that a chart reads, which a glob may choose.
	inputs string
}

func (rules) Preview(docs []*node.Node) []*node.Node { return docs }

func (a rules) Resolve() string { return a.inputs }

func (a rules) Finish(output *engine.Output) {
	namespace := destinationNamespace(a.build.Object)
	by := resource.Revision{Step: "spec", At: a.build.At}
	output.Add(output.Amend(by, func(r *resource.Resource) *node.Node {
		r.Literal = !a.build.Object.Doubtful && !awaitsRevision(r.Root())
		if namespace.TextOrEmpty() == "" || r.ID().Namespace != "" || r.ClusterScoped() {
			return r.Root()
		}
		return r.Root().Put(edit.Text(namespace.Text(), namespace.Origin()), "metadata", "namespace")
	}))
}

// awaitsRevision reports whether a resource has the one kind of variable that only Argo CD can fill in.
func awaitsRevision(doc *node.Node) bool {
	return doc.Contains(func(n *node.Node) bool { return strings.Contains(n.Text(), "${ARGOCD_APP_REVISION") })
}

func destinationNamespace(o *gitops.Object) *node.Node {
	return o.Doc.Get("spec", "destination", "namespace")
}
