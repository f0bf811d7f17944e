package osfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// FollowSymlinks returns the path on this machine that opening osPath would reach or create.
// Unlike filepath.EvalSymlinks it accepts a dangling symlink, and it stops at the name of an open
// file descriptor such as /proc/self/fd/1, whose target need not be a path.
func FollowSymlinks(osPath string) (target string, isDescriptor bool, err error) {
	const maxSymlinks = 255
	for range maxSymlinks {
		folder, base := filepath.Split(osPath)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", false, err
		}
		osPath = filepath.Join(folder, base)
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && filepath.Base(folder) == "fd" {
			return osPath, true, nil
		}
		next, err := os.Readlink(osPath)
		if err != nil {
			return osPath, false, nil
		}
		if osPath = next; !filepath.IsAbs(next) {
			osPath = folder + string(filepath.Separator) + next // Join would cancel "symlink/.."
		}
	}
	return "", false, syscall.ELOOP
}
