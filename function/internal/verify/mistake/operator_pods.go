package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// operatorMayMakePods reports whether a selector that matched a workload may now be meant for pods
// that an operator makes: a custom resource passes on its labels, or Flagger copies the workload.
func (v *review) operatorMayMakePods(namespace string, selector *node.Node, workload *resource.Resource) bool {
	if v.canaried()[workload] {
		return true
	}
	required := object.RequiredLabels(selector)
	for key, value := range required.Fields() {
		if !v.isPassedOn(namespace, key.Text(), value.Text()) {
			return false
		}
	}
	return !required.IsEmpty()
}

func isCanary(r *resource.Resource) bool { return r.ID().Group == "flagger.app" }

func (v *review) isPassedOn(namespace, key, value string) bool {
	return v.passedOn()[labelKey{labelScope{namespace: namespace}, key, value}]
}

// indexPassedOnLabels lists the labels that custom resources without a known pod template give to
// what their operators make.
func (v *review) indexPassedOnLabels() map[labelKey]bool {
	index := map[labelKey]bool{}
	for _, r := range v.Deployed {
		if !strings.Contains(r.ID().Group, ".") || podLabels(r.Root().Get("spec")).Value != nil {
			continue
		}
		eachPassedOnLabel("spec", r.Root().Get("spec"), func(key, value string) {
			index[labelKey{labelScope{namespace: infer.NamespaceOf(r)}, key, value}] = true
			index[labelKey{labelScope{namespace: anyNamespace}, key, value}] = true
		})
	}
	return index
}

func eachPassedOnLabel(under string, n *node.Node, visit func(key, value string)) {
	for _, item := range n.Items() {
		eachPassedOnLabel(under, item, visit)
	}
	for key, child := range n.Fields() {
		if key.Text() == "podLabels" || key.Text() == "commonLabels" ||
			key.Text() == "labels" && infer.EndsWithWord(under, "Metadata") {
			for label, value := range child.Fields() {
				visit(label.Text(), value.Text())
			}
		} else {
			eachPassedOnLabel(key.Text(), child, visit)
		}
	}
}
