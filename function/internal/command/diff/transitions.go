package diff

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/check"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// RefusedTransitions warns of each update that a rule of a CRD forbids, in the changes of one build.
func RefusedTransitions(resources []Resource, sources *schemas.Sources) report.Results {
	judge, problems := newJudge(resources, sources, nil)
	return append(problems, refusedBy(judge, resources)...)
}

// noteTransitions is RefusedTransitions for a repository, in which any file may have the CRD.
// It returns the problems in getting schemas.
func noteTransitions(candidates []*candidate, version fleet.Version, found *fleet.Fleet) report.Results {
	var all []Resource
	for _, c := range candidates {
		all = append(append(all, c.Resources...), c.moved...)
	}
	judge, problems := newJudge(all, version.Schemas, found)
	for _, c := range candidates {
		c.results = append(c.results, version.Policy.Apply(refusedBy(judge, slices.Concat(c.Resources, c.moved)))...)
	}
	return problems
}

// newJudge returns nil if there is nothing to judge, or the schemas cannot be read. found may be nil.
func newJudge(all []Resource, sources *schemas.Sources, found *fleet.Fleet) (*validate.Transitions, report.Results) {
	updates := collect.Filter(all, Resource.updatesCustomKind)
	if len(updates) == 0 {
		return nil, nil
	}
	validator, problems := validate.New(updates[0].target.String(), sources, report.Warning)
	if validator == nil {
		return nil, problems
	}
	kinds := collect.Map(updates, func(r Resource) schema.GVK { return r.now.ID().GVK })
	var docs []*node.Node
	if found != nil {
		for _, file := range check.DefiningFiles(found, slices.Compact(slices.Clone(kinds))) {
			// A file that does not parse is reported by the builds that read it, if any does.
			parsed, _ := node.Parse(&report.File{Path: file, Text: found.Tree.Files().Text(file, source.Parsed)})
			docs = append(docs, parsed...)
		}
	}
	judge, more := validator.Transitions(kinds, docs)
	return judge, append(problems, more...)
}

func refusedBy(judge *validate.Transitions, resources []Resource) (results report.Results) {
	for _, r := range resources {
		if judge != nil && r.updatesCustomKind() {
			results = append(results, judge.Refused(r.old, r.now, r.crds)...)
		}
	}
	return results
}

func (r Resource) updatesCustomKind() bool {
	return r.inPlace && r.update == apply.Fails && builtin.Find(r.now.ID().GVK) == nil
}
