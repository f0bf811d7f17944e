package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// inputs is a digest of all that the kustomization says of the chart. Stored charts are found by
// it, so a new setting may count only where it is set.
func (r *release) inputs() string {
	parts := []string{Redact(r.Repo), r.Version, r.ValuesMerge, ""}
	if !r.ValuesInline.IsEmpty() {
		parts[3] = string(node.AppendJSON(nil, r.ValuesInline))
	}
	parts = append(parts, r.templateArguments(r.ref, nil)...)
	for _, file := range r.values {
		// Line ends depend on the checkout, and helm reads both kinds alike.
		parts = append(parts, file.inChart, strings.ReplaceAll(string(file.data), "\r\n", "\n"))
	}
	return digest(parts...)
}

// findCarried returns the carried output for these inputs, unless the chart has changed since.
func (r *release) findCarried(inputs string) (CarriedChart, error) {
	charts := r.dir.tree.loader.options.Carried.Charts
	fit := func(c CarriedChart) int { return sharedEnding(path.Join("/", c.Folder), r.dir.place()) }
	var best *CarriedChart
	for i, chart := range charts {
		if chart.Inputs == inputs && (best == nil || fit(chart) > fit(*best)) {
			best = &charts[i]
		}
	}
	switch {
	case best != nil && r.sourceDiffers(best.Source):
		return CarriedChart{}, r.stale("its files")
	case best != nil:
		return *best, nil
	case slices.ContainsFunc(charts, func(c CarriedChart) bool { return c.Name == r.Name }):
		return CarriedChart{}, r.stale("its settings, namespace or values")
	}
	return CarriedChart{}, r.helmNotEnabled()
}

// place is the folder's name, made distinct from the same name in another repository.
func (d *Dir) place() string {
	if d.tree.remote == nil {
		return d.name
	}
	return path.Join("/", digest(d.tree.remote.String()), d.name)
}

// sharedEnding scores how alike two names end. Of two equal endings, the one that is all of a wins.
func sharedEnding(a, b string) int {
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
	files := r.dir.tree.fs
	folder := join(r.dir.name, r.ref)
	entry, err := files.Stat(path.Join(folder, "Chart.yaml"))
	if err != nil {
		return false
	}
	if content, err := files.Read(entry.Name, Exact); err != nil || content.Remark != nil {
		return false
	}
	current, err := r.dir.tree.digestFolder(folder)
	return err != nil || current != carried
}

// digestFolder fingerprints all the files below a folder. Since it reads them through the FS, it
// also refuses what helm must not be given: a FIFO, a loop of links, a link out of a repository.
func (t *tree) digestFolder(folder string) (string, error) {
	var parts []string
	var walk func(ref string, above []string) error
	walk = func(ref string, above []string) error {
		entry, err := t.fs.Stat(join(folder, ref))
		if err != nil {
			return t.explain(err, folder, ref, Exact)
		}
		if !entry.IsDir {
			content, err := t.fs.Read(entry.Name, Exact)
			if err != nil {
				return t.explain(err, folder, ref, Exact)
			}
			parts = append(parts, ref, digest(strings.ReplaceAll(string(content.Data), "\r\n", "\n")))
			return nil
		}
		if slices.Contains(above, entry.Name) {
			return report.Errorf(report.FileUnreadable, report.Place{}, "%s is a symbolic link to a folder that holds it", t.display(join(folder, ref)))
		}
		for _, name := range slices.Sorted(slices.Values(t.fs.List(entry.Name))) {
			if name == ".git" {
				continue
			}
			if err := walk(path.Join(ref, name), append(above, entry.Name)); err != nil {
				return err
			}
		}
		return nil
	}
	err := walk(".", nil)
	return digest(parts...), err
}

func (l *Loader) usedCharts() []CarriedChart {
	var charts []CarriedChart
	for _, inflated := range l.inflations.values() {
		chart, from := inflated.carried, "/"
		if inflated.dir.tree == l.local {
			from = l.local.topWith(inflated.dir.name)
		}
		chart.Folder = relative(from, inflated.dir.place())
		charts = append(charts, chart)
	}
	slices.SortFunc(charts, func(a, b CarriedChart) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Inputs, b.Inputs))
	})
	return slices.Compact(charts)
}

func (r *release) stale(what string) error {
	return report.Errorf(report.NotEnabled, report.Place{}, "the carried output of the chart %s is out of date: %s have changed", r.Name, what).
		Suggestf("run `laminate pack` or `laminate adopt` with --enable-helm again")
}
