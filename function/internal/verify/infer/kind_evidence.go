package infer

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kindEvidence is what a field says about the kind that it names.
type kindEvidence struct {
	kind string
	// words stand in for the kind: they are a key less its ending, as secretStore is of secretStoreRef.
	words string
	// mayBeShort lets the words be only the end of the kind, as store is of ClusterStore.
	mayBeShort bool
	// rule stands in for it too: it is an RBAC rule, which has resources and apiGroups.
	rule *node.Node
	// dataKey also admits a ConfigMap or a Secret that has this key.
	dataKey string
	// group is nil where any group will do, or any that ends in domain.
	group  *string
	domain string
}

func (e kindEvidence) admits(r *resource.Resource) bool {
	id := r.ID()
	switch {
	case e.dataKey != "" && hasDataKey(r, e.dataKey):
		return true
	case e.group != nil && *e.group != id.Group, !strings.HasSuffix(id.Group, e.domain):
		return false
	case e.kind != "":
		return e.kind == id.Kind
	case e.rule != nil:
		return ruleCovers(e.rule, id)
	}
	return id.Kind != "" && e.words != "" &&
		(EndsWithWord(e.words, id.Kind) ||
			e.mayBeShort && strings.HasSuffix(id.Kind, strings.ToUpper(e.words[:1])+e.words[1:]))
}

func ruleCovers(rule *node.Node, id resource.ID) bool {
	groups := rule.Get("apiGroups").Items()
	isGroup := func(group *node.Node) bool { return group.Text() == id.Group || group.Text() == "*" }
	isKind := func(plural *node.Node) bool { return isPluralOf(plural.Text(), id.Kind) }
	return (len(groups) == 0 || slices.ContainsFunc(groups, isGroup)) && slices.ContainsFunc(rule.Get("resources").Items(), isKind)
}

// isPluralOf also takes a subresource, such as deployments/scale.
func isPluralOf(plural, kind string) bool {
	plural, _, _ = strings.Cut(plural, "/")
	stem := strings.TrimSuffix(kind, "y")
	return len(plural) > len(stem) && strings.EqualFold(plural[:len(stem)], stem) && slices.Contains([]string{"s", "es", "ys", "ies"}, plural[len(stem):])
}

// HoldsData reports whether a resource is a ConfigMap or a Secret.
func HoldsData(r *resource.Resource) bool {
	id := r.ID()
	return id.Group == "" && (id.Kind == "ConfigMap" || id.Kind == "Secret")
}

func hasDataKey(r *resource.Resource, key string) bool {
	return HoldsData(r) && slices.ContainsFunc(DataFields[:], func(name string) bool {
		data := r.Root().Get(name)
		return data.Len() <= MostCandidates && data.Get(key) != nil
	})
}

// DataFields are the fields in which those have their keys.
var DataFields = [...]string{"data", "binaryData", "stringData"}
