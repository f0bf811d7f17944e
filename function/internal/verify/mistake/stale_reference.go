package mistake

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// isStale reports whether a bound reference still holds a former name or namespace of its target.
func (ref *reference) isStale() bool { return !ref.isSpeltAs(ref.target) }

func (v *review) staleReference(ref *reference) *report.Result {
	result := v.leftBehind(ref, ref.target)
	switch {
	case ref.isToSecretMaker() && ref.name != ref.target.ID().Name:
		return cureSecretMaker(result, ref)
	case ref.inText != nil:
		return result.Suggestf("copy the name or namespace into the text with a replacement, or set inferReferences: true")
	case !isInReach(ref.from, ref.target):
		if ref.target.ID().Namespace == "" {
			result.Notef(ref.target.At(), "nameReference does not follow it, as it has no namespace and %s has one", ref.from)
		}
		fallthrough
	case v.isListed(ref, ref.target.ID().GVK):
		return result.Suggestf("copy the name or namespace with a replacement, or set inferReferences: true")
	case v.namesOtherKindToo(ref):
		return result.Notef(report.Place{}, "nameReference would also change the entry of another kind that has this name").
			Suggestf("copy the name into %s with a replacement, or set inferReferences: true", ref.replacementPath(ref.from.Root()))
	case ref.namespace != "" && !ref.path.HasSuffix("name"):
		return result.Suggestf("copy the name and namespace with replacements, or set inferReferences: true")
	}
	path := ref.specPath()
	if ref.namespace != "" { // a spec for the whole map updates the namespace too
		path = strings.TrimSuffix(path, "/name")
	}
	return result.Suggestf("add {kind: %s, fieldSpecs: [{kind: %s, path: %s}]} to nameReference in a configurations file, or set inferReferences: true",
		ref.target.ID().Kind, ref.from.ID().Kind, path)
}

// isInReach reports whether the references step would look for a resource on behalf of another.
func isInReach(from, target *resource.Resource) bool {
	own, other := from.Key().Namespace, target.Key().Namespace
	return own == other || own == resource.NoNamespace || other == resource.NoNamespace || isBinding(from)
}

// strandedReference is for a reference to a generated resource that nothing uses, and whose hash it
// misses because the two are in different namespaces.
func (v *review) strandedReference(ref *reference) *report.Result {
	meant := v.names.nearest(ref, func(r *resource.Resource) bool { return r.NeedsHash && !v.used()[r] })
	if meant == nil || meant.ID().Name == ref.name {
		return nil
	}
	where := "in " + meant.ID().Namespace
	if meant.ID().Namespace == "" {
		where = "with no namespace"
	}
	result := v.leftBehind(ref, meant).Notef(meant.Entry, "it is generated %s, but the reference points into %s", where, ref.home())
	entry := v.exemptionOf(ref.from, spec.FromNamespace)
	if entry == nil || v.exemptionOf(meant, spec.FromNamespace) != nil {
		return result.Suggestf("give the generator namespace: %s", ref.home())
	}
	result.Notef(entry.At, "this keeps %s from the namespace", ref.from).Suggestf("exempt %s %s from namespace too", meant.ID().Kind, ref.name)
	if meant.Original().Namespace != ref.home() {
		result.Suggestion += ", and give its generator namespace: " + ref.home()
	}
	return result
}

func (v *review) leftBehind(ref *reference, meant *resource.Resource) *report.Result {
	field, written := ref.path.Unescaped(), resource.ID{Namespace: ref.namespace, Name: ref.name}
	now := meant.ID()
	if ref.namespace == "" {
		now.Namespace = ""
	}
	result := report.Warnf(report.ReferenceStale, ref.value.Origin(), "%s names %s %s, which is now %s",
		ref.from, cmp.Or(ref.kind.kind, now.Kind), written.QualifiedName(), now.QualifiedName()).About(ref.from.Ref(), field)
	if v.KustomizeFinishes {
		result.Severity = report.Info
	}
	switch {
	case ref.name == now.Name:
		result.Notef(meant.Root().Get("metadata", "namespace").Origin(), "it is moved here")
	case ref.name == meant.Unhashed():
		result.Notef(meant.Entry, "this generator adds the hash")
	default:
		result.Notef(nameOrigin(meant), "it is renamed here")
	}
	return result
}
