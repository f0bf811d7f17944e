package mistake

import (
	"cmp"
	"slices"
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
	// isPeer is set for a selector in the rules of a NetworkPolicy or in the placement of pods, and
	// crossesNamespaces if it has other namespaces beside it.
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
		field := infer.Field{Path: fieldpath.Of("spec", key), Value: body.Get(key)}
		selectors = append(selectors, selector{Field: field})
	}
	if r.ID().Kind != "NetworkPolicy" {
		return append(selectors, placementSelectors(body.Get("template", "spec"))...)
	}
	for _, direction := range [...][2]string{{"ingress", "from"}, {"egress", "to"}} {
		for i, rule := range body.Get(direction[0]).Items() {
			for j, peer := range rule.Get(direction[1]).Items() {
				path := fieldpath.Of("spec", direction[0]).Index(i).Key(direction[1]).Index(j).Key("podSelector")
				field := infer.Field{Path: path, Value: peer.Get("podSelector")}
				selectors = append(selectors, selector{field, true, peer.Get("namespaceSelector") != nil})
			}
		}
	}
	return selectors
}

// placementSelectors returns those of the affinities and spread constraints of a workload's pods.
func placementSelectors(pod *node.Node) (selectors []selector) {
	add := func(list fieldpath.Path, within ...string) {
		for i, item := range list.Get(pod).Items() {
			term := item.Get(within...)
			path := slices.Concat(fieldpath.Of("spec", "template", "spec"), list.Index(i), fieldpath.Of(within...))
			field := infer.Field{Path: path.Key("labelSelector"), Value: term.Get("labelSelector")}
			namespaces := cmp.Or(term.Get("namespaces"), term.Get("namespaceSelector"))
			selectors = append(selectors, selector{field, true, namespaces != nil})
		}
	}
	if pod.Get("topologySpreadConstraints") != nil {
		add(fieldpath.Of("topologySpreadConstraints"))
	}
	for key := range pod.Get("affinity").Fields() {
		if key.Text() != "nodeAffinity" {
			terms := fieldpath.Of("affinity", key.Text())
			add(terms.Key("requiredDuringSchedulingIgnoredDuringExecution"))
			add(terms.Key("preferredDuringSchedulingIgnoredDuringExecution"), "podAffinityTerm")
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
