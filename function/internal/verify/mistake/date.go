package mistake

import (
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mayBeDate also holds for the string that a JSON patch makes of each date in its target.
func mayBeDate(value *node.Node) bool {
	return value.Kind() == node.Timestamp || len(value.Text()) == len("2006-01-02T00:00:00Z") && strings.HasSuffix(value.Text(), "T00:00:00Z")
}

// checkDates reports the unquoted dates that are printed as timestamps in another spelling.
func (v *review) checkDates(r *resource.Resource, dates []field) {
	for _, date := range dates {
		written := date.value
		if written.Kind() == node.String && len(dates) <= mostCandidates {
			if asRead := valueAt(r.AsRead, date.path); asRead.Origin() == written.Origin() {
				written = asRead
			}
		}
		if _, err := time.Parse(time.RFC3339, written.Text()); err != nil && written.Kind() == node.Timestamp {
			v.report(report.Warnf(report.ValueMisread, written.Origin(), "this date has no quotes, so it is printed as a timestamp, with a time and a zone").
				About(r.Ref(), date.path.Unescaped()).Suggestf("put it in quotes"))
		}
	}
}
