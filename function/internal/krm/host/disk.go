package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// packageDisk is the package as it was last saved. It tells what the host has not sent, and no
// build takes anything from it. A nil one has no files.
type packageDisk struct {
	dir   string
	files source.FS
}

// openDisk finds the package where `kpt fn render` says it is, or else under --root. In a container
// without a mount it is at neither place.
func (r *run) openDisk() *packageDisk {
	open := func(dir string) *packageDisk { return &packageDisk{dir: dir, files: source.Folder(dir)} }
	if r.top != "" {
		if disk := open(filepath.FromSlash(r.top)); disk.has(kptfileName) {
			return disk
		}
	}
	if r.options.Root != "" {
		if disk := open(r.rootDir()); slices.ContainsFunc(r.items, func(it *item) bool { return disk.has(it.path) }) {
			return disk
		}
	}
	return nil
}

// workingFolder returns the working directory if it seems to be the package. `kpt fn eval` does not say
// where that is, so this guess is good enough to refuse a reply, and never to allow one.
func (r *run) workingFolder() *packageDisk {
	dir, err := os.Getwd()
	if err != nil || !r.caller.writesInPlace() {
		return nil
	}
	disk := &packageDisk{dir: dir, files: source.Folder(dir)}
	if slices.ContainsFunc(r.items, func(it *item) bool { return !disk.has(it.path) }) {
		return nil
	}
	return disk
}

func (d *packageDisk) has(file string) bool {
	if d == nil {
		return false
	}
	entry, err := d.files.Stat("/" + file)
	return err == nil && !entry.IsDir
}

// lacks reports whether a file is known to be missing from the package.
func (d *packageDisk) lacks(file string) bool {
	if d == nil || !filepath.IsLocal(file) || !d.has(kptfileName) {
		return false
	}
	_, err := d.files.Stat("/" + file)
	return errors.Is(err, fs.ErrNotExist)
}

// read returns a file's bytes, and whether it could be read.
func (d *packageDisk) read(file string) ([]byte, bool) {
	if d == nil {
		return nil, false
	}
	entry, err := d.files.Stat("/" + file)
	if err != nil {
		return nil, false
	}
	content, err := d.files.Read(entry.Name, source.Exact)
	return content.Data, err == nil
}

// documents returns nothing for a file that is missing or is not YAML.
func (d *packageDisk) documents(file string) []*node.Node {
	data, _ := d.read(file)
	docs, _ := node.Parse(&report.File{Text: data})
	return docs
}
