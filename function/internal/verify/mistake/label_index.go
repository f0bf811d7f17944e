package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// labelIndex lists versions of resources under each of their selectable labels, and under no label.
type labelIndex map[labelKey][]*version

type labelKey struct {
	labelScope
	key, value string
}

// anyNamespace is the scope of a selector that chooses in all namespaces.
const anyNamespace = "*"

// labelScope is what a selector chooses among: the pods, or the Services, of a namespace.
type labelScope struct {
	namespace string
	services  bool
}

// lazyIndex returns the index that serves a scope, which it builds on first use.
func lazyIndex(versions func(services bool) []version) func(labelScope) labelIndex {
	type sort struct{ services, everywhere bool }
	built := map[sort]labelIndex{}
	return func(scope labelScope) labelIndex {
		key := sort{scope.services, scope.namespace == anyNamespace}
		if built[key] == nil {
			built[key] = labelIndex{}
			for _, v := range versions(scope.services) {
				if key.everywhere {
					built[key].add(v, anyNamespace)
				} else {
					built[key].add(v, infer.NamespaceOf(v.of))
				}
			}
		}
		return built[key]
	}
}

func (x labelIndex) add(v version, namespace string) {
	labels := v.labels().Value
	if labels == nil {
		return
	}
	scope := labelScope{namespace, v.of.ID().Kind == "Service"}
	x[labelKey{labelScope: scope}] = append(x[labelKey{labelScope: scope}], &v)
	for key, value := range labels.Fields() {
		entry := labelKey{scope, key.Text(), value.Text()}
		x[entry] = append(x[entry], &v)
	}
}

func (v *version) labels() infer.Field { return selectableLabels(v.of.ID().Kind, v.root) }

// candidates returns those that have the rarest of the selector's labels.
func (x labelIndex) candidates(scope labelScope, selector *node.Node) []*version {
	fewest := x[labelKey{labelScope: scope}]
	for key, value := range object.RequiredLabels(selector).Fields() {
		if len(fewest) <= 1 {
			break
		}
		if listed := x[labelKey{scope, key.Text(), value.Text()}]; len(listed) < len(fewest) {
			fewest = listed
		}
	}
	return fewest
}

// maySelect reports whether a selector matches anything, or has too many candidates to tell.
func (x labelIndex) maySelect(scope labelScope, selector *node.Node) bool {
	candidates := x.candidates(scope, selector)
	return len(candidates) > mostCandidates || slices.ContainsFunc(candidates, func(v *version) bool {
		return object.Selects(selector, v.labels().Value)
	})
}
