package validate

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// catalog holds the CRDs from one source. A repository may have several for a kind, as when its
// clusters run different releases of an operator.
type catalog map[crd.GroupKind][]*crd.Definition

func (c catalog) add(definitions ...*crd.Definition) {
	for _, d := range definitions {
		if !slices.Contains(c[d.GroupKind], d) {
			c[d.GroupKind] = append(c[d.GroupKind], d)
		}
	}
}

// of returns the definitions of a kind, in any version.
func (c catalog) of(kind schema.GVK) []*crd.Definition {
	return c[crd.GroupKind{Group: kind.Group, Kind: kind.Kind}]
}

// serves reports whether a definition has the kind in this version.
func (c catalog) serves(kind schema.GVK) bool {
	return slices.ContainsFunc(c.of(kind), func(d *crd.Definition) bool { return d.Serves(kind.Version) })
}

// inspector returns nil if no definition serves the kind in this version.
func (c catalog) inspector(kind schema.GVK) inspector {
	if !c.serves(kind) {
		return nil
	}
	return func(doc inspect.Document) []*inspect.Finding {
		return c.fewest(kind, func(d *crd.Definition) []*inspect.Finding { return d.Check(doc, kind.Version) })
	}
}

// fewest judges by the definition that finds the least, since it is unknown which of several applies.
func (c catalog) fewest(kind schema.GVK, check func(*crd.Definition) []*inspect.Finding) (fewest []*inspect.Finding) {
	for _, d := range c.of(kind) {
		if !d.Serves(kind.Version) {
			continue
		}
		findings := check(d)
		if len(findings) == 0 {
			return nil
		}
		if fewest == nil || len(findings) < len(fewest) {
			fewest = findings
		}
	}
	return fewest
}

// lacksNamespace reports whether a resource has none, though all definitions of its kind ask for one.
func (c catalog) lacksNamespace(r *resource.Resource) bool {
	definitions := c.of(r.ID().GVK)
	return r.ID().Namespace == "" && len(definitions) > 0 &&
		!slices.ContainsFunc(definitions, func(d *crd.Definition) bool { return !d.Namespaced })
}

// unservedVersion returns the inspector for a kind that is defined, but only in other versions.
func (c catalog) unservedVersion(kind schema.GVK) inspector {
	definitions := c.of(kind)
	if len(definitions) == 0 {
		return nil
	}
	return func(doc inspect.Document) []*inspect.Finding {
		root, served := inspect.New(doc), definitions[0].Served
		if apiVersion := root.Get("apiVersion"); apiVersion.Is(kind.APIVersion()) {
			finding := apiVersion.Reject("must have a version that its CustomResourceDefinition serves: %s", inspect.Alternatives(served))
			if len(served) == 1 {
				finding.Proposed = kind.Group + "/" + served[0]
			}
		}
		return root.Findings()
	}
}
