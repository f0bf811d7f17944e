package mistake

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

func (v *review) staleReference(ref *infer.Reference) *report.Result {
	result := v.leftBehind(ref, ref.Target)
	switch {
	case ref.Kind() == "Secret" && ref.Target.ID().Kind != "Secret" && ref.Name != ref.Target.ID().Name:
		return cureSecretMaker(result, ref)
	case ref.InText != nil && ref.InText.IsGuess:
		return result.Suggestf("write the present name, or copy it into the text with a replacement")
	case ref.InText != nil:
		return result.Suggestf("copy the name or namespace into the text with a replacement, or set inferReferences: true")
	case !isInReach(ref.From, ref.Target):
		if ref.Target.ID().Namespace == "" {
			result.Notef(ref.Target.At(),
				"nameReference does not follow it, as it has no namespace and %s has one", ref.From)
		}
		fallthrough
	case ref.IsListed(v.Fields):
		return result.Suggestf("copy the name or namespace with a replacement, or set inferReferences: true")
	case v.namesOtherKindToo(ref):
		return result.Notef(report.Place{}, "nameReference would also change the entry of another kind that has this name").
			Suggestf("copy the name into %s with a replacement, or set inferReferences: true",
				replacementPath(ref.Field, ref.From.Root()))
	case ref.Namespace != "" && !ref.Path.HasSuffix("name"):
		return result.Suggestf("copy the name and namespace with replacements, or set inferReferences: true")
	}
	path := ref.Path.Slashed()
	if ref.Namespace != "" { // a spec for the whole map updates the namespace too
		path = strings.TrimSuffix(path, "/name")
	}
	return result.Suggestf("add {kind: %s, fieldSpecs: [{kind: %s, path: %s}]} to nameReference in a configurations file, or set inferReferences: true",
		ref.Target.ID().Kind, ref.From.ID().Kind, path)
}

// isInReach reports whether the references step would look for a resource on behalf of another.
func isInReach(from, target *resource.Resource) bool {
	own, other := from.Key().Namespace, target.Key().Namespace
	return own == other || own == resource.NoNamespace || other == resource.NoNamespace || isBinding(from)
}

// strandedReference is for a reference that misses a hash or a new name because its target is in
// another namespace: the target is generated and unused, or an overlay has added the referrer with none.
func (v *review) strandedReference(ref *infer.Reference) *report.Result {
	meant := v.Nearest(ref, func(r *resource.Resource) bool {
		return r.NeedsHash && !v.used()[r] || isAddedOutside(ref, r) || r.NeedsHash && isAddedFor(ref, r)
	})
	if meant == nil || meant.ID().Name == ref.Name {
		return nil
	}
	if isAddedOutside(ref, meant) && v.exemptionOf(ref.From, spec.FromNamespace) == nil {
		namespace := meant.Root().Get("metadata", "namespace")
		return v.leftBehind(ref, meant).
			Notef(namespace.Origin(), "this puts it in %s, but %s has no namespace", namespace.Text(), ref.From).
			Suggestf("give %s, or the kustomization that lists it, namespace: %s", ref.From, namespace.Text())
	}
	where := "in " + meant.ID().Namespace
	if meant.ID().Namespace == "" {
		where = "with no namespace"
	}
	result := v.leftBehind(ref, meant).
		Notef(meant.Entry, "it is generated %s, but the reference points into %s", where, ref.Home())
	entry := v.exemptionOf(ref.From, spec.FromNamespace)
	if entry == nil || v.exemptionOf(meant, spec.FromNamespace) != nil {
		return result.Suggestf("give the generator namespace: %s", ref.Home())
	}
	result.Notef(entry.At, "this keeps %s from the namespace", ref.From).
		Suggestf("exempt %s %s from namespace too", meant.ID().Kind, ref.Name)
	if meant.Original().Namespace != ref.Home() {
		result.Suggestion += ", and give its generator namespace: " + ref.Home()
	}
	return result
}

// isAddedOutside reports whether a referrer with no namespace is in a layer around a resource that has one,
// or in a layer beside a generated one that has.
func isAddedOutside(ref *infer.Reference, r *resource.Resource) bool {
	if ref.Namespace != "" || ref.From.ID().Namespace != "" || r.ID().Namespace == "" {
		return false
	}
	if isAround(r, ref.From) {
		return false
	}
	return isAround(ref.From, r) || r.NeedsHash
}

// isAddedFor reports whether a resource with no namespace is in a layer around its referrer.
func isAddedFor(ref *infer.Reference, r *resource.Resource) bool {
	return ref.Namespace == "" && r.ID().Namespace == "" && isAround(r, ref.From)
}

// isAround reports whether a resource's layer is that of another, or includes it.
func isAround(outer, inner *resource.Resource) bool {
	return len(outer.Layer.Owner().Within([]*resource.Resource{inner})) > 0
}

func (v *review) leftBehind(ref *infer.Reference, meant *resource.Resource) *report.Result {
	field, written := ref.Path.Unescaped(), resource.ID{Namespace: ref.Namespace, Name: ref.Name}
	now := meant.ID()
	if ref.Namespace == "" {
		now.Namespace = ""
	}
	result := report.Warnf(report.ReferenceStale, ref.Value.Origin(), "%s names %s %s, which is now %s",
		ref.From, cmp.Or(ref.Kind(), now.Kind), written.QualifiedName(), now.QualifiedName()).
		About(ref.From.Ref(), field)
	if v.KustomizeFinishes {
		result.Severity = report.Info
	}
	switch {
	case ref.Name == now.Name:
		result.Notef(meant.Root().Get("metadata", "namespace").Origin(), "it is moved here")
	case ref.Name == meant.Unhashed():
		result.Notef(meant.Entry, "this generator adds the hash")
	default:
		result.Notef(infer.NameOrigin(meant), "it is renamed here")
	}
	return result
}

func cureSecretMaker(result *report.Result, ref *infer.Reference) *report.Result {
	result.Notef(ref.Target.At(), "the Secret takes the name of this %s", ref.Target.ID().Kind)
	if ref.Target.ID().Kind == "ExternalSecret" {
		return result.Suggestf("give the ExternalSecret spec.target.name: %s, or set inferReferences: true", ref.Name)
	}
	return result.Suggestf("keep the SealedSecret from the rename; if it is sealed for its new name or for any, set inferReferences: true")
}
