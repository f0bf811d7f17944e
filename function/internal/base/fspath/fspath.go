// Package fspath works on the names of a source.FS, which are clean, slash-separated and rooted.
package fspath

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// FromOS turns an absolute path of this machine into an FS's name.
func FromOS(osPath string) string {
	return path.Join("/", filepath.ToSlash(osPath))
}

// ToOS turns a name back into an absolute path of this machine.
func ToOS(name string) string {
	if filepath.VolumeName(name[1:]) != "" { // "/C:/dir"
		name = name[1:]
	}
	return filepath.FromSlash(name)
}

// IsAbsolute reports whether a reference is an absolute path.
func IsAbsolute(ref string) bool {
	return path.IsAbs(ref) || filepath.IsAbs(ref)
}

// Join returns the name that a reference in a folder stands for. As in kustomize, ".." cancels
// the element before it, even if that is a symlink.
func Join(folder, ref string) string {
	if IsAbsolute(ref) {
		return FromOS(ref)
	}
	return path.Join(folder, filepath.ToSlash(ref))
}

// Within reports whether name is the folder or lies below it.
func Within(folder, name string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// CommonFolder returns the deepest folder that holds both names.
func CommonFolder(folder, name string) string {
	for !Within(folder, name) {
		folder = path.Dir(folder)
	}
	return folder
}

// Relative returns the path that leads from a folder to a name.
func Relative(folder, name string) string {
	up := ""
	for !Within(folder, name) {
		folder, up = path.Dir(folder), up+"../"
	}
	return cmp.Or(strings.TrimSuffix(up+strings.TrimPrefix(name[len(folder):], "/"), "/"), ".")
}

// HighestFolder returns the highest folder that a relative reference passes through, and whether the
// reference tries to go above "/".
func HighestFolder(folder, ref string) (highest string, aboveRoot bool) {
	if !strings.Contains(ref, "..") {
		return folder, false
	}
	for element := range strings.SplitSeq(path.Clean(filepath.ToSlash(ref)), "/") {
		if element != ".." {
			break
		}
		folder, aboveRoot = path.Dir(folder), aboveRoot || folder == "/"
	}
	return folder, aboveRoot
}

// WithoutPath strips the absolute path that the os package puts in its errors.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}

// IsYAML reports whether a file's name is that of a YAML file.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// IsManifest reports whether a file's name is that of a YAML or a JSON file.
func IsManifest(name string) bool { return IsYAML(name) || path.Ext(name) == ".json" }
