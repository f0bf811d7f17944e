package report

import (
	"cmp"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// Log gathers the results of a run. A base used forty times raises its problems forty times,
// so results with one code at one place fold into the first. So do those that say the same of one
// resource in one file. The zero Log is ready to use.
type Log struct {
	results []*Result
	byCause map[cause]*folded
}

type cause struct {
	code         Code
	path         string
	item         int
	line, column int32
	message      string // tells apart results that have no line
	resource     ResourceRef
}

type folded struct {
	first   *Result
	repeats map[repeat]bool
}

type repeat struct {
	line     int32
	message  string
	resource ResourceRef
}

// mostFolded is how many differing repeats a result spells out.
const mostFolded = 3

// alsoHere is the note for a repeat on another line.
const alsoHere = "also here"

// Add records a result.
func (l *Log) Add(r *Result) {
	byPlace, bySubject, this := causeOf(r), subjectOf(r), repeat{r.Place.Line, r.Message, r.Resource}
	group := cmp.Or(l.byCause[byPlace], l.byCause[bySubject])
	if group == nil {
		own := *r
		own.Related, own.Folded = slices.Clone(r.Related), slices.Clip(r.Folded)
		group = &folded{first: &own, repeats: map[repeat]bool{this: true}}
		collect.Put(&l.byCause, byPlace, group)
		collect.Put(&l.byCause, bySubject, group)
		l.results = append(l.results, &own)
		return
	}
	group.first.Severity = max(group.first.Severity, r.Severity)
	if group.repeats[this] {
		return
	}
	group.repeats[this] = true
	if r.Resource != group.first.Resource {
		group.first.Folded = append(group.first.Folded, r.Resource)
	}
	switch {
	case len(group.repeats)-1 > mostFolded:
	case r.Place.Line != group.first.Place.Line:
		group.first.Notef(r.Place, alsoHere)
	case r.Message == group.first.Message:
		group.first.Notef(Place{}, "also for %s %s", r.Resource.Kind, path.Join(r.Resource.Namespace, r.Resource.Name))
	default:
		group.first.Notef(Place{}, "also: %s", r.Message)
	}
}

func causeOf(r *Result) cause {
	key := cause{code: r.Code, path: r.Place.Path(), line: r.Place.Line, column: r.Place.Column}
	if file := r.Place.File; file != nil && file.Item != nil {
		key.item = file.Item.Index
	}
	if key.line == 0 || r.Indirect {
		key.message = r.Message
	}
	return key
}

func subjectOf(r *Result) cause {
	key := causeOf(r)
	if r.Resource.Name != "" {
		key.line, key.column, key.message, key.resource = 0, 0, r.Message, r.Resource
	}
	return key
}

// Failed reports whether the log holds an error.
func (l *Log) Failed() bool {
	return slices.ContainsFunc(l.results, func(r *Result) bool { return r.Severity == Error })
}

// Has reports whether the log holds a result with a code.
func (l *Log) Has(code Code) bool {
	return slices.ContainsFunc(l.results, func(r *Result) bool { return r.Code == code })
}

// Raise makes the results with a code at least so severe, and gives a cure to those that have none.
func (l *Log) Raise(code Code, severity Severity, cure string) {
	for _, r := range l.results {
		if r.Code == code {
			r.Severity, r.Suggestion = max(r.Severity, severity), cmp.Or(r.Suggestion, cure)
		}
	}
}

// Advise gives a result that has been added another cure, and a note that bears it out.
func (l *Log) Advise(r *Result, cure string, note Note) {
	if group := l.byCause[causeOf(r)]; group != nil && !slices.Contains(group.first.Related, note) {
		group.first.Suggestion, group.first.Related = cure, append(group.first.Related, note)
	}
}

// Results returns what was recorded: errors first, and otherwise in the order of finding.
func (l *Log) Results() Results {
	results := make(Results, len(l.results))
	for i, r := range l.results {
		results[i] = *r
		if more := len(l.byCause[causeOf(r)].repeats) - 1 - mostFolded; more > 0 {
			results[i].Related = slices.Clip(r.Related)
			results[i].Notef(Place{}, "and %d more like it", more)
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.Severity, a.Severity) })
	return results
}

// Results is the finished list that front ends render.
type Results []Result

// Failed reports whether the list holds an error.
func (rs Results) Failed() bool {
	return slices.ContainsFunc(rs, func(r Result) bool { return r.Severity == Error })
}
