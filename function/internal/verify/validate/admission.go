package validate

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/policy"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// Admit applies to the resources of a build the admission policies and the Pod Security labels
// that it has, and those of its peers, which are the other builds that reach the same cluster.
func (v *Validator) Admit(cache *policy.Cache, build *policy.Build, peers ...*policy.Build) report.Results {
	cluster := cache.Cluster(int(v.Version), build, peers)
	if cluster == nil {
		return nil
	}
	results := parallel.Map(build.Resources, resource.Batch, func(r *resource.Resource) report.Results {
		return v.admit(r, cluster)
	})
	// A policy that is given up is the one result, since each later resource would repeat it.
	all := slices.Concat(results...)
	if i := slices.IndexFunc(all, func(r report.Result) bool { return r.Code == report.LimitExceeded }); i >= 0 {
		return all[i : i+1]
	}
	return all
}

func (v *Validator) admit(r *resource.Resource, cluster *policy.Cluster) report.Results {
	violations := cluster.Violations(r.ID(), inspect.Document{Root: r.Root(), Literal: r.Literal})
	if len(violations) == 0 {
		return nil
	}
	isTooCostly := func(violation policy.Violation) bool { return violation.TooCostly }
	if i := slices.IndexFunc(violations, isTooCostly); i >= 0 {
		result := report.Errorf(report.LimitExceeded, violations[i].RuleAt, "this policy takes too much work")
		return report.Results{*result.Suggestf("look in it for loops within loops, or a huge expression or pattern")}
	}
	findingOf := func(violation policy.Violation) *inspect.Finding { return violation.Finding }
	check := func(doc inspect.Document) []*inspect.Finding {
		return collect.Map(slices.DeleteFunc(cluster.Violations(r.ID(), doc), isTooCostly), findingOf)
	}
	history := newHistory(r, check, collect.Map(violations, findingOf))
	var results report.Results
	for _, violation := range violations {
		results = append(results, *v.resultOfViolation(r, violation, history.blame(violation.Finding)))
	}
	return r.Secrets.Redact(results)
}

func (v *Validator) resultOfViolation(r *resource.Resource, violation policy.Violation, b blame) *report.Result {
	subject := "this " + r.ID().Kind
	if violation.OfPods {
		subject = "the Pods of " + subject
	}
	result := report.Warnf(report.PolicyWarning, b.place, "a cluster would warn of %s: %s", subject, violation.Message)
	if !violation.Warns {
		result = report.Errorf(report.ResourceRejected, b.place,
			"a cluster would reject %s: %s", subject, violation.Message)
		result.Severity = v.Severity
	}
	if at := b.step.At; at.File != nil && at.File != b.place.File {
		result.Notef(at, "the change is made by this entry of %s", b.step.Step)
	}
	if violation.RuleAt.File != nil {
		result.Notef(violation.RuleAt, "the rule is that of %s", violation.Rule)
	}
	at := violation.Finding.At
	path := pathOf(at)
	if !at.Node.IsScalar() || mayShow(at.Node, path) { // else the value itself might identify its item
		path = fieldpath.Identified(path, r.Root())
	}
	return result.About(r.Ref(), path.Unescaped()).Notef(r.At(), "in %s", r)
}
