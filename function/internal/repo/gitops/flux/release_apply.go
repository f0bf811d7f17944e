package flux

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Refusals implements apply.Policy.
func (r *release) Refusals(resources []*resource.Resource) (results report.Results) {
	serverSide := r.setting("install", "serverSideApply")
	if r.object.Doubtful || serverSide != nil && !serverSide.Bool() {
		return nil
	}
	for _, each := range resources {
		for _, refusal := range apply.ServerSide(each) {
			results = append(results, *refusal.Suggestf("remove one of the two, or set install.serverSideApply: false"))
		}
	}
	return results
}

// WithoutNamespace implements apply.Policy. helm gives each resource the release's.
func (*release) WithoutNamespace([]*resource.Resource) report.Results { return nil }

// Update implements apply.Policy. upgrade.force replaces a resource by an update, which is refused too.
func (r *release) Update(_, after *node.Node) apply.Update {
	switch {
	case isHook(after):
		return apply.Recreates
	case isFromCRDsFolder(after) && r.setting("upgrade", "crds").Text() != "CreateReplace":
		return apply.Skips
	}
	return apply.Fails
}

// Prunes implements apply.Policy.
func (*release) Prunes(doc *node.Node) bool {
	isKept := doc.Get("metadata", "annotations", "helm.sh/resource-policy").Text() == "keep"
	return !isKept && !isHook(doc) && !isFromCRDsFolder(doc)
}

// Cascades implements apply.Policy.
func (r *release) Cascades(doc *node.Node) bool { return r.Prunes(doc) && !r.setting("suspend").Bool() }
