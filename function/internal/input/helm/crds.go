package helm

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// CRDFiles returns the files in the crds folders of the charts so far, unless they are in the output.
func (i *Inflater) CRDFiles() (files []*report.File) {
	for _, inflated := range i.inflations.Values() {
		files = append(files, inflated.release.crds...)
	}
	for chart := range i.rendered.Range {
		files = append(files, chart.(*loadedChart).crds()...)
	}
	slices.SortFunc(files, func(a, b *report.File) int {
		return cmp.Or(bytes.Compare(a.Text, b.Text), cmp.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(files, func(a, b *report.File) bool { return bytes.Equal(a.Text, b.Text) })
}

// readCRDs reads the crds folders in the copy of a chart, and in its unpacked subcharts.
func (r *release) readCRDs(folder string) (files []*report.File, err error) {
	chart := os.DirFS(folder)
	err = fs.WalkDir(chart, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !fspath.IsManifest(name) || !isInCRDs(strings.Split(name, "/")) {
			return err
		}
		text, err := fs.ReadFile(chart, name)
		files = append(files, &report.File{Path: path.Join(r.displayPath(), name), Text: text})
		return err
	})
	return files, err
}

func (c *loadedChart) crds() (files []*report.File) {
	for name, text := range c.files {
		if fspath.IsManifest(name) && isInCRDs(strings.Split(name, "/")) {
			files = append(files, &report.File{Path: path.Join(c.shown, name), Text: text})
		}
	}
	return files
}

// ownKinds returns the API versions and kinds of a chart's CRDs, which are installed before it is rendered.
func (c *loadedChart) ownKinds() []string {
	c.kindsOnce.Do(func() {
		for _, file := range c.crds() {
			docs, _ := node.Parse(file) // the output has the same fault
			for _, doc := range docs {
				for _, gvk := range object.Served(doc) {
					c.kinds = append(c.kinds, gvk.APIVersion(), gvk.APIVersion()+"/"+gvk.Kind)
				}
			}
		}
		c.kinds = slices.Compact(slices.Sorted(slices.Values(c.kinds)))
	})
	return c.kinds
}

func isInCRDs(names []string) bool {
	return names[0] == "crds" || names[0] == "charts" && len(names) > 2 && isInCRDs(names[2:])
}
