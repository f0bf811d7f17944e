package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// checkAPIVersionKey reports a misspelt apiVersion key, which the build takes for one more field.
func (v *review) checkAPIVersionKey(r *resource.Resource) {
	if r.ID().Version != "" {
		return
	}
	if written := report.Nearest("apiVersion", r.Root().Keys()); written != "" && written != "apiVersion" {
		v.report(report.Warnf(report.ResourceInvalid, r.Root().Key(written).Origin(), "%s has no apiVersion", r).
			About(r.Ref(), written).Propose(written, "apiVersion"))
	}
}
