package save

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const draftPrefix = ".draft-"

// abandonedAfter is the age at which a draft is taken to belong to a process that was killed.
const abandonedAfter = 6 * time.Hour

// DraftFolder makes an empty folder beside target, for CommitFolder to rename once it is filled.
func DraftFolder(target string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(target), draftPrefix)
}

// CommitFolder renames a draft to target. It is no error if another process made target first.
func CommitFolder(draft, target string) error {
	if err := os.Rename(draft, target); err != nil && !FolderExists(target) {
		return err
	}
	return nil
}

// RemoveOldDrafts removes the draft folders that killed processes left in a folder.
func RemoveOldDrafts(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < abandonedAfter {
			continue
		}
		// Rename it first, so that a process that was only suspended cannot commit half of it.
		doomed := filepath.Join(folder, draftPrefix+rand.Text())
		if os.Rename(filepath.Join(folder, entry.Name()), doomed) == nil {
			_ = os.RemoveAll(doomed)
		}
	}
}

// FolderExists reports whether there is a folder at a path.
func FolderExists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
