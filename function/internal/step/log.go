package step

import (
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// Log gathers the results of one build.
type Log struct {
	// OverLimit is set once a limit is exceeded, after which no further step should run.
	OverLimit bool

	results   report.Log
	diagnoses int // searches for a nearest resource
}

// Report records a result.
func (l *Log) Report(result *report.Result) {
	l.OverLimit = l.OverLimit || result.Code == report.LimitExceeded
	l.results.Add(result)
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
