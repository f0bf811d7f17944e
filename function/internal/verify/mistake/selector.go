package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// selector is a label selector of a resource.
type selector struct {
	infer.Field
	// isPeer is set for a selector in the rules of a NetworkPolicy, and crossesNamespaces if it has
	// a namespaceSelector beside it.
	isPeer, crossesNamespaces bool
}

// mainSelector returns the key of the selector in a resource's spec, or "".
func mainSelector(kind string, body *node.Node) string {
	for key := range body.Fields() {
		switch key.Text() {
		case "selector", "podSelector", "endpointSelector", "workloadSelector":
			if kind != "PersistentVolumeClaim" { // it selects volumes
				return key.Text()
			}
		}
	}
	return ""
}

func selectorsOf(r *resource.Resource) []selector {
	var selectors []selector
	body := r.Root().Get("spec")
	if key := mainSelector(r.ID().Kind, body); key != "" && body.Get("type").Text() != "ExternalName" {
		selectors = append(selectors, selector{Field: infer.Field{Path: fieldpath.Of("spec", key), Value: body.Get(key)}})
	}
	if r.ID().Kind != "NetworkPolicy" {
		return selectors
	}
	for _, direction := range [...][2]string{{"ingress", "from"}, {"egress", "to"}} {
		for i, rule := range body.Get(direction[0]).Items() {
			for j, peer := range rule.Get(direction[1]).Items() {
				path := fieldpath.Of("spec", direction[0]).Index(i).Key(direction[1]).Index(j).Key("podSelector")
				selectors = append(selectors, selector{infer.Field{Path: path, Value: peer.Get("podSelector")}, true, peer.Get("namespaceSelector") != nil})
			}
		}
	}
	return selectors
}

// scopesOf returns what a selector chooses among. It returns none if that is not known.
func scopesOf(r *resource.Resource, s selector) []labelScope {
	// A ServiceMonitor, and its likes in other APIs, select Services.
	kind := r.ID().Kind
	services := strings.Contains(kind, "ServiceMonitor") || strings.Contains(kind, "ServiceScrape")
	namespaces := r.Root().Get("spec", "namespaceSelector")
	names := namespaces.Get("matchNames").Items()
	switch {
	case s.crossesNamespaces, namespaces.Get("any").Text() == "true":
		return []labelScope{{anyNamespace, services}}
	case len(names) > mostCandidates, !hasOnly(namespaces, "any", "matchNames"):
		return nil
	case len(names) == 0:
		return []labelScope{{infer.NamespaceOf(r), services}}
	}
	return collect.Map(names, func(name *node.Node) labelScope { return labelScope{name.Text(), services} })
}
