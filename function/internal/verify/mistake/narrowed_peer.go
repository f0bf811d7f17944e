package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// narrowedPeer is for a peer or an affinity that matches no pods of the build. Such pods are
// deployed elsewhere, and so lack the labels that this build has added to the selector.
func (v *review) narrowedPeer(r *resource.Resource, s selector) *report.Result {
	if !s.isPeer {
		return nil
	}
	namespace := infer.NamespaceOf(r)
	if s.crossesNamespaces {
		namespace = anyNamespace
	}
	what := "a peer"
	if r.ID().Kind != "NetworkPolicy" {
		what = "a placement rule"
	}
	versions, final := v.labels.versionsOf(r), object.RequiredLabels(s.Value)
	for i, before := range versions[:len(versions)-1] {
		if before.endedBy.Effect != resource.SetsLabels {
			continue
		}
		was := object.RequiredLabels(s.Path.Get(before.root))
		for key, value := range object.RequiredLabels(s.Path.Get(versions[i+1].root)).Fields() {
			if v.isPassedOn(namespace, key.Text(), value.Text()) {
				continue
			}
			if now := final.Get(key.Text()); now != nil && now.Origin() == value.Origin() && !node.Equal(was.Get(key.Text()), value) {
				return report.Warnf(report.SelectorBroken, final.Origin(),
					"%s of %s now needs the label %s=%s, but its pods are not in this build",
					what, r, key.Text(), value.Text()).
					About(r.Ref(), s.Path.Unescaped()).Notef(value.Origin(), "this label is added to selectors too").
					Suggestf("set the label under labels with includeTemplates, and without includeSelectors")
			}
		}
	}
	return nil
}
