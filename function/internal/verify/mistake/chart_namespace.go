package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

// checkChartNamespace reports a chart's resource that is left without a namespace in a layer that
// sets one. The namespace step leaves charts to helm, which sets only what a template asks for.
func (v *review) checkChartNamespace(r *resource.Resource) {
	if !r.FromChart || r.ID().Namespace != "" || !v.isKnownNamespaced(r) {
		return
	}
	var namespace spec.Text
	for _, k := range v.kustomizationsOver(r) {
		namespace = k.Namespace.Or(namespace)
	}
	if namespace.Value == "" {
		return
	}
	v.report(report.Warnf(report.NamespaceMismatch, namespace.At(), "namespace %s does not reach %s, whose template sets none", namespace.Value, r).
		About(r.Ref(), "metadata.namespace").Notef(r.Entry, "it comes from this chart").
		Suggestf("add /metadata/namespace to it with a JSON patch"))
}

// isKnownNamespaced goes by the kinds of Kubernetes, and by the CRDs of the build.
func (v *review) isKnownNamespaced(r *resource.Resource) bool {
	if infer.NamespaceOf(r) == resource.NoNamespace {
		return false
	}
	id := r.ID()
	return !strings.Contains(id.Group, ".") || schema.Builtin().TypeOf(id.GVK) != nil || v.namespacedCustomKinds()[schema.GVK{Group: id.Group, Kind: id.Kind}]
}

func (v *review) namespacedKindsOfCRDs() map[schema.GVK]bool {
	kinds := map[schema.GVK]bool{}
	for _, r := range v.Deployed {
		if r.ID().Kind == "CustomResourceDefinition" {
			kind, namespaced := object.Defines(r.Root().Get("spec"))
			kinds[kind] = kinds[kind] || namespaced
		}
	}
	return kinds
}
