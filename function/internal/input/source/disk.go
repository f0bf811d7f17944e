package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
)

// ErrOutside is the error of an FS for a symlink that leads out of it.
var ErrOutside = errors.New("a symbolic link leads out of the folder")

// Disk returns this machine's files. A relative name given to Loader.Root starts at workDir, and
// so do the names in results; "" is the process's working directory.
func Disk(workDir string) LocalFS {
	return &disk{workDir: realName(cmp.Or(workDir, "."))}
}

// Folder returns the files below one folder of this machine, which is the FS's "/".
// A symbolic link that leads out of it gives ErrOutside.
func Folder(dir string) FS {
	return &disk{top: strings.TrimSuffix(realName(dir), "/"), workDir: "/"}
}

// disk resolves symlinks with filepath.EvalSymlinks, not os.Root. The load restrictor and snapshots
// need each file's real name, which os.Root does not give, and os.Root refuses an absolute symlink
// even if it stays inside the folder.
type disk struct {
	top     string // what "/" stands for: a real name, or "" for the whole machine
	workDir string
	folders sync.Map // real names, so that a file costs one lstat however deep it lies
	pipes   sync.Map // for each pipe, a function that reads it once
}

func (d *disk) Stat(name string) (Entry, error) {
	if name == "/" {
		return Entry{Name: name, IsDir: true}, nil
	}
	folder, err := d.realFolder(path.Dir(name))
	if err != nil {
		return Entry{}, err
	}
	name = path.Join(folder, path.Base(name))
	info, err := os.Lstat(d.osPath(name))
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		symlink := name
		if name, err = d.follow(symlink); err == nil {
			info, err = os.Lstat(d.osPath(name))
		} else if descriptor, ok := osfile.Descriptor(d.osPath(symlink)); ok && d.top == "" {
			return d.addPipe(descriptor), nil
		}
	}
	switch {
	case err != nil:
		return Entry{}, err
	case info.Mode().Type() == fs.ModeNamedPipe && d.top == "":
		return d.addPipe(name), nil
	case !info.IsDir() && !info.Mode().IsRegular():
		return Entry{}, osfile.ErrNotRegular
	}
	return Entry{Name: name, IsDir: info.IsDir()}, nil
}

func (d *disk) addPipe(name string) Entry {
	d.pipes.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) { return osfile.ReadAndClose(osfile.OpenPipe(d.osPath(name))) }))
	return Entry{Name: name, IsPipe: true}
}

func (d *disk) realFolder(name string) (string, error) {
	if known, ok := d.folders.Load(name); ok {
		return known.(string), nil
	}
	entry, err := d.Stat(name)
	switch {
	case err != nil:
		return "", err
	case !entry.IsDir:
		return "", fs.ErrNotExist
	}
	d.folders.Store(name, entry.Name)
	return entry.Name, nil
}

func (d *disk) follow(link string) (string, error) {
	target, err := filepath.EvalSymlinks(d.osPath(link))
	if err != nil {
		return "", err
	}
	name := fspath.FromOS(target)
	if !fspath.Within(cmp.Or(d.top, "/"), name) {
		return "", ErrOutside
	}
	return cmp.Or(name[len(d.top):], "/"), nil
}

func (d *disk) Read(name string, _ Use) (content Content, err error) {
	if readPipe, ok := d.pipes.Load(name); ok {
		content.Data, err = readPipe.(func() ([]byte, error))()
	} else { // O_NONBLOCK keeps the call from waiting if the file has become a pipe since Stat
		content.Data, err = osfile.ReadAndClose(os.OpenFile(d.osPath(name), os.O_RDONLY|syscall.O_NONBLOCK, 0))
	}
	return content, err
}

func (d *disk) List(name string) []string {
	folder, err := d.realFolder(name)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(d.osPath(folder))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (d *disk) Display(name string) string { return fspath.Relative(d.workDir, name) }

func (*disk) Advice(string, Use) string { return "" }

func (d *disk) WorkDir() string { return d.workDir }

func (d *disk) OSPath(folder string) (string, error) { return filepath.Clean(d.osPath(folder)), nil }

func (d *disk) osPath(name string) string { return fspath.ToOS(d.top + name) }

// realName returns the name of a folder, without links if it exists.
func realName(osPath string) string {
	if absolute, err := filepath.Abs(osPath); err == nil {
		osPath = absolute
	}
	if resolved, err := filepath.EvalSymlinks(osPath); err == nil {
		osPath = resolved
	}
	return fspath.FromOS(osPath)
}
