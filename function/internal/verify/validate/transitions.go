package validate

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Transitions judges updates of custom resources by the rules about oldSelf in their CRDs.
type Transitions struct {
	validator *Validator
	found     *found
}

// Transitions returns the judge for some kinds, and the problems in getting their schemas.
// The CRDs among the documents count before the validator's own.
func (v *Validator) Transitions(kinds []schema.GVK, docs []*node.Node) (*Transitions, report.Results) {
	found, problems := v.search(v.catalogOf(docs), kinds)
	return &Transitions{validator: v, found: found}, problems
}

func (v *Validator) catalogOf(docs []*node.Node) catalog {
	c := catalog{}
	for _, doc := range docs {
		if definition := v.definition(doc); definition != nil {
			c.add(definition)
		}
	}
	return c
}

// Refused warns of each rule that an update breaks. own are the CRDs in the build of the later version.
func (t *Transitions) Refused(old, now *resource.Resource, own []*node.Node) (results report.Results) {
	kind, definitions := now.ID().GVK, t.validator.catalogOf(own)
	if !definitions.serves(kind) {
		definitions = t.found.catalogOf(kind)
	}
	before, after := t.validator.document(old), t.validator.document(now)
	before.Root, after.Root = before.Root.Without("sops"), after.Root.Without("sops")
	findings := definitions.fewest(kind, func(d *crd.Definition) []*inspect.Finding {
		return d.CheckUpdate(before, after, kind.Version)
	})
	if len(findings) > 0 && findings[0].Subject == inspect.TooCostly {
		return tooCostly(now)
	}
	for _, f := range findings[:min(len(findings), mostResults)] {
		path := pathOf(f.At)
		if !f.At.HoldsSecret() {
			path = fieldpath.Identified(path, now.Root())
		}
		warning := report.Warnf(report.FieldImmutable, placeOfUpdate(f, old.Root(), now.Root()),
			"the API server will refuse this change to %s: %s %s", now.ID(), cmp.Or(path.String(), "it"), f.Problem).
			Suggestf("undo it, or give the %s a new name, or delete it before the change is applied", kind.Kind)
		results = append(results, *warning.About(now.Ref(), path.Unescaped()))
	}
	return old.Secrets.Redact(now.Secrets.Redact(results))
}

// placeOfUpdate returns the first new value among the fields that a rule reads. If they were only
// removed, it is the entry that lacks them.
func placeOfUpdate(f *inspect.Finding, before, after *node.Node) report.Place {
	find := func(path fieldpath.Path, root *node.Node) *node.Node {
		if n, missing := path.Find(root); len(missing) == 0 {
			return n
		}
		return nil
	}
	for _, suspect := range append(slices.Clone(f.Causes), f.At) {
		if suspect.Root() != f.At.Root() { // it is a field of the earlier version
			continue
		}
		path := fieldpath.Identified(pathOf(suspect), after)
		pair := fieldpath.Pair{Before: find(path, before), After: find(path, after)}
		for difference := range pair.Differences(fieldpath.Pair.Parts) {
			if at := difference.After.Origin(); at.File != nil {
				return at
			}
		}
	}
	return placeOf(f)
}
