package mistake

import (
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkDates reports the unquoted dates that are printed as timestamps in another spelling.
func (v *review) checkDates(r *resource.Resource, dates []infer.Field) {
	for _, date := range dates {
		written := date.Value
		if written.Kind() == node.String && len(dates) <= mostCandidates {
			if asRead := date.Path.Get(r.AsRead); asRead.Origin() == written.Origin() {
				written = asRead
			}
		}
		if _, err := time.Parse(time.RFC3339, written.Text()); err != nil && written.Kind() == node.Timestamp {
			v.report(report.Warnf(report.ValueMisread, written.Origin(), "this date has no quotes, so it is printed as a timestamp, with a time and a zone").
				About(r.Ref(), date.Path.Unescaped()).Suggestf("put it in quotes"))
		}
	}
}
