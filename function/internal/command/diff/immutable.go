package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/update"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// RefusedUpdates warns of each field that the API server will not let an update change.
func RefusedUpdates(resources []Resource) report.Results {
	var results report.Results
	for _, r := range resources {
		if !r.inPlace || r.update != apply.Fails {
			continue
		}
		id := resource.IDOf(r.after)
		for _, keys := range r.refusedFields() {
			at, path := r.placeOfChange(keys), strings.Join(keys, ".")
			warning := report.Warnf(report.FieldImmutable, at,
				"the API server will refuse this change to %s of %s", path, id).
				Suggestf("undo it, or give the %s a new name, or delete it before the change is applied", id.Kind)
			results = append(results, *warning.About(id.Ref(), path))
		}
	}
	return results
}

func (r Resource) refusedFields() [][]string {
	return update.RefusedFields(r.old.Root(), r.now.Root(), int(r.target))
}

// placeOfChange returns the line that set the first changed value in a field, or else the nearest
// line that is still there.
func (r Resource) placeOfChange(keys []string) report.Place {
	for _, c := range r.fields {
		shared := min(len(keys), len(c.Path))
		if at := c.After.Origin(); at.File != nil && c.Path[:shared].Is(keys[:shared]...) {
			return at
		}
	}
	nearest, _ := fieldpath.Of(keys...).Find(r.after)
	return cmp.Or(nearest.Origin(), r.after.Origin())
}

// isRecreated reports whether an object asks Flux, Argo CD or Helm to delete it and create it anew.
// It is for a plain folder, of which it is not known what deploys it.
func isRecreated(root *node.Node) bool {
	const fluxForce = "kustomize.toolkit.fluxcd.io/force"
	labels, annotations := root.Get("metadata", "labels"), root.Get("metadata", "annotations")
	syncOptions := strings.Split(strings.ReplaceAll(annotations.Get("argocd.argoproj.io/sync-options").Text(), " ", ""), ",")
	return strings.EqualFold(cmp.Or(annotations.Get(fluxForce), labels.Get(fluxForce)).Text(), "enabled") ||
		slices.Contains(syncOptions, "Force=true") ||
		annotations.Get("argocd.argoproj.io/hook") != nil || annotations.Get("helm.sh/hook") != nil
}
