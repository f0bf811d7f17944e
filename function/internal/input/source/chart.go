package source

import (
	"context"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
)

// Inflater turns Helm charts into resources. Its methods run concurrently.
type Inflater interface {
	Inflate(ctx context.Context, layer *Dir, chart helmchart.Chart, globals helmchart.Globals) (*File, error)
	// Enabled reports whether helm may run, which Render needs.
	Enabled() bool
	Render(ctx context.Context, top *Dir, release helmchart.Release) (*Rendered, error)
	// Inflated returns the output of each chart so far, in a fixed order.
	Inflated() []helmchart.Carried
}

// Inflate returns the documents of a chart that this folder's kustomization names.
func (d *Dir) Inflate(chart helmchart.Chart, globals helmchart.Globals) (*File, error) {
	options := &d.tree.loader.options
	if options.Inflater == nil {
		return nil, report.Errorf(report.NotEnabled, report.Place{}, "the chart %s needs helm, which this build does not run", chart.Name)
	}
	return options.Inflater.Inflate(options.Context, d, chart, globals)
}

// Peek returns the folder or the file's bytes that a path names, for helm. Unlike Entry it ignores
// the load restrictor and leaves the file out of Reads and Snapshot.
func (d *Dir) Peek(ref string) (*File, *Dir, error) {
	entry, err := d.tree.lookUp(d.name, ref)
	var content Content
	if entry.IsPipe {
		err = osfile.ErrNotRegular
	} else if err == nil && !entry.IsDir {
		content, err = d.tree.fs.Read(entry.Name, Exact)
	}
	switch {
	case err != nil:
		return nil, nil, d.tree.explain(err, d.name, ref, Exact)
	case entry.IsDir:
		return nil, d.tree.dir(entry.Name), nil
	}
	file, err := NewFile(d.tree.display(entry.Name), content, Exact)
	d.tree.markIfPrivate(file)
	return file, nil, err
}

// CheckRestrictor returns an error if a path leads to a file that this layer may not read.
func (d *Dir) CheckRestrictor(ref string) error {
	if entry, err := d.tree.lookUp(d.name, ref); err == nil && !d.mayRead(entry.Name) {
		return d.outsideRoot(entry.Name)
	}
	return nil
}

// Display returns a path in this folder as results show it.
func (d *Dir) Display(ref string) string { return d.tree.display(fspath.Join(d.name, ref)) }

// UniqueName returns the folder's name in its FS, after a digest of its repository if it has one.
func (d *Dir) UniqueName() string {
	if d.tree.remote == nil {
		return d.name
	}
	return path.Join("/", digest.Of(d.tree.remote.String()), d.name)
}

// StoredName returns the end of UniqueName, without the folders above all that was read.
func (d *Dir) StoredName() string {
	if d.tree.remote != nil {
		return d.UniqueName()[1:]
	}
	return fspath.Relative(d.tree.topWith(d.name), d.name)
}
