// Package gittest makes git repositories for tests.
package gittest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LinkTo starts the text of a file that is a symlink; the rest is its target.
const LinkTo = "-> "

// Files is a tree, by path.
type Files map[string]string

// String gives the tree as a txtar archive.
func (f Files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, f[name])
	}
	return text.String()
}

// Write makes a folder hold exactly these files, apart from its .git.
func (f Files) Write(dir string) error {
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, entry := range entries {
		if entry.Name() != ".git" {
			if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	for name, text := range f {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(text, LinkTo); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Git runs git in a folder, with none of the user's settings.
func Git(dir string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, output)
	}
	return nil
}

// Commit writes the files to a repository and commits them.
func (f Files) Commit(dir string) error {
	if err := f.Write(dir); err != nil {
		return err
	}
	if err := Git(dir, "add", "--all"); err != nil {
		return err
	}
	return Git(dir, "commit", "--quiet", "--allow-empty", "--message=test")
}
