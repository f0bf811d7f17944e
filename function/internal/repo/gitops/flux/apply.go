package flux

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Refusals implements apply.Policy.
func (k *rules) Refusals(resources []*resource.Resource) (results report.Results) {
	if k.build.Object.Doubtful { // a patch may give it the fields that it seems to lack
		return nil
	}
	for _, r := range resources {
		if k.leavesEncrypted(r) {
			results = append(results, *k.refusal(r, "Flux refuses %s, which SOPS has encrypted").
				Suggestf("give the Kustomization decryption, with provider: sops"))
		}
		if !isIgnored(r.Root()) {
			results = append(results, apply.ServerSide(r)...)
		}
	}
	return append(results, k.WithoutNamespace(collect.Filter(resources, apply.LacksNamespace))...)
}

// WithoutNamespace implements apply.Policy.
func (k *rules) WithoutNamespace(resources []*resource.Resource) (results report.Results) {
	for _, r := range resources {
		if !k.build.Object.Doubtful && !isIgnored(r.Root()) {
			results = append(results, *k.refusal(r, "%s has no namespace, and Flux has no default one").
				Suggestf("give it one, or set targetNamespace in the Kustomization"))
		}
	}
	return results
}

func (k *rules) refusal(r *resource.Resource, format string) *report.Result {
	return report.Errorf(report.ApplyRefused, r.At(), format, r).About(r.Ref(), "").
		Notef(k.build.At, "%s deploys it", k.build.Object.ID)
}

func (k *rules) leavesEncrypted(r *resource.Resource) bool {
	isExempt := strings.EqualFold(r.Root().Get("metadata", "annotations", kustomizeGroup+"/decrypt").Text(), "disabled")
	// Flux itself refuses a Secret, and server-side apply the unknown field of any other core kind.
	return r.ID().Group == "" && r.Root().Get("sops") != nil && !isExempt && k.setting("decryption").IsNull()
}

// Update implements apply.Policy.
func (k *rules) Update(before, after *node.Node) apply.Update {
	switch {
	case isIgnored(before) || isIgnored(after) || isMarked(after, "ssa", "IfNotPresent"):
		return apply.Skips
	case k.setting("force").Bool() || isMarked(before, "force", "enabled") || isMarked(after, "force", "enabled"):
		return apply.Recreates
	}
	return apply.Fails
}

// Prunes implements apply.Policy.
func (k *rules) Prunes(doc *node.Node) bool { return k.setting("prune").Bool() && mayDelete(doc) }

// Cascades implements apply.Policy.
func (k *rules) Cascades(doc *node.Node) bool {
	switch policy := k.setting("deletionPolicy").Text(); {
	case policy == "Orphan" || k.setting("suspend").Bool():
		return false
	case policy == "Delete" || policy == "WaitForTermination":
		return mayDelete(doc)
	}
	return k.Prunes(doc)
}

func (k *rules) setting(key string) *node.Node {
	if value := k.build.Object.Doc.Get("spec", key); value != nil {
		return node.AsYAML11(value)
	}
	return nil
}

func mayDelete(doc *node.Node) bool { return !isIgnored(doc) && !isMarked(doc, "prune", "disabled") }

func isIgnored(doc *node.Node) bool {
	return isMarked(doc, "reconcile", "disabled") || isMarked(doc, "ssa", "Ignore")
}

// isMarked reports whether one of kustomize-controller's labels or annotations has a value.
func isMarked(doc *node.Node, name, value string) bool {
	metadata, key := doc.Get("metadata"), kustomizeGroup+"/"+name
	return strings.EqualFold(metadata.Get("labels", key).Text(), value) ||
		strings.EqualFold(metadata.Get("annotations", key).Text(), value)
}
