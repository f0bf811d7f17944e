package flux

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Refusals implements apply.Policy.
func (k *rules) Refusals(resources []*resource.Resource) (results report.Results) {
	o := k.build.Object
	if o.Doubtful { // a patch may give it the fields that it seems to lack
		return nil
	}
	refuse := func(r *resource.Resource, refusal *report.Result) {
		results = append(results, *refusal.About(r.Ref(), "").Notef(k.build.At, "%s deploys it", o.ID))
	}
	scopes := scopesOf(resources)
	for _, r := range resources {
		if k.leavesEncrypted(r) {
			refuse(r, report.Errorf(report.ApplyRefused, r.At(), "Flux refuses %s, which SOPS has encrypted", r).
				Suggestf("give the Kustomization decryption, with provider: sops"))
		}
		if isIgnored(r.Root()) {
			continue
		}
		if r.ID().Namespace == "" && scopes.namespaced(r.ID().GVK) {
			refuse(r, report.Errorf(report.ApplyRefused, r.At(), "%s has no namespace, and Flux has no default one", r).
				Suggestf("give it one, or set targetNamespace in the Kustomization"))
		}
		results = append(results, apply.ServerSide(r)...)
	}
	return results
}

func (k *rules) leavesEncrypted(r *resource.Resource) bool {
	isExempt := strings.EqualFold(r.Root().Get("metadata", "annotations", kustomizeGroup+"/decrypt").Text(), "disabled")
	return secretKind.Has(r.ID()) && r.Root().Get("sops") != nil && !isExempt && k.setting("decryption").IsNull()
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

// scopes tells, for the kinds that a build defines, whether they have namespaces.
type scopes map[schema.GVK]bool

func scopesOf(resources []*resource.Resource) scopes {
	defined := scopes{}
	for _, r := range resources {
		if crd.IsDefinition(r.Root()) {
			kind, namespaced := object.Defines(r.Root().Get("spec"))
			defined[kind] = namespaced
		}
	}
	return defined
}

// namespaced is false for a kind whose scope is not known.
func (s scopes) namespaced(kind schema.GVK) bool {
	for _, known := range builtin.Versions(kind.Kind) {
		if known.Group == kind.Group {
			return known.Namespaced
		}
	}
	kind.Version = ""
	return s[kind] || strings.HasSuffix(kind.Group, ".toolkit.fluxcd.io")
}
