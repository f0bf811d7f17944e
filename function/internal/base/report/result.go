// Package report holds what laminate has to tell its user, as values, and their renderings.
package report

import (
	"errors"
	"fmt"
)

// Severity says whether a result fails the build.
type Severity uint8

// The severities, mildest first.
const (
	Info Severity = iota
	Warning
	Error
)

func (s Severity) String() string {
	return [...]string{"info", "warning", "error"}[s]
}

// Result is one error, warning or info. It never holds a Secret value, an absolute path or a timing.
type Result struct {
	Severity Severity
	Code     Code
	// Message is one clause in lower case that says what is wrong.
	Message string
	// Place is where to fix it.
	Place Place
	// Indirect is set if Place only leads to the problem, as it may to many others.
	Indirect bool
	// IncludedAt is the line of the repository that leads to a Place outside it. Only check sets it.
	IncludedAt Place
	Resource   ResourceRef
	Field      string
	// Folded are the other resources for which a Log was given the same problem.
	Folded []ResourceRef
	// Related lists the other places involved: each candidate, both duplicates, a chain of layers.
	Related []Note
	// Proposals are the corrections that were probably meant. They apply together.
	Proposals []Proposal
	// Suggestion is the cure in words. With Proposals, it is the cure if they are wrong.
	Suggestion string
	// Nearest is the resource that came closest to matching, and Candidates are all that matched.
	Nearest    ResourceRef
	Candidates []ResourceRef
}

// ResourceRef names the resource that a result concerns.
type ResourceRef struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Slashed gives "apiVersion/kind/namespace/name", or "" if no resource is named.
func (r ResourceRef) Slashed() string {
	if r.Name == "" {
		return ""
	}
	return r.APIVersion + "/" + r.Kind + "/" + r.Namespace + "/" + r.Name
}

// Note is a related place and what it has to do with the result.
type Note struct {
	Place   Place
	Message string
}

// Errorf makes a result that fails the build.
func Errorf(code Code, at Place, format string, args ...any) *Result {
	return &Result{Severity: Error, Code: code, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Warnf makes a result about something that builds but looks unintended.
func Warnf(code Code, at Place, format string, args ...any) *Result {
	return &Result{Severity: Warning, Code: code, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Infof makes a result that needs no action.
func Infof(code Code, at Place, format string, args ...any) *Result {
	return &Result{Severity: Info, Code: code, Place: at, Message: fmt.Sprintf(format, args...)}
}

// From returns the result that err is, or else a new error result with the given code and place.
func From(err error, code Code, at Place) *Result {
	if result, ok := errors.AsType[*Result](err); ok {
		own := *result // caches hand one error to every caller
		own.Related = append([]Note(nil), result.Related...)
		if own.Place.File == nil {
			own.Place = at
		}
		return &own
	}
	return Errorf(code, at, "%v", err)
}

// About sets the resource and field concerned.
func (r *Result) About(resource ResourceRef, field string) *Result {
	r.Resource, r.Field = resource, field
	return r
}

// Notef adds a related place.
func (r *Result) Notef(at Place, format string, args ...any) *Result {
	r.Related = append(r.Related, Note{Place: at, Message: fmt.Sprintf(format, args...)})
	return r
}

// Suggestf sets the cure.
func (r *Result) Suggestf(format string, args ...any) *Result {
	r.Suggestion = fmt.Sprintf(format, args...)
	return r
}

// Error lets a function return a result as its error.
func (r *Result) Error() string { return Note{r.Place, r.Message}.String() }
