// Package save replaces files so that a failure, a full disk or an interrupt leaves the old ones.
package save

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/source/fspath"
)

// File is new content for a path whose folder exists.
type File struct {
	Path string
	Data []byte
}

// Files writes each file beside its path and, only once all are written, renames them into place.
// A file keeps its permissions. A symbolic link is replaced, never followed.
func Files(ctx context.Context, files ...File) error {
	var drafts []string
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft)
		}
	}()
	for _, file := range files {
		draft := filepath.Join(filepath.Dir(file.Path), ".laminate-"+rand.Text())
		drafts = append(drafts, draft)
		if err := writeDraft(draft, file); err != nil {
			return failure(file, err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := os.Rename(drafts[0], file.Path); err != nil {
			return failure(file, err)
		}
		drafts = drafts[1:]
	}
	return nil
}

func writeDraft(name string, file File) error {
	old, err := os.Lstat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return errors.New("it is a folder")
	}
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil && old.Mode().IsRegular() {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(file.Data)
	}
	return errors.Join(err, draft.Close())
}

// failure names the user's file rather than the draft.
func failure(file File, err error) error {
	return fmt.Errorf("cannot write %s: %w", file.Path, fspath.WithoutPath(err))
}
