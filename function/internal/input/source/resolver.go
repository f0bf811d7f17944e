package source

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
)

// maxSymlinks is how many symlinks one name may pass through, as on Linux.
const maxSymlinks = 40

// Resolver follows the symlinks of an FS. Unlike os.Root, it gives each file's real name, which the
// load restrictor and snapshots need.
type Resolver struct {
	// Lstat and ReadLink take names whose folders are real.
	Lstat    func(name string) (fs.FileInfo, error)
	ReadLink func(name string) (string, error)

	folders sync.Map // real names, so that a file costs one Lstat however deep it lies
}

// Resolve returns the real name of a file or a folder, and its type. For a symlink that leads
// nowhere it returns the symlink itself with the error.
func (r *Resolver) Resolve(name string) (string, fs.FileMode, error) {
	return r.resolve(name, new(maxSymlinks))
}

func (r *Resolver) resolve(name string, linksLeft *int) (string, fs.FileMode, error) {
	if name == "/" {
		return name, fs.ModeDir, nil
	}
	if known, ok := r.folders.Load(name); ok {
		return known.(string), fs.ModeDir, nil
	}
	folder, mode, err := r.resolve(path.Dir(name), linksLeft)
	if err != nil || !mode.IsDir() {
		return "", 0, cmp.Or(err, fs.ErrNotExist)
	}
	resolved, mode, err := r.follow(folder, path.Base(name), linksLeft)
	if mode.IsDir() {
		r.folders.Store(name, resolved)
	}
	return resolved, mode, err
}

// follow resolves one entry of a real folder.
func (r *Resolver) follow(folder, entry string, linksLeft *int) (string, fs.FileMode, error) {
	name := path.Join(folder, entry)
	info, err := r.Lstat(name)
	if err != nil {
		return "", 0, err
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		return name, info.Mode().Type(), nil
	}
	if *linksLeft--; *linksLeft < 0 {
		return name, fs.ModeSymlink, syscall.ELOOP
	}
	target, err := r.ReadLink(name)
	if fspath.IsAbsolute(target) {
		folder, target = "/", "/"+target
	}
	// A target's ".." starts from the real folder before it, so the elements go one by one.
	resolved, mode := folder, fs.ModeDir
	for element := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		if err == nil {
			resolved, mode, err = r.resolve(path.Join(resolved, element), linksLeft)
		}
	}
	if err != nil {
		return name, fs.ModeSymlink, err
	}
	return resolved, mode, nil
}
