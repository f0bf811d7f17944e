package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Unvalidated counts the resources for which no schema was found, over all overlays.
type Unvalidated struct {
	Resources int `json:"resources"`
	// Kinds are spelt as in Certificate.cert-manager.io, and sorted.
	Kinds []string `json:"kinds"`

	hasCatalogue bool
}

// publicCatalogue is only ever suggested, and never contacted unless the user names it.
const publicCatalogue = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main"

// validation validates the builds of a check. Unlike validate.Rejections, it only warns, and it waits
// for all builds, since one overlay often has the CRDs that the others need.
type validation struct {
	validator *validate.Validator // nil if validation is off
	problems  report.Results      // with the options
	targets   []fleet.Target
	outcomes  []*validate.Outcome
	files     []map[string]bool // in which the resources of each build are written
}

// startValidation also makes the version's builds keep what blame needs.
func startValidation(version *fleet.Version, targets []fleet.Target) *validation {
	v := &validation{targets: targets, outcomes: make([]*validate.Outcome, len(targets))}
	v.files = make([]map[string]bool, len(targets))
	if version.Validate {
		version.Builder.Options.KeepRevisions = true
		v.validator, v.problems = validate.New(version.Builder.Options.KubeVersion, version.Schemas, report.Warning)
	}
	return v
}

// add validates the output of one build. Builds may call it at the same time.
func (v *validation) add(build int, resources []*resource.Resource) {
	if v.validator != nil {
		v.outcomes[build] = v.validator.Build(resources)
		v.files[build] = collect.Set(resources, func(r *resource.Resource) string { return r.At().Path() })
	}
}

// finish hands over the results of each build, and returns what is left without a schema.
func (v *validation) finish(take func(build int, results report.Results)) *Unvalidated {
	if v.validator == nil {
		return nil
	}
	v.problems = append(v.problems, v.validator.Complete(v.outcomes...)...)
	v.findMisspellings(take)
	count, kinds := 0, map[string]bool{}
	for i, outcome := range v.outcomes {
		if outcome == nil { // the check was interrupted
			continue
		}
		if policy := v.targets[i].Apply; policy != nil && len(outcome.WithoutNamespace) > 0 {
			secrets := outcome.WithoutNamespace[0].Secrets // those of the whole build
			take(i, secrets.Redact(policy.WithoutNamespace(outcome.WithoutNamespace)))
		}
		take(i, outcome.Results)
		count += len(outcome.Unchecked)
		for _, r := range outcome.Unchecked {
			kinds[strings.TrimSuffix(r.ID().Kind+"."+r.ID().Group, ".")] = true
		}
	}
	if count == 0 {
		return nil
	}
	return &Unvalidated{Resources: count, Kinds: slices.Sorted(maps.Keys(kinds)),
		hasCatalogue: v.validator.Sources.HasCatalogue()}
}

// undefinedKinds returns the kinds whose CRD no build has.
func (v *validation) undefinedKinds() (kinds []schema.GVK) {
	for _, outcome := range v.outcomes {
		if outcome != nil {
			kinds = append(kinds, outcome.Undefined...)
		}
	}
	return kinds
}

// definitions returns the specs of the CRDs in each target that has some, by its name.
func (v *validation) definitions() (specs map[string][]*node.Node) {
	for i, outcome := range v.outcomes {
		if outcome == nil {
			continue
		}
		for _, definition := range outcome.Definitions {
			collect.Append(&specs, v.targets[i].Name, definition.Spec)
		}
	}
	return specs
}

// findMisspellings judges the files that hold the targets' Flux and Argo CD objects, if no build has them.
func (v *validation) findMisspellings(take func(build int, results report.Results)) {
	judged := map[string]bool{}
	for _, files := range v.files {
		maps.Copy(judged, files)
	}
	for i, target := range v.targets {
		if at := target.Place; target.App() != "" && at.IsLocal() && !judged[at.Path()] {
			judged[at.Path()] = true
			docs, _ := node.Parse(at.File) // the search has parsed it before
			take(i, v.validator.Misspellings(object.OpenLists(docs)))
		}
	}
}

// line is the sentence that goes before the summary, or "".
func (u *Unvalidated) line() string {
	if u == nil {
		return ""
	}
	kinds := report.FirstFew(u.Kinds, 3)
	cure := "try --crds " + publicCatalogue
	if u.hasCatalogue {
		cure = "give --crds their CRDs too"
	}
	return fmt.Sprintf("%s not validated: there is no schema for %s (%s)\n",
		report.Count(u.Resources, "resource"), report.Printable(kinds), cure)
}
