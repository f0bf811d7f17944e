package step

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Log gathers the results of one build.
type Log struct {
	// OverLimit is set once a limit is exceeded, after which no further step should run.
	OverLimit bool
	// Imitating is set in a second build, in which each step does what kustomize does. Its output is
	// only compared and its warnings are dropped, so a check need not run.
	Imitating bool
	// Differences are the departures from kustomize, which are held back until the build has ended.
	Differences portable.Differences
	// Checks is told what the steps do, and looks for mistakes once the build has ended.
	Checks mistake.Checks

	results   report.Log
	diagnoses int // searches for a nearest resource
	// misses are the searches that found nothing, and for which an outer layer may yet have a resource.
	misses []openMiss
}

// Report records a result. One with the code kustomize-differs always counts, so it is for a
// place where kustomize fails.
func (l *Log) Report(result *report.Result) {
	if result.Code == report.KustomizeDiffers {
		l.Differences.AddCertain(result)
		return
	}
	l.OverLimit = l.OverLimit || result.Code == report.LimitExceeded
	l.results.Add(result)
}

// AsKustomize notes that kustomize would not give a resource this value, and reports whether the
// step must do what kustomize does instead. The info is shown only if the output differs. The
// value, or it and the resource, may be nil. It may be called from several goroutines.
func (l *Log) AsKustomize(r *resource.Resource, value *node.Node, info *report.Result) bool {
	if !l.Imitating {
		l.Differences.AddPossible(r, value, info)
	}
	return l.Imitating
}

// ReportDifferences records the infos on kustomize that have been found to count.
func (l *Log) ReportDifferences(infos []*report.Result) {
	for _, info := range infos {
		l.results.Add(info)
	}
}

// Has reports whether a result with a code has been recorded.
func (l *Log) Has(code report.Code) bool { return l.results.Has(code) }

// RaiseDifferences makes the recorded infos on kustomize at least so severe.
func (l *Log) RaiseDifferences(severity report.Severity) {
	l.results.Raise(report.KustomizeDiffers, severity, "")
	cure := "kustomize does not follow this rename: write the final name, or copy it after the last rename"
	if severity == report.Error {
		cure += "; --follow-renames=false keeps the old name, as kustomize does"
	}
	l.results.Raise(report.ReplacementFollowed, severity, cure)
}

// ReportAll records results, and says whether none is an error.
func (l *Log) ReportAll(results []*report.Result) (ok bool) {
	ok = true
	for _, result := range results {
		l.Report(result)
		ok = ok && result.Severity != report.Error
	}
	return ok
}

// ReportAbout records an error that came up while working on a resource.
func (l *Log) ReportAbout(r *resource.Resource, err error, code report.Code, at report.Place) {
	result := report.From(err, code, at)
	result.Resource = r.Ref()
	l.Report(result)
}

// Failed reports whether an error has been recorded.
func (l *Log) Failed() bool { return l.results.Failed() }

// Results returns what was recorded.
func (l *Log) Results() report.Results { return l.results.Results() }
