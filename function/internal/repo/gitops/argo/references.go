package argo

import (
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// References implements gitops.Controller.
func (Controller) References(doc *node.Node) []gitops.Reference {
	project := doc.Get("spec", "project")
	if !applicationKind.Has(resource.IDOf(doc)) || project.TextOrEmpty() == "" {
		return nil
	}
	// A project lies in Argo CD's own namespace, which need not be the Application's.
	kind := gitops.Kind{Group: group, Name: "AppProject"}
	return []gitops.Reference{{Kind: kind, Name: project.Text(), At: project.Origin()}}
}
