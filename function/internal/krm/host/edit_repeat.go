package host

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkRepeats reports what a second run of an edit step would change or fail at. second is nil if it failed.
func (r *run) checkRepeats(next *run, second *edition) {
	if r.overlay.Policy().Apply(r.built).Failed() {
		return
	}
	for _, result := range next.results() {
		switch {
		case result.Severity == report.Error:
			r.log.Add(report.Errorf(report.EditNotRepeatable, result.Place, "this works once, and would fail on the next render: %s", result.Message).
				About(result.Resource, result.Field).Suggestf("%s, or use mode add, which leaves the sources as they are", cureOfFailure(result.Code)))
		case result.Code == report.PatchUnmatched && result.Severity == report.Info && !hasResultAt(r.built, &result):
			// kpt saves results in the Kptfile, which would otherwise change on the second render.
			r.log.Add(&result)
		}
	}
	if second == nil {
		return
	}
	for _, c := range second.changes {
		r.log.Add(c.asNotRepeatable(r.config.place()))
	}
}

func hasResultAt(results report.Results, other *report.Result) bool {
	return slices.ContainsFunc(results, func(r report.Result) bool { return r.Code == other.Code && r.Place.String() == other.Place.String() })
}

func cureOfFailure(code report.Code) string {
	if code == report.PatchFailed {
		return "write it as a merge patch, in which null deletes a field whether or not it is there"
	}
	return "select the item by something that the step neither changes nor deletes"
}

// asNotRepeatable blames the entry that last wrote the first field that differs.
func (c change) asNotRepeatable(config report.Place) *report.Result {
	const orAdd = ", or use mode add, which leaves the sources as they are"
	if c.before == nil || c.after.Doc == nil {
		id := resource.IDOf(cmp.Or(c.before, c.after.Doc))
		return report.Errorf(report.EditNotRepeatable, config, "the next render would add or delete %s", id).About(id.Ref(), "").
			Suggestf("select items by something that the step does not change" + orAdd)
	}
	field, id := fieldpath.FirstDifference(c.before, c.after.Doc), resource.IDOf(c.before)
	at, cure := config, "set the field to a fixed value"
	var last *node.Node
	for i, revision := range c.after.Resource.Revisions {
		value, rest := field.Find(revision.Root)
		if len(rest) > 0 {
			value = nil
		}
		if i > 0 && revision.At.File != nil && !node.Equal(value, last) {
			at = revision.At
		}
		last = value
	}
	if last.Kind() == node.List {
		cure = "set the whole list with op: replace, or add the item with a merge patch if the list has a merge key"
	}
	return report.Errorf(report.EditNotRepeatable, at, "this would change %s of %s again on the next render", field.Unescaped(), id).
		About(id.Ref(), field.Unescaped()).Suggestf("%s"+orAdd, cure)
}
