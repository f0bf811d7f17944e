package source

import (
	"fmt"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
)

// ReadingBelow returns a view of the folder whose kustomization, like those that it includes, may
// read any file below top. The view shares the files that were read with the folder itself.
func (d *Dir) ReadingBelow(top *Dir) *Dir { return d.with(top.name, d.filter) }

// Filter stands for a copy of a folder that lacks some files, and all symbolic links.
type Filter struct {
	Top *Dir
	// Refuse returns the error for using a file or a link that the copy lacks, or else nil.
	// Its path starts at Top. Builds call it at the same time.
	Refuse func(path string, throughLink bool) error
}

// Filtered returns a view of the folder in which, as in those that it includes, a filter holds.
func (d *Dir) Filtered(filter *Filter) *Dir { return d.with(d.readable, filter) }

func (d *Dir) with(readable string, filter *Filter) *Dir {
	key := fmt.Sprintf("%s\x00%s\x00%p", d.name, readable, filter) // no folder has such a name
	return d.tree.dirs.Value(key, func() *Dir {
		return &Dir{tree: d.tree, name: d.name, readable: readable, filter: filter}
	})
}

// stat finds what a reference stands for, unless the filter refuses it.
func (d *Dir) stat(ref string) (Entry, error) {
	entry, err := d.tree.stat(d.name, ref)
	if err != nil || d.filter == nil {
		return entry, err
	}
	name := fspath.Join(d.name, ref)
	if throughLink := name != entry.Name; throughLink || !entry.IsDir {
		err = d.filter.Refuse(fspath.Relative(d.filter.Top.name, name), throughLink)
	}
	return entry, err
}

// PathFrom returns the path that leads to this folder from another of the same files.
func (d *Dir) PathFrom(other *Dir) string { return fspath.Relative(other.name, d.name) }
