package host

import (
	"strconv"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// KRMResults returns the reply's results in the form of a ResourceList.
func (r *Reply) KRMResults() fn.Results {
	results, files := make(fn.Results, len(r.Results)), parsedFiles{}
	for i := range r.Results {
		results[i] = krmResult(&r.Results[i], files.subjectOf(&r.Results[i]))
	}
	return results
}

// krmResult makes every text Printable, since kpt prints them all.
func krmResult(r *report.Result, s subject) *fn.Result {
	result := &fn.Result{Message: message(r), Severity: fn.Severity(r.Severity.String()), Tags: map[string]string{}}
	tag := func(key, value string) {
		if value != "" {
			result.Tags[key] = report.Printable(value)
		}
	}
	tag("code", string(r.Code))
	tag("nearest", r.Nearest.Slashed())
	tag("candidates", strings.Join(collect.Map(r.Candidates, report.ResourceRef.Slashed), ","))
	if r.Resource != s.document {
		tag("resource", r.Resource.Slashed())
	}
	if line := s.at.SourceLine(); line > 0 {
		tag("line", strconv.Itoa(line))
	}
	if file := s.at.File; file != nil && file.Path != unnamedItems && file.Path != unnamedConfig {
		result.File = &fn.File{Path: file.Path, Index: s.index}
	}

	proposal, proposes := r.OnlyProposal()
	// The functions spec allows a field only beside a complete id, which a kustomization or a JSON patch lacks.
	if !isComplete(s.document) {
		tag("field", s.field)
		tag("currentValue", proposal.Current)
		tag("proposedValue", proposal.Proposed)
		return result
	}
	result.ResourceRef = &fn.ResourceRef{
		APIVersion: report.Printable(s.document.APIVersion), Kind: report.Printable(s.document.Kind),
		Namespace: report.Printable(s.document.Namespace), Name: report.Printable(s.document.Name),
	}
	if s.field != "" {
		result.Field = &fn.Field{Path: report.Printable(s.field)}
		if proposes {
			result.Field.CurrentValue, result.Field.ProposedValue = report.Printable(proposal.Current), report.Printable(proposal.Proposed)
		}
	}
	return result
}

func isComplete(ref report.ResourceRef) bool {
	return ref.APIVersion != "" && ref.Kind != "" && ref.Name != ""
}

// message has the whole result on one line, because kpt's terminal shows neither file nor tags.
func message(r *report.Result) string {
	parts := []string{report.Note{Place: r.Place, Message: r.Message}.String() + " [" + string(r.Code) + "]"}
	for _, note := range r.Related {
		parts = append(parts, "note: "+note.String())
	}
	if help := r.Help(); help != "" {
		parts = append(parts, "help: "+help)
	}
	return report.Printable(strings.ReplaceAll(strings.Join(parts, "; "), "\n", " "))
}
