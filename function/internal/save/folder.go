package save

import (
	"os"
	"path/filepath"
)

// DraftFolder makes an empty folder beside target, for CommitFolder to rename once it is filled.
func DraftFolder(target string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(target), ".draft-")
}

// CommitFolder renames a draft to target. It is no error if another process made target first.
func CommitFolder(draft, target string) error {
	if err := os.Rename(draft, target); err != nil && !FolderExists(target) {
		return err
	}
	return nil
}

// FolderExists reports whether there is a folder at a path.
func FolderExists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
