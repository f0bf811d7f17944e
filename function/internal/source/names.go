package source

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

// nameOf turns an absolute path of this machine into an FS's name.
func nameOf(osPath string) string {
	return path.Join("/", filepath.ToSlash(osPath))
}

func isAbsolute(ref string) bool {
	return path.IsAbs(ref) || filepath.IsAbs(ref)
}

// join returns the name that a reference in a folder stands for. As in kustomize, ".." cancels
// the word before it even where that is a symbolic link.
func join(folder, ref string) string {
	if isAbsolute(ref) {
		return nameOf(ref)
	}
	return path.Join(folder, filepath.ToSlash(ref))
}

// within reports whether name is the folder or lies below it.
func within(folder, name string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// commonFolder returns the deepest folder that holds both names.
func commonFolder(folder, name string) string {
	for !within(folder, name) {
		folder = path.Dir(folder)
	}
	return folder
}

// relative returns the path that leads from a folder to a name.
func relative(folder, name string) string {
	up := ""
	for !within(folder, name) {
		folder, up = path.Dir(folder), up+"../"
	}
	return cmp.Or(strings.TrimSuffix(up+strings.TrimPrefix(name[len(folder):], "/"), "/"), ".")
}

// climb returns the highest folder that a relative reference passes through, and whether the
// reference tries to go above "/".
func climb(folder, ref string) (highest string, overshoots bool) {
	if !strings.Contains(ref, "..") {
		return folder, false
	}
	for word := range strings.SplitSeq(path.Clean(filepath.ToSlash(ref)), "/") {
		if word != ".." {
			break
		}
		folder, overshoots = path.Dir(folder), overshoots || folder == "/"
	}
	return folder, overshoots
}
