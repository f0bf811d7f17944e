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
	return newDisk("", realName(cmp.Or(workDir, ".")))
}

// Folder returns the files below one folder of this machine, which is the FS's "/".
// A symbolic link that leads out of it gives ErrOutside.
func Folder(dir string) FS {
	return newDisk(strings.TrimSuffix(realName(dir), "/"), "/")
}

type disk struct {
	top     string // what "/" stands for: a real name, or "" for the whole machine
	workDir string
	machine Resolver
	git     gitFolders
	pipes   sync.Map // for each pipe, a function that reads it once
}

func newDisk(top, workDir string) *disk {
	d := &disk{top: top, workDir: workDir, machine: Resolver{
		Lstat:    func(name string) (fs.FileInfo, error) { return os.Lstat(fspath.ToOS(name)) },
		ReadLink: func(name string) (string, error) { return os.Readlink(fspath.ToOS(name)) },
	}}
	d.git.exists = func(name string) bool { _, err := os.Lstat(d.osPath(name)); return err == nil }
	return d
}

func (d *disk) Stat(name string) (Entry, error) {
	name, mode, err := d.machine.Resolve(path.Join(d.top, name))
	if mode == fs.ModeSymlink && d.top == "" {
		if descriptor, ok := osfile.Descriptor(fspath.ToOS(name)); ok {
			return d.addPipe(descriptor), nil
		}
	}
	switch {
	case err != nil:
		return Entry{}, err
	case !fspath.Within(cmp.Or(d.top, "/"), name):
		return Entry{}, ErrOutside
	case mode == fs.ModeNamedPipe && d.top == "":
		return d.addPipe(name), nil
	case !mode.IsDir() && !mode.IsRegular():
		return Entry{}, osfile.ErrNotRegular
	}
	return Entry{Name: cmp.Or(name[len(d.top):], "/"), IsDir: mode.IsDir()}, nil
}

func (d *disk) addPipe(name string) Entry {
	d.pipes.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) { return osfile.ReadAndClose(osfile.OpenPipe(d.osPath(name))) }))
	return Entry{Name: name, IsPipe: true}
}

func (d *disk) Read(name string, _ Use) (content Content, err error) {
	if isDotGit(name) || d.git.hold(path.Dir(name)) {
		return content, gitsOwn(d.Display(name))
	}
	if readPipe, ok := d.pipes.Load(name); ok {
		content.Data, err = readPipe.(func() ([]byte, error))()
	} else { // O_NONBLOCK keeps the call from waiting if the file has become a pipe since Stat
		content.Data, err = osfile.ReadAndClose(os.OpenFile(d.osPath(name), os.O_RDONLY|syscall.O_NONBLOCK, 0))
	}
	return content, err
}

func (d *disk) ReadDir(name string) ([]fs.DirEntry, error) {
	folder, err := d.Stat(name)
	if err != nil {
		return nil, err
	}
	if d.git.hold(folder.Name) {
		return nil, nil
	}
	return os.ReadDir(d.osPath(folder.Name))
}

func (d *disk) List(name string) []string { return Names(d.ReadDir(name)) }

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
