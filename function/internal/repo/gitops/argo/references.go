package argo

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/appset"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// References implements gitops.Controller.
func (Controller) References(doc *node.Node) []gitops.Reference {
	var project *node.Node
	switch id := resource.IDOf(doc); {
	case applicationKind.Has(id):
		project = doc.Get("spec", "project")
	case applicationSetKind.Has(id):
		project = doc.Get("spec", "template", "spec", "project")
	}
	if project.TextOrEmpty() == "" {
		return nil
	}
	// A project lies in Argo CD's own namespace, which need not be the Application's.
	return []gitops.Reference{{Kind: projectKind, Name: project.Text(), At: project.Origin()}}
}

// Installed implements gitops.Controller.
func (Controller) Installed() []gitops.Reference {
	return []gitops.Reference{{Kind: projectKind, Name: "default"}}
}

// Destination implements gitops.Controller.
func (Controller) Destination(doc *node.Node) string {
	destination := doc.Get("spec", "destination")
	cluster := cmp.Or(destination.Get("server").TextOrEmpty(), destination.Get("name").TextOrEmpty())
	cluster = strings.TrimSuffix(cluster, "/")
	if cluster == appset.LocalName || cluster == appset.LocalServer {
		return ""
	}
	return cluster
}

// Enforces implements gitops.Controller. A hook is made anew for each sync, and not compared.
func (Controller) Enforces(doc *node.Node) bool {
	metadata := doc.Get("metadata")
	return metadata.Get("annotations", "argocd.argoproj.io/hook") == nil && metadata.Get("generateName") == nil
}
