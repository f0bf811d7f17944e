package source

import (
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
)

// Rendered is what a release's chart prints.
type Rendered struct {
	// File has the documents, whose origins are lines of helm's output.
	*File
	// Chart has the name and the version of the chart, without any build metadata that the release adds.
	Chart helmchart.Metadata
	// ChartDigest covers the files of the chart and of its dependencies.
	ChartDigest string
}

// RendersCharts reports whether helm may run.
func (d *Dir) RendersCharts() bool {
	inflater := d.tree.loader.options.Inflater
	return inflater != nil && inflater.Enabled()
}

// Render returns the documents of a release. This folder is the top of its repository, and may be Filtered.
// An error is a *report.Result, whose place is that of a value if one is to blame, and else empty.
func (d *Dir) Render(release helmchart.Release) (*Rendered, error) {
	if !d.RendersCharts() {
		return nil, report.Errorf(report.NotEnabled, report.Place{},
			"the release %s needs helm, which runs only with --enable-helm", release.Name).Suggestf("add --enable-helm")
	}
	options := &d.tree.loader.options
	return options.Inflater.Render(options.Context, d, release)
}

// Lacks returns the error of a Filtered folder for a file or a link that its copy lacks, or else nil.
func (d *Dir) Lacks(ref string) error {
	if d.filter == nil {
		return nil
	}
	if _, err := d.Find(ref); err != nil {
		return nil
	}
	_, err := d.stat(ref)
	return err
}

// ChartInputs returns a chart's folder and those of its local dependencies: all that rendering it reads.
func (v View) ChartInputs(chart string) []string {
	inputs := []string{path.Clean(chart)}
	metadata, _ := helmchart.ReadMetadata(func(name string) []byte { return v.Text(path.Join(chart, name), Exact) })
	for _, dependency := range metadata.Dependencies {
		if folder, isLocal := dependency.Folder(chart); isLocal {
			inputs = append(inputs, folder)
		}
	}
	return inputs
}
