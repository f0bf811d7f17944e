//go:build unix

package save

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner reports whether the draft could be given the old file's owner and group.
func copyOwner(draft *os.File, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	if draft.Chown(int(stat.Uid), int(stat.Gid)) == nil {
		return true
	}
	_ = draft.Chown(-1, int(stat.Gid)) // a member of the group may keep at least that
	return false
}

func hasHardLinks(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }
