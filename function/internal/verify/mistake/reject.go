package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// InReject reports a reject that has both an id and a label or annotation selector, and that
// rejects one of the selected resources by one of the two alone.
func InReject(reject *resource.Matcher, selected []*resource.Resource) []*report.Result {
	if !reject.HasID() || !reject.HasMetadata() {
		return nil
	}
	metadataKey := "labelSelector"
	if reject.LabelSelector == "" {
		metadataKey = "annotationSelector"
	}
	for _, r := range selected {
		byID := reject.MatchesAnyID(r)
		if byID == reject.MatchesMetadata(r) {
			continue
		}
		by := metadataKey
		if byID {
			by = "id"
		}
		return []*report.Result{report.Warnf(report.SpecInvalid, reject.At, "the id and the %s of a reject act apart, so %s is rejected by the %s alone", metadataKey, r, by).
			About(r.Ref(), "").Suggestf("keep only the part that is meant; to reject by either, give each its own entry")}
	}
	return nil
}
