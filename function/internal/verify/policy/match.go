package policy

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// surelyMatches applies a policy's matchConstraints, or a binding's matchResources.
func (req *request) surelyMatches(match *node.Node) bool {
	rules := match.Get("resourceRules").Items()
	if len(rules) > 0 && !slices.ContainsFunc(rules, req.surelyFits) {
		return false
	}
	isExact := match.Get("matchPolicy").Text() == "Exact"
	for _, rule := range match.Get("excludeResourceRules").Items() {
		if req.mayFit(rule) && (!isExact || lists(rule.Get("apiVersions"), req.id.Version, "*")) {
			return false
		}
	}
	namespace := req.namespaceObject()
	if kindOf(req.id) == namespaceKind {
		namespace = req.object()
	}
	return (namespace == nil || surelySelects(match.Get("namespaceSelector"), namespace)) &&
		surelySelects(match.Get("objectSelector"), req.object())
}

// mayFit takes no heed of a rule's versions, since the server can convert a resource to another.
func (req *request) mayFit(rule *node.Node) bool {
	names, scope := rule.Get("resourceNames"), rule.Get("scope").TextOrEmpty()
	return lists(rule.Get("operations"), "CREATE", "*") &&
		lists(rule.Get("apiGroups"), req.id.Group, "*") &&
		lists(rule.Get("resources"), req.plural, req.plural+"/*", "*", "*/*") &&
		(names.Len() == 0 || lists(names, req.id.Name)) &&
		(req.scope == "" || slices.Contains([]string{"", "*", req.scope}, scope))
}

func (req *request) surelyFits(rule *node.Node) bool {
	return req.mayFit(rule) && lists(rule.Get("apiVersions"), req.id.Version, "*") &&
		slices.Contains([]string{"", "*", req.scope}, rule.Get("scope").TextOrEmpty())
}

// lists reports whether a list has any of some texts.
func lists(list *node.Node, texts ...string) bool {
	return slices.ContainsFunc(list.Items(), func(item *node.Node) bool { return slices.Contains(texts, item.Text()) })
}

func surelySelects(selector, root *node.Node) bool {
	labels := root.Get("metadata", "labels")
	keyOf := func(expression *node.Node) string { return expression.Get("key").Text() }
	keys := append(collect.Map(selector.Get("matchExpressions").Items(), keyOf), selector.Get("matchLabels").Keys()...)
	isOpen := func(key string) bool { return !isKnownIn(labels, key) }
	return len(keys) == 0 || !slices.ContainsFunc(keys, isOpen) && object.Selects(selector, labels)
}

// mayMutate reports whether a MutatingAdmissionPolicy may change a resource before it is judged.
func (c *Cluster) mayMutate(req *request) bool {
	return slices.ContainsFunc(c.all(mutatorKind), func(r *resource.Resource) bool {
		return slices.ContainsFunc(r.Root().Get("spec", "matchConstraints", "resourceRules").Items(), req.mayFit)
	})
}
