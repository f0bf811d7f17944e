package host

import (
	"strconv"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// KRMResults returns the reply's results in the form of a ResourceList.
func (r *Reply) KRMResults() fn.Results {
	results := make(fn.Results, len(r.Results))
	for i := range r.Results {
		results[i] = krmResult(&r.Results[i])
	}
	return results
}

func krmResult(r *report.Result) *fn.Result {
	result := &fn.Result{Message: message(r), Severity: fn.Severity(r.Severity.String()), Tags: map[string]string{"code": string(r.Code)}}
	if ref := r.Resource; ref.Name != "" {
		// kpt prints these, so they are made as safe as the message.
		result.ResourceRef = &fn.ResourceRef{
			APIVersion: report.Printable(ref.APIVersion), Kind: report.Printable(ref.Kind),
			Namespace: report.Printable(ref.Namespace), Name: report.Printable(ref.Name),
		}
	}
	if r.Field != "" {
		result.Field = &fn.Field{Path: report.Printable(r.Field)}
	}
	if file := r.Place.File; file != nil && file.Path != unnamedItems && file.Path != unnamedConfig {
		result.File = &fn.File{Path: file.Path}
		if file.Item != nil {
			result.File.Index = file.Item.Index
		}
	}
	if line := r.Place.SourceLine(); line > 0 {
		result.Tags["line"] = strconv.Itoa(line)
	}
	return result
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
