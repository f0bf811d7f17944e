package source

import "github.com/laminate-fn/laminate/function/internal/base/fspath"

// ReadingBelow returns a view of the folder whose kustomization, like those that it includes, may
// read any file below top. The view shares the files that were read with the folder itself.
func (d *Dir) ReadingBelow(top *Dir) *Dir { return d.readingBelow(top.name) }

func (d *Dir) readingBelow(top string) *Dir {
	key := d.name + "\x00" + top // no folder has such a name
	view, _ := d.tree.dirs.Get(key, func() (*Dir, error) { return &Dir{tree: d.tree, name: d.name, readable: top}, nil })
	return view
}

// PathFrom returns the path that leads to this folder from another of the same files.
func (d *Dir) PathFrom(other *Dir) string { return fspath.Relative(other.name, d.name) }
