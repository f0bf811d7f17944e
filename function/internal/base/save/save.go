// Package save replaces files so that a failure, a full disk or an interrupt leaves the old ones.
package save

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
)

// File is new content for a path whose folder exists.
type File struct {
	Path string
	Data []byte
}

// Files writes each file beside its path and, only once all are written, renames them into place.
// A file keeps its permissions, and its owner if we may set that. A symlink is replaced, never followed.
func Files(ctx context.Context, files ...File) error { return write(ctx, files, false) }

// Output is Files for a command's output, which goes wherever a shell's ">" could write it. It
// overwrites a file in place if a new file could not take over from it: one that is in a read-only
// folder, is a mount point, has hard links, or has an owner that we may not set.
func Output(ctx context.Context, files ...File) error { return write(ctx, files, true) }

func write(ctx context.Context, files []File, mayOverwrite bool) error {
	drafts := make([]string, len(files)) // "" for a file to overwrite, or one that is done
	defer func() {
		for _, draft := range drafts {
			if draft != "" {
				_ = os.Remove(draft)
			}
		}
	}()
	for i, file := range files {
		drafts[i] = filepath.Join(filepath.Dir(file.Path), ".laminate-"+rand.Text())
		equivalent, err := writeDraft(drafts[i], file)
		if !equivalent && mayOverwrite && isWritableFile(file.Path) {
			_ = os.Remove(drafts[i])
			drafts[i], err = "", nil
		}
		if err != nil {
			return failure(file, err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for i, file := range files {
		var err error
		if drafts[i] == "" {
			err = overwrite(file)
		} else if err = os.Rename(drafts[i], file.Path); err == nil {
			drafts[i] = ""
		} else if mayOverwrite && isWritableFile(file.Path) {
			err = overwrite(file)
		}
		if err != nil {
			return failure(file, err)
		}
	}
	return nil
}

// writeDraft reports whether the draft could be made, and differs from the old file in content alone.
func writeDraft(name string, file File) (equivalent bool, err error) {
	old, err := os.Lstat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, err
	case old.IsDir():
		return false, errors.New("it is a folder")
	}
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return false, err
	}
	equivalent = true
	if old != nil && old.Mode().IsRegular() {
		equivalent = copyOwner(draft, old) && !hasHardLinks(old)
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(file.Data)
	}
	return equivalent, errors.Join(err, draft.Close())
}

func isWritableFile(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && file.Close() == nil
}

// overwrite first writes the part that makes the file longer, so that a full disk leaves the old text.
func overwrite(file File) (err error) {
	target, err := os.OpenFile(file.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	oldSize, err := target.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	overlap := min(oldSize, int64(len(file.Data)))
	if _, err := target.Write(file.Data[overlap:]); err != nil {
		return errors.Join(err, target.Truncate(oldSize))
	}
	if _, err := target.WriteAt(file.Data[:overlap], 0); err != nil {
		return err
	}
	return target.Truncate(int64(len(file.Data)))
}

// failure names the user's file rather than the draft.
func failure(file File, err error) error {
	return fmt.Errorf("cannot write %s: %w", file.Path, fspath.WithoutPath(err))
}
