package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// inputsDigest is a digest of all that the kustomization says of the chart. Stored charts are found by
// it, so a new setting must not change it for charts that leave that setting out.
func (r *release) inputsDigest() string {
	parts := []string{remoteurl.Redact(r.Repo), r.Version, r.ValuesMerge, ""}
	if !r.ValuesInline.IsEmpty() {
		parts[3] = string(node.AppendJSON(nil, r.ValuesInline))
	}
	parts = append(parts, r.TemplateArguments(r.ref, nil)...)
	for _, file := range r.values {
		// Line ends depend on the checkout, and helm reads both kinds alike.
		parts = append(parts, file.inChart, strings.ReplaceAll(string(file.data), "\r\n", "\n"))
	}
	return digest.Of(parts...)
}

// findCarried returns the carried output for these inputs, unless the chart has changed since.
func (r *release) findCarried(inputs string) (helmchart.Carried, error) {
	charts := r.inflater.Carried
	score := func(c helmchart.Carried) int { return suffixScore(path.Join("/", c.Folder), r.layer.UniqueName()) }
	var best *helmchart.Carried
	for i, chart := range charts {
		if chart.Inputs == inputs && (best == nil || score(chart) > score(*best)) {
			best = &charts[i]
		}
	}
	switch {
	case best != nil && r.sourceDiffers(best.Source):
		return helmchart.Carried{}, r.stale("its files")
	case best != nil:
		return *best, nil
	case slices.ContainsFunc(charts, func(c helmchart.Carried) bool { return c.Name == r.Name }):
		return helmchart.Carried{}, r.stale("its settings, namespace or values")
	}
	return helmchart.Carried{}, r.helmNotEnabled()
}

// suffixScore gives two points for each last element that two paths share, and one more if those
// are all of a. For the layer /repo/prod, the stored /prod then beats /other/prod.
func suffixScore(a, b string) int {
	score := 0
	for a != "/" && b != "/" && path.Base(a) == path.Base(b) {
		a, b, score = path.Dir(a), path.Dir(b), score+2
	}
	if a == "/" {
		score++
	}
	return score
}

// sourceDiffers compares the chart's files with a carried digest, if they can be seen as they were saved.
func (r *release) sourceDiffers(carried string) bool {
	if carried == "" {
		return false
	}
	if file, _, _ := r.layer.Peek(path.Join(r.ref, "Chart.yaml")); file == nil || file.Result != nil {
		return false
	}
	_, folder, err := r.layer.Peek(r.ref)
	if folder == nil || err != nil {
		return false
	}
	if current, err := digestFolder(folder, readIgnoreRules(folder)); err == nil && current == carried {
		return false
	}
	return r.legacyDigest() != carried
}

// legacyDigest returns the digest that the first release stored, which covers the ignored files too.
// It is "" if one of them cannot be read.
func (r *release) legacyDigest() string {
	if _, folder, _ := r.layer.Peek(r.ref); folder != nil {
		if all, err := digestFolder(folder, nil); err == nil {
			return all
		}
	}
	return ""
}

// Inflated returns the output of each chart so far, in the form that is stored.
func (i *Inflater) Inflated() []helmchart.Carried {
	var charts []helmchart.Carried
	for _, inflated := range i.inflations.Values() {
		chart := inflated.carried
		chart.Folder = inflated.release.layer.StoredName()
		if chart.Source != "" {
			chart.LegacySource = inflated.release.legacyDigest()
			if folder, _ := inflated.release.findFolder(); folder != nil && inflated.release.Repo == "" {
				chart.LocalFolder, _ = folder.OSPath()
			}
		}
		for _, file := range inflated.release.values {
			chart.ValuesFiles = append(chart.ValuesFiles, file.path)
		}
		charts = append(charts, chart)
	}
	compare := func(a, b helmchart.Carried) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Inputs, b.Inputs),
			cmp.Compare(a.Source, b.Source), cmp.Compare(a.Output, b.Output))
	}
	slices.SortFunc(charts, compare)
	return slices.CompactFunc(charts, func(a, b helmchart.Carried) bool { return compare(a, b) == 0 })
}

func (r *release) stale(what string) error {
	return report.Errorf(report.NotEnabled, report.Place{}, "the carried output of the chart %s is out of date: %s have changed", r.Name, what).
		Suggestf("run `laminate pack` or `laminate adopt` with --enable-helm again")
}
